# The plug-in runs inside Clang, so it shares Clang's LLVM and C++ libraries.
add_library(mutation_plugin MODULE EXCLUDE_FROM_ALL plugin.cpp)
target_include_directories(mutation_plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
set_target_properties(mutation_plugin PROPERTIES
  COMPILE_OPTIONS "-O0;-Wall;-Wextra"
  LINK_OPTIONS "-fuse-ld=lld"
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(tests mutation_plugin)

add_test(NAME mutants COMMAND python3 -m unittest --quiet score_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(mutants PROPERTIES ENVIRONMENT "MUTATION_PLUGIN=$<TARGET_FILE:mutation_plugin>")

option(SPROUT_MUTANTS "Let the environment change the standard library (score.py)" OFF)
add_library(library_mutant OBJECT EXCLUDE_FROM_ALL library_mutant.cpp)
target_include_directories(library_mutant PRIVATE ${PROJECT_SOURCE_DIR})
target_link_options(library_mutant INTERFACE LINKER:--wrap=_ZN6sprout7runtime15standardModulesEv)
add_dependencies(tests library_mutant)
if(SPROUT_MUTANTS)
  target_link_libraries(sprout PRIVATE library_mutant)
  target_link_libraries(difftest PRIVATE library_mutant)
endif()
