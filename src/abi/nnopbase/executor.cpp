#include "runtime/calls/executor.h"

#include <aclnn/aclnn_base.h>

#include <bit>

#include "abi/handles.h"

using namespace foothill;
using namespace foothill::abi;
using runtime::TensorRole;

namespace {

runtime::ExecutorTable::Ref findExecutor(const aclOpExecutor* executor) {
  return lookUp(runtime::executors, "executor", executor, kStatusInnerNull, kStatusInternal);
}

// The address goes into the descriptor, so the position that the caller names plays no part. As at the vendor, it is
// stored even if the executor is then refused.
runtime::ExecutorTable::Ref storeAddress(const aclOpExecutor* executor, const char* name, const void* tensor,
                                         void* address) {
  lookUp(runtime::tensors, name, tensor, kStatusInnerNull)->setAddress(std::bit_cast<FoothillAddress>(address));
  return findExecutor(executor);
}

aclnnStatus rebind(const char* call, const aclOpExecutor* executor, TensorRole role, size_t index,
                   const aclTensor* tensor, void* address) {
  return enter(call, kAclnnFallback, [&] {
    const auto found = storeAddress(executor, "tensor", tensor, address);
    runtime::tell(&runtime::Observer::rebinding, call, found, tensor, role, index);
  });
}

aclnnStatus rebindMember(const char* call, const aclOpExecutor* executor, size_t /*irIndex*/, size_t relativeIndex,
                         const aclTensorList* tensors, void* address) {
  return enter(call, kAclnnFallback, [&] {
    const auto list = lookUp(runtime::tensorLists, "tensors", tensors, kStatusInnerNull);
    if (relativeIndex >= list->size()) {
      refuse("relativeIndex is {}, but must be below the size of tensors, {}", relativeIndex, list->size());
    }
    const void* member = (*list)[relativeIndex];
    const auto found = storeAddress(executor, "the member of tensors", member, address);
    runtime::tell(&runtime::Observer::rebinding, call, found, member, TensorRole::kAny, std::nullopt);
  });
}

}  // namespace

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return enter("aclSetAclOpExecutorRepeatable", kAclnnFallback, [&] { findExecutor(executor)->makeRepeatable(); });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  const char* const call = "aclDestroyAclOpExecutor";
  return enter(call, kAclnnFallback, [&] { closeHandle(call, "executor", findExecutor(executor), kStatusInternal); });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("aclSetInputTensorAddr", executor, TensorRole::kInput, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("aclSetOutputTensorAddr", executor, TensorRole::kOutput, index, tensor, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("aclSetTensorAddr", executor, TensorRole::kAny, index, tensor, addr);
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
  return rebind("AclSetInputTensorAddr", executor, TensorRole::kInput, index, tensor, addr);
}

aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("AclSetOutputTensorAddr", executor, TensorRole::kOutput, index, tensor, addr);
}

aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind("AclSetTensorAddr", executor, TensorRole::kAny, index, tensor, addr);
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
