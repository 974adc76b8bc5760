add_library(sanad_vectors STATIC vectors.c)
target_include_directories(sanad_vectors PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(sanad_vectors PRIVATE SANAD_VECTORS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(sanad_vectors PUBLIC PkgConfig::LIBS)

# Building unicode_tables rewrites the core's, for a newer Unicode.
add_executable(print_unicode_tables EXCLUDE_FROM_ALL unicode_tables.c)
target_link_libraries(print_unicode_tables PRIVATE PkgConfig::LIBS)
add_custom_target(unicode_tables
  COMMAND print_unicode_tables > ${PROJECT_SOURCE_DIR}/domain/core/unicode_tables.inc)
