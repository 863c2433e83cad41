foreach(library edit tinfo bsd md)
  find_library(${library}_ARCHIVE lib${library}.a REQUIRED)
  list(APPEND line_editor ${${library}_ARCHIVE})
endforeach()
find_library(CMARK_LIBRARY libcmark.a REQUIRED)

sprout_component(driver
  LAYERS frontend interp codegen twin host
  LINKS ${line_editor} ${CMARK_LIBRARY}
  TEST_LINKS sprout_difftest)

add_executable(sprout main.cpp)
target_link_libraries(sprout PRIVATE sprout_driver)
set(linker_script ${CMAKE_CURRENT_SOURCE_DIR}/system/deferred_llvm.ld)
target_link_options(sprout PRIVATE LINKER:--script=${linker_script})
# The cache tells one compiler from another by this.
target_link_options(sprout PRIVATE LINKER:--build-id=fast)
if(NOT SPROUT_SANITIZE)
  # A program's C libraries must not bind to the libraries that are linked into the interpreter.
  target_link_options(sprout PRIVATE LINKER:--exclude-libs=ALL)
endif()
set_property(TARGET sprout PROPERTY LINK_DEPENDS ${linker_script})
add_dependencies(driver_tests sprout difftest)
