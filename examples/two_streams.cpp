// One stream squares a tensor while another scales a second; an event lets the second use the first one's result.
#include <aclnnop/aclnn_mul.h>

#include "stream.h"

using namespace example;

int main() {
  const Device device;
  const Tensor<float> squares(device, ACL_FLOAT, {4}, {1, 2, 3, 4});
  const Tensor<float> result(device, ACL_FLOAT, {4}, {1, 10, 100, 1000});
  const Stream producer;
  const Stream consumer;
  aclrtEvent squared = nullptr;
  check(aclrtCreateEvent(&squared));

  producer.run(aclnnInplaceMulGetWorkspaceSize, aclnnInplaceMul, squares, squares);
  check(aclrtRecordEvent(squared, producer));

  consumer.run(aclnnInplaceMulsGetWorkspaceSize, aclnnInplaceMuls, result, Scalar(2));
  // This holds up the consumer, not the host. Without it, FOOTHILL_CHECK=1 reports a race.
  check(aclrtStreamWaitEvent(consumer, squared));
  consumer.run(aclnnInplaceMulGetWorkspaceSize, aclnnInplaceMul, result, squares);

  check(aclrtSynchronizeStream(consumer));
  check(aclrtDestroyEvent(squared));
  return report("Two streams", result.read(), {2, 80, 1800, 32000});
}
