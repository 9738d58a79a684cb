#include "ops/scatter.h"

#include <aclnnop/aclnn_scatter.h>
#include <aclnnop/aclnn_scatter_add.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kScatter{"Scatter"};
constexpr OperatorFamily kScatterAdd{"ScatterAdd"};

aclnnStatus aclnnScatterGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                         const aclTensor* src, int64_t reduce, aclTensor* out, uint64_t* workspaceSize,
                                         aclOpExecutor** executor) {
  return kScatter.prepare("aclnnScatter", workspaceSize, executor, ops::scatter, In{"self", self}, dim,
                          In{"index", index}, In{"src", src}, reduce, Out{"out", out});
}
aclnnStatus aclnnScatter(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kScatter.launch("aclnnScatter", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnScatterValueGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                              const aclScalar* value, int64_t reduce, aclTensor* out,
                                              uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kScatter.prepare("aclnnScatterValue", workspaceSize, executor, ops::scatterValue, In{"self", self}, dim,
                          In{"index", index}, In{"value", value}, reduce, Out{"out", out});
}
aclnnStatus aclnnScatterValue(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kScatter.launch("aclnnScatterValue", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceScatterGetWorkspaceSize(aclTensor* selfRef, int64_t dim, const aclTensor* index,
                                                const aclTensor* src, int64_t reduce, uint64_t* workspaceSize,
                                                aclOpExecutor** executor) {
  return kScatter.prepare("aclnnInplaceScatter", workspaceSize, executor, ops::kInPlace<ops::scatter>,
                          Out{"selfRef", selfRef}, dim, In{"index", index}, In{"src", src}, reduce);
}
aclnnStatus aclnnInplaceScatter(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kScatter.launch("aclnnInplaceScatter", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceScatterValueGetWorkspaceSize(aclTensor* selfRef, int64_t dim, const aclTensor* index,
                                                     const aclScalar* value, int64_t reduce, uint64_t* workspaceSize,
                                                     aclOpExecutor** executor) {
  return kScatter.prepare("aclnnInplaceScatterValue", workspaceSize, executor, ops::kInPlace<ops::scatterValue>,
                          Out{"selfRef", selfRef}, dim, In{"index", index}, In{"value", value}, reduce);
}
aclnnStatus aclnnInplaceScatterValue(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                     aclrtStream stream) {
  return kScatter.launch("aclnnInplaceScatterValue", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnScatterAddGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                            const aclTensor* src, aclTensor* out, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return kScatterAdd.prepare("aclnnScatterAdd", workspaceSize, executor, ops::scatterAdd, In{"self", self}, dim,
                             In{"index", index}, In{"src", src}, Out{"out", out});
}
aclnnStatus aclnnScatterAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kScatterAdd.launch("aclnnScatterAdd", workspace, workspaceSize, executor, stream);
}
