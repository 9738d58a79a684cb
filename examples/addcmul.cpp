// out = self + value * tensor1 * tensor2, where an integer column meets a floating row.
#include <aclnnop/aclnn_addcmul.h>

#include "example.h"

using namespace example;

int main() {
  Device device;
  const Tensor<float> self(device, ACL_FLOAT, {2, 3}, {1, 2, 3, 4, 5, 6});
  const Tensor<int32_t> column(device, ACL_INT32, {2, 1}, {2, -4});
  const Tensor<float> row(device, ACL_FLOAT, {3}, {10, 20, 30});
  const Tensor<float> out(device, ACL_FLOAT, {2, 3});

  device.run(aclnnAddcmulGetWorkspaceSize, aclnnAddcmul, self, column, row, Scalar(0.5), out);
  return report("Addcmul", out.read(), {11, 22, 33, -16, -35, -54});
}
