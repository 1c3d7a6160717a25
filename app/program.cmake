# The program tremolo, with all its commands.
if(NOT TREMOLO_PROGRAM)
  return()
endif()

if(NOT TREMOLO_PROGRAM STREQUAL AUTO)
  set(need REQUIRED)
endif()
pkg_check_modules(APP_LIBRARIES ${need} IMPORTED_TARGET glib-2.0>=2.68 jansson>=2.13 libedit zlib
                  sqlite3>=3.31)
pkg_check_modules(ARCHIVE ${need} libarchive>=3.3.3)
if(NOT (APP_LIBRARIES_FOUND AND ARCHIVE_FOUND))
  message(NOTICE "Building only tremolo-engine and libtremolo; docs/install.md has what tremolo needs")
  return()
endif()

set_source_files_properties(app/io/built_in_proofs.c PROPERTIES
  OBJECT_DEPENDS "${small_proofs};${large_proofs}"
  COMPILE_DEFINITIONS "SMALL_PROOFS=\"${small_proofs}\";LARGE_PROOFS=\"${large_proofs}\"")
set(puzzles ${PROJECT_SOURCE_DIR}/assets/puzzles.jsonl)
set_source_files_properties(app/io/puzzle_file.c PROPERTIES OBJECT_DEPENDS ${puzzles}
                            COMPILE_DEFINITIONS BUILT_IN_PUZZLES="${puzzles}")

file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS app/*.c)
list(FILTER app_sources EXCLUDE REGEX "/app/(standalone|server/[a-z]+)/[^/]+$")
list(REMOVE_ITEM app_sources ${uci_sources})
add_executable(tremolo ${app_sources})
target_include_directories(tremolo PRIVATE app)
target_link_libraries(tremolo PRIVATE uci internals PkgConfig::APP_LIBRARIES m ${CMAKE_DL_LIBS})
include(packaging/lazy-library.cmake)
use_lazy_library(ARCHIVE)
include(web/site.cmake)
include(app/jobs/jobs.cmake)
include(tests/fuzz/fuzz.cmake)
