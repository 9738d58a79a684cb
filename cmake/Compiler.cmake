# How Foothill's own code is compiled. Everything here is scoped to this directory tree, so none of it reaches a
# project that adds Foothill as a subdirectory.

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_UNITY_BUILD OFF)

# Backends agree bit for bit only if the compiler fuses and reorders nothing, whatever flags a parent project sets.
add_compile_options(-fno-fast-math -ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # A false alarm on "text" + std::string (GCC bug 105329).
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # By default g++ clears small structs with an instruction that takes as long to start as a small call does to run.
  add_compile_options(-mstringop-strategy=libcall)
endif()
if(FOOTHILL_WERROR)
  add_compile_options(-Werror)
endif()
# A parent project that names no build type still gets fast operators.
add_compile_options($<$<CONFIG:>:-O2>)

# Adds every C and C++ source under `folder` to `target`. In a unity build each folder is one translation unit.
function(foothill_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FOOTHILL_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH group)
    cmake_path(RELATIVE_PATH group BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# What code inside the library sees. fmt is compiled into it by src/base, so only its headers are taken.
add_library(foothill_internal INTERFACE)
target_include_directories(foothill_internal INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_include_directories(foothill_internal SYSTEM INTERFACE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(foothill_internal INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

# Linking this brings in the objects of every layer.
add_library(foothill_layers INTERFACE)

# Parsing the standard library's headers is a third of the time that most folders take. The target `name` holds them
# precompiled, with those in HEADERS, for targets that have the same OPTIONS.
function(foothill_add_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;OPTIONS;LIBRARIES")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <memory> <optional> <span> <string> <vector> ${arg_HEADERS})
endfunction()

# The layers loop over a few axes at a time, which -O3 only makes slower.
set(foothill_layer_options $<$<CONFIG:Release>:-O2>)
foothill_add_precompiled(foothill_precompiled OPTIONS ${foothill_layer_options} LIBRARIES foothill_internal)

# One layer of the library: the sources under `folder`, as the object library foothill_<name>.
function(foothill_add_layer name folder)
  add_library(foothill_${name} OBJECT)
  foothill_add_sources(foothill_${name} ${folder})
  target_compile_options(foothill_${name} PRIVATE ${foothill_layer_options})
  target_precompile_headers(foothill_${name} REUSE_FROM foothill_precompiled)
  target_link_libraries(foothill_${name} PUBLIC foothill_internal ${ARGN})
  target_link_libraries(foothill_layers INTERFACE foothill_${name} $<TARGET_OBJECTS:foothill_${name}>)
endfunction()
