# These checks are made by the compiler, as part of building the tests. Each public header stands alone in C11 and in
# C++11, and gives the vendor's constants and prototypes as the tables in tests/data list them.

# Appends `assertion`, in which \1 to \3 stand for the groups of `row`, to the checks of the header that `header` names.
function(foothill_assert_rows table row header assertion)
  file(STRINGS ../data/${table} lines)
  list(POP_FRONT lines)
  foreach(line IN LISTS lines)
    string(REPLACE "\"" "" line "${line}")
    string(REGEX REPLACE "${row}" "${header}" path "${line}")
    if(NOT path IN_LIST headers)
      message(FATAL_ERROR "${table} has a row that names no public header: ${line}")
    endif()
    string(REGEX REPLACE "${row}" "static_assert(${assertion}, \"\\1\")" check "${line}")
    set_property(DIRECTORY APPEND_STRING PROPERTY checks_${path} "${check};\n")
  endforeach()
endfunction()

set(include ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${include} ${include}/*.h)

set(cell "([^,]*)")
foothill_assert_rows(constants.csv "^${cell},${cell},${cell}$" "\\3" "\\1 == \\2")
foothill_assert_rows(functions.csv "^${cell},[^,]*,${cell},[^,]*,${cell},(.*)$" "\\2" "Same<decltype(\\1), \\3(\\4)>::value")
foothill_assert_rows(operators.csv "^${cell},${cell},[^,]*,(.*)$" "\\2"
  "Same<decltype(\\1GetWorkspaceSize), aclnnStatus(\\3, uint64_t*, aclOpExecutor**)>::value && \
Same<decltype(\\1), aclnnStatus(void*, uint64_t, aclOpExecutor*, aclrtStream)>::value")

add_library(header_checks OBJECT sample_habits.cpp)
foreach(header IN LISTS headers)
  get_directory_property(checks checks_${header})
  file(CONFIGURE OUTPUT ${header}.c CONTENT "#include <@header@>\n#include <@header@>\ntypedef int NotEmpty;\n" @ONLY)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <@header@>\n#include \"same.h\"\n@checks@" @ONLY)
  target_sources(header_checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.c ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
target_include_directories(header_checks PRIVATE . ${include})
target_compile_options(header_checks PRIVATE -O0 -Wpedantic -Werror -Wno-deprecated-declarations)
set_target_properties(header_checks PROPERTIES CXX_STANDARD 11 C_EXTENSIONS OFF)
