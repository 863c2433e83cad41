find_package(GTest REQUIRED)
enable_testing()

# sprout_component(NAME [EXCLUDE regex] [LINKS library...] [TEST_LINKS library...])
#
# Makes the library sprout_NAME from the sources below the current folder, and the GoogleTest
# program NAME_tests from those in tests/. Entry points (main.cpp), subfolders of tests/ and the
# sources that EXCLUDE matches are left to the caller.
function(sprout_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "LINKS;TEST_LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^tests/|^main\\.cpp$")
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(sprout_${name} STATIC ${sources})
  target_include_directories(sprout_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(sprout_${name} PUBLIC ${arg_LINKS})

  file(GLOB tests CONFIGURE_DEPENDS tests/*.cpp)
  if(tests)
    # Left out of the default build, which is what users wait for; the target `tests` has them all.
    add_executable(${name}_tests EXCLUDE_FROM_ALL ${tests})
    target_compile_options(${name}_tests PRIVATE -O0)
    target_compile_definitions(${name}_tests PRIVATE
      SPROUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SPROUT_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    target_link_libraries(${name}_tests PRIVATE
      sprout_${name} ${arg_TEST_LINKS} GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
    add_dependencies(tests ${name}_tests)
  endif()
endfunction()

add_custom_target(tests)
