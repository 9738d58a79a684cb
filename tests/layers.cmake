# cmake -DROOT=<repository> -P layers.cmake
#
# Fails if a file of src/ or kernels/ includes what its layer may not. docs/architecture.md gives the reasons.
cmake_minimum_required(VERSION 3.25)

# What each layer may include besides itself: folders, or single headers.
set(base_uses "")
set(ir_uses base/)
set(math_uses base/ ir/)
set(ops_uses base/ ir/ math/)
set(kernels_uses base/)
set(backends_uses base/ ir/ kernels/)
set(runtime_uses base/ ir/ backends/)
set(check_uses base/ ir/ runtime/inquiry.h)
set(hccl_uses base/ kernels/ backends/ runtime/)
set(triton_uses base/ kernels/ backends/ runtime/)
set(ascend_c_uses base/ kernels/ backends/ runtime/)
set(engines_uses base/ hccl/)
set(toolkit_uses "")
set(atb_uses abi/atb/entry_points.h)
set(abi_uses base/ ir/ math/ ops/ backends/ runtime/ check/ hccl/ triton/ ascend_c/)

# From the bottom up. The files of src/runtime itself stand above them all.
set(runtime_order calls state device memory streams "")
# Those of src/hccl stand below its folders.
set(hccl_order "" joining operations)
set(triton_order toolkit ir emit lower wheel tools run)
set(cpu_order loop nodes plan "")

# The layer of a path under src/, and the folder inside it, which may be empty.
function(locate path layer folder)
  string(REGEX MATCH "^([^/]*)/(([^/]+)/)?" ignored "${path}")
  set(${layer} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(${folder} "${CMAKE_MATCH_3}" PARENT_SCOPE)
endfunction()

# Sets `breach` to the rule that `source` breaks by including `header`, or to nothing.
function(judge source header)
  locate(${source} layer folder)
  locate(${header} header_layer header_folder)
  list(FIND ${layer}_order "${folder}" height)
  list(FIND ${layer}_order "${header_folder}" header_height)
  set(breach "")
  if(NOT DEFINED ${layer}_uses OR (DEFINED ${layer}_order AND height EQUAL -1))
    set(breach "its folder has no place in tests/layers.cmake")
  elseif(header MATCHES "\\.\\." OR NOT DEFINED ${header_layer}_uses)
    set(breach "a header is named by its path from its layer on")
  elseif(NOT header_layer STREQUAL layer)
    if(NOT "${header_layer}/" IN_LIST ${layer}_uses AND NOT header IN_LIST ${layer}_uses)
      list(JOIN ${layer}_uses " " allowed)
      set(breach "${layer} may include only itself and [${allowed}]")
    endif()
  elseif(layer STREQUAL "ops" AND NOT header_folder STREQUAL folder AND NOT header_folder STREQUAL "common")
    set(breach "no family of operators includes another")
  elseif(header_height GREATER height)
    set(breach "a folder of ${layer} includes only those below it")
  elseif("${source} ${header}" MATCHES "^backends/cpu/([^ ]+) backends/cpu/(.+)$")
    set(inner_header cpu/${CMAKE_MATCH_2})
    locate(cpu/${CMAKE_MATCH_1} layer folder)
    locate(${inner_header} layer header_folder)
    list(FIND cpu_order "${folder}" height)
    list(FIND cpu_order "${header_folder}" header_height)
    if(header_height GREATER height)
      set(breach "a folder of the cpu backend includes only those below it")
    endif()
  endif()
  set(breach "${breach}" PARENT_SCOPE)
endfunction()

# Each rule must catch a breach.
foreach(planted IN ITEMS
    "ir/a.h math/b.h" "ops/conv/a.h backends/b.h" "kernels/cpu/a.h ir/b.h" "check/a.h runtime/streams/stream.h"
    "check/a.h backends/b.h" "ops/conv/a.h ops/pool/b.h" "ops/common/a.h ops/pool/b.h" "ops/conv/a.h ../pool/b.h"
    "runtime/memory/a.h runtime/streams/b.h" "runtime/streams/a.h runtime/process.h" "runtime/new/a.h base/b.h"
    "new/a.h base/b.h" "hccl/a.h hccl/joining/b.h" "hccl/joining/a.h hccl/operations/b.h" "hccl/joining/a.h check/b.h"
    "triton/emit/a.h triton/lower/b.h" "runtime/streams/a.h triton/run/b.h"
    "backends/cpu/loop/a.h backends/cpu/nodes/b.h" "backends/cpu/nodes/conv/a.h backends/cpu/plan/b.h")
  separate_arguments(planted)
  judge(${planted})
  if(NOT breach)
    message(SEND_ERROR "This check would miss the breach ${planted}")
  endif()
endforeach()

file(GLOB_RECURSE sources RELATIVE ${ROOT} ${ROOT}/src/*.h ${ROOT}/src/*.c ${ROOT}/src/*.cpp ${ROOT}/kernels/*.h
  ${ROOT}/kernels/*.cpp)
if(NOT sources)
  message(FATAL_ERROR "There are no sources under ${ROOT}")
endif()
foreach(file IN LISTS sources)
  string(REGEX REPLACE "^src/" "" source ${file})
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include *[<\"]")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "include *([<\"])(src/)?([^>\"]+)")
      continue()
    endif()
    set(header ${CMAKE_MATCH_3})
    # In angle brackets, only what is found among the sources is the project's own.
    if(CMAKE_MATCH_1 STREQUAL "<" AND NOT EXISTS ${ROOT}/src/${header} AND NOT EXISTS ${ROOT}/${header})
      continue()
    endif()
    judge(${source} ${header})
    if(breach)
      message(SEND_ERROR "${file} includes ${header}, but ${breach}")
    endif()
  endforeach()
endforeach()
