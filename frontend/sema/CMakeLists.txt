sprout_component(sema LAYERS syntax ir)

set_source_files_properties(library/library_file.cpp PROPERTIES
  COMPILE_DEFINITIONS SPROUT_VERSION="${PROJECT_VERSION}")
