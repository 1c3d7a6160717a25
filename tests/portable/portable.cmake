# Tests that need no cmocka, so that they also build for Windows.
add_executable(layer_test EXCLUDE_FROM_ALL tests/portable/layer_test.c)
target_link_libraries(layer_test PRIVATE internals)
add_executable(library_client EXCLUDE_FROM_ALL tests/portable/library_client.c)
target_link_libraries(library_client PRIVATE shared)

if(TREMOLO_TESTS)
  enable_testing()
  set_target_properties(layer_test PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_test(NAME layer_test COMMAND layer_test)
endif()
