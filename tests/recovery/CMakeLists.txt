add_executable(recovery_stories stories.c)
target_link_libraries(recovery_stories PRIVATE sanad_test_support sanad_common)
set_target_properties(recovery_stories PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME recovery COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
set_tests_properties(recovery PROPERTIES LABELS integration TIMEOUT 600 SKIP_RETURN_CODE 77
                     ENVIRONMENT "SANAD_BUILD_DIR=${CMAKE_BINARY_DIR}")
