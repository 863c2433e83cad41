find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)

sprout_component(frontend LINKS nlohmann_json::nlohmann_json tsl::robin_map)
