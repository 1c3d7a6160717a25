add_executable(square_perft square_perft.c)
target_link_libraries(square_perft PRIVATE internals)

add_executable(random_match random_match.c)
target_link_libraries(random_match PRIVATE reference PkgConfig::APP_LIBRARIES)
