set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(Threads REQUIRED)
find_library(PUGIXML_LIBRARY libpugixml.a REQUIRED)

sprout_component(host LAYERS base abi
  LINKS Boost::program_options Threads::Threads ${PUGIXML_LIBRARY})
set_source_files_properties(options/tool.cpp PROPERTIES
  COMPILE_DEFINITIONS SPROUT_VERSION="${PROJECT_VERSION}")
