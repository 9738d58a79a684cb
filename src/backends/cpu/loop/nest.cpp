#include "backends/cpu/loop/nest.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace foothill::backends::cpu {

Nest::Nest(Dims shape, std::span<const View> operands)
    : rank_(shape.size()), operands_(static_cast<int>(operands.size())) {
  for (int level = 0; level < rank_; ++level) new (&axes_[level]) Axis{shape[rank_ - 1 - level]};
  for (int operand = 0; operand < operands_; ++operand) {
    const View& view = operands[operand];
    const int size = view.size();
    for (int level = 0, axis = view.shape.size() - 1; axis >= 0; ++level, --axis) {
      axes_[level].steps[operand] = view.shape[axis] == 1 ? 0 : view.strides[axis] * size;
    }
  }
}

int64_t Nest::count() const {
  int64_t count = 1;
  for (int level = 0; level < rank_; ++level) count *= axes_[level].extent;
  return count;
}

Axis Nest::take(int level) {
  if (level >= rank_) return {};
  const Axis taken = axes_[level];
  std::copy(axes_ + level + 1, axes_ + rank_, axes_ + level);
  --rank_;
  return taken;
}

void Nest::insert(int level, const Axis& axis) {
  std::copy_backward(axes_ + level, axes_ + rank_, axes_ + rank_ + 1);
  axes_[level] = axis;
  ++rank_;
}

void Nest::merge() {
  const auto continues = [&](const Axis& inner, const Axis& outer) {
    for (int operand = 0; operand < operands_; ++operand) {
      int64_t reach = 0;
      if (__builtin_mul_overflow(inner.steps[operand], inner.extent, &reach) || reach != outer.steps[operand])
        return false;
    }
    return true;
  };
  int kept = 0;
  for (int level = 0; level < rank_; ++level) {
    if (axes_[level].extent == 1) continue;
    if (kept > 0 && continues(axes_[kept - 1], axes_[level])) {
      axes_[kept - 1].extent *= axes_[level].extent;
    } else {
      axes_[kept++] = axes_[level];
    }
  }
  rank_ = kept;
}

void Nest::orderBy(int operand) {
  merge();
  const auto distance = [&](int level) { return std::abs(axes_[level].steps[operand]); };
  for (int sorted = 1; sorted < rank_; ++sorted) {
    for (int level = sorted; level > 0 && distance(level) < distance(level - 1); --level) {
      std::swap(axes_[level], axes_[level - 1]);
    }
  }
  merge();
}

Cursor::Cursor(const Nest& nest, int64_t ordinal) : nest_(nest) {
  for (int level = 0; ordinal > 0; ++level) {
    move(level, ordinal % nest[level].extent);
    ordinal /= nest[level].extent;
  }
}

void Cursor::advance() {
  for (int level = 0; level < nest_.rank(); ++level) {
    if (turns_[level] + 1 < nest_[level].extent) return move(level, 1);
    if (turns_[level] > 0) move(level, -turns_[level]);
  }
}

void Cursor::move(int level, int64_t turns) {
  turns_[level] += turns;
  for (int operand = 0; operand < nest_.operands(); ++operand) offsets_[operand] += turns * nest_[level].steps[operand];
}

Axis inPieces(const Axis& axis, int64_t length) {
  if (length >= axis.extent) return {};
  Axis pieces{divideUp(axis.extent, length)};
  for (int operand = 0; operand < kMaxOperands; ++operand) pieces.steps[operand] = axis.steps[operand] * length;
  return pieces;
}

}  // namespace foothill::backends::cpu
