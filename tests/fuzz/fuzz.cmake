# Each NAME_fuzz.c is one target: see fuzz.h. The tests replay its seeds and cases, and `make fuzz`
# links it with libFuzzer instead.
option(TREMOLO_FUZZ "Build the fuzzers, which need clang and -fsanitize=fuzzer-no-link" OFF)
if(NOT TREMOLO_TESTS AND NOT TREMOLO_FUZZ)
  return()
endif()
enable_testing()
set(here ${CMAKE_CURRENT_LIST_DIR})

# Instrumented, the portable copies of the 256-bit kernels would take most of the build's time, and
# a processor with AVX2 never runs them.
if(TREMOLO_FUZZ AND TARGET objects_avx2)
  file(GLOB_RECURSE kernels src/series/*.simd.c src/rules/series/*.simd.c)
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS
                              "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,objects>:-fno-sanitize=all>")
endif()

# The program's objects come as an archive, of which each target takes what it needs.
add_library(fuzzing STATIC ${here}/fuzz.c ${here}/blocks.c ${here}/positions.c
            ${here}/searches.c "$<FILTER:$<TARGET_OBJECTS:tremolo>,EXCLUDE,/cli/>")
add_dependencies(fuzzing tremolo)
target_include_directories(fuzzing PUBLIC tests $<TARGET_PROPERTY:tremolo,INCLUDE_DIRECTORIES>)
get_target_property(program_libraries tremolo LINK_LIBRARIES)
target_link_libraries(fuzzing PUBLIC ${program_libraries})

foreach(driver replay libfuzzer)
  add_library(fuzz_${driver} OBJECT ${here}/${driver}.c)
  target_link_libraries(fuzz_${driver} PUBLIC fuzzing)
endforeach()

file(GLOB fuzz_targets CONFIGURE_DEPENDS ${here}/*_fuzz.c)
if(NOT has_site)
  list(REMOVE_ITEM fuzz_targets ${here}/server_fuzz.c)
endif()
foreach(source ${fuzz_targets})
  get_filename_component(target ${source} NAME_WE)
  add_executable(${target} ${source})
  if(TREMOLO_FUZZ)
    target_link_libraries(${target} PRIVATE fuzz_libfuzzer -fsanitize=fuzzer)
  else()
    target_link_libraries(${target} PRIVATE fuzz_replay)
    string(REGEX REPLACE "_fuzz$" "" name ${target})
    file(GLOB cases CONFIGURE_DEPENDS ${here}/cases/${name}/*)
    add_test(NAME ${target} COMMAND ${target} ${cases})
  endif()
endforeach()
