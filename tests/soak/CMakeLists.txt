add_executable(sanad-soak main.c load.c)
target_link_libraries(sanad-soak PRIVATE sanad_test_support sanad_domain)
