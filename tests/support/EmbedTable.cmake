# cmake -DTABLE=<operators.json> -DOUT=<source> -P EmbedTable.cmake
if(NOT EXISTS ${TABLE})
  set(TABLE ${CMAKE_CURRENT_LIST_DIR}/operators.json)
endif()
file(READ ${TABLE} text)
file(WRITE ${OUT} "namespace foothill::test {
extern const char* const kOperatorTable = R\"table(${text})table\";
}
")
