# The operators' share of GenerateEntryPoints.cmake. It pairs each ACLNN_PAIR of a header with the definition of that
# name in src/ops/<family>, and writes:
#   operators.cpp    both entry points of each
#   operators.json   the catalogue, for the tests and the manual

set(operator_libraries math nn transformer cv)

function(read_operator_header header text)
  string(REGEX MATCHALL "\nACLNN_PAIR\\([^;()]*\\)" pairs "${text}")
  foreach(pair IN LISTS pairs)
    string(REGEX REPLACE "[ \n]+" " " pair "${pair}")
    string(REGEX MATCH "\\( ?([a-z]+), (aclnn${identifier}), (.*)\\)$" matched "${pair}")
    if(NOT CMAKE_MATCH_1 IN_LIST operator_libraries)
      message(FATAL_ERROR "${header}:${pair} must begin with one of ${operator_libraries}, and then an aclnn name")
    endif()
    get_property(earlier GLOBAL PROPERTY declaration_of_${CMAKE_MATCH_2})
    if(earlier)
      message(FATAL_ERROR "${header} declares ${CMAKE_MATCH_2} a second time")
    endif()
    set_property(GLOBAL PROPERTY declaration_of_${CMAKE_MATCH_2} ${header} ${CMAKE_MATCH_1} "${CMAKE_MATCH_3}")
    set_property(GLOBAL APPEND PROPERTY declared_operators ${CMAKE_MATCH_2})
  endforeach()
endfunction()

# Sets `expression` to what turns the C parameter `name` into the definition's `kind` of parameter, and `kind` to
# Number for any that is not a pointer. The compiler refuses a kind that does not suit the C type.
function(resolve_parameter name)
  if(kind MATCHES "^(Optional)?(Input|Output)$")
    set(expression "given.tensor(\"${name}\", ${name})")
  elseif(kind MATCHES "^(Input|Output|OptionalOutput)List$")
    set(expression "given.tensors(\"${name}\", ${name}, false)")
  elseif(kind STREQUAL "OptionalInputList")
    set(expression "given.tensors(\"${name}\", ${name}, true)")
  elseif(kind MATCHES "^(ScalarInput|OptionalScalar)$")
    set(expression "given.scalar(\"${name}\", ${name})")
  elseif(kind STREQUAL "ScalarList")
    set(expression "given.scalars(\"${name}\", ${name})")
  elseif(kind MATCHES "^(Optional)?(Int|Float|Bool)Array$")
    set(expression "given.array(\"${name}\", ${name})")
  elseif(kind MATCHES "^(Optional)?Text$")
    set(expression "given.text(${name})")
  elseif(kind STREQUAL "DType" AND type MATCHES "aclDataType$")
    set(expression "given.number(std::bit_cast<DType>(${name}))")
    set(kind Number)
  elseif(type STREQUAL kind OR type STREQUAL "const ${kind}")
    set(expression "given.number(${name})")
    set(kind Number)
  else()
    message(FATAL_ERROR "${operator}: ${name} is '${type}' in the header, but '${kind}' in the definition")
  endif()
  return(PROPAGATE expression kind)
endfunction()

