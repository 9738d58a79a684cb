# The wheel's share of the files: whatever Foothill's install rules install, and the file that hooks it into Python.
cmake_minimum_required(VERSION 3.25)
project(FoothillWheel LANGUAGES NONE)

set(FOOTHILL_BUILT "" CACHE PATH "A finished build of Foothill to take, in place of compiling one")
if(FOOTHILL_BUILT)
  install(SCRIPT ${FOOTHILL_BUILT}/cmake_install.cmake)
else()
  enable_language(C CXX)
  set(FOOTHILL_INSTALL ON)
  add_subdirectory(.. foothill)
endif()

install(FILES foothill.pth DESTINATION ${SKBUILD_PLATLIB_DIR})

# The terms of the libraries that auditwheel copies in.
foreach(library IN ITEMS hwy sleef gloo hiredis ibverbs nl-3 nl-route-3)
  file(GLOB terms /usr/share/doc/lib${library}*/copyright)
  list(POP_FRONT terms first)
  install(FILES ${first} DESTINATION share/doc/foothill/bundled RENAME lib${library}.txt)
endforeach()
