#include "check/footprint.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "ir/overlap.h"

namespace foothill::check {
namespace {

// Searches for step counts that add up to a given distance, largest step first.
class StepSearch {
 public:
  StepSearch(const Footprint& a, const Footprint& b) {
    for (const Footprint* footprint : {&a, &b}) {
      for (const Footprint::Axis& axis : footprint->axes) add(axis);
    }
    std::sort(axes_.begin(), axes_.end(), std::greater<>());
    rests_.resize(axes_.size() + 1);
    for (size_t i = axes_.size(); i-- > 0;) {
      rests_[i] = {rests_[i + 1].reach + axes_[i].step * axes_[i].last, std::gcd(rests_[i + 1].divisor, axes_[i].step)};
    }
  }

  bool reaches(uint64_t distance, size_t index = 0) {
    if (distance == 0) return true;
    if (distance > rests_[index].reach || distance % rests_[index].divisor != 0) return false;
    const auto [step, last] = axes_[index];
    const uint64_t beyondRest = distance - std::min(distance, rests_[index + 1].reach);
    for (uint64_t count = (beyondRest + step - 1) / step; count <= std::min(last, distance / step); ++count) {
      if (--budget_ < 0) return false;
      if (reaches(distance - count * step, index + 1)) return true;
    }
    return false;
  }

 private:
  // What the axes from some index on can do together.
  struct Rest {
    uint64_t reach = 0;
    uint64_t divisor = 0;
  };

  void add(const Footprint::Axis& axis) {
    if (axis.step == 0 || axis.last == 0) return;
    const auto same = std::find_if(axes_.begin(), axes_.end(), [&](const auto& own) { return own.step == axis.step; });
    if (same == axes_.end()) {
      axes_.push_back(axis);
    } else {
      same->last += axis.last;
    }
  }

  std::vector<Footprint::Axis> axes_;
  std::vector<Rest> rests_;
  int budget_ = 1 << 16;
};

}  // namespace

Footprint Footprint::ofRows(FoothillAddress address, uint64_t pitch, uint64_t width, uint64_t height) {
  return {address, address + pitch * (height - 1) + width, {{{1, width - 1}, {pitch, height - 1}}}};
}

Footprint Footprint::ofView(FoothillAddress address, const FoothillValue& view) {
  const ByteSpan span = spanOf({view, address});
  const auto size = static_cast<uint64_t>(sizeOf(dtypeOf(view)));
  Footprint footprint{span.begin, span.end, {{{1, size - 1}}}};
  for (int axis = 0; axis < view.rank; ++axis) {
    footprint.axes[axis + 1] = {std::abs(view.strides[axis]) * size, static_cast<uint64_t>(view.shape[axis] - 1)};
  }
  return footprint;
}

// A footprint is the same seen from either end. So a byte is shared if steps up from the first byte of `a` and steps
// down from the last byte of `b` can meet.
bool intersect(const Footprint& a, const Footprint& b) {
  return a.begin < b.end && b.begin < a.end && StepSearch(a, b).reaches(b.end - 1 - a.begin);
}

std::vector<Access> accessesOf(const runtime::Launch& launch) {
  const runtime::Executor& executor = *launch.executor;
  const FoothillGraph& graph = executor.graph();
  std::vector<Access> accesses;
  for (int index = 0; index < graph.argumentCount; ++index) {
    const FoothillArgument& argument = graph.arguments[index];
    const FoothillValue& view = graph.values[argument.value];
    // One without a descriptor lies in the workspace.
    if (isEmpty(shapeOf(view)) || executor.binding(index).slot < 0) continue;
    const FoothillAddress address = launch.addresses[index];
    accesses.push_back({argument.name, address - executor.binding(index).byteOffset, Footprint::ofView(address, view),
                        (argument.access & FOOTHILL_ACCESS_WRITE) != 0, true});
  }
  if (const uint64_t bytes = executor.workspaceBytes(); bytes > 0) {
    accesses.push_back({"workspace", launch.workspace, Footprint::ofBytes(launch.workspace, bytes), true, true});
  }
  return accesses;
}

std::vector<Access> accessesOf(const FoothillCopy& copy) {
  const bool withinDevice = copy.kind == FOOTHILL_COPY_DEVICE_TO_DEVICE;
  return {{"src", copy.from, Footprint::ofRows(copy.from, copy.fromPitch, copy.width, copy.height), false,
           withinDevice || copy.kind == FOOTHILL_COPY_DEVICE_TO_HOST},
          {"dst", copy.to, Footprint::ofRows(copy.to, copy.toPitch, copy.width, copy.height), true,
           withinDevice || copy.kind == FOOTHILL_COPY_HOST_TO_DEVICE}};
}

std::vector<Access> accessesOf(const runtime::Fill& fill) {
  return {{"devPtr", fill.address, Footprint::ofBytes(fill.address, fill.count), true, !fill.pinned}};
}

Access accessOf(const runtime::Exchange::Span& span) {
  return {span.name, span.address, Footprint::ofBytes(span.address, span.bytes), span.writes, true};
}

std::vector<Access> accessesOf(const runtime::Task& task) {
  if (const auto* launch = task.as<runtime::Launch>()) return accessesOf(*launch);
  if (const auto* copy = task.as<FoothillCopy>()) return accessesOf(*copy);
  if (const auto* fill = task.as<runtime::Fill>()) return accessesOf(*fill);
  std::vector<Access> accesses;
  if (const auto* exchange = task.as<runtime::Exchange>()) {
    for (const runtime::Exchange::Span& span : exchange->spans) accesses.push_back(accessOf(span));
  }
  return accesses;
}

}  // namespace foothill::check
