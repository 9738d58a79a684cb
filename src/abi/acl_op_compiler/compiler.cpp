#include <acl/acl_op_compiler.h>

#include "abi/ascendcl/entry.h"

using namespace foothill;
using abi::runtimeCall;

namespace {

aclError refuseToCompile(const char* call, const char* opType) {
  return abi::enqueuingCall(call, [&] {
    runtime::requireGiven("opType", opType);
    fail(ACL_ERROR_API_NOT_SUPPORT,
         "the operator {} cannot run this way, since Foothill has aclnn operators only and no operator compiler. "
         "PyTorch comes here when it finds no aclnn operator, or when jit_compile is on",
         quoted(opType));
  });
}

}  // namespace

aclError aclSetCompileopt(aclCompileOpt opt, const char* value) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("value", value);
    if (opt < ACL_PRECISION_MODE || opt > ACL_OP_DEBUG_OPTION) {
      fail(ACL_ERROR_INTERNAL_ERROR, "opt is {}, but must be an aclCompileOpt", static_cast<int>(opt));
    }
  });
}

aclError aclopCompileAndExecute(const char* opType, int, const aclTensorDesc* const*, const aclDataBuffer* const*, int,
                                const aclTensorDesc* const*, aclDataBuffer* const*, const aclopAttr*, aclopEngineType,
                                aclopCompileType, const char*, aclrtStream) {
  return refuseToCompile(__func__, opType);
}

aclError aclopCompileAndExecuteV2(const char* opType, int, aclTensorDesc**, aclDataBuffer**, int, aclTensorDesc**,
                                  aclDataBuffer**, aclopAttr*, aclopEngineType, aclopCompileType, const char*,
                                  aclrtStream) {
  return refuseToCompile(__func__, opType);
}
