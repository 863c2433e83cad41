# Compiler and linker settings that every target shares.

option(SPROUT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(SPROUT_WERROR "Treat warnings as errors" OFF)
option(SPROUT_PRECOMPILE "Precompile the system headers, for builds without unity" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -gline-tables-only")
set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O1 -gline-tables-only")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Most of a small file's time goes on system headers, so files are compiled in batches.
option(CMAKE_UNITY_BUILD "Compile in batches: faster from scratch, slower after one edit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20 CACHE STRING "Source files in a batch")

find_program(CCACHE ccache)
if(CCACHE)
  # These settings let checkouts share results, and let it cache files that use precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
    CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${CCACHE})
endif()

add_compile_options(
  -Wall -Wextra -Wimplicit-fallthrough -Wreserved-identifier
  -Wno-missing-field-initializers
  -Wno-deprecated-declarations  # libstdc++ 12 trips this inside its own std::stable_sort.
  -ffp-contract=off  # Sprout's floats never fuse a multiply and an add.
  -fno-pie -ffunction-sections -fdata-sections)
if(SPROUT_WERROR)
  add_compile_options(-Werror)
endif()
if(SPROUT_PRECOMPILE)
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
# No relocations and no shared C++ library: that halves the time to start.
add_link_options(-fuse-ld=lld -no-pie -Wl,--gc-sections,--as-needed)

if(SPROUT_SANITIZE)
  # A null pointer crashes anyway. Its checks and the others left out are 40% of the build's time.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
    -fno-sanitize=null,alignment,vptr,function -fsanitize-address-use-after-return=never
    $<$<CONFIG:Debug>:-fsanitize-address-outline-instrumentation>)
  add_link_options(-fsanitize=address,undefined)
else()
  add_link_options(-static-libstdc++ -static-libgcc)
endif()
