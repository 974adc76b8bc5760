# Plumbing. Its include path has nothing of domain/ or services/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(sanad_common STATIC ${sources})
target_include_directories(sanad_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sanad_common PUBLIC sanad_proto)

sanad_embed_sql(sanad_common migrations ${PROJECT_SOURCE_DIR}/deploy/migrations)
foreach(subject db worker relay)
  sanad_embed_sql(sanad_common ${subject} ${CMAKE_CURRENT_SOURCE_DIR}/${subject}/sql)
endforeach()
