#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "backends/cpu/loop/view.h"

namespace foothill::backends::cpu {

inline constexpr int kMaxOperands = 12;

// One loop of a nest, and how many bytes each operand moves with each turn of it.
struct Axis {
  int64_t extent = 1;
  int64_t steps[kMaxOperands] = {};
};

// The loops that walk several views together, innermost first.
class Nest {
 public:
  // In row-major order. The views are aligned to the right of `shape`, and broadcast on axes of extent 1.
  Nest(Dims shape, std::span<const View> operands);
  Nest(const Nest& other) : rank_(other.rank_), operands_(other.operands_) {
    std::uninitialized_copy_n(other.axes_, rank_, axes_);
  }
  Nest& operator=(const Nest&) = delete;

  int rank() const { return rank_; }
  int operands() const { return operands_; }
  Axis& operator[](int level) { return axes_[level]; }
  const Axis& operator[](int level) const { return axes_[level]; }
  int64_t count() const;
  // Before any reordering, the level of an axis of the shape.
  int levelOf(int axis) const { return rank_ - 1 - axis; }

  // Removes a loop and returns it. Past the rank, that is a loop of one turn.
  Axis take(int level);
  void insert(int level, const Axis& axis);

  // Drops loops of one turn and joins neighbours that every operand crosses evenly. The order of visits stays.
  void merge();
  // Makes one operand's visits as nearly sequential as they can be, then merges.
  void orderBy(int operand);

 private:
  int rank_;
  int operands_;
  // Two more than a tensor has, for the loops over blocks that callers put back. Only `rank_` are initialised.
  union {
    Axis axes_[kMaxRank + 2];
  };
};

// A place in a nest, as each loop's turn and each operand's offset in bytes.
class Cursor {
 public:
  Cursor(const Nest& nest, int64_t ordinal);

  int64_t turn(int level) const { return turns_[level]; }
  int64_t offset(int operand) const { return offsets_[operand]; }
  void advance();

 private:
  void move(int level, int64_t turns);

  const Nest& nest_;
  int64_t turns_[kMaxRank + 2] = {};
  int64_t offsets_[kMaxOperands] = {};
};

// The loop over pieces of `axis`, each `length` long but for the last.
Axis inPieces(const Axis& axis, int64_t length);

// The part of `axis` that is piece number `piece` of inPieces(axis, length).
inline Axis pieceOf(Axis axis, int64_t length, int64_t piece) {
  axis.extent = std::min(length, axis.extent - piece * length);
  return axis;
}

}  // namespace foothill::backends::cpu
