# The test program never starts the library itself: each rank is a child that it forks.
if(NOT FOOTHILL_TESTS_HCCL OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(hccl_tests)
foothill_add_sources(hccl_tests .)
target_include_directories(hccl_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(hccl_tests PRIVATE -O0)
target_compile_definitions(hccl_tests PRIVATE TOY_BACKEND="$<TARGET_FILE:toy_backend>")
target_link_libraries(hccl_tests PRIVATE Foothill::hccl test_support GTest::gtest_main Threads::Threads)
add_dependencies(hccl_tests toy_backend)
add_test(NAME hccl COMMAND hccl_tests --gtest_brief=1)
set_tests_properties(hccl PROPERTIES TIMEOUT 900)
