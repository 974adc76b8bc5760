# A feature's tables may refer only to those of the features before it.
set(FEATURES ledger members subscribers metering invoicing payments cash
             review periods providers messaging)
# What the features are built on, and what reads them all.
set(SHARED api books commands health schema sheets)

# From here on, and in services/, embedded SQL may take parts from the features. See docs/sql-parts.md.
file(GLOB SQL_PARTS CONFIGURE_DEPENDS */parts.sql)
set(SQL_PARTS ${SQL_PARTS} PARENT_SCOPE)

add_library(sanad_domain STATIC)
target_include_directories(sanad_domain PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(sanad_domain PUBLIC -Wno-override-init) # which is how NEW_ROW works
find_library(CSV_LIBRARY csv REQUIRED)
target_link_libraries(sanad_domain PUBLIC ${CSV_LIBRARY} sanad_common sanad_core)

foreach(folder IN LISTS SHARED FEATURES)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${path}/*.c)
  target_sources(sanad_domain PRIVATE ${sources})
  sanad_embed(sanad_domain ${folder}.sql.h SQL ${path}/sql/*.sql ${path}/reads/*.sql)
endforeach()
sanad_embed(sanad_domain checks.sql.h SQL ${CMAKE_CURRENT_SOURCE_DIR}/*/checks/*.sql)

# `sanad migrate` applies the SQL functions in this order, and a folder's files by name. A function
# must come after those that it calls.
set(functions schema books ${FEATURES} commands health sheets trace)
list(TRANSFORM functions REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0/functions/*.sql")
sanad_embed(sanad_domain functions.sql.h FUNCTIONS ${functions} BASE ${CMAKE_CURRENT_SOURCE_DIR})

# all_labels.def includes every folder's labels.def, and so on.
foreach(subject labels problems tables)
  set(includes "")
  foreach(folder IN LISTS SHARED FEATURES)
    file(GLOB found CONFIGURE_DEPENDS ${folder}/${subject}.def)
    if(found)
      string(APPEND includes "#include \"${folder}/${subject}.def\"\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${GENERATED}/all_${subject}.def CONTENT "${includes}")
endforeach()
list(TRANSFORM FEATURES REPLACE ".+" "FEATURE(\\0)\n" OUTPUT_VARIABLE lines)
list(JOIN lines "" lines)
file(CONFIGURE OUTPUT ${GENERATED}/all_features.def CONTENT "${lines}")
