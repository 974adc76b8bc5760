file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sanad-bench ${sources})
target_link_libraries(sanad-bench PRIVATE PkgConfig::LIBS)
