# The target `sprout_llvm`: LLVM's native backend and lld, linked statically. Loading libLLVM.so
# would take five times as long as the whole start-up of `sprout` does now.

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
# Not find_package(LLD): its targets depend on libLLVM.so.
find_library(LLD_ELF lldELF HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(LLD_COMMON lldCommon HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
llvm_map_components_to_libnames(llvm_libraries native passes lto option)
set_property(TARGET LLVMExtensions PROPERTY INTERFACE_LINK_LIBRARIES LLVMSupport)  # Drops Polly.

# LLVM's compression libraries are static too: each shared one adds to every start.
foreach(library z zstd)
  find_library(STATIC_${library} lib${library}.a REQUIRED)
endforeach()
get_target_property(support_links LLVMSupport INTERFACE_LINK_LIBRARIES)
list(TRANSFORM support_links REPLACE "^ZLIB::.*" ${STATIC_z})
list(TRANSFORM support_links REPLACE "^zstd::.*" ${STATIC_zstd})
set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES ${support_links})

# lld initialises every target that LLVM was built with, so the foreign ones get empty functions.
# Weak definitions would not do: they would hide the native target too.
set(stubs "")
foreach(target IN LISTS LLVM_TARGETS_TO_BUILD)
  if(NOT target STREQUAL LLVM_NATIVE_ARCH)
    foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
      string(APPEND stubs "extern \"C\" void LLVMInitialize${target}${part}() {}\n")
    endforeach()
  endif()
endforeach()
set(SPROUT_FOREIGN_TARGETS ${CMAKE_CURRENT_BINARY_DIR}/foreign_targets.cpp)
file(CONFIGURE OUTPUT ${SPROUT_FOREIGN_TARGETS} CONTENT "${stubs}")

add_library(sprout_llvm INTERFACE)
target_include_directories(sprout_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sprout_llvm INTERFACE ${LLD_ELF} ${LLD_COMMON} ${llvm_libraries})

# Where the executables that Sprout links find the C library and its start-up files.
find_path(SPROUT_C_LIBRARY_DIR crt1.o PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
