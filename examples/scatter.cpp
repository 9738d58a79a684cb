// Adds weights into one histogram for each row. Index -1 is the last bin.
#include <aclnnop/aclnn_scatter.h>

#include "example.h"

using namespace example;

int main() {
  constexpr int64_t kAlongRows = 1;
  constexpr int64_t kAdd = 1;
  Device device;
  const Tensor<float> bins(device, ACL_FLOAT, {2, 3}, {0, 0, 0, 100, 100, 100});
  const Tensor<int64_t> index(device, ACL_INT64, {2, 4}, {0, 2, 0, -1, 1, 1, 1, 0});
  const Tensor<float> weights(device, ACL_FLOAT, {2, 4}, {1, 2, 3, 4, 5, 6, 7, 8});

  device.run(aclnnInplaceScatterGetWorkspaceSize, aclnnInplaceScatter, bins, kAlongRows, index, weights, kAdd);
  return report("Scatter", bins.read(), {4, 0, 6, 108, 118, 100});
}
