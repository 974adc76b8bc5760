file(GLOB protos CONFIGURE_DEPENDS *.proto)
foreach(proto IN LISTS protos)
  get_filename_component(name ${proto} NAME_WE)
  list(APPEND generated ${GENERATED}/${name}.pb-c.c ${GENERATED}/${name}.pb-c.h)
endforeach()
add_custom_command(OUTPUT ${generated} DEPENDS ${protos}
  COMMAND ${PROTOC_C} --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --c_out=${GENERATED} ${protos})

add_library(sanad_proto STATIC ${generated})
target_include_directories(sanad_proto SYSTEM PUBLIC ${GENERATED})
target_link_libraries(sanad_proto PUBLIC PkgConfig::LIBS)
