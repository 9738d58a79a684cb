// Builds a causal attention mask by comparing positions, and hides the scores that it marks.
#include <aclnnop/aclnn_gt_tensor.h>
#include <aclnnop/aclnn_masked_fill_scalar.h>

#include <cmath>

#include "example.h"

using namespace example;

int main() {
  Device device;
  const Tensor<int32_t> keys(device, ACL_INT32, {1, 3}, {0, 1, 2});
  const Tensor<int32_t> queries(device, ACL_INT32, {3, 1}, {0, 1, 2});
  const Tensor<uint8_t> inFuture(device, ACL_BOOL, {3, 3});
  const Tensor<float> scores(device, ACL_FLOAT, {3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});

  device.run(aclnnGtTensorGetWorkspaceSize, aclnnGtTensor, keys, queries, inFuture);
  device.run(aclnnInplaceMaskedFillScalarGetWorkspaceSize, aclnnInplaceMaskedFillScalar, scores, inFuture,
             Scalar(-HUGE_VAL));
  return report("Causal mask", scores.read(), {1, -INFINITY, -INFINITY, 4, 5, -INFINITY, 7, 8, 9});
}
