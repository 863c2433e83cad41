find_package(FastFloat REQUIRED)
find_library(PCRE2_LIBRARY libpcre2-8.a REQUIRED)
add_subdirectory(abi)

# Native executables get the runtime as one object that needs only the C library. It takes the
# float printer, which stands alone, from the static libstdc++.
file(GLOB native_sources CONFIGURE_DEPENDS memory/*.cpp process/*.cpp primitives/*.cpp
  start/*.cpp)
foreach(object native_runtime threaded_runtime)
  add_executable(${object} ${native_sources})
  target_include_directories(${object} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${object} PRIVATE FastFloat::fast_float -l:libstdc++.a -lgcc)
  set_target_properties(${object} PROPERTIES
    SUFFIX .o
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    UNITY_BUILD ON  # Lets each file inline the others' fast paths.
    UNITY_BUILD_BATCH_SIZE 0
    LINK_OPTIONS "-r;-nostdlib;-fuse-ld=lld"
    COMPILE_OPTIONS "-O2;-g0;-fno-exceptions;-fno-rtti;-fno-pie;-ffunction-sections;-fdata-sections")
  target_compile_definitions(${object} PRIVATE NDEBUG)
  list(APPEND runtime_objects ${CMAKE_CURRENT_BINARY_DIR}/${object}.o)
endforeach()
target_compile_definitions(threaded_runtime PRIVATE SPROUT_THREADS)
target_compile_options(threaded_runtime PRIVATE -ftls-model=local-exec)

# The interpreter gets the same sources, built like the rest of `sprout`.
sprout_component(runtime EXCLUDE embedded_files LAYERS abi
  LINKS FastFloat::fast_float ${PCRE2_LIBRARY})

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/std std/*.spr)
list(TRANSFORM modules PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/std/ OUTPUT_VARIABLE module_files)
list(TRANSFORM modules REPLACE "(.*)\\.spr" "SPROUT_MODULE(\\1)\n")
string(JOIN "" module_rows ${modules})
file(CONFIGURE OUTPUT standard_modules.def CONTENT "${module_rows}")

# ccache does not see the files that the assembler includes, and would give a stale object.
add_library(embedded_files OBJECT embed/embedded_files.cpp)
set_target_properties(embedded_files PROPERTIES CXX_COMPILER_LAUNCHER "" UNITY_BUILD OFF)
target_include_directories(embedded_files PRIVATE
  ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(embed/embedded_files.cpp PROPERTIES
  OBJECT_DEPENDS "${module_files};${runtime_objects};${PCRE2_LIBRARY}")
target_compile_definitions(embedded_files PRIVATE SPROUT_PCRE2_ARCHIVE="${PCRE2_LIBRARY}")
add_dependencies(embedded_files native_runtime threaded_runtime)
target_sources(sprout_runtime PRIVATE $<TARGET_OBJECTS:embedded_files>)
