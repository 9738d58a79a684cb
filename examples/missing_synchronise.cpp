// Reads a result without synchronising. A CPU gives the right answer all the same, and a chip may not; checking mode
// prints a report. A real program needs no change: run it with FOOTHILL_CHECK=1, which also makes it fail.
#include <aclnnop/aclnn_mul.h>

#include "stream.h"

using namespace example;

std::vector<float> readTooEarly(const Tensor<float>& tensor, size_t count) {
  std::vector<float> values(count);
  const size_t bytes = count * sizeof(float);
  check(aclrtMemcpy(values.data(), bytes, dataOf(tensor), bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  return values;
}

int main() {
  setenv("FOOTHILL_CHECK", "warn", 1);
  std::puts("This example makes a mistake on purpose, to show the report.");
  Device device;
  const Tensor<float> x(device, ACL_FLOAT, {4}, {1, 2, 3, 4});
  const Tensor<float> squares(device, ACL_FLOAT, {4});
  device.run(aclnnMulGetWorkspaceSize, aclnnMul, x, x, squares);
  return report("Right by luck", readTooEarly(squares, 4), {1, 4, 9, 16});
}
