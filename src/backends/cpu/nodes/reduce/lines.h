#pragma once

#include <span>

#include "backends/cpu/loop/view.h"
#include "base/function_ref.h"

namespace foothill::backends::cpu {

inline constexpr int kMaxLineViews = 4;

// Some lines of each view. The elements of a line are consecutive.
struct Lines {
  std::byte* first[kMaxLineViews];
  int64_t step[kMaxLineViews];  // in bytes, from one line to the next
  int64_t count;
  std::byte* workspace;  // this thread's own, aligned to a cache line

  std::byte* at(int view, int64_t line) const { return first[view] + line * step[view]; }
};

struct LineWork {
  int axis;
  int costPerElement;  // in bytes that could be moved in the same time
  int64_t workspaceBytes = 0;
};

// Shares among threads the lines along an axis of `input`, which is view 0, and of `outputs`, which differ from it in
// shape only on that axis. Strided lines are packed. Returns the name of the path.
const char* forLines(const View& input, std::span<const View> outputs, const LineWork& work,
                     FunctionRef<void(const Lines&)> body);

}  // namespace foothill::backends::cpu
