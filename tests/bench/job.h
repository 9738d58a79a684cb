// What a case times: some tensors and a sequence of calls, which Foothill, PyTorch or the streaming loop can run.
#pragma once

#include <acl/acl.h>

#include <memory>
#include <stdexcept>

#include "tests/bench/pytorch/peer.h"
#include "tests/bench/streaming.h"
#include "tests/support/generator.h"
#include "tests/support/op.h"

namespace foothill::bench {

using namespace test;
using pytorch::Argument;
using pytorch::IntArray;
using pytorch::Tensor;
using pytorch::TensorList;

// Throws, with the library's message, unless the status is success.
void mustSucceed(int status);

// The operator is not in the headers of this build, or not in the libraries that were loaded.
struct MissingOperator : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What a job is compared with, where that is not the usual.
struct Yardsticks {
  // The limit is the processor's peak for so many operations, in place of the streaming loop.
  double operations = 0;
  // Sums and functions differ from one implementation to the next by up to this much, relative to 1 + the value.
  double tolerance = 0;
  // PyTorch only checks the result.
  bool timesPyTorch = true;
  std::function<std::vector<std::function<void()>>(int threads)> oneDnn = {};
};

class Job {
 public:
  Job();

  // Seeded values from `low` up to `high`, which integers never reach.
  Tensor random(aclDataType dtype, const Shape& shape, double low = -4, double high = 4);
  // Every index below `count` once.
  Tensor permutation(int64_t count);
  Tensor output(aclDataType dtype, const Shape& shape);
  Tensor holding(const HostTensor& values);

  void call(const Op& op, const std::vector<Argument>& arguments);
  // By name, less "aclnn". Throws MissingOperator.
  void call(const std::string& name, const std::vector<Argument>& arguments);
  // The last call's last output has no counterpart in PyTorch.
  void ignoreLastOutput() { outputs_.pop_back(); }
  // For the last call, if it writes only so many bytes of its destination.
  void writesOnly(size_t bytes);
  // Tensors made from now on begin one element after an aligned address.
  void misalign() { misaligned_ = true; }

  // Both phases of each call, then a synchronise.
  void runFoothill() const;
  void runPyTorch() const;
  void runStreaming(LoopStyle style, int threads) const;

  [[nodiscard]] bool hasPyTorchEquivalent() const;
  // Lists are beyond the streaming loop.
  [[nodiscard]] bool canStream() const { return !hasLists_; }
  [[nodiscard]] size_t bytesMoved() const;
  [[nodiscard]] uint64_t workspaceBytes() const { return workspaceBytes_; }

  // Runs both from the same start, and throws if their results differ by more than rounding.
  void checkAgainstPyTorch() const;
  // Runs Foothill and hashes what it wrote.
  [[nodiscard]] uint64_t digest() const;

  Yardsticks yardsticks;

 private:
  struct Step {
    Op op;
    std::vector<RawArg> arguments;
    pytorch::Equivalent pytorch;
    // The arguments as machine words, if the call can be made with these.
    std::vector<int64_t> words;
    Traffic traffic;
  };

  void* allocate(size_t bytes);
  RawArg describe(const Argument& argument, const Parameter& parameter);
  void noteTraffic(Step& step, const std::vector<Argument>& arguments);
  static aclnnStatus phaseOne(const Step& step, uint64_t* workspaceSize, aclOpExecutor** executor);

  std::vector<std::shared_ptr<void>> owned_;
  std::vector<Step> steps_;
  std::vector<Tensor> outputs_;
  aclrtStream stream_ = nullptr;
  void* workspace_ = nullptr;
  uint64_t workspaceBytes_ = 0;
  Generator generator_{0};
  bool misaligned_ = false;
  bool hasLists_ = false;
};

}  // namespace foothill::bench
