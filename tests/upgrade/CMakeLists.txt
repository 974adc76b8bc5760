# ctest does not run these: `run` does, since it must build the release first.
file(GLOB sources CONFIGURE_DEPENDS *.c ../integration/test_providers/fake*.c)
add_executable(upgrade_stories ${sources} ../integration/test_providers/sale.c
               ../recovery/backups.c ../recovery/providers.c)
target_link_libraries(upgrade_stories PRIVATE sanad_test_support sanad_domain)
set_target_properties(upgrade_stories PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(upgrade_stories sanad sanad-ingress sanad-billing sanad-payment sanad-sms
                 sanad-webhook sanad-phone)
