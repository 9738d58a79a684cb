# PyTorch is optional. FOOTHILL_TORCH, in the environment, names a conda prefix or a libtorch folder.
find_library(FOOTHILL_TORCH_LIBRARY torch_cpu PATHS ENV FOOTHILL_TORCH PATH_SUFFIXES lib NO_DEFAULT_PATH)

add_library(pytorch_peer STATIC EXCLUDE_FROM_ALL)
target_link_libraries(pytorch_peer PUBLIC test_support)
if(FOOTHILL_TORCH_LIBRARY)
  cmake_path(GET FOOTHILL_TORCH_LIBRARY PARENT_PATH torch_libraries)
  target_sources(pytorch_peer PRIVATE pytorch/equivalents.cpp pytorch/layers.cpp pytorch/peer.cpp)
  set_target_properties(pytorch_peer PROPERTIES UNITY_BUILD ${FOOTHILL_UNITY})
  target_include_directories(pytorch_peer SYSTEM PRIVATE
    ${torch_libraries}/../include ${torch_libraries}/../include/torch/csrc/api/include)
  target_compile_options(pytorch_peer PRIVATE -O1)
  # As flags, or CMake would warn that the prefix has a libffi of its own, which serves as well.
  target_link_libraries(pytorch_peer PRIVATE
    -Wl,${FOOTHILL_TORCH_LIBRARY},${torch_libraries}/libc10.so,-rpath,${torch_libraries})
  # PyTorch may bring a newer C++ library than the compiler's, which the loader will find beside it.
  target_link_options(pytorch_peer INTERFACE LINKER:--allow-shlib-undefined)
else()
  target_sources(pytorch_peer PRIVATE pytorch/absent.cpp)
endif()

add_executable(foothill_bench EXCLUDE_FROM_ALL)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(foothill_bench PRIVATE ${sources})
set_target_properties(foothill_bench PROPERTIES UNITY_BUILD ${FOOTHILL_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(foothill_bench PRIVATE -O1)
target_compile_definitions(foothill_bench PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(foothill_bench PRIVATE pytorch_peer hwy::hwy)
# With the newer kind of search path, LD_LIBRARY_PATH can name another build's libraries.
target_link_options(foothill_bench PRIVATE -fopenmp LINKER:--enable-new-dtags)
if(NOT CMAKE_CROSSCOMPILING)
  # The limits are those of this machine, so their loops get the widest vectors the machine has.
  set_source_files_properties(streaming.cpp peak.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-march=native;-fopenmp" COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)

  # oneDNN is optional too. Version 3 has another interface.
  find_library(FOOTHILL_ONEDNN_LIBRARY libdnnl.so.2)
  find_path(FOOTHILL_ONEDNN_HEADERS dnnl.hpp)
  if(FOOTHILL_ONEDNN_LIBRARY AND FOOTHILL_ONEDNN_HEADERS)
    set_source_files_properties(onednn.cpp PROPERTIES COMPILE_DEFINITIONS FOOTHILL_HAS_ONEDNN)
    target_link_libraries(foothill_bench PRIVATE ${FOOTHILL_ONEDNN_LIBRARY})
  endif()
endif()

add_executable(foothill_growth EXCLUDE_FROM_ALL growth/main.cpp)
target_compile_options(foothill_growth PRIVATE -O1)
target_link_libraries(foothill_growth PRIVATE Foothill::opapi)

# Stands in for the libraries that torch_npu calls, for `./run wide --through c`.
set(timed ascendcl acl_op_compiler nnopbase opapi_math opapi_nn opapi_transformer opapi_cv)
list(TRANSFORM timed REPLACE ".+" "${PROJECT_BINARY_DIR}/forwarders/\\0.c" OUTPUT_VARIABLE timed_forwarders)
set_source_files_properties(${timed_forwarders} PROPERTIES COMPILE_OPTIONS "-O1;-finstrument-functions")
add_library(foothill_stopwatch SHARED EXCLUDE_FROM_ALL wide/stopwatch.c ${timed_forwarders}
  ${PROJECT_SOURCE_DIR}/src/toolkit/app_log.c)
set_target_properties(foothill_stopwatch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stopwatch)
target_link_libraries(foothill_stopwatch PRIVATE foothill Foothill::backend)
target_link_options(foothill_stopwatch PRIVATE LINKER:-Bsymbolic-functions)  # or the C library's empty hooks would serve
foreach(name IN LISTS timed ITEMS opapi acl_rt)
  add_custom_command(TARGET foothill_stopwatch POST_BUILD WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/stopwatch
    COMMAND ${CMAKE_COMMAND} -E create_symlink libfoothill_stopwatch.so lib${name}.so)
endforeach()
