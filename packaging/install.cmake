# What "make install" installs and "make package" packs.
include(GNUInstallDirs)

# The .pc file finds its prefix from its own place, so it is right wherever it is installed.
file(RELATIVE_PATH pc_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
configure_file(packaging/tremolo.pc.in tremolo.pc @ONLY)

install(TARGETS tremolo shared)
install(DIRECTORY include/tremolo TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/tremolo.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tremolo authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A plug-in, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libwebsockets-evlib-ev)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Plays and analyses both games, in a browser, in the terminal or as a UCI engine.")
include(CPack)
