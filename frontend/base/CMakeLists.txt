find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_library(UTF8PROC libutf8proc.a REQUIRED)

sprout_component(base LINKS nlohmann_json::nlohmann_json tsl::robin_map ${UTF8PROC})
