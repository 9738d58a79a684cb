#include "runtime/executor.h"

#include <aclnn/aclnn_base.h>

#include <bit>

#include "abi/handles.h"

using namespace foothill;
using namespace foothill::abi;

namespace {

runtime::ExecutorTable::Ref findExecutor(const aclOpExecutor* executor) {
  return lookUp(runtime::executors, "executor", executor, ACLNN_ERR_INNER_NULLPTR, ACLNN_ERR_INNER);
}

// The address goes into the descriptor, so the position that the caller names plays no part. As at the vendor, it is
// stored even if the executor is then refused.
void storeAddress(const aclOpExecutor* executor, const char* name, const void* tensor, void* address) {
  lookUp(runtime::tensors, name, tensor, ACLNN_ERR_INNER_NULLPTR)->setAddress(std::bit_cast<FoothillAddress>(address));
  findExecutor(executor);
}

aclnnStatus rebind(const char* call, const aclOpExecutor* executor, size_t /*index*/, const aclTensor* tensor,
                   void* address) {
  return guarded(call, kAclnnFallback, [&] { storeAddress(executor, "tensor", tensor, address); });
}

aclnnStatus rebindMember(const char* call, const aclOpExecutor* executor, size_t /*irIndex*/, size_t relativeIndex,
                         const aclTensorList* tensors, void* address) {
  return guarded(call, kAclnnFallback, [&] {
    const auto list = lookUp(runtime::tensorLists, "tensors", tensors, ACLNN_ERR_INNER_NULLPTR);
    if (relativeIndex >= list->size()) {
      refuse("relativeIndex is {}, but must be below the size of tensors, {}", relativeIndex, list->size());
    }
    storeAddress(executor, "the member of tensors", (*list)[relativeIndex], address);
  });
}

}  // namespace

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return guarded("aclSetAclOpExecutorRepeatable", kAclnnFallback, [&] { findExecutor(executor)->makeRepeatable(); });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return guarded("aclDestroyAclOpExecutor", kAclnnFallback, [&] {
    if (!findExecutor(executor).close()) refuseHandle(ACLNN_ERR_INNER, "executor", executor, true);
  });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("aclSetInputTensorAddr", executor, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("aclSetOutputTensorAddr", executor, index, tensor, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("aclSetTensorAddr", executor, index, tensor, addr);
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                         aclTensorList* tensors, void* addr) {
  return rebindMember("aclSetDynamicInputTensorAddr", executor, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                          aclTensorList* tensors, void* addr) {
  return rebindMember("aclSetDynamicOutputTensorAddr", executor, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  return rebindMember("aclSetDynamicTensorAddr", executor, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus AclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("AclSetInputTensorAddr", executor, index, tensor, addr);
}

aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("AclSetOutputTensorAddr", executor, index, tensor, addr);
}

aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("AclSetTensorAddr", executor, index, tensor, addr);
}

aclnnStatus AclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                         aclTensorList* tensors, void* addr) {
  return rebindMember("AclSetDynamicInputTensorAddr", executor, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus AclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                          aclTensorList* tensors, void* addr) {
  return rebindMember("AclSetDynamicOutputTensorAddr", executor, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus AclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  return rebindMember("AclSetDynamicTensorAddr", executor, irIndex, relativeIndex, tensors, addr);
}
