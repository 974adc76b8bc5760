# Script: writes each of FILES to the header OUTPUT as `static const char SQL_<NAME>[]`, and lists
# them, in order, in the macro SQL_FILES(X).
set(header "/* Generated from .sql files. */\n#pragma once\n")
set(list "#define SQL_FILES(X)")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME_WE)
  string(TOUPPER "SQL_${name}" symbol)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND header "static const char ${symbol}[] __attribute__((unused)) = {${bytes}0};\n")
  string(APPEND list " X(\"${name}\", ${symbol})")
endforeach()
file(WRITE "${OUTPUT}" "${header}${list}\n")
