add_executable(tls_stores stores.c)
target_link_libraries(tls_stores PRIVATE sanad_test_support sanad_domain)
set_target_properties(tls_stores PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME tls_stores COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
set_tests_properties(tls_stores PROPERTIES LABELS integration TIMEOUT 600 SKIP_RETURN_CODE 77
                     ENVIRONMENT "SANAD_BUILD_DIR=${CMAKE_BINARY_DIR};SANAD_SKIP_BUILD=1")
