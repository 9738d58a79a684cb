// One call of an operator, phase by phase.
#pragma once

#include <optional>

#include "tests/support/device_tensor.h"
#include "tests/support/op.h"
#include "tests/support/process.h"

namespace foothill::test {

// An argument of phase one. A number serves as an aclScalar or an integer, whichever the parameter is.
class Arg {
 public:
  // Implicit, so that argument lists are written as plain values.
  Arg(std::nullptr_t);
  Arg(HostTensor tensor);  // uploaded by the call
  Arg(DeviceTensor tensor);
  Arg(Descriptor descriptor);
  Arg(HostScalar scalar);
  Arg(aclDataType dtype);
  Arg(const char* text);
  Arg(const aclTensor* tensor);
  Arg(const aclScalar* scalar);
  template <class T>
  requires std::is_arithmetic_v<T> Arg(T number) : Arg(HostScalar(number)) {}

  // Out of line: tables hold thousands of these, and inlining them would dominate the compile time.
  Arg(const Arg& other);
  Arg& operator=(const Arg& other);
  ~Arg();

  // Null unless the argument was given as that.
  [[nodiscard]] const HostTensor* hostTensor() const;
  [[nodiscard]] const HostScalar* hostScalar() const;

 private:
  friend class Call;
  friend std::ostream& operator<<(std::ostream& stream, const Arg& arg);

  struct Value;
  std::shared_ptr<const Value> value_;
};

using Args = std::vector<Arg>;

// As the call would be written, for failure messages.
std::string toString(const Op& op, const Args& args);

class Call {
 public:
  // Uploads host tensors in the layouts given, taking these in turn.
  Call(const Op& op, const Args& args, const std::vector<Layout>& layouts = {kDense});
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  // Destroys an executor that no launch has consumed.
  ~Call();

  // Phase one. If a plug-in backend declines the graph, the test is skipped.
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

 private:
  RawArg bind(size_t position, Layout layout);

  Op op_;
  Args args_;
  std::vector<std::optional<DeviceTensor>> tensors_;
  std::vector<std::shared_ptr<void>> descriptors_;
  std::vector<RawArg> rawArgs_;
  std::optional<DeviceTensor> workspace_;
  uint64_t workspaceSize_ = 0;
  aclOpExecutor* executor_ = nullptr;
  bool repeatable_ = false;
};

}  // namespace foothill::test
