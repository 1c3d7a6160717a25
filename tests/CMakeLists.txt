pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.c)
add_library(reference STATIC ${reference_sources})
target_include_directories(reference PUBLIC .)
target_link_libraries(reference PUBLIC internals)
# The reference is not under test, and instrumented it would take most of the tests' time.
if(TREMOLO_SANITIZE)
  target_compile_options(reference PRIVATE -O3 -fno-sanitize=all)
endif()

add_library(support STATIC support/support.c support/solving.c support/series_search.c)
target_link_libraries(support PUBLIC reference PkgConfig::CMOCKA)

# Each test runs on the machine's best SIMD path, and again on the portable one.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE support)
  add_test(NAME ${name} COMMAND ${name})
  add_test(NAME ${name}_portable COMMAND ${name})
  set_tests_properties(${name}_portable PROPERTIES ENVIRONMENT TREMOLO_SIMD=portable)
endforeach()
# The longest start first, so that no core idles at the end.
set_tests_properties(rules_test rules_test_portable engine_test engine_test_portable mate_test
                     mate_test_portable PROPERTIES COST 100)

add_executable(api_test contract/api_test.c)
target_link_libraries(api_test PRIVATE shared PkgConfig::CMOCKA Threads::Threads)
add_test(NAME api_test COMMAND api_test)
add_test(NAME api_tables COMMAND tremolo tables build --men 2 --dir tables)
set_tests_properties(api_tables PROPERTIES FIXTURES_SETUP tables)
set_tests_properties(api_test PROPERTIES FIXTURES_REQUIRED tables)

add_executable(fair_share_test server/fair_share_test.c ../app/server/engines/fair_share.c)
target_include_directories(fair_share_test PRIVATE ../app)
target_link_libraries(fair_share_test PRIVATE support PkgConfig::APP_LIBRARIES)
add_test(NAME fair_share_test COMMAND fair_share_test)

# Its test compiles this. The target only gives clang-tidy its flags.
add_library(disk_spy OBJECT EXCLUDE_FROM_ALL server/disk_spy.c)

add_test(NAME example COMMAND self_play tremendous)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "Result \"(1-0|0-1|1/2-1/2)\"")

foreach(library shared static)
  add_test(NAME ${library}_exports
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check-exports ${CMAKE_NM}
                   $<TARGET_FILE:${library}> ${PROJECT_SOURCE_DIR}/include/tremolo/tremolo.h)
endforeach()
