foothill_add_layer(kernels_reference reference)
foothill_add_layer(kernels_cpu cpu hwy::hwy)

# Highway includes each source once per instruction set, which a unity build would break. Unoptimised, its wrappers
# are too slow to test with.
set_target_properties(foothill_kernels_cpu PROPERTIES UNITY_BUILD OFF)
target_compile_options(foothill_kernels_cpu PRIVATE -O2 -Wno-psabi)

set(known_isas avx512 avx2 sse4 neon)
foreach(isa IN LISTS FOOTHILL_ISAS)
  if(NOT isa IN_LIST known_isas)
    message(FATAL_ERROR "FOOTHILL_ISAS names '${isa}', but its entries must be among ${known_isas}")
  endif()
endforeach()
foreach(isa IN LISTS known_isas)
  if(NOT isa IN_LIST FOOTHILL_ISAS)
    string(TOUPPER ${isa} isa)
    target_compile_definitions(foothill_kernels_cpu PRIVATE FOOTHILL_WITHOUT_${isa})
  endif()
endforeach()
