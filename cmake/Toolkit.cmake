# What clients expect of a toolkit besides the runtime and the operators. FOOTHILL_UNLINKED lists the targets that
# are installed but that no program links.

set(FOOTHILL_UNLINKED "")

foreach(library IN ITEMS ascendcl acl_rt)
  target_sources(foothill_${library} PRIVATE ${PROJECT_SOURCE_DIR}/src/toolkit/app_log.c ${stand_ins}/ascendcl.c)
endforeach()

# torch_npu's profilers open the last two by name.
list(TRANSFORM FOOTHILL_STAND_IN_LIBRARIES PREPEND stand_ins/ OUTPUT_VARIABLE sources)
foreach(source IN LISTS sources ITEMS mspti ascend_hal)
  cmake_path(GET source FILENAME library)
  set(target foothill_lib${library})
  foothill_add_shared_library(${target} ${library} ${generated}/${source}.c)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:Foothill::ascendcl,INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE foothill)
  list(APPEND FOOTHILL_UNLINKED ${target})
endforeach()

add_executable(foothill_npu_smi ${PROJECT_SOURCE_DIR}/src/toolkit/npu_smi.c)
target_compile_definitions(foothill_npu_smi PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(foothill_npu_smi PRIVATE Foothill::ascendcl)
set_target_properties(foothill_npu_smi PROPERTIES
  OUTPUT_NAME npu-smi
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH $ORIGIN/../lib64)
list(APPEND FOOTHILL_UNLINKED foothill_npu_smi)

# The engine of libhccl.so, which libfoothill.so opens when the first communicator is made. Without it, that fails.
option(FOOTHILL_GLOO "Build the engine for HCCL, if Gloo is installed" ON)
find_path(FOOTHILL_GLOO_HEADERS gloo/transport/tcp/device.h)
find_library(FOOTHILL_GLOO_LIBRARY libgloo.so)
if(FOOTHILL_GLOO AND FOOTHILL_GLOO_HEADERS AND FOOTHILL_GLOO_LIBRARY)
  add_library(foothill_gloo MODULE)
  foothill_add_sources(foothill_gloo ${PROJECT_SOURCE_DIR}/src/engines)
  target_include_directories(foothill_gloo PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(foothill_gloo SYSTEM PRIVATE ${FOOTHILL_GLOO_HEADERS})
  target_compile_options(foothill_gloo PRIVATE -idirafter ${PROJECT_SOURCE_DIR}/src/engines/unpackaged)
  target_link_libraries(foothill_gloo PRIVATE ${FOOTHILL_GLOO_LIBRARY} Threads::Threads)
  set_target_properties(foothill_gloo PROPERTIES
    DEBUG_POSTFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib64
    INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(foothill_hccl foothill_gloo)
  list(APPEND FOOTHILL_UNLINKED foothill_gloo)
  # The thread sanitizer cannot see how Gloo, which it did not compile, orders its threads.
  if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_DEBUG}" MATCHES "-fsanitize=thread")
    set(FOOTHILL_TESTS_HCCL ON)
  endif()
else()
  message(STATUS "Foothill is built without Gloo (libgloo-dev), so HCCL cannot make communicators")
endif()

# The build folder serves as a toolkit too, with no install.
configure_file(${CMAKE_CURRENT_LIST_DIR}/install/set_env.sh ${PROJECT_BINARY_DIR} COPYONLY)
foreach(folder IN LISTS FOOTHILL_EMPTY_FOLDERS)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endforeach()
if(NOT EXISTS ${PROJECT_BINARY_DIR}/include)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
