pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(sanad_test_support STATIC ${support})
target_include_directories(sanad_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(sanad_test_support PUBLIC SANAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sanad_test_support PUBLIC sanad_proto PkgConfig::CMOCKA PkgConfig::CURL)

# What `tests/run -L unit` builds.
add_custom_target(unit_tests)

# Each KIND/test_NAME.c, or directory KIND/test_NAME/ of several files, is the program KIND_NAME.
function(sanad_add_tests kind)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" "LIBRARIES;PROPERTIES")
  file(GLOB entries CONFIGURE_DEPENDS ${kind}/test_*)
  foreach(entry IN LISTS entries)
    file(GLOB sources CONFIGURE_DEPENDS ${entry} ${entry}/*.c)
    list(FILTER sources INCLUDE REGEX "\\.c$")
    if(sources)
      get_filename_component(name ${entry} NAME_WE)
      string(REGEX REPLACE "^test" ${kind} name ${name})
      add_executable(${name} ${sources})
      target_link_libraries(${name} PRIVATE ${tests_LIBRARIES} sanad_domain sanad_vectors
                            PkgConfig::CMOCKA)
      set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
      add_test(NAME ${name} COMMAND ${name})
      if(TARGET ${kind}_tests)
        add_dependencies(${kind}_tests ${name})
      endif()
      set_tests_properties(${name} PROPERTIES LABELS ${kind} ${tests_PROPERTIES})
    endif()
  endforeach()
endfunction()

set(service_libraries sanad_cli_lib sanad_ingress_lib sanad_domain sanad_payment_lib
                      sanad_sms_lib sanad_gateway_lib sanad_webhook_lib)
sanad_add_tests(unit LIBRARIES ${service_libraries} PROPERTIES TIMEOUT 120)
target_link_libraries(unit_docs PRIVATE sanad_documents)
target_compile_definitions(unit_docs PRIVATE SANAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# These share one running stack, and some of them stop parts of it.
sanad_add_tests(integration LIBRARIES sanad_test_support ${service_libraries}
                PROPERTIES TIMEOUT 600 RESOURCE_LOCK stack)
target_link_options(integration_chunks PRIVATE -Wl,--wrap=command_operation)

# Each of these directories builds its own programs.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(directory ${suite} DIRECTORY)
  add_subdirectory(${directory})
endforeach()
