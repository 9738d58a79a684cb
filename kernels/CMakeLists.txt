find_library(FOOTHILL_SLEEF_LIBRARY sleef DOC "SLEEF 3.5 or later")
if(NOT FOOTHILL_SLEEF_LIBRARY)
  message(FATAL_ERROR "Foothill needs SLEEF 3.5 or later for its vector functions. Install it (libsleef-dev on Debian and "
    "Ubuntu, sleef on conda-forge), or set FOOTHILL_SLEEF_LIBRARY to the library's path.")
endif()

find_path(FOOTHILL_KISSFFT_INCLUDE kissfft/kissfft.hh DOC "The headers of KISS FFT (libkissfft-dev on Debian)" REQUIRED)
find_path(FOOTHILL_EIGEN_INCLUDE Eigen/SVD PATH_SUFFIXES eigen3 DOC "The headers of Eigen 3.4 (libeigen3-dev on Debian)" REQUIRED)

foothill_add_layer(kernels_reference reference)
foothill_add_layer(kernels_cpu cpu hwy::hwy ${FOOTHILL_SLEEF_LIBRARY})
target_include_directories(foothill_kernels_cpu SYSTEM PRIVATE ${FOOTHILL_EIGEN_INCLUDE} ${FOOTHILL_KISSFFT_INCLUDE})

# Highway includes each source once per instruction set, which a unity build would break. Unoptimised, its wrappers
# are too slow to test with.
set_target_properties(foothill_kernels_cpu PROPERTIES UNITY_BUILD OFF DISABLE_PRECOMPILE_HEADERS ON)
target_compile_options(foothill_kernels_cpu PRIVATE $<IF:$<CONFIG:Debug>,-O1,-O2> -Wno-psabi)

# Eigen is too slow to compile for each instruction set, or to optimise under a sanitizer. With AVX2 the object must
# share no inline function with others, which the test `packaging.eigen` checks.
set(eigen_options $<$<CONFIG:Debug>:-O0>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND eigen_options $<$<CONFIG:Release>:-mavx2> $<$<CONFIG:Release>:-mfma>)
endif()
set_source_files_properties(cpu/factorize.cpp PROPERTIES COMPILE_OPTIONS "${eigen_options}")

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
