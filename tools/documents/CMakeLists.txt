pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(sanad_documents STATIC ${sources})
target_include_directories(sanad_documents PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(sanad_documents PUBLIC sanad_domain PRIVATE PkgConfig::YAML)

add_executable(write-documents main.c)
target_link_libraries(write-documents PRIVATE sanad_documents)
set_target_properties(write-documents PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_custom_target(documents COMMAND write-documents ${PROJECT_SOURCE_DIR} VERBATIM)
