// One call of an operator, phase by phase.
#pragma once

#include <optional>

#include "tests/support/arg.h"
#include "tests/support/process.h"

namespace foothill::test {

// The positions of an output and of the input whose memory it shares. In lists, member goes with member.
struct Overlay {
  size_t output;
  size_t input;
};

class Call {
 public:
  // Uploads host tensors in the layouts given, taking these in turn.
  Call(const Op& op, const Args& args, const std::vector<Layout>& layouts = {kDense},
       std::optional<Overlay> overlay = {});
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  // Destroys an executor that no launch has consumed.
  ~Call();

  // Phase one. If the backend declines the graph, the test ends: see coverage.h.
  aclnnStatus prepare();
  void makeRepeatable();
  // Phase two, with a workspace of the size asked for. Keep the Call alive until the work has finished.
  aclnnStatus launch(aclrtStream stream = testStream());
  // Both phases and a synchronise, all of which must succeed.
  void run();

  [[nodiscard]] uint64_t workspaceSize() const { return workspaceSize_; }
  [[nodiscard]] void* workspace();
  [[nodiscard]] aclOpExecutor* executor() const { return executor_; }
  // For tests that launch or destroy the executor themselves.
  aclOpExecutor* releaseExecutor();

  [[nodiscard]] const RawArg* rawArgs() const { return rawArgs_.data(); }
  [[nodiscard]] const DeviceTensor& tensor(size_t position) const;
  // Downloads the output, after checking that the uploaded inputs and all guard bytes are as they were.
  [[nodiscard]] HostTensor result() const;
  // The same for every output that has memory, in order, the members of lists too.
  [[nodiscard]] std::vector<HostTensor> results() const;

 private:
  // A tensor with memory. `handle` is the descriptor that the operator was given.
  struct Slot {
    DeviceTensor tensor;
    const aclTensor* handle;
    // What an input that the call uploaded must still hold.
    const HostTensor* unchanged;
  };

  void place(const std::vector<Layout>& layouts);
  void lay(Overlay overlay);
  RawArg bind(size_t position);
  const void* bindTensorList(size_t position);
  const void* bindScalarList(size_t position);
  const void* keep(std::shared_ptr<const void> descriptor);
  [[noreturn]] void failForKind(size_t position) const;
  void expectInputsIntact() const;
  static HostTensor download(const Slot& slot);

  Op op_;
  Args args_;
  // By position, then by member of a list.
  std::vector<std::vector<Slot>> slots_;
  std::vector<std::shared_ptr<const void>> descriptors_;
  std::vector<RawArg> rawArgs_;
  std::optional<DeviceTensor> workspace_;
  uint64_t workspaceSize_ = 0;
  aclOpExecutor* executor_ = nullptr;
  bool repeatable_ = false;
};

}  // namespace foothill::test
