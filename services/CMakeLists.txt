# Under the sanitizers, allocation must stay theirs.
if(NOT SANAD_SANITIZE)
  find_library(MIMALLOC mimalloc REQUIRED)
endif()

# All of a program but its main is a library, which the tests link too.
function(sanad_program program library directory)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${library} STATIC ${sources})
  target_include_directories(${library} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${library} PUBLIC sanad_common)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${directory}/sql)
    sanad_embed_sql(${library} ${directory} ${CMAKE_CURRENT_SOURCE_DIR}/${directory}/sql)
  endif()

  add_executable(${program} ${directory}/main.c)
  target_link_libraries(${program} PRIVATE ${library})
  if(MIMALLOC)
    target_link_libraries(${program} PRIVATE -Wl,--push-state,--no-as-needed,${MIMALLOC},--pop-state)
  endif()
  install(TARGETS ${program} DESTINATION bin)
endfunction()

sanad_program(sanad sanad_cli_lib cli)
sanad_program(sanad-ingress sanad_ingress_lib ingress)
sanad_program(sanad-billing sanad_billing_rules billing)
sanad_program(sanad-payment sanad_payment_rules payment)
sanad_program(sanad-sms sanad_sms_lib sms)
sanad_program(sanad-sms-gateway sanad_gateway_lib sms-gateway)
sanad_program(sanad-webhook sanad_webhook_lib webhook)
sanad_program(sanad-monitor sanad_monitor_lib monitor)

# `sanad recover` applies the workers' own rules.
target_link_libraries(sanad_cli_lib PUBLIC sanad_billing_rules sanad_payment_rules sanad_webhook_lib)
sanad_embed_sql(sanad_cli_lib checks ${CMAKE_CURRENT_SOURCE_DIR}/cli/checks)
sanad_embed_sql(sanad_ingress_lib reads ${CMAKE_CURRENT_SOURCE_DIR}/ingress/reads)

find_package(ZLIB REQUIRED)
target_link_libraries(sanad_ingress_lib PRIVATE ZLIB::ZLIB)
include(${PROJECT_SOURCE_DIR}/cmake/EmbedWeb.cmake)
sanad_embed_web(sanad_ingress_lib)

find_library(PHONENUMBER phonenumber REQUIRED)
target_link_libraries(sanad_sms_lib PUBLIC ${PHONENUMBER})
