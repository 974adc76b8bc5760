# Each fuzz_NAME.c is a program. tests/fuzz/run links it with libFuzzer; in any other build it is a
# test that replays seeds/NAME.txt, which includes whatever once broke it.
option(SANAD_FUZZ "Link the fuzz targets with libFuzzer" OFF)

add_library(sanad_fuzz_support STATIC fuzz.c commands.c mutation.c)
target_link_libraries(sanad_fuzz_support PUBLIC sanad_ingress_lib sanad_domain
                      sanad_payment_lib sanad_gateway_lib)
add_custom_target(fuzzers)
add_dependencies(unit_tests fuzzers)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS sources)
  get_filename_component(program ${source} NAME_WE)
  string(REPLACE fuzz_ "" name ${program})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE sanad_fuzz_support)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(fuzzers ${program})
  if(SANAD_FUZZ)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${program} PRIVATE replay.c)
    add_test(NAME ${program} COMMAND ${program} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}.txt)
    set_tests_properties(${program} PROPERTIES LABELS unit TIMEOUT 120)
  endif()
endforeach()
target_link_libraries(fuzz_phone PRIVATE sanad::outbox)
