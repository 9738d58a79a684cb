// Marks the elements that are at most 2.5. NaN is not among them.
#include <aclnnop/aclnn_le_scalar.h>

#include <cmath>

#include "example.h"

using namespace example;

int main() {
  Device device;
  const Tensor<float> self(device, ACL_FLOAT, {5}, {1, 2.5F, 3, -INFINITY, NAN});
  const Tensor<uint8_t> out(device, ACL_BOOL, {5});

  device.run(aclnnLeScalarGetWorkspaceSize, aclnnLeScalar, self, Scalar(2.5), out);
  return report("LeScalar", out.read(), {1, 1, 0, 1, 0});
}
