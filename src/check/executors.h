#pragma once

#include <unordered_map>

#include "check/handles.h"

// Checks of descriptors and executors, which need no knowledge of memory or of streams.
namespace foothill::check {

void checkLaunch(const runtime::Launch& launch, const Handles& handles);

// Keeps what it has worked out about the last executor, which may have thousands of tensors to rebind.
class Rebindings {
 public:
  void check(Site site, const runtime::ExecutorTable::Ref& executor, const void* tensor, runtime::TensorRole role,
             std::optional<size_t> index);

 private:
  struct Slot {
    int access = 0;
    size_t outputsBefore = 0;
  };

  void study(const runtime::ExecutorTable::Ref& executor);
  bool isIndexOf(const runtime::Executor& executor, size_t slot, runtime::TensorRole role, size_t index) const;

  const void* studied_ = nullptr;
  std::vector<Slot> slots_;
  std::unordered_multimap<const void*, size_t> slotsOfTensor_;
};

}  // namespace foothill::check
