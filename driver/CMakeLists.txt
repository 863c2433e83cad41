set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS program_options)

sprout_component(driver
  LINKS sprout_frontend sprout_runtime sprout_interp sprout_codegen Boost::program_options
  TEST_LINKS sprout_difftest)
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS SPROUT_VERSION="${PROJECT_VERSION}")

add_executable(sprout main.cpp)
target_link_libraries(sprout PRIVATE sprout_driver)
add_dependencies(driver_tests sprout)
