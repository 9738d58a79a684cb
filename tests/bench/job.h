// What a case times: some tensors and a sequence of calls, which Foothill, PyTorch or the streaming loop can run.
#pragma once

#include <acl/acl.h>

#include <memory>

#include "tests/bench/streaming.h"
#include "tests/oracle/pytorch/peer.h"
#include "tests/support/generator.h"
#include "tests/support/op.h"

namespace foothill::bench {

using namespace test;
using pytorch::Argument;
using pytorch::Tensor;

// Throws, with the library's message, unless the status is success.
void mustSucceed(int status);

class Job {
 public:
  Job();

  // Seeded values from `low` up to `high`, which integers never reach.
  Tensor random(aclDataType dtype, const Shape& shape, double low = -4, double high = 4);
  // Every index below `count` once.
  Tensor permutation(int64_t count);
  Tensor output(aclDataType dtype, const Shape& shape);

  void call(const Op& op, const std::vector<Argument>& arguments);
  // For the last call, if it writes only so many bytes of its destination.
  void writesOnly(size_t bytes);
  // Tensors made from now on begin one element after an aligned address.
  void misalign() { misaligned_ = true; }

  // Both phases of each call, then a synchronise.
  void runFoothill() const;
  void runPyTorch() const;
  void runStreaming(LoopStyle style, int threads) const;

  [[nodiscard]] bool hasPyTorchEquivalent() const;
  [[nodiscard]] size_t bytesMoved() const;
  [[nodiscard]] uint64_t workspaceBytes() const { return workspaceBytes_; }

  // Runs both from the same start, and throws if their results differ by more than rounding.
  void checkAgainstPyTorch() const;
  // Runs Foothill and hashes what it wrote.
  [[nodiscard]] uint64_t digest() const;

 private:
  struct Step {
    Op op;
    std::vector<RawArg> arguments;
    std::function<void()> pytorch;
    Traffic traffic;
  };

  void* allocate(size_t bytes);
  RawArg describe(const Argument& argument, char parameter);

  std::vector<std::shared_ptr<void>> owned_;
  std::vector<Step> steps_;
  std::vector<Tensor> outputs_;
  aclrtStream stream_ = nullptr;
  void* workspace_ = nullptr;
  uint64_t workspaceBytes_ = 0;
  Generator generator_{0};
  bool misaligned_ = false;
};

}  // namespace foothill::bench
