// For the examples that handle streams themselves.
#pragma once

#include "example.h"

namespace example {

// A further stream. Its workspace never moves, so work on it can be captured.
class Stream : Uncopyable {
 public:
  Stream() {
    check(aclrtCreateStream(&stream_));
    check(aclrtMalloc(&workspace_, kWorkspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  ~Stream() {
    check(aclrtDestroyStream(stream_));
    check(aclrtFree(workspace_));
  }

  operator aclrtStream() const { return stream_; }

  template <class PhaseOne, class PhaseTwo, class... Arguments>
  void run(PhaseOne phaseOne, PhaseTwo phaseTwo, const Arguments&... arguments) const {
    uint64_t needed = 0;
    aclOpExecutor* executor = nullptr;
    check(phaseOne(arguments..., &needed, &executor));
    check(phaseTwo(workspace_, kWorkspaceSize, executor, stream_));
  }

 private:
  static constexpr uint64_t kWorkspaceSize = 65536;

  aclrtStream stream_ = nullptr;
  void* workspace_ = nullptr;
};

inline void* dataOf(const aclTensor* tensor) {
  void* data = nullptr;
  check(aclGetRawTensorAddr(tensor, &data));
  return data;
}

}  // namespace example
