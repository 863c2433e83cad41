find_package(GTest REQUIRED)
enable_testing()

# Most of a small file's time goes on these. A unity build reads them once a batch anyway.
add_custom_target(precompiled_headers)
function(precompile name)
  if(SPROUT_PRECOMPILE)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${name}.cpp CONTENT "")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${name}.cpp)
    target_precompile_headers(${name} PRIVATE
      <algorithm> <array> <charconv> <chrono> <cmath> <deque> <filesystem> <functional> <map>
      <memory> <optional> <random> <ranges> <set> <span> <string> <variant> <vector>
      <fmt/format.h> <tsl/robin_map.h> <tsl/robin_set.h> ${ARGN})
    add_dependencies(precompiled_headers ${name})
  endif()
endfunction()
precompile(system_headers)
precompile(test_headers <gmock/gmock.h>)
if(SPROUT_PRECOMPILE)
  target_link_libraries(test_headers PRIVATE GTest::gmock)
endif()

function(use_precompiled_headers target headers)
  if(SPROUT_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
endfunction()

# sprout_component(NAME [EXCLUDE regex] [LAYERS name...] [LINKS library...] [TEST_LINKS library...])
#
# Makes the library sprout_NAME from the sources below the current folder, and the GoogleTest
# program NAME_tests from those in tests/. Entry points (main.cpp), subfolders of tests/, subfolders
# that are components themselves and the sources that EXCLUDE matches are left out.
#
# LAYERS names the components that this one stands on. It may include those and the ones below
# them, and the test `includes` fails if it includes any other.
function(sprout_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "LAYERS;LINKS;TEST_LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^tests/|^main\\.cpp$")
  file(GLOB nested RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM nested REPLACE "(.*/).*" "^\\1")
  foreach(pattern IN LISTS nested arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${pattern}")
  endforeach()

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  list(JOIN arg_LAYERS "," layers)
  set_property(GLOBAL APPEND PROPERTY SPROUT_COMPONENTS "${name}:${folder}:${layers}")
  list(TRANSFORM arg_LAYERS PREPEND sprout_)

  if(NOT sources)
    add_library(sprout_${name} INTERFACE)
    return()
  endif()
  add_library(sprout_${name} STATIC ${sources})
  target_include_directories(sprout_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(sprout_${name} PUBLIC ${arg_LAYERS} ${arg_LINKS})
  use_precompiled_headers(sprout_${name} system_headers)

  file(GLOB tests CONFIGURE_DEPENDS tests/*.cpp)
  if(tests)
    # Left out of the default build, which is what users wait for; the target `tests` has them all.
    add_executable(${name}_tests EXCLUDE_FROM_ALL ${tests})
    target_compile_options(${name}_tests PRIVATE -O0)
    target_compile_definitions(${name}_tests PRIVATE
      SPROUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SPROUT_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    target_link_libraries(${name}_tests PRIVATE
      sprout_${name} ${arg_TEST_LINKS} GTest::gmock GTest::gtest_main)
    use_precompiled_headers(${name}_tests test_headers)
    # In two halves, so that the longest program does not leave a core idle.
    foreach(shard 0 1)
      add_test(NAME ${name}_${shard} COMMAND ${name}_tests --gtest_brief=1)
      set_tests_properties(${name}_${shard} PROPERTIES
        ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}")
    endforeach()
    add_dependencies(tests ${name}_tests)
  endif()
endfunction()

add_custom_target(tests)
