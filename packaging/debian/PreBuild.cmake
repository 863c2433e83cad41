# cpack runs this once it has installed the package's files in a folder of its own.
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_CURRENT_LIST_DIR}/finish-tree
  ${CPACK_TEMPORARY_DIRECTORY}/usr ${CPACK_PACKAGE_VERSION} ${CPACK_PACKAGE_CONTACT})
