# These checks are made by the compiler, as part of building the tests. Each public header stands alone in C11 and in
# C++11, and gives the vendor's constants and prototypes as the tables in tests/data list them. The operators' headers
# are too many to compile one by one, and tests/catalogue checks their prototypes.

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

add_library(header_checks OBJECT sample_habits.cpp)

# An operator's header stands alone if it includes another, since each leads to aclnn_base.h, which is all that it needs.
set(operator_headers ${headers})
list(FILTER operator_headers INCLUDE REGEX "^aclnnop/")
list(REMOVE_ITEM operator_headers aclnnop/aclnn_util.h)
list(REMOVE_ITEM headers ${operator_headers})
set(includes "")
foreach(header IN LISTS operator_headers)
  file(STRINGS ${include}/${header} included REGEX "^#include [<\"](aclnn/aclnn_base|(aclnnop/)?aclnn_)")
  if(NOT included)
    string(APPEND includes "#error ${header} does not include aclnn/aclnn_base.h\n")
  endif()
  string(APPEND includes "#include <${header}>\n")
endforeach()
file(CONFIGURE OUTPUT operators.c CONTENT "@includes@@includes@" @ONLY)
string(REPLACE "#include <aclnnop/aclnn_rotary_position_embedding.h>\n" "" includes "${includes}")
file(CONFIGURE OUTPUT operators_but_rotary.h CONTENT "@includes@" @ONLY)
target_sources(header_checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/operators.c own_declarations.cpp)

foreach(header IN LISTS headers)
  get_directory_property(checks checks_${header})
  file(CONFIGURE OUTPUT ${header}.c CONTENT "#include <@header@>\n#include <@header@>\ntypedef int NotEmpty;\n" @ONLY)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <@header@>\n#include \"same.h\"\n@checks@" @ONLY)
  target_sources(header_checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  if(NOT header MATCHES "^atb/")  # which is C++ alone
    target_sources(header_checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.c)
  endif()
endforeach()
target_include_directories(header_checks PRIVATE . ${include} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(header_checks PRIVATE -O0 -Wpedantic -Werror -Wno-deprecated-declarations)
set_target_properties(header_checks PROPERTIES CXX_STANDARD 11 C_EXTENSIONS OFF)
