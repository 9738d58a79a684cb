# The operators' share of GenerateEntryPoints.cmake. It pairs each ACLNN_PAIR of a header with the definition of that
# name in src/ops/<family>, and writes:
#   operators.cpp    both entry points of each
#   signatures.cpp   its parameters and its rules
#   operators.json   the catalogue, for the tests and the manual

include(${CMAKE_CURRENT_LIST_DIR}/PairParameters.cmake)

set(operator_libraries math nn transformer cv)

function(read_operator_header header text)
  string(REGEX MATCHALL "\nACLNN_PAIR(_WITH_MAX)?\\([^;()]*\\)" pairs "${text}")
  foreach(pair IN LISTS pairs)
    string(REGEX REPLACE "[ \n]+" " " pair "${pair}")
    string(REGEX MATCH "\\( ?([a-z]+), (acl${identifier}), (.*)\\)$" matched "${pair}")
    if(NOT CMAKE_MATCH_1 IN_LIST operator_libraries)
      message(FATAL_ERROR "${header}:${pair} must begin with one of ${operator_libraries}, and then a name that begins with acl")
    endif()
    get_property(earlier GLOBAL PROPERTY declaration_of_${CMAKE_MATCH_2})
    if(earlier)
      message(FATAL_ERROR "${header} declares ${CMAKE_MATCH_2} a second time")
    endif()
    set_property(GLOBAL PROPERTY declaration_of_${CMAKE_MATCH_2} ${header} ${CMAKE_MATCH_1} "${CMAKE_MATCH_3}")
    set_property(GLOBAL APPEND PROPERTY declared_operators ${CMAKE_MATCH_2})
    string(FIND "${pair}" "ACLNN_PAIR_WITH_MAX(" place)
    if(NOT place EQUAL -1)
      set_property(GLOBAL PROPERTY has_max_${CMAKE_MATCH_2} TRUE)
    endif()
  endforeach()
endfunction()

# Sets `rules` to the address of the operator's rules. An in-place form that has none takes the plain form's, and then
# its first tensor also has the `names_of_plain` form's first and last.
function(find_rules operator)
  set(names_of_plain "")
  string(REGEX REPLACE "^aclnnInplace" aclnn plain ${operator})
  if(has_rules_${operator})
    set(rules &${operator}Rules)
  elseif(has_rules_${plain})
    set(rules &${plain}Rules)
    get_property(declaration GLOBAL PROPERTY declaration_of_${plain})
    list(GET declaration 2 parameters)
    string(REGEX MATCHALL "aclTensor(List)?\\* ${identifier}" tensors "${parameters}")
    list(TRANSFORM tensors REPLACE "^.* " "")
    list(GET tensors 0 -1 names_of_plain)
  else()
    message(FATAL_ERROR "No file of src/ops defines ${operator}Rules")
  endif()
  return(PROPAGATE rules names_of_plain)
endfunction()

