# sanad_embed_web(target): the target may then #include "web_files.h", whose WEB_FILES(X) names each
# page, script, style and picture by its path under web/.
function(sanad_embed_web target)
  set(web ${PROJECT_SOURCE_DIR}/web)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${web}/*.html ${web}/*.js ${web}/*.css ${web}/*.svg)
  add_custom_command(OUTPUT ${GENERATED}/web_files.h DEPENDS ${files} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${GENERATED}/web_files.h -DPREFIX=WEB
            -DBASE=${web} -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
  target_sources(${target} PRIVATE ${GENERATED}/web_files.h)
endfunction()
