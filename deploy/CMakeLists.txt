add_executable(sanad-embedded-broker kafka/embedded_broker.c)
target_link_libraries(sanad-embedded-broker PRIVATE sanad_common)

add_executable(sanad-read-sms kafka/read_sms.c)
target_link_libraries(sanad-read-sms PRIVATE sanad_common)
