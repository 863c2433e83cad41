find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_library(UTF8PROC libutf8proc.a REQUIRED)

sprout_component(frontend
  LINKS nlohmann_json::nlohmann_json tsl::robin_map ${UTF8PROC}
  TEST_LINKS sprout_runtime)

set_source_files_properties(library/library_file.cpp PROPERTIES
  COMPILE_DEFINITIONS SPROUT_VERSION="${PROJECT_VERSION}")

if(SPROUT_SANITIZE)
  target_compile_options(sprout_frontend PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzz_frontend EXCLUDE_FROM_ALL tests/fuzz/fuzz_frontend.cpp)
  target_link_libraries(fuzz_frontend PRIVATE sprout_frontend sprout_runtime)
  target_link_options(fuzz_frontend PRIVATE -fsanitize=fuzzer)
endif()
