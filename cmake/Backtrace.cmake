# libbacktrace gives checking mode its files and lines. GCC keeps it in a folder of its own, which Clang also links from.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a
  OUTPUT_VARIABLE compiler_backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET compiler_backtrace PARENT_PATH compiler_folder)
find_library(FOOTHILL_BACKTRACE_LIBRARY NAMES libbacktrace.a backtrace HINTS ${compiler_folder}
  CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)
find_file(FOOTHILL_BACKTRACE_HEADER backtrace.h HINTS ${compiler_folder}/include CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)

# The header is named by its path, since the other headers beside it suit only GCC.
add_library(foothill_backtrace INTERFACE)
target_link_libraries(foothill_backtrace INTERFACE ${FOOTHILL_BACKTRACE_LIBRARY})
target_compile_definitions(foothill_backtrace INTERFACE FOOTHILL_BACKTRACE_HEADER="${FOOTHILL_BACKTRACE_HEADER}")
