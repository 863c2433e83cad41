include(${PROJECT_SOURCE_DIR}/cmake/Llvm.cmake)

sprout_component(codegen LAYERS passes runtime LINKS sprout_llvm TEST_LINKS sprout_frontend)
target_sources(sprout_codegen PRIVATE ${SPROUT_FOREIGN_TARGETS})
target_compile_definitions(sprout_codegen PRIVATE SPROUT_C_LIBRARY_DIR="${SPROUT_C_LIBRARY_DIR}")
# Some libraries, such as libgomp.so, are only in the C compiler's own folder.
set(compiler_folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
list(FILTER compiler_folders INCLUDE REGEX "/gcc/")
list(JOIN compiler_folders ":" compiler_folders)
set_source_files_properties(link/library_search.cpp PROPERTIES
  COMPILE_DEFINITIONS SPROUT_C_COMPILER_DIRS="${compiler_folders}")

# The script for gdb, as a string literal.
file(READ debug/printers.py printers)
file(CONFIGURE OUTPUT printers.inc CONTENT "R\"python(@printers@)python\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS debug/printers.py)
target_include_directories(sprout_codegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
