# What clients expect of a toolkit besides the runtime and the operators. FOOTHILL_UNLINKED lists the targets that
# are installed but that no program links.

set(FOOTHILL_UNLINKED "")

foreach(library IN ITEMS ascendcl acl_rt)
  target_sources(foothill_${library} PRIVATE ${PROJECT_SOURCE_DIR}/src/toolkit/app_log.c)
endforeach()

# torch_npu names these as dependencies, but imports nothing from them.
foreach(library IN ITEMS hccl ge_runner graph acl_tdt_channel)
  foothill_add_shared_library(foothill_empty_${library} ${library} ${generated}/empty.c)
  list(APPEND FOOTHILL_UNLINKED foothill_empty_${library})
endforeach()
# It also refuses to start unless these folders exist.
set(FOOTHILL_EMPTY_FOLDERS opp runtime compiler)

add_executable(foothill_npu_smi ${PROJECT_SOURCE_DIR}/src/toolkit/npu_smi.c)
target_compile_definitions(foothill_npu_smi PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(foothill_npu_smi PRIVATE Foothill::ascendcl)
set_target_properties(foothill_npu_smi PROPERTIES
  OUTPUT_NAME npu-smi
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH $ORIGIN/../lib64)
list(APPEND FOOTHILL_UNLINKED foothill_npu_smi)
add_dependencies(foothill_libraries ${FOOTHILL_UNLINKED})

# The build folder serves as a toolkit too, with no install.
configure_file(${CMAKE_CURRENT_LIST_DIR}/install/set_env.sh ${PROJECT_BINARY_DIR} COPYONLY)
foreach(folder IN LISTS FOOTHILL_EMPTY_FOLDERS)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endforeach()
if(NOT EXISTS ${PROJECT_BINARY_DIR}/include)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
