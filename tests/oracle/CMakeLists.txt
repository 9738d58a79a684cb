# PyTorch is optional. FOOTHILL_TORCH, in the environment, names a conda prefix or a libtorch folder.
find_library(FOOTHILL_TORCH_LIBRARY torch_cpu PATHS ENV FOOTHILL_TORCH PATH_SUFFIXES lib NO_DEFAULT_PATH)

add_library(pytorch_peer STATIC EXCLUDE_FROM_ALL)
target_link_libraries(pytorch_peer PUBLIC test_support)

# Defined even without PyTorch, so that clang-tidy reads it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(oracle_tests EXCLUDE_FROM_ALL ${sources})
set_target_properties(oracle_tests PROPERTIES UNITY_BUILD ${FOOTHILL_UNITY})
target_compile_options(oracle_tests PRIVATE ${test_options})
target_link_libraries(oracle_tests PRIVATE pytorch_peer GTest::gtest_main)

if(NOT FOOTHILL_TORCH_LIBRARY)
  target_sources(pytorch_peer PRIVATE pytorch/absent.cpp)
  return()
endif()

cmake_path(GET FOOTHILL_TORCH_LIBRARY PARENT_PATH torch_libraries)
target_sources(pytorch_peer PRIVATE pytorch/equivalents.cpp pytorch/optimiser.cpp)
target_include_directories(pytorch_peer SYSTEM PRIVATE
  ${torch_libraries}/../include ${torch_libraries}/../include/torch/csrc/api/include)
target_compile_options(pytorch_peer PRIVATE -O1)
target_link_libraries(pytorch_peer PRIVATE ${FOOTHILL_TORCH_LIBRARY} ${torch_libraries}/libc10.so)
# PyTorch may bring a newer C++ library than the compiler's, which the loader will find beside it.
target_link_options(pytorch_peer INTERFACE LINKER:--allow-shlib-undefined)

set_target_properties(oracle_tests PROPERTIES EXCLUDE_FROM_ALL OFF)
foothill_add_test(oracle oracle ENV ASCEND_GLOBAL_LOG_LEVEL=4)
