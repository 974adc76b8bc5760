# sanad_unit(name description line...): sanad-NAME.service, with those lines in its [Service].
function(sanad_unit name description)
  list(JOIN ARGN "\n" own_lines)
  configure_file(sanad.service.in sanad-${name}.service @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sanad-${name}.service DESTINATION lib/systemd/system)
endfunction()

function(sanad_service name admin_port description)
  set(after " sanad-migrate.service")
  if(name STREQUAL ingress) # a command that is newer than its worker holds its station
    string(APPEND after " sanad-billing.service sanad-payment.service")
  endif()
  sanad_unit(${name} ${description} Type=exec ExecStart=sanad-${name} Restart=on-failure RestartSec=2
             Environment=SANAD_ADMIN_LISTEN=127.0.0.1:${admin_port} ${ARGN})
endfunction()

set(sealing_keys EnvironmentFile=/etc/sanad/keys.conf)
set(low_ports CapabilityBoundingSet=CAP_NET_BIND_SERVICE AmbientCapabilities=CAP_NET_BIND_SERVICE)

sanad_service(ingress 8090 "HTTP API" ${sealing_keys} ${low_ports})
sanad_service(billing 8091 "billing worker")
sanad_service(payment 8092 "payment worker" ${sealing_keys})
sanad_service(sms 8093 "SMS publisher")
sanad_service(webhook 8094 "event and webhook publisher" ${sealing_keys})
sanad_service(sms-gateway 8095 "SMS gateway for Kannel")
sanad_service(monitor 8096 "exporter of the fleet's figures")
sanad_unit(migrate "schema and topics" Type=oneshot "ExecStart=sanad migrate" RemainAfterExit=yes)

install(FILES users.conf DESTINATION lib/sysusers.d RENAME sanad.conf)
install(DIRECTORY settings DESTINATION share/sanad)
