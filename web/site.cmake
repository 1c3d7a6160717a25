# Bundles the site, and builds it into the program through app/server/routes/assets.c.
set(site_folder ${PROJECT_BINARY_DIR}/site)
set(site_files index.html app.js app.css icon.svg puzzles.jsonl)
list(TRANSFORM site_files PREPEND ${site_folder}/)
file(GLOB_RECURSE site_sources CONFIGURE_DEPENDS web/*)

add_custom_command(
  OUTPUT ${site_files}
  COMMAND node_modules/.bin/esbuild app=web/src/main.tsx --bundle --minify --target=es2020
          --log-level=warning --outdir=${site_folder}
  COMMAND ${CMAKE_COMMAND} -E copy web/index.html web/icon.svg assets/puzzles.jsonl ${site_folder}
  COMMAND gzip --best --no-name --keep --force ${site_files}
  DEPENDS ${site_sources} assets/puzzles.jsonl package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Bundling the site"
  VERBATIM)

set_source_files_properties(app/server/routes/assets.c PROPERTIES
  OBJECT_DEPENDS "${site_files}" COMPILE_DEFINITIONS SITE_FOLDER="${site_folder}")
