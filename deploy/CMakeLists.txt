add_executable(sanad-embedded-broker kafka/embedded_broker.c)
target_link_libraries(sanad-embedded-broker PRIVATE sanad_common)

add_executable(sanad-read-sms kafka/read_sms.c)
target_link_libraries(sanad-read-sms PRIVATE sanad_common)

install(TARGETS sanad-embedded-broker sanad-read-sms DESTINATION bin)

# These keep the places that they have in a checkout, with PREFIX/share/sanad as its root.
set(installed share/sanad/deploy)
install(PROGRAMS sanad-local DESTINATION ${installed})
install(PROGRAMS local/demo_station.sh DESTINATION ${installed}/local)
install(DIRECTORY local kafka DESTINATION ${installed}
        REGEX "\\.c$|/(demo_station|throwaway)\\.sh$" EXCLUDE)
install(FILES monitoring/alerts.yaml monitoring/dashboard.json DESTINATION ${installed}/monitoring)
file(CREATE_LINK ../${installed}/sanad-local ${CMAKE_CURRENT_BINARY_DIR}/sanad-local SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sanad-local DESTINATION bin)

add_subdirectory(systemd)
