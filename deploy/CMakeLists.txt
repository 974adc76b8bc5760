add_executable(sanad-embedded-broker kafka/embedded_broker.c)
target_link_libraries(sanad-embedded-broker PRIVATE sanad_common)
