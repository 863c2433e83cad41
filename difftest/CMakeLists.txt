set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(Threads REQUIRED)
find_library(PUGIXML_LIBRARY libpugixml.a REQUIRED)

sprout_component(difftest
  LINKS sprout_frontend sprout_runtime Boost::program_options Threads::Threads ${PUGIXML_LIBRARY})

add_executable(difftest main.cpp)
target_link_libraries(difftest PRIVATE sprout_difftest)
set_source_files_properties(cli/verbs.cpp PROPERTIES
  COMPILE_DEFINITIONS SPROUT_VERSION="${PROJECT_VERSION}")
add_dependencies(difftest_tests difftest)
