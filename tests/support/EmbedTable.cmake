# cmake -DTABLE=<operators.json> -DOUT=<source> -P EmbedTable.cmake
file(READ ${TABLE} text)
file(WRITE ${OUT} "namespace foothill::test {
extern const char* const kOperatorTable = R\"table(${text})table\";
}
")
