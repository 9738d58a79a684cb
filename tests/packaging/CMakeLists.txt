# Each case of test.sh works on its own install of this build, outside the checkout.
set(cases exports environment torch_npu_layout stand_ins acl_module npu_smi hccl vendor_link_lines dlopen
          find_package pkg_config git_url archives backend)
set(environment CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR})
foreach(case IN LISTS cases)
  add_test(NAME packaging.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test.sh ${PROJECT_BINARY_DIR} ${case})
  set_tests_properties(packaging.${case} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${environment}")
endforeach()
# It builds the library again, so it starts first.
set_tests_properties(packaging.git_url PROPERTIES COST 1000)

# The linker could give any caller a copy of an inline function that was compiled for AVX2.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME packaging.eigen
    COMMAND ${CMAKE_NM} --demangle --defined-only $<FILTER:$<TARGET_OBJECTS:foothill_kernels_cpu>,INCLUDE,factorize>)
  set_tests_properties(packaging.eigen PROPERTIES
    PASS_REGULAR_EXPRESSION " W [^\n]*Eigen::" FAIL_REGULAR_EXPRESSION " W [^E\n]*\n;_GLOBAL__sub_I")
endif()
