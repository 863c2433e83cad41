# What `cmake --install` lays out, and the Debian package that `cpack` makes of it.

include(GNUInstallDirs)

install(TARGETS sprout difftest)

foreach(command sprout difftest)
  install(FILES completion.bash RENAME ${command}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  add_custom_command(OUTPUT ${command}.1 DEPENDS ${command} man-page completion.bash VERBATIM
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man-page $<TARGET_FILE:${command}> ${command}.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${command}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
add_custom_target(man_pages ALL DEPENDS sprout.1 difftest.1)
# These tests install a copy, and plant a fault in `sprout test`.
add_dependencies(driver_tests man_pages planted_faults)

install(DIRECTORY ../docs ../examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(DIRECTORY ../editors DESTINATION ${CMAKE_INSTALL_DATADIR}/sprout)
install(FILES ../LICENSE TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
# A package must have an address. This one is reserved never to exist; a distributor sets its own.
set(CPACK_PACKAGE_CONTACT "The Sprout authors <maintainer@sprout.invalid>"
  CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler and interpreter for the Sprout language")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
The sprout command compiles to native code, interprets, tests and formats.
The difftest command checks two implementations of a language against each
other.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# All else is linked in. `sprout build` takes the C library's start-up files from libc6-dev.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cvise, git")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian/PreBuild.cmake)
include(CPack)
