cmake_minimum_required(VERSION 3.25)
include(cmake/Version.cmake)
project(sanad VERSION ${SANAD_RELEASE} LANGUAGES C)

option(SANAD_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SANAD_WERROR "Treat warnings as errors" OFF)
option(SANAD_TESTS "Build the tests and the benchmark" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE SANAD_VERSION="${SANAD_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wvla -fstack-protector-strong -fno-omit-frame-pointer
                    $<$<BOOL:${SANAD_WERROR}>:-Werror>)
if(SANAD_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0 rdkafka libpq libprotobuf-c openssl jansson
                  libevent libevent_openssl libcurl)
find_program(PROTOC_C protoc-c REQUIRED)

set(GENERATED ${CMAKE_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${GENERATED})

# sanad_embed(target header prefix pattern... [BASE directory]): see cmake/EmbedFiles.cmake.
function(sanad_embed target header prefix)
  cmake_parse_arguments(PARSE_ARGV 3 embed "" BASE "")
  set(files "")
  foreach(pattern IN LISTS embed_UNPARSED_ARGUMENTS)
    file(GLOB found CONFIGURE_DEPENDS ${pattern})
    list(APPEND files ${found})
  endforeach()
  add_custom_command(OUTPUT ${GENERATED}/${header} DEPENDS ${files} ${SQL_PARTS} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${GENERATED}/${header} -DPREFIX=${prefix}
            -DBASE=${embed_BASE} "-DPARTS=${SQL_PARTS}"
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
  target_sources(${target} PRIVATE ${GENERATED}/${header})
endfunction()

# sanad_embed_sql(target name directory): the target may then #include "<name>.sql.h".
function(sanad_embed_sql target name directory)
  sanad_embed(${target} ${name}.sql.h SQL ${directory}/*.sql)
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
add_subdirectory(proto)
add_subdirectory(domain/core)
add_subdirectory(common)
add_subdirectory(domain)
add_subdirectory(services)
add_subdirectory(deploy)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/sanad)
install(DIRECTORY docs proto DESTINATION share/doc/sanad PATTERN CMakeLists.txt EXCLUDE)

if(SANAD_TESTS)
  enable_testing()
  add_subdirectory(tools/documents)
  add_subdirectory(tests)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME phone)
add_subdirectory(client)
