#pragma once

#include <memory>

#include "backends/cpu/program.h"
#include "backends/cpu/schedule.h"

namespace foothill::backends::cpu {

// Where in the workspace the stored temporaries and the staged arguments go.
struct WorkspaceLayout {
  WorkspaceLayout() = default;
  WorkspaceLayout(const FoothillGraph& graph, const Schedule& schedule, ValueSet stagedArguments);

  uint64_t bytes = 0;
  ValueSet staged = 0;
  uint64_t offsets[kMaxValues];  // only of the values that have room
};

// One run of a graph, step by step.
class Execution {
 public:
  Execution(const FoothillLaunch& launch, const Schedule& schedule, const WorkspaceLayout& layout);

  // First copies the `staged` arguments aside. Returns the name of the last step's path.
  const char* run(ValueSet staged);

 private:
  void stage(int32_t argument);
  std::byte* inWorkspace(int32_t value) const;
  bool isInMemory(int32_t value) const;
  int32_t behindContiguous(int32_t value) const;
  View view(int32_t value) const;
  const char* write(int32_t value, const View& target) const;
  const char* compute(const FoothillNode& node, const View& target) const;
  int compileValue(int32_t value, Program& program, int8_t* slots) const;
  int compileNode(const FoothillNode& node, Program& program, int8_t* slots) const;
  int compileKernel(const Kernel& kernel, const FoothillNode& node, Program& program, int8_t* slots) const;

  const FoothillLaunch& launch_;
  const FoothillGraph& graph_;
  const Schedule& schedule_;
  const WorkspaceLayout& layout_;
  // Where each argument is read from: the caller's memory, or its staged copy.
  std::byte* argumentData_[kMaxArguments];
  const int64_t* argumentStrides_[kMaxArguments];
  int64_t stagedStrides_[kMaxArguments][kMaxRank];
  std::unique_ptr<std::byte[]> ownMemory_[kMaxArguments];
};

}  // namespace foothill::backends::cpu
