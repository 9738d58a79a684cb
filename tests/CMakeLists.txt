find_package(GTest 1.12 REQUIRED)

# Tests take longer to optimise than to run.
set(test_options -O0)

# Each table of data/ becomes a string literal, data/<file>.inc, so the suite needs no files at run time.
file(GLOB tables CONFIGURE_DEPENDS data/*.csv)
foreach(table IN LISTS tables)
  cmake_path(GET table FILENAME name)
  file(READ ${table} text)
  file(CONFIGURE OUTPUT data/${name}.inc CONTENT "R\"table(@text@)table\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
endforeach()

# The operators' names and parameters, as text inside the test programs.
set(operator_table ${PROJECT_BINARY_DIR}/forwarders/operators.json)
add_custom_command(OUTPUT operator_table.cpp
  COMMAND ${CMAKE_COMMAND} -DTABLE=${operator_table} -DOUT=operator_table.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/support/EmbedTable.cmake
  DEPENDS foothill_forwarders ${PROJECT_BINARY_DIR}/forwarders/stamp support/EmbedTable.cmake VERBATIM)

find_library(FOOTHILL_FFI_LIBRARY ffi REQUIRED)
find_path(FOOTHILL_FFI_HEADERS ffi.h REQUIRED)
add_library(test_support STATIC operator_table.cpp)
target_include_directories(test_support SYSTEM PRIVATE ${FOOTHILL_FFI_HEADERS})
foothill_add_sources(test_support support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(test_support PRIVATE -O1)
target_link_libraries(test_support PUBLIC
  Foothill::opapi GTest::gtest fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS} ${FOOTHILL_FFI_LIBRARY})
# Operators are found by name, so the linker sees no use of their library.
target_link_options(test_support INTERFACE LINKER:--no-as-needed)

# The GoogleTest program <folder>_tests, from the sources under `folder`, linked with the remaining arguments.
function(foothill_add_test_program folder)
  add_executable(${folder}_tests)
  foothill_add_sources(${folder}_tests ${folder})
  target_compile_options(${folder}_tests PRIVATE ${test_options})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gtest_main)
endfunction()

# Runs <folder>_tests as the test `name`, with the settings in ENV and only the suites in FILTER.
function(foothill_add_test name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FILTER" "ENV")
  list(TRANSFORM arg_FILTER PREPEND --gtest_filter=)
  add_test(NAME ${name} COMMAND ${folder}_tests --gtest_brief=1 ${arg_FILTER})
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "CONFORMANCE_EMULATOR=${emulator};${arg_ENV}" TIMEOUT 900)
endfunction()

# It holds the layers itself, but for the entry points, whose table would take the place of the library's.
get_target_property(inner_layers foothill_layers INTERFACE_LINK_LIBRARIES)
list(FILTER inner_layers EXCLUDE REGEX "foothill_abi|TARGET_OBJECTS")
foothill_add_test_program(unit ${inner_layers} Foothill::opapi)
foothill_add_test(unit unit)

foothill_add_test_program(translator foothill_translator foothill_base)
foothill_add_test(translator translator)

foreach(folder IN ITEMS check stress robustness backends catalogue)
  foothill_add_test_program(${folder} test_support)
  foothill_add_test(${folder} ${folder})
endforeach()
foothill_add_test_program(atb test_support Foothill::atb)
target_sources(atb_tests PRIVATE check/findings.cpp)
foothill_add_test(atb atb ENV ASCEND_GLOBAL_LOG_LEVEL=4)
foothill_add_test(atb.reference atb ENV ASCEND_GLOBAL_LOG_LEVEL=4 FOOTHILL_BACKEND=reference)
# Reports name lines.
target_compile_options(check_tests PRIVATE -g1)
find_program(FOOTHILL_ANY_PYTHON python3)
# A sanitised library loads only into a program that has the sanitiser's runtime.
string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" type_flags)
if(FOOTHILL_ANY_PYTHON AND NOT CMAKE_CROSSCOMPILING AND NOT "${CMAKE_CXX_FLAGS} ${${type_flags}}" MATCHES "sanitize")
  add_test(NAME check.python
    COMMAND ${FOOTHILL_ANY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check/python_frames.py $<TARGET_FILE:foothill_ascendcl>)
endif()

add_library(probe_backend MODULE plugins/probe_backend.cpp)
target_compile_options(probe_backend PRIVATE ${test_options})
target_compile_definitions(probe_backend PRIVATE TOY_BACKEND="$<TARGET_FILE:toy_backend>")
target_link_libraries(probe_backend PRIVATE Foothill::backend ${CMAKE_DL_LIBS})
add_dependencies(probe_backend toy_backend)
target_compile_definitions(backends_tests PRIVATE
  TOY_BACKEND="$<TARGET_FILE:toy_backend>" PROBE_BACKEND="$<TARGET_FILE:probe_backend>")
add_dependencies(backends_tests probe_backend)

# Each folder of conformance/ is compiled once. rows_<folder> runs it alone, and foothill-conformance runs them all.
add_executable(conformance_tests)
foothill_add_precompiled(conformance_headers HEADERS <gtest/gtest.h> <random> OPTIONS ${test_options} LIBRARIES test_support)
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/conformance conformance/*)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS conformance/${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_library(conformance_${folder} OBJECT)
  foothill_add_sources(conformance_${folder} conformance/${folder})
  target_compile_options(conformance_${folder} PRIVATE ${test_options})
  target_precompile_headers(conformance_${folder} REUSE_FROM conformance_headers)
  target_link_libraries(conformance_${folder} PUBLIC test_support)
  target_link_libraries(conformance_tests PRIVATE conformance_${folder})
  if(NOT folder STREQUAL main)
    add_executable(rows_${folder} EXCLUDE_FROM_ALL)
    target_link_libraries(rows_${folder} PRIVATE conformance_${folder} conformance_main)
  endif()
endforeach()
target_link_libraries(conformance_toolkit PUBLIC Foothill::acl_op_compiler)
set_target_properties(conformance_tests PROPERTIES OUTPUT_NAME foothill-conformance)
add_dependencies(conformance_tests probe_backend)
if(FOOTHILL_INSTALL)
  set_target_properties(conformance_tests PROPERTIES INSTALL_RPATH $ORIGIN/../lib64 INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS conformance_tests DESTINATION bin OPTIONAL)
  add_dependencies(foothill_installables conformance_tests)
  if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(packaging)
  endif()
endif()

# The instruction sets that are built and that this machine has.
set(machine_isas "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(machine_isas neon)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
  set(isas avx512 avx2 sse4)
  set(flags avx512bw avx2 sse4_2)
  foreach(isa flag IN ZIP_LISTS isas flags)
    if(cpu_flags MATCHES " ${flag}")
      list(APPEND machine_isas ${isa})
    endif()
  endforeach()
endif()
list(JOIN FOOTHILL_ISAS "|" built_isas)
list(FILTER machine_isas INCLUDE REGEX "^(${built_isas})$")

function(foothill_add_conformance_run name)
  foothill_add_test(conformance.${name} conformance FILTER "-Chip910B*:Chip950*" ENV ${ARGN})
endfunction()

# The tests that apply to every operator take their calls from the rows of this run.
set(calls CONFORMANCE_CALLS=${CMAKE_CURRENT_BINARY_DIR}/calls)
set(samples CONFORMANCE_SAMPLES=${CMAKE_CURRENT_BINARY_DIR}/samples.json)
foothill_add_conformance_run(reference FOOTHILL_BACKEND=reference ${samples} ${calls})
set_tests_properties(conformance.reference PROPERTIES FIXTURES_SETUP samples)
set_tests_properties(robustness PROPERTIES FIXTURES_REQUIRED samples)
set_property(TEST robustness APPEND PROPERTY ENVIRONMENT ${samples})
foreach(isa IN LISTS machine_isas ITEMS scalar)
  foothill_add_conformance_run(cpu.${isa} FOOTHILL_BACKEND=cpu FOOTHILL_ISA=${isa} FOOTHILL_NUM_THREADS=1)
  # FOOTHILL_ISA is only a cap, so this shows that the run above did not fall back to lesser kernels.
  add_test(NAME dispatch.${isa} COMMAND example_mul)
  set_tests_properties(dispatch.${isa} PROPERTIES PASS_REGULAR_EXPRESSION "runs ${isa} kernels"
    ENVIRONMENT "FOOTHILL_BACKEND=cpu;FOOTHILL_ISA=${isa};ASCEND_GLOBAL_LOG_LEVEL=1")
endforeach()
foothill_add_conformance_run(cpu.threads FOOTHILL_BACKEND=cpu FOOTHILL_NUM_THREADS=3)
set(toy_claims CONFORMANCE_CLAIMS=Mul:FLOAT,InplaceMul:FLOAT,InplaceCopy:FLOAT)
foothill_add_conformance_run(toy FOOTHILL_BACKEND=$<TARGET_FILE:toy_backend> ${toy_claims})
foothill_add_conformance_run(deferring FOOTHILL_BACKEND=$<TARGET_FILE:probe_backend> PROBE=deferring ${toy_claims})
add_test(NAME conformance.declining COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plugins/declining.sh
  $<TARGET_FILE:probe_backend> ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:conformance_tests>)
foothill_add_conformance_run(checked FOOTHILL_CHECK=1)
foothill_add_test(conformance.chip910b conformance FILTER "Chip910B*" ENV FOOTHILL_SOC=Ascend910B3 ${calls})
foothill_add_test(conformance.chip950 conformance FILTER "Chip950*" ENV FOOTHILL_SOC=Ascend950PR_9599 ${calls})
set_tests_properties(conformance.chip910b conformance.chip950 PROPERTIES FIXTURES_SETUP samples)

# It reads the rules from its own copy of the operators' layer, and calls the library.
foothill_add_test_program(rules test_support foothill_signatures foothill_ops foothill_math foothill_ir foothill_base)
target_compile_definitions(rules_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
foothill_add_test(rules rules ENV ${calls} ASCEND_GLOBAL_LOG_LEVEL=4)
foreach(chip IN ITEMS Ascend910B3 Ascend950PR_9599)
  foothill_add_test(rules.${chip} rules FILTER Rules.HoldFromBothSides ENV ${calls} ASCEND_GLOBAL_LOG_LEVEL=4 FOOTHILL_SOC=${chip})
  set_tests_properties(rules rules.${chip} PROPERTIES FIXTURES_REQUIRED samples)
endforeach()
add_custom_target(operator_pages COMMENT "Rewriting the tables of docs/operators"
  COMMAND ${CMAKE_COMMAND} -E env REWRITE_PAGES=1 $<TARGET_FILE:rules_tests> --gtest_brief=1 --gtest_filter=Manual.*
  VERBATIM)

target_compile_definitions(catalogue_tests PRIVATE LIBRARY_FOLDER="$<TARGET_FILE_DIR:foothill_opapi>")
add_library(vllm_ascend_C MODULE plugins/vllm_caller.cpp)
set_target_properties(vllm_ascend_C PROPERTIES PREFIX "")
target_compile_options(vllm_ascend_C PRIVATE ${test_options})
target_include_directories(vllm_ascend_C PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(catalogue_tests PRIVATE VLLM_CALLER="$<TARGET_FILE:vllm_ascend_C>")
add_dependencies(catalogue_tests foothill_libraries vllm_ascend_C)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

add_subdirectory(headers)
add_subdirectory(bench)
add_subdirectory(hccl)
