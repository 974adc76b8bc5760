set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The checker shares no code with the product, so that one mistake cannot be made in both.
file(GLOB checker CONFIGURE_DEPENDS checker/*.c)
add_executable(chaos-checker ${checker})
target_compile_definitions(chaos-checker PRIVATE CHECKER_DIR="${CMAKE_CURRENT_SOURCE_DIR}/checker")
target_link_libraries(chaos-checker PRIVATE PkgConfig::LIBS)

add_executable(broken-payment broken_worker.c ${PROJECT_SOURCE_DIR}/services/payment/main.c)
target_link_libraries(broken-payment PRIVATE sanad_payment_lib)
target_link_options(broken-payment PRIVATE -Wl,--wrap=batch_apply)

file(GLOB driver CONFIGURE_DEPENDS driver/*.c driver/misbehaviour/*.c
     ../integration/test_providers/fake*.c)
add_executable(chaos-driver ${driver})
target_link_libraries(chaos-driver PRIVATE sanad_test_support)
add_dependencies(chaos-driver chaos-checker broken-payment sanad sanad-ingress sanad-billing
                 sanad-payment sanad-sms sanad-sms-gateway sanad-webhook)

add_test(NAME chaos COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
set_tests_properties(chaos PROPERTIES LABELS chaos TIMEOUT 900 RUN_SERIAL ON SKIP_RETURN_CODE 77
                     ENVIRONMENT "SANAD_BUILD_DIR=${CMAKE_BINARY_DIR};SANAD_SKIP_BUILD=1")
