cmake_minimum_required(VERSION 3.25)

# The interpreter needs Clang's guaranteed tail calls, and the fuzz targets its libFuzzer.
if(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_C_COMPILER clang-19)
  set(CMAKE_CXX_COMPILER clang++-19)
endif()
project(sprout VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Component.cmake)

add_subdirectory(frontend)
add_subdirectory(runtime)
add_subdirectory(interp)
add_subdirectory(codegen)
add_subdirectory(twin)
add_subdirectory(host)
add_subdirectory(driver)
add_subdirectory(difftest)
add_subdirectory(corpus)
add_subdirectory(packaging)
include(cmake/BlockMaps.cmake)

get_property(components GLOBAL PROPERTY SPROUT_COMPONENTS)
add_test(NAME includes
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-includes ${PROJECT_SOURCE_DIR} ${components})
add_test(NAME includes_check COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-includes-test)

option(SPROUT_COVERAGE "Count the lines that the engines execute (scripts/fuzz-coverage)" OFF)
if(SPROUT_COVERAGE)
  foreach(engine sprout_interp sprout_codegen)
    target_compile_options(${engine} PRIVATE
      -O0 -fprofile-instr-generate -fcoverage-mapping "SHELL:-mllvm -runtime-counter-relocation")
    target_link_options(${engine} INTERFACE -fprofile-instr-generate)
  endforeach()
endif()

if(SPROUT_SANITIZE)
  # Only these two lay out values by themselves.
  foreach(component sprout_runtime sprout_interp)
    target_compile_options(${component} PRIVATE -fsanitize=alignment)
  endforeach()
endif()
