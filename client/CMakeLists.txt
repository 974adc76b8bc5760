# Builds with the rest of Sanad, or alone: cmake -S client -B build
cmake_minimum_required(VERSION 3.22)
include(../cmake/Version.cmake)
project(sanad-outbox VERSION ${SANAD_RELEASE} LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(SANAD_OUTBOX_CURL "Build the libcurl transport, and sanad-phone" ON)
option(SANAD_OUTBOX_SHARED "Build libsanad-outbox as a shared library" ON)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
  endif()
  set(CMAKE_C_STANDARD 11)
  add_compile_definitions(_GNU_SOURCE SANAD_VERSION="${SANAD_VERSION}")
  add_compile_options(-Wall -Wextra)
endif()

if(NOT TARGET sanad_core)
  add_subdirectory(../domain/core core)
endif()

set(OUTBOX_MODULES sqlite3>=3.38 jansson>=2.11 libcrypto)
file(GLOB sources CONFIGURE_DEPENDS outbox/*.c)
if(SANAD_OUTBOX_CURL)
  list(APPEND OUTBOX_MODULES libcurl>=7.84)
  add_compile_definitions(SANAD_WITH_CURL)
else()
  list(FILTER sources EXCLUDE REGEX "/curl_transport\\.c$")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(SANAD_OUTBOX_NEEDS REQUIRED IMPORTED_TARGET ${OUTBOX_MODULES})

file(GLOB statements CONFIGURE_DEPENDS outbox/sql/*.sql)
set(embedded ${PROJECT_BINARY_DIR}/generated/outbox.sql.h)
add_custom_command(OUTPUT ${embedded} DEPENDS ${statements} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${statements}" -DOUTPUT=${embedded} -DPREFIX=SQL
          -P ${PROJECT_SOURCE_DIR}/../cmake/EmbedFiles.cmake)

set(BUILD_SHARED_LIBS ${SANAD_OUTBOX_SHARED})
# The core's objects go inside, so that an app links one library, static or shared.
add_library(sanad-outbox ${sources} ${embedded} $<TARGET_OBJECTS:sanad_core>)
add_library(sanad::outbox ALIAS sanad-outbox)
set_target_properties(sanad-outbox PROPERTIES EXPORT_NAME outbox VERSION ${PROJECT_VERSION}
                      SOVERSION 0 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(sanad-outbox
  PRIVATE ${PROJECT_SOURCE_DIR} $<TARGET_PROPERTY:sanad_core,INTERFACE_INCLUDE_DIRECTORIES>
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(sanad-outbox SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(sanad-outbox PRIVATE PkgConfig::SANAD_OUTBOX_NEEDS)

if(SANAD_OUTBOX_CURL)
  file(GLOB sources CONFIGURE_DEPENDS phone/*.c)
  add_executable(sanad-phone ${sources})
  target_include_directories(sanad-phone PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(sanad-phone PRIVATE sanad::outbox sanad_core PkgConfig::SANAD_OUTBOX_NEEDS)
  set_target_properties(sanad-phone PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  install(TARGETS sanad-phone)
endif()

add_executable(sanad-outbox-example EXCLUDE_FROM_ALL example/collect.c)
target_link_libraries(sanad-outbox-example PRIVATE sanad::outbox)

# The .pc file finds the rest from its own place, so the prefix may be chosen when installing.
set(packages ${CMAKE_INSTALL_LIBDIR}/cmake/sanad-outbox)
file(RELATIVE_PATH PC_TO_PREFIX /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
string(REPLACE ">=" " >= " PC_REQUIRES "${OUTBOX_MODULES}")
string(REPLACE ";" ", " PC_REQUIRES "${PC_REQUIRES}")
configure_file(cmake/sanad-outbox.pc.in sanad-outbox.pc @ONLY)
configure_file(cmake/sanad-outbox-config.cmake.in sanad-outbox-config.cmake @ONLY)
write_basic_package_version_file(sanad-outbox-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS sanad-outbox EXPORT sanad-outbox-targets)
install(DIRECTORY include/sanad TYPE INCLUDE)
install(EXPORT sanad-outbox-targets NAMESPACE sanad:: DESTINATION ${packages})
install(FILES ${PROJECT_BINARY_DIR}/sanad-outbox-config.cmake
              ${PROJECT_BINARY_DIR}/sanad-outbox-config-version.cmake DESTINATION ${packages})
install(FILES ${PROJECT_BINARY_DIR}/sanad-outbox.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Sanad's tests of the library, where this directory is added after them.
foreach(test unit_outbox integration_phone upgrade_stories)
  if(TARGET ${test})
    target_link_libraries(${test} PRIVATE sanad::outbox PkgConfig::SANAD_OUTBOX_NEEDS)
    add_dependencies(${test} sanad-phone)
  endif()
endforeach()