# Appends to the texts `declarations`, `code` and `records`.
function(add_operator operator kinds family exists)
  get_property(declaration GLOBAL PROPERTY declaration_of_${operator})
  if(NOT declaration)
    message(FATAL_ERROR "src/ops/${family} defines ${operator}, but no header declares it")
  endif()
  list(POP_FRONT declaration header library parameters)
  string(REPLACE ", " ";" parameter_list "${parameters}")
  foreach(parameter kind IN ZIP_LISTS parameter_list kinds)
    if(NOT DEFINED parameter OR NOT DEFINED kind)
      message(FATAL_ERROR "${operator} has other parameters in ${header} than in its definition")
    endif()
    string(REGEX MATCH "^(.*[ *])(${identifier})$" matched "${parameter}")
    set(name ${CMAKE_MATCH_2})
    string(STRIP "${CMAKE_MATCH_1}" type)
    string(APPEND types ", ${kind}")
    resolve_parameter(${name})
    if(NOT kind MATCHES "^(Optional|Number)")
      string(APPEND null_checks "    requireNonNull(\"${name}\", ${name});\n")
    endif()
    string(APPEND resolutions "    const auto ${name}_ = ${expression};\n")
    string(APPEND arguments ", ${name}_")
    list(APPEND objects "{\"name\": \"${name}\", \"type\": \"${type}\", \"kind\": \"${kind}\"}")
  endforeach()

  string(MAKE_C_IDENTIFIER "family_${header}" family_object)
  get_property(seen GLOBAL PROPERTY ${family_object})
  if(NOT seen)
    set_property(GLOBAL PROPERTY ${family_object} TRUE)
    string(REGEX REPLACE "^aclnn(Inplace)?" "" family_name ${operator})
    append_to(code "constexpr OperatorFamily ${family_object}{\"${family_name}\"};\n\n")
  endif()
  set(phase_one "${parameters}, uint64_t* workspaceSize, aclOpExecutor** executor")
  set(phase_two "void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream")
  export_function(opapi_${library} aclnnStatus ${operator}GetWorkspaceSize "${phase_one}")
  export_function(opapi_${library} aclnnStatus ${operator} "${phase_two}")
  append_to(declarations "void ${operator}(Graph&${types});\n")
  append_to(code "constexpr Operator k${operator}{\"${operator}\", ${family_object}, ${exists}};
aclnnStatus ${operator}GetWorkspaceSize(${phase_one}) {
  return k${operator}.prepare(workspaceSize, executor, [&](Parameters& given) {
${null_checks}${resolutions}    if (Graph* const g_ = given.graphToBuild()) ops::${operator}(*g_${arguments});
  });
}
aclnnStatus ${operator}(${phase_two}) {
  return k${operator}.launch(workspace, workspaceSize, executor, stream);
}\n\n")

  list(JOIN objects ", " objects)
  append_to(records ",\n{\"name\": \"${operator}\", \"header\": \"${header}\", \"library\": \"${library}\", \
\"family\": \"${family}\", \"parameters\": [${objects}]}")
endfunction()

function(write_operators)
  get_property(undefined GLOBAL PROPERTY declared_operators)
  file(GLOB_RECURSE sources RELATIVE ${ROOT}/src/ops ${ROOT}/src/ops/*.cpp)
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]+" family ${source})
    file(READ ${ROOT}/src/ops/${source} text)
    string(REGEX REPLACE "/\\*[^*]*\\*/" "" text "${text}")
    string(REGEX MATCHALL "\nvoid aclnn${identifier}\\([^;()]*\\) *{" definitions "${text}")
    foreach(definition IN LISTS definitions)
      string(REGEX REPLACE "[ \n]+" " " definition "${definition}")
      string(REGEX MATCH "void (${identifier})\\([^,]*, (.*)\\)" matched "${definition}")
      set(operator ${CMAKE_MATCH_1})
      string(REGEX REPLACE " *(\\[\\[maybe_unused\\]\\] )?(const )?(${identifier})[^,]*,?" "\\3;" kinds "${CMAKE_MATCH_2}")
      list(POP_BACK kinds)
      set(exists kOnEveryChip)
      if(text MATCHES "PerChip<bool> ${operator}Exists")
        set(exists ops::${operator}Exists)
        append_to(declarations "extern const PerChip<bool> ${operator}Exists;\n")
      endif()
      add_operator(${operator} "${kinds}" ${family} ${exists})
      list(REMOVE_ITEM undefined ${operator})
    endforeach()
  endforeach()
  if(undefined)
    message(FATAL_ERROR "These are declared, but no folder of src/ops defines them: ${undefined}")
  endif()
  foreach(part IN ITEMS declarations code records)
    get_property(${part} GLOBAL PROPERTY ${part})
  endforeach()
  write_source(operators.cpp "#include <bit>

#include \"abi/opapi/two_phase.h\"
${includes}
namespace foothill::ops {
${declarations}}

using namespace foothill;
using namespace foothill::abi;

${code}")
  string(SUBSTRING "${records}" 1 -1 records)
  write_file(operators.json "[${records}\n]\n")
endfunction()
