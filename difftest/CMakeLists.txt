find_package(LLVM REQUIRED CONFIG)

llvm_map_components_to_libnames(object_loader runtimedyld)

sprout_component(difftest
  LAYERS frontend interp codegen host
  LINKS ${object_loader} ${PCRE2_LIBRARY})
include(generate/properties/sources.cmake)
# The fuzzer loads native programs into its own process, where they look up the runtime by name.
target_link_options(sprout_difftest INTERFACE
  "LINKER:--undefined-glob=sprout_*,--export-dynamic-symbol=sprout_*")

add_executable(difftest main.cpp)
target_link_libraries(difftest PRIVATE sprout_difftest)
set_source_files_properties(tests/block_coverage_test.cpp PROPERTIES
  COMPILE_OPTIONS -fbasic-block-address-map SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(difftest_tests difftest)
add_subdirectory(tests/faults)
add_subdirectory(tests/mutants)
add_dependencies(difftest_tests planted_faults sprout)
