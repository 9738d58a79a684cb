foothill_add_layer(base base)
foothill_add_layer(graph graph)
foothill_add_layer(ops ops)
foothill_add_layer(backends backends nlohmann_json::nlohmann_json)
include(../cmake/Backtrace.cmake)
foothill_add_layer(check check foothill_backtrace)
foothill_add_layer(runtime runtime nlohmann_json::nlohmann_json)
foothill_add_layer(collectives hccl nlohmann_json::nlohmann_json)
foothill_add_layer(abi abi nlohmann_json::nlohmann_json)

# These two compile fmt and spdlog into the library, so that it neither imports nor clashes with a host's copies.
set_source_files_properties(base/format.cpp base/log.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(foothill_base SYSTEM PRIVATE $<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(foothill_base PRIVATE SPDLOG_FMT_EXTERNAL=)
