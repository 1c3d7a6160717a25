# What "make windows" packs.
install(TARGETS tremolo-engine shared RUNTIME DESTINATION . ARCHIVE DESTINATION lib)
install(DIRECTORY include docs examples DESTINATION .)
install(FILES README.md CHANGELOG.md LICENSE packaging/copyright DESTINATION .)
# Parts of MinGW's runtime are linked in.
install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION . RENAME copyright-mingw-w64)

set(CPACK_GENERATOR ZIP)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME tremolo-${PROJECT_VERSION}-windows-x86-64)
include(CPack)
