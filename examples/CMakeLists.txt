# Each source here is a program that checks its own result, and so a test as well.
add_custom_target(examples)
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  # ENABLE_EXPORTS lets a checking report name the functions on the caller's stack.
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} ENABLE_EXPORTS ON)
  target_compile_options(example_${name} PRIVATE -O0)
  target_link_libraries(example_${name} PRIVATE Foothill::opapi Threads::Threads m)
  add_dependencies(examples example_${name})
  add_test(NAME example.${name} COMMAND example_${name})
endforeach()

add_library(toy_backend MODULE backend/toy_backend.c)
target_link_libraries(toy_backend PRIVATE Foothill::backend Threads::Threads m)
