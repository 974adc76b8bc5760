# The rules that the server and the phone share. It needs the C library alone.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sanad_core STATIC ${sources})
# The phone's library takes in these objects, and must not export them.
set_target_properties(sanad_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# Headers are included as "core/NAME.h", through a link that shows nothing else of domain/.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/core SYMBOLIC)
target_include_directories(sanad_core PUBLIC ${headers})
