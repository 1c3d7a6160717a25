cmake_minimum_required(VERSION 3.21)
project(tremolo VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Losing Chess and Tremendous Chess: engines, site and library")

set(TREMOLO_PROGRAM AUTO CACHE STRING
    "Build tremolo beside the engine and the library: ON, OFF, or AUTO if what it needs is there")
set(TREMOLO_SITE AUTO CACHE STRING "Build the site: ON, OFF, or AUTO if what it needs is there")
option(TREMOLO_WERROR "Treat warnings as errors" ON)
option(TREMOLO_TESTS "Build the tests and benchmarks, which need cmocka" OFF)
option(TREMOLO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(TREMOLO_AVX2_ONLY "" CACHE STRING "A folder whose portable SIMD code this build will never run")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE TREMOLO_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers $<$<BOOL:${TREMOLO_WERROR}>:-Werror>
                    -fno-math-errno -fno-trapping-math)
set(system posix)
if(WIN32)
  set(system windows)
  add_compile_options(-include ${PROJECT_SOURCE_DIR}/src/base/windows/missing.h)
elseif(WASM)
  set(system wasm)
endif()
if(TREMOLO_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(NOT WASM)
  find_package(Threads REQUIRED)
endif()
include(packaging/libraries.cmake)

# The library. The program and the tests link its objects, and so reach its internals too.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/base/(posix|wasm|windows)/")
file(GLOB system_sources CONFIGURE_DEPENDS src/base/${system}/*.c)
list(FILTER system_sources EXCLUDE REGEX "/process\\.c$")
add_library(objects OBJECT ${library_sources} ${system_sources})
target_include_directories(objects PUBLIC include src)
target_link_libraries(objects PUBLIC xxhash zstd $<TARGET_NAME_IF_EXISTS:Threads::Threads> m)
set(network "${PROJECT_SOURCE_DIR}/assets/losing.nnue")
set_source_files_properties(src/losing/nnue/network.c PROPERTIES OBJECT_DEPENDS "${network}"
                            COMPILE_DEFINITIONS BUILT_IN_NETWORK="${network}")
set(solver_network "${PROJECT_SOURCE_DIR}/assets/solver.nnue")
set_source_files_properties(src/losing/solver/network.c PROPERTIES
  OBJECT_DEPENDS "${solver_network}" COMPILE_DEFINITIONS SOLVER_NETWORK="${solver_network}")
set(tremendous_network "${PROJECT_SOURCE_DIR}/assets/tremendous.nnue")
set(progressive_network "${PROJECT_SOURCE_DIR}/assets/progressive.nnue")
set_source_files_properties(src/series/eval/network.c PROPERTIES
  OBJECT_DEPENDS "${tremendous_network};${progressive_network}" COMPILE_DEFINITIONS
  "TREMENDOUS_NETWORK=\"${tremendous_network}\";PROGRESSIVE_NETWORK=\"${progressive_network}\"")
add_library(internals STATIC)
target_link_libraries(internals PUBLIC objects)
add_library(shared SHARED)
target_link_libraries(shared PRIVATE objects)
target_include_directories(shared INTERFACE include)
set_target_properties(shared PROPERTIES OUTPUT_NAME tremolo VERSION ${PROJECT_VERSION} SOVERSION 0)

# An archive ignores visibility between its members, so the static library is a single object
# whose other names are made local.
if(NOT WIN32)
  add_custom_command(
    OUTPUT tremolo.o
    COMMAND ${CMAKE_LINKER} --relocatable --whole-archive $<TARGET_FILE:internals> -o tremolo.o
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=trm_* tremolo.o
    DEPENDS internals
    VERBATIM)
  add_library(static STATIC tremolo.o)
  set_target_properties(static PROPERTIES OUTPUT_NAME tremolo LINKER_LANGUAGE C)
endif()

function(add_simd_path name)
  cmake_parse_arguments(PARSE_ARGV 1 path "" "" "SOURCES;OPTIONS")
  add_library(${name} OBJECT ${path_SOURCES})
  target_include_directories(${name} PRIVATE src)
  target_compile_definitions(${name} PRIVATE SIMD_AVX2 XXH_INLINE_ALL)
  target_compile_options(${name} PRIVATE -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt ${path_OPTIONS})
  target_link_libraries(${name} PRIVATE xxhash)
  target_sources(internals PRIVATE $<TARGET_OBJECTS:${name}>)
  target_sources(shared PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Each *.simd.c is compiled a second time, for AVX2: see src/base/simd.h.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/*.simd.c)
  add_simd_path(objects_avx2 SOURCES ${simd_sources})
  add_simd_path(objects_avx512 SOURCES src/losing/nnue/evaluate.simd.c
                OPTIONS -DSIMD_AVX512 -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi2 -mavx512vnni
                        -mprefer-vector-width=512)

  # The portable copies are the slowest files to instrument, so those that only need to link are not.
  if(TREMOLO_AVX2_ONLY)
    file(GLOB_RECURSE unused_sources ${TREMOLO_AVX2_ONLY}/*.simd.c)
    set(is_portable "$<STREQUAL:$<TARGET_PROPERTY:NAME>,objects>")
    set_property(SOURCE ${unused_sources} APPEND PROPERTY COMPILE_OPTIONS
                 "$<${is_portable}:-O0>" "$<${is_portable}:-fno-sanitize=all>")
  endif()
endif()

# The built-in proofs are checked and indexed here, so that the program starts at once.
add_executable(index_proofs EXCLUDE_FROM_ALL tools/index_proofs.c)
target_link_libraries(index_proofs PRIVATE internals)
set(small_proofs ${PROJECT_SOURCE_DIR}/assets/openings.proof)
set(large_proofs ${PROJECT_SOURCE_DIR}/assets/large-openings.proof)
set(TREMOLO_PROOF_INDEX "" CACHE FILEPATH "The built-in.index of another build, to save making it")
set(proof_index ${TREMOLO_PROOF_INDEX})
if(NOT proof_index)
  set(proof_index ${PROJECT_BINARY_DIR}/built-in.index)
  add_custom_command(
    OUTPUT ${proof_index}
    COMMAND index_proofs ${proof_index} ${small_proofs} ${large_proofs}
    DEPENDS index_proofs ${small_proofs} ${large_proofs}
    VERBATIM)
endif()
set_source_files_properties(app/io/built_in_index.c PROPERTIES OBJECT_DEPENDS ${proof_index}
                            COMPILE_DEFINITIONS PROOF_INDEX="${proof_index}")

# What the engine shares with the program. It needs nothing more than the library does.
file(GLOB uci_sources CONFIGURE_DEPENDS app/uci/*.c)
foreach(name built_in_index diagnostics folders lines proof_inputs proof_store)
  list(APPEND uci_sources ${PROJECT_SOURCE_DIR}/app/io/${name}.c)
endforeach()
add_library(uci STATIC ${uci_sources} src/base/${system}/process.c)
target_include_directories(uci PUBLIC app)
target_link_libraries(uci PUBLIC internals)

# Linked before that archive, it takes the place of app/uci/run.c. Every build knows it, for the lint.
add_library(run_without_threads OBJECT EXCLUDE_FROM_ALL app/standalone/run_without_threads.c)
target_link_libraries(run_without_threads PRIVATE uci)

add_executable(tremolo-engine app/standalone/main.c)
target_link_libraries(tremolo-engine PRIVATE uci internals ${static_libraries})
if(WIN32)
  target_link_options(tremolo-engine PRIVATE -municode)
elseif(WASM)
  include(packaging/wasm/engine.cmake)
  return()
endif()

include(app/program.cmake)

add_executable(self_play examples/self_play.c)
target_link_libraries(self_play PRIVATE shared)

include(tests/portable/portable.cmake)

if(WIN32)
  include(packaging/windows/zip.cmake)
else()
  include(packaging/install.cmake)
endif()

if(TREMOLO_TESTS)
  if(NOT TARGET tremolo)
    message(FATAL_ERROR "The tests need the program")
  endif()
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
