# The targets zstd and xxhash, which are all that the library needs, and `static_libraries` for the
# engine.
set(TREMOLO_CROSS_SOURCES "" CACHE PATH
    "For a system without zstd and xxHash: the folder that scripts/cross-sources has filled")

if(TREMOLO_CROSS_SOURCES)
  set(zstd_folder ${TREMOLO_CROSS_SOURCES}/zstd/lib)
  file(GLOB zstd_sources ${zstd_folder}/common/*.c ${zstd_folder}/compress/*.c
       ${zstd_folder}/decompress/*.c)
  add_library(zstd STATIC ${zstd_sources})
  target_include_directories(zstd SYSTEM PUBLIC ${zstd_folder})
  target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0)
  target_compile_options(zstd PRIVATE -O2 -w)
  add_library(xxhash INTERFACE)
  target_include_directories(xxhash SYSTEM INTERFACE ${TREMOLO_CROSS_SOURCES})
  target_compile_definitions(xxhash INTERFACE XXH_INLINE_ALL)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd>=1.4)
add_library(xxhash ALIAS PkgConfig::XXHASH)
add_library(zstd ALIAS PkgConfig::ZSTD)

# The engine is a file to copy, so it has both built in where the system has their archives.
find_library(ZSTD_ARCHIVE libzstd.a HINTS ${ZSTD_LIBDIR})
find_library(XXHASH_ARCHIVE libxxhash.a HINTS ${XXHASH_LIBDIR})
if(ZSTD_ARCHIVE AND XXHASH_ARCHIVE)
  set(static_libraries ${ZSTD_ARCHIVE} ${XXHASH_ARCHIVE} -Wl,--as-needed)
endif()
