file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sanad-bench ${sources})
target_link_libraries(sanad-bench PRIVATE PkgConfig::LIBS)
target_compile_definitions(sanad-bench PRIVATE SANAD_LOCAL="${PROJECT_SOURCE_DIR}/deploy/sanad-local")
