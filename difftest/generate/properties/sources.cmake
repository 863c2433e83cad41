# Gives sources.cpp the text of each file in sources/, as rows of a table.

file(GLOB property_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/sources/*.spr)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${property_files})
set(property_rows "")
foreach(file IN LISTS property_files)
  file(READ ${file} text)
  string(APPEND property_rows "R\"sprout(${text})sprout\",\n")
endforeach()
file(CONFIGURE OUTPUT property_sources.def CONTENT "@property_rows@" @ONLY)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/sources.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
