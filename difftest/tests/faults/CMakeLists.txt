# build/faults/difftest and build/faults/sprout: the two commands, with faults to choose from.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(planted_faults EXCLUDE_FROM_ALL ${sources})
target_link_libraries(planted_faults PRIVATE sprout_difftest sprout_driver)
target_compile_definitions(planted_faults PRIVATE SPROUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
use_precompiled_headers(planted_faults system_headers)
set_target_properties(planted_faults PROPERTIES
  OUTPUT_NAME difftest RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faults)
add_custom_command(TARGET planted_faults POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink difftest ${PROJECT_BINARY_DIR}/faults/sprout)

file(READ planting.cpp planting)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS planting.cpp)
string(REGEX MATCHALL "__wrap__Z[A-Za-z0-9_]+" wrapped "${planting}")
list(TRANSFORM wrapped REPLACE "^__wrap_" "LINKER:--wrap=")
target_link_options(planted_faults PRIVATE ${wrapped})
