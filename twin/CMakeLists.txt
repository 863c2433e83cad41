sprout_component(twin LAYERS frontend TEST_LINKS sprout_runtime)

# A twin is one file, so each `mod name;` of the prelude gives way to that module's text. This is
# done while configuring, as clang-tidy reads the result without a build.
file(GLOB modules CONFIGURE_DEPENDS prelude/*.rs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
file(READ prelude/lib.rs prelude)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  file(READ ${module} text)
  string(REPLACE "mod ${name};" "mod ${name} {\n${text}}\n" prelude "${prelude}")
endforeach()
file(CONFIGURE OUTPUT prelude.inc CONTENT "R\"rust(@prelude@)rust\"\n" @ONLY)
target_include_directories(sprout_twin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
