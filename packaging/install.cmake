# What "make install" installs and "make package" packs.
include(GNUInstallDirs)

install(TARGETS tremolo-engine shared static)
install(DIRECTORY include/tremolo TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE packaging/copyright TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# The .pc file finds its prefix from its own place, so it is right wherever it is installed.
file(RELATIVE_PATH pc_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
configure_file(packaging/tremolo.pc.in tremolo.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tremolo.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT TARGET tremolo)
  return()
endif()
install(TARGETS tremolo)
install(FILES packaging/tremolo.bash RENAME tremolo
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The man page is made from the program's help, so the program must be able to run here.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(
    OUTPUT tremolo.1.gz
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/write-manual ${CMAKE_CROSSCOMPILING_EMULATOR}
            $<TARGET_FILE:tremolo> > tremolo.1
    COMMAND gzip --best --no-name --keep --force tremolo.1
    DEPENDS tremolo packaging/write-manual packaging/manual.awk packaging/tremolo.1.in
    VERBATIM)
  add_custom_target(manual ALL DEPENDS tremolo.1.gz)
  install(FILES ${PROJECT_BINARY_DIR}/tremolo.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(has_site)
  install(FILES packaging/tremolo.service DESTINATION lib/systemd/system)
  list(APPEND lazy_packages libwebsockets-evlib-ev) # a plug-in
endif()
# dpkg-shlibdeps cannot see what is loaded later.
list(JOIN lazy_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tremolo authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, gearman-job-server, libxxhash-dev, libzstd-dev")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Plays and analyses both games, in a browser, in the terminal or as a UCI engine.")
include(CPack)
