# libfoothill.so holds all code and state and exports one table of entry points. Each library with a vendor's name is
# a real file whose functions jump through that table, so a program records the same SONAMEs as with the toolkit.

set(generated ${PROJECT_BINARY_DIR}/forwarders)
include(${CMAKE_CURRENT_LIST_DIR}/StandIns.cmake)

# Each gives the file of forwarders of that name: the folders of src/abi, and the operators' libraries.
set(exported ascendcl acl_op_compiler nnopbase hccl mspti ascend_hal opapi_math opapi_nn opapi_transformer opapi_cv)
list(TRANSFORM exported REPLACE ".+" "${generated}/\\0.c" OUTPUT_VARIABLE forwarders)
file(GLOB_RECURSE definitions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/ops/*.cpp ${PROJECT_SOURCE_DIR}/src/ops/*.h)
file(GLOB_RECURSE api_files CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/include/acl*.h ${PROJECT_SOURCE_DIR}/include/hccl/*.h ${PROJECT_SOURCE_DIR}/src/abi/*.cpp)
add_custom_command(
  OUTPUT ${generated}/stamp
  BYPRODUCTS ${generated}/entry_points.h ${generated}/entry_points.c ${forwarders} ${generated}/operators.cpp
             ${generated}/signatures.cpp ${generated}/operators.json
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUT=${generated} "-DEXPORTED=${exported}"
          "-DSTAND_INS=${FOOTHILL_STAND_IN_FUNCTIONS}" -P ${CMAKE_CURRENT_LIST_DIR}/GenerateEntryPoints.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
  DEPENDS ${api_files} ${definitions} ${CMAKE_CURRENT_LIST_DIR}/GenerateEntryPoints.cmake
          ${CMAKE_CURRENT_LIST_DIR}/GenerateOperators.cmake ${CMAKE_CURRENT_LIST_DIR}/PairParameters.cmake
  COMMENT "Generating the entry points and the forwarders of the vendor-named libraries"
  VERBATIM)
add_custom_target(foothill_forwarders DEPENDS ${generated}/stamp)

function(foothill_add_shared_library target file_name)
  add_library(${target} SHARED ${ARGN})
  add_dependencies(${target} foothill_forwarders)
  # Generated code only passes its arguments on.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1 -foptimize-sibling-calls>)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file_name}
    DEBUG_POSTFIX ""
    C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib64
    INSTALL_RPATH $ORIGIN)
endfunction()

add_library(foothill_signatures OBJECT ${generated}/signatures.cpp)
add_dependencies(foothill_signatures foothill_forwarders)
target_link_libraries(foothill_signatures PUBLIC foothill_internal)

foothill_add_shared_library(foothill foothill ${generated}/entry_points.c ${generated}/operators.cpp)
target_link_libraries(foothill PRIVATE foothill_layers foothill_signatures)
# nodelete: worker threads and exit handlers outlive any dlclose.
target_link_options(foothill PRIVATE LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/foothill.map)
set_target_properties(foothill PROPERTIES
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/foothill.map
  INSTALL_RPATH_USE_LINK_PATH ON)

# lib<name>.so, known to CMake as Foothill::<name>, with the functions of the generated files in EXPORTS.
function(foothill_add_vendor_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXPORTS;NEEDS")
  list(TRANSFORM arg_EXPORTS REPLACE ".+" "${generated}/\\0.c")
  list(TRANSFORM arg_NEEDS PREPEND Foothill::)
  foothill_add_shared_library(foothill_${name} ${name} ${arg_EXPORTS})
  add_library(Foothill::${name} ALIAS foothill_${name})
  set_target_properties(foothill_${name} PROPERTIES EXPORT_NAME ${name})
  foreach(folder IN ITEMS include include/aclnn include/aclnnop)
    target_include_directories(foothill_${name} PUBLIC
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}> $<INSTALL_INTERFACE:${folder}>)
  endforeach()
  target_link_libraries(foothill_${name} PUBLIC ${arg_NEEDS} PRIVATE foothill)
  # Clients find aclCreateTensor by dlsym on an operator library, so dependencies stay though no symbol needs them.
  target_link_options(foothill_${name} PRIVATE LINKER:--no-as-needed)
  set(FOOTHILL_LIBRARIES ${FOOTHILL_LIBRARIES} foothill_${name} PARENT_SCOPE)
endfunction()

set(FOOTHILL_LIBRARIES foothill)
foothill_add_vendor_library(ascendcl EXPORTS ascendcl)
foothill_add_vendor_library(acl_rt EXPORTS ascendcl)
foothill_add_vendor_library(acl_op_compiler EXPORTS acl_op_compiler NEEDS ascendcl)
foothill_add_vendor_library(nnopbase EXPORTS nnopbase NEEDS ascendcl)
foothill_add_vendor_library(opapi EXPORTS opapi_math opapi_nn opapi_transformer opapi_cv NEEDS nnopbase)
foothill_add_vendor_library(opapi_math EXPORTS opapi_math NEEDS nnopbase)
foothill_add_vendor_library(opapi_nn EXPORTS opapi_nn NEEDS nnopbase)
foothill_add_vendor_library(opapi_transformer EXPORTS opapi_transformer NEEDS nnopbase)
foothill_add_vendor_library(opapi_cv EXPORTS opapi_cv NEEDS nnopbase)
foothill_add_vendor_library(hccl EXPORTS hccl NEEDS ascendcl)
foothill_add_vendor_library(hcomm EXPORTS hccl NEEDS ascendcl)  # where newer toolkits have the communicators
foothill_add_vendor_library(atb NEEDS nnopbase)
target_sources(foothill_atb PRIVATE ${PROJECT_SOURCE_DIR}/src/atb/library.cpp)
target_include_directories(foothill_atb PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(foothill_atb PROPERTIES CXX_VISIBILITY_PRESET default)

include(${CMAKE_CURRENT_LIST_DIR}/Toolkit.cmake)

add_custom_target(foothill_libraries)
add_dependencies(foothill_libraries ${FOOTHILL_LIBRARIES} ${FOOTHILL_UNLINKED})
add_custom_target(foothill_installables DEPENDS foothill_libraries)

# All that a backend from outside is built against: foothill/backend.h, and no library.
add_library(foothill_backend_api INTERFACE)
add_library(Foothill::backend ALIAS foothill_backend_api)
set_target_properties(foothill_backend_api PROPERTIES EXPORT_NAME backend)
target_include_directories(foothill_backend_api INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
