set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED COMPONENTS program_options)

sprout_component(driver
  LINKS sprout_frontend sprout_runtime Boost::program_options)
foreach(engine interp codegen)
  if(TARGET sprout_${engine})
    target_link_libraries(sprout_driver PUBLIC sprout_${engine})
    set_property(SOURCE compilation.cpp verbs/run.cpp APPEND PROPERTY COMPILE_DEFINITIONS HAS_${engine})
  endif()
endforeach()
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS SPROUT_VERSION="${PROJECT_VERSION}")

add_executable(sprout  main.cpp)
target_link_libraries(sprout PRIVATE sprout_driver)
