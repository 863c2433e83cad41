include(${PROJECT_SOURCE_DIR}/cmake/Llvm.cmake)

sprout_component(codegen LAYERS passes runtime LINKS sprout_llvm TEST_LINKS sprout_frontend)
target_sources(sprout_codegen PRIVATE ${SPROUT_FOREIGN_TARGETS})
target_compile_definitions(sprout_codegen PRIVATE SPROUT_C_LIBRARY_DIR="${SPROUT_C_LIBRARY_DIR}")
