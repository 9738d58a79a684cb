# Someone else's project, which gets Foothill from FOOTHILL_URL if that is given and from an install otherwise.
cmake_minimum_required(VERSION 3.25)
project(Consumer C CXX)
include(CTest)

if(FOOTHILL_URL)
  include(FetchContent)
  FetchContent_Declare(Foothill GIT_REPOSITORY ${FOOTHILL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Foothill)
else()
  find_package(Foothill 0.1 REQUIRED)
endif()

add_executable(program ${EXAMPLE})
target_link_libraries(program PRIVATE Foothill::opapi)
add_test(NAME program COMMAND program)
install(TARGETS program)