# vLLM-Ascend gives some of the vendor's names to operators of its own, which are <name>OfVllm here. The exported first
# phase takes that form's parameters, and chooses by who called it. The form may add only floating numbers: those have
# registers of their own, so the rest lie where the vendor's callers put them.
function(export_phase_one library operator phase_one)
  get_property(form GLOBAL PROPERTY declaration_of_${operator}OfVllm)
  if(NOT form)
    export_function(${library} aclnnStatus ${operator}GetWorkspaceSize "${phase_one}")
    return()
  endif()
  list(GET form 2 either)
  string(APPEND either ", uint64_t* workspaceSize, aclOpExecutor** executor")
  foreach(list IN ITEMS either phase_one)
    string(REGEX REPLACE "[^,]*[ *](${identifier})(,|$)" "\\1\\2" ${list}_arguments "${${list}}")
    string(REGEX REPLACE ", (double|float) ${identifier}" "" ${list}_others "${${list}}")
  endforeach()
  if(NOT either_others STREQUAL phase_one_others)
    message(FATAL_ERROR "${operator}OfVllm may differ from ${operator} only in parameters of type double or float")
  endif()
  export_function(no_library aclnnStatus ${operator}GetWorkspaceSize "${phase_one}")
  append_to(forwarders_${library} "aclnnStatus ${operator}ByCaller(${either}) __asm__(\"${operator}GetWorkspaceSize\");
aclnnStatus ${operator}ByCaller(${either}) {
  if (foothillEntryPoints.isCodeOfVllmAscend(__builtin_return_address(0)))
    return foothillEntryPoints.${operator}OfVllmGetWorkspaceSize(${either_arguments});
  return foothillEntryPoints.${operator}GetWorkspaceSize(${phase_one_arguments});
}\n")
endfunction()

# Appends to the texts `declarations`, `code`, `tables`, `signatures` and `records`. `defined` lists the definition's
# parameters after the first, whose type is `builder`.
function(add_operator operator builder defined family)
  get_property(declaration GLOBAL PROPERTY declaration_of_${operator})
  if(NOT declaration)
    message(FATAL_ERROR "src/ops/${family} defines ${operator}, but no header declares it")
  endif()
  list(POP_FRONT declaration header library parameters)
  string(REPLACE ", " ";" declared "${parameters}")
  pair_parameters()
  find_rules(${operator})

  foreach(name type kind member IN ZIP_LISTS names c_types kinds members)
    resolve_parameter()
    if(NOT kind MATCHES "^(Optional|Number)")
      string(APPEND null_checks "    requireNonNull(\"${name}\", ${name});\n")
    endif()
    string(APPEND resolutions "    const auto ${name}_ = ${expression};\n")
    list(APPEND checked "${argument}")
    list(APPEND objects
      "{\"name\": \"${name}\", \"member\": \"${member}\", \"type\": \"${type}\", \"kind\": \"${kind}\"}")

    set(known_as ${name} ${member} ${groups})
    if(operator MATCHES "^aclnnInplace" AND NOT DEFINED rows AND kind MATCHES "^Output")
      list(APPEND known_as @inputs ${names_of_plain})
    endif()
    list(REMOVE_DUPLICATES known_as)
    list(JOIN known_as " " known_as)
    string(APPEND rows "{\"${name}\", ${sort}, \"${known_as}\"}, ")
  endforeach()
  list(JOIN checked ", " checked)
  append_to(tables "constexpr Parameter k${operator}[] = {${rows}};
extern constexpr Signature ${operator}Signature{k${operator}, ${rules}};\n")
  append_to(signatures "  &${operator}Signature,\n")

  string(MAKE_C_IDENTIFIER "family_${header}" family_object)
  get_property(seen GLOBAL PROPERTY ${family_object})
  if(NOT seen)
    set_property(GLOBAL PROPERTY ${family_object} TRUE)
    string(REGEX REPLACE "^acl(nn)?(Inplace)?" "" family_name ${operator})
    append_to(code "constexpr OperatorFamily ${family_object}{\"${family_name}\"};\n\n")
  endif()
  set(phase_one "${parameters}, uint64_t* workspaceSize, aclOpExecutor** executor")
  set(phase_two "void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream")
  export_phase_one(opapi_${library} ${operator} "${phase_one}")
  export_function(opapi_${library} aclnnStatus ${operator} "${phase_two}")
  set(built *graph)
  if(builder STREQUAL Errand)
    set(built "given.errand()")
  endif()
  append_to(declarations "void ${operator}(${builder}&${types});\nextern const Signature ${operator}Signature;\n")
  set(prepared "(workspaceSize, executor, [&](Parameters& given) {
${null_checks}${resolutions}    Graph* const graph = given.graphToBuild();
    if (graph == nullptr) return;
    ops::checkRules(k${operator}.signature, {${checked}}, graph->chip());
    ops::${operator}(${built}${arguments});
  })")
  append_to(code "constexpr Operator k${operator}{\"${operator}\", ${family_object}, ops::${operator}Signature};
aclnnStatus ${operator}GetWorkspaceSize(${phase_one}) {
  return k${operator}.prepare${prepared};
}
aclnnStatus ${operator}(${phase_two}) {
  return k${operator}.launch(workspace, workspaceSize, executor, stream);
}\n\n")
  get_property(has_max GLOBAL PROPERTY has_max_${operator})
  if(has_max)
    export_function(opapi_${library} aclnnStatus ${operator}GetMaxWorkspaceSize "${phase_one}")
    append_to(code "aclnnStatus ${operator}GetMaxWorkspaceSize(${phase_one}) {
  return k${operator}.prepareForAnyLengths${prepared};
}\n\n")
  endif()

  list(JOIN objects ", " objects)
  append_to(records ",\n{\"name\": \"${operator}\", \"header\": \"${header}\", \"library\": \"${library}\", \
\"family\": \"${family}\", \"parameters\": [${objects}]}")
endfunction()

function(write_operators)
  export_function(no_library bool isCodeOfVllmAscend "const void* address")
  get_property(undefined GLOBAL PROPERTY declared_operators)
  file(GLOB_RECURSE sources RELATIVE ${ROOT}/src/ops ${ROOT}/src/ops/*.cpp ${ROOT}/src/ops/*.h)
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]+" family ${source})
    file(READ ${ROOT}/src/ops/${source} text_of_${source})
    string(APPEND text_of_${family} "${text_of_${source}}")
    string(REGEX MATCHALL "\nextern constexpr Rules acl${identifier}" ruled "${text_of_${source}}")
    list(TRANSFORM ruled REPLACE "^.* (${identifier})Rules$" "\\1")
    foreach(operator IN LISTS ruled)
      if(NOT operator IN_LIST undefined)
        message(FATAL_ERROR "src/ops/${source} has rules for ${operator}, which no header declares")
      endif()
      set(has_rules_${operator} TRUE)
      string(APPEND rule_declarations "extern const Rules ${operator}Rules;\n")
    endforeach()
  endforeach()

  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]+" family ${source})
    string(REGEX REPLACE "/\\* ?(${identifier}) ?\\*/" "\\1" text "${text_of_${source}}")
    string(REGEX MATCHALL "\nvoid acl${identifier}\\([^;()]*\\) *{" definitions "${text}")
    foreach(definition IN LISTS definitions)
      string(REGEX REPLACE "[ \n]+" " " definition "${definition}")
      string(REPLACE "[[maybe_unused]] " "" definition "${definition}")
      string(REGEX MATCH "void (${identifier})\\( ?(Graph|Errand)&[^,]*, (.*)\\)" matched "${definition}")
      set(operator ${CMAKE_MATCH_1})
      string(REPLACE ", " ";" defined "${CMAKE_MATCH_3}")
      add_operator(${operator} ${CMAKE_MATCH_2} "${defined}" ${family})
      list(REMOVE_ITEM undefined ${operator})
    endforeach()
  endforeach()
  if(undefined)
    message(FATAL_ERROR "These are declared, but no folder of src/ops defines them: ${undefined}")
  endif()
  foreach(part IN ITEMS struct_includes declarations code tables signatures records)
    get_property(${part} GLOBAL PROPERTY ${part})
  endforeach()
  write_source(operators.cpp "#include <bit>

#include \"abi/opapi/two_phase.h\"
${struct_includes}${includes}
namespace foothill::ops {
${declarations}}

using namespace foothill;
using namespace foothill::abi;

${code}")
  write_source(signatures.cpp "#include \"ops/common/signature.h\"

namespace foothill::ops {
${rule_declarations}
using Sort = Parameter::Sort;
${tables}
constinit const Signature* const kSignatures[] = {
${signatures}};
}
")
  string(SUBSTRING "${records}" 1 -1 records)
  write_file(operators.json "[${records}\n]\n")
endfunction()
