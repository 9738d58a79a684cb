# The install has the shape of a CANN toolkit, and finds itself from wherever it is moved to.

set(templates ${CMAKE_CURRENT_LIST_DIR}/install)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/aclnnop/ DESTINATION include/aclnnop/level2)  # as in CANN 8
install(TARGETS ${FOOTHILL_LIBRARIES} foothill_backend_api EXPORT Foothill LIBRARY DESTINATION lib64)
install(TARGETS ${FOOTHILL_UNLINKED} LIBRARY DESTINATION lib64 RUNTIME DESTINATION bin)
# A wheel keeps no folder that is empty.
file(CONFIGURE OUTPUT placeholder CONTENT "Clients of the toolkit need this folder to exist.\n")
foreach(folder IN LISTS FOOTHILL_EMPTY_FOLDERS)
  install(FILES ${PROJECT_BINARY_DIR}/placeholder DESTINATION ${folder})
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/python/site-packages DESTINATION python PATTERN __pycache__ EXCLUDE)
install(FILES ${templates}/set_env.sh DESTINATION .)
install(FILES ${templates}/setenv.bash DESTINATION bin)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE DESTINATION share/doc/foothill)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/foothill PATTERN CMakeLists.txt EXCLUDE
  PATTERN __pycache__ EXCLUDE)

configure_file(${templates}/foothill.pc.in foothill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/foothill.pc DESTINATION lib64/pkgconfig)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(FoothillConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
# The toolkit's place for these is lib64/cmake, but on Debian CMake never looks in a prefix's lib64.
foreach(folder IN ITEMS lib64/cmake/Foothill share/cmake/Foothill)
  install(EXPORT Foothill NAMESPACE Foothill:: FILE FoothillConfig.cmake DESTINATION ${folder})
  install(FILES ${PROJECT_BINARY_DIR}/FoothillConfigVersion.cmake DESTINATION ${folder})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_NAME foothill)
  set(CPACK_PACKAGE_FILE_NAME foothill-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The Foothill maintainers")
  set(CPACK_PROJECT_CONFIG_FILE ${templates}/PerGenerator.cmake)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Stands in for the CANN toolkit on a machine with no NPU.")
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
