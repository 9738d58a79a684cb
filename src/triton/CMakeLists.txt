# The Triton layer, and what the triton-ascend wheel looks for in a toolkit.

# The C that every kernel begins with, as a string.
set(prelude_files emit/host.h emit/prelude.h)
set(prelude "")
foreach(file IN LISTS prelude_files)
  file(READ ${file} text)
  string(APPEND prelude "${text}")
endforeach()
file(CONFIGURE OUTPUT generated/triton_prelude.inc CONTENT "R\"prelude(@prelude@)prelude\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prelude_files})

# It runs for milliseconds beside a compiler that takes a tenth of a second, so it is built for a short build.
add_library(foothill_translator OBJECT)
foreach(folder IN ITEMS ir emit lower wheel)
  foothill_add_sources(foothill_translator ${folder})
endforeach()
target_compile_options(foothill_translator PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(foothill_translator PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(foothill_translator PUBLIC foothill_internal nlohmann_json::nlohmann_json)
target_link_libraries(foothill_layers INTERFACE foothill_translator $<TARGET_OBJECTS:foothill_translator>)

foothill_add_layer(triton run)

# One program under two names, and in two folders: the wheel wants a bisheng on PATH, but an ld.lld there would hide the
# user's own. They are copies, since a pip wheel cannot hold links.
add_executable(foothill_bisheng)
foothill_add_sources(foothill_bisheng tools)
target_compile_options(foothill_bisheng PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(foothill_bisheng PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(foothill_bisheng PRIVATE foothill_translator foothill_base)
set_target_properties(foothill_bisheng PROPERTIES OUTPUT_NAME bisheng RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(tools ${PROJECT_BINARY_DIR}/compiler/bin)
add_custom_command(TARGET foothill_bisheng POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory ${tools}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:foothill_bisheng> ${tools}/bisheng
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:foothill_bisheng> ${tools}/ld.lld
  VERBATIM)

cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL add_dependencies foothill_libraries foothill_bisheng)

# The build folder serves as a toolkit too. Triton's cache is keyed on the text of the first of these.
set(version_folder ${CMAKE_SYSTEM_PROCESSOR}-linux)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${version_folder}/ascend_toolkit_install.info
  CONTENT "version=9.1.0\nfoothill=${PROJECT_VERSION}\n")
configure_file(toolkit/rt.h ${PROJECT_BINARY_DIR}/pkg_inc/runtime/runtime/rt.h COPYONLY)
# The launcher joins these five headers into one.
set(print_headers ${PROJECT_BINARY_DIR}/lib/clang/0/include/ccelib)
configure_file(toolkit/print_tunnel.h ${print_headers}/internal/debug_tunnel/tunnel.h COPYONLY)
foreach(header IN ITEMS common/common_impl internal/debug_tunnel/payload internal/debug_tunnel/payload_impl
                        internal/debug_tunnel/tunnel_impl)
  file(CONFIGURE OUTPUT ${print_headers}/${header}.h CONTENT "// All is in tunnel.h.\n")
endforeach()

if(FOOTHILL_INSTALL)
  install(TARGETS foothill_bisheng RUNTIME DESTINATION bin)
  install(PROGRAMS ${tools}/bisheng ${tools}/ld.lld DESTINATION compiler/bin)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${version_folder} ${PROJECT_BINARY_DIR}/pkg_inc DESTINATION .)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/clang DESTINATION lib)
endif()
