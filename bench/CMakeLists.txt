add_executable(square_perft square_perft.c)
target_link_libraries(square_perft PRIVATE internals)

add_executable(replay_mate replay_mate.c)
target_link_libraries(replay_mate PRIVATE reference)

add_library(plain_uci STATIC plain_uci.c)
target_link_libraries(plain_uci PUBLIC internals PkgConfig::APP_LIBRARIES)

add_executable(random_mover random_mover.c)
target_link_libraries(random_mover PRIVATE plain_uci)

add_executable(baseline baseline.c baseline_beam.c)
target_link_libraries(baseline PRIVATE plain_uci)

# A yardstick that forfeits would flatter the engine.
foreach(variant tremendous italian scottish)
  add_test(NAME baseline_${variant}
           COMMAND tremolo match --variant ${variant} --games 4 --nodes 20000
                   --engine "'$<TARGET_FILE:baseline>'" --engine "'$<TARGET_FILE:random_mover>'")
  set_tests_properties(baseline_${variant} PROPERTIES PASS_REGULAR_EXPRESSION "4 won, 0 drawn"
                       FAIL_REGULAR_EXPRESSION "forfeits:")
endforeach()

add_library(spsa STATIC spsa.c)
target_link_libraries(spsa PUBLIC internals PkgConfig::APP_LIBRARIES)

add_executable(tune_series tune_series.c)
target_link_libraries(tune_series PRIVATE spsa)

# Its own objects of the search take the place of the library's, on the fastest SIMD path.
set(search ${PROJECT_SOURCE_DIR}/src/losing/search)
add_executable(tune_losing tune_losing.c ${search}/alphabeta.simd.c ${search}/prove.c)
target_compile_definitions(tune_losing PRIVATE SEARCH_IS_TUNED)
target_link_libraries(tune_losing PRIVATE spsa)
if(TARGET objects_avx2)
  target_compile_definitions(tune_losing PRIVATE $<TARGET_PROPERTY:objects_avx2,COMPILE_DEFINITIONS>)
  target_compile_options(tune_losing PRIVATE $<TARGET_PROPERTY:objects_avx2,COMPILE_OPTIONS>)
endif()

add_executable(fit_chances fit_chances.c)
target_link_libraries(fit_chances PRIVATE internals PkgConfig::APP_LIBRARIES)

add_executable(train_guide train_guide.c guide_lessons.c)
target_link_libraries(train_guide PRIVATE internals PkgConfig::APP_LIBRARIES)

add_executable(fill_store fill_store.c)
target_link_libraries(fill_store PRIVATE internals)

add_executable(large_proof large_proof.c)
target_link_libraries(large_proof PRIVATE internals)

add_executable(make_games make_games.c)
target_link_libraries(make_games PRIVATE internals)
