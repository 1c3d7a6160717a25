# Adds the site to the program: its server, and its pages through app/server/routes/assets.c.
if(NOT TREMOLO_SITE)
  return()
endif()

set(esbuild ${PROJECT_SOURCE_DIR}/node_modules/.bin/esbuild)
# The server compiles with libwebsockets 4.0, but then answers no request.
pkg_check_modules(WEBSOCKETS QUIET libwebsockets>=4.1)
find_library(LIBEV ev)
if(NOT (WEBSOCKETS_FOUND AND LIBEV AND EXISTS ${esbuild}))
  set(site_needs "libwebsockets 4.1, libev and the packages from \"npm ci\"")
  if(NOT TREMOLO_SITE STREQUAL AUTO)
    message(FATAL_ERROR "The site needs ${site_needs}")
  endif()
  message(NOTICE "Building without the site, which needs ${site_needs}")
  return()
endif()

set(has_site ON)
file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS app/server/*.c)
target_sources(tremolo PRIVATE ${server_sources})
target_link_libraries(tremolo PRIVATE ${LIBEV})
use_lazy_library(WEBSOCKETS)
set_source_files_properties(app/cli/serve.c PROPERTIES COMPILE_DEFINITIONS WITH_SITE)

set(site_folder ${PROJECT_BINARY_DIR}/site)
set(site_files index.html app.js app.css notifier.js icon.svg puzzles.jsonl)
list(TRANSFORM site_files PREPEND ${site_folder}/)
file(GLOB_RECURSE site_sources CONFIGURE_DEPENDS web/*)

add_custom_command(
  OUTPUT ${site_files}
  COMMAND ${esbuild} app=web/src/main.tsx --bundle --minify --target=es2020
          --log-level=warning --outdir=${site_folder}
  COMMAND ${CMAKE_COMMAND} -E copy web/index.html web/notifier.js web/icon.svg assets/puzzles.jsonl
          ${site_folder}
  COMMAND gzip --best --no-name --keep --force ${site_files}
  DEPENDS ${site_sources} assets/puzzles.jsonl package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Bundling the site"
  VERBATIM)

set_source_files_properties(app/server/routes/assets.c PROPERTIES
  OBJECT_DEPENDS "${site_files}" COMPILE_DEFINITIONS SITE_FOLDER="${site_folder}")
