# Script: writes each of FILES to the header OUTPUT as `static const char <PREFIX>_<NAME>[]`, ending
# in a zero, and lists them in order in the macro <PREFIX>_FILES(X). A name drops its ".sql".
# With BASE, a name is the path under that directory.
set(header "/* Generated from other files. */\n#pragma once\n")
set(list "#define ${PREFIX}_FILES(X)")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME)
  if(BASE)
    file(RELATIVE_PATH name "${BASE}" "${file}")
  endif()
  string(REGEX REPLACE "\\.sql$" "" name "${name}")
  string(MAKE_C_IDENTIFIER "${PREFIX}_${name}" symbol)
  string(TOUPPER "${symbol}" symbol)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND header "static const char ${symbol}[] __attribute__((unused)) = \"${bytes}\";\n")
  string(APPEND list " X(\"${name}\", ${symbol})")
endforeach()
file(WRITE "${OUTPUT}" "${header}${list}\n")
