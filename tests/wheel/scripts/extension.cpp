#include <acl/acl.h>
#include <torch_npu/csrc/core/npu/NPUStream.h>

extern "C" int fillOnCurrentStream(void* address, int byte, size_t count) {
  return aclrtMemsetAsync(address, count, byte, count, c10_npu::getCurrentNPUStream());
}
