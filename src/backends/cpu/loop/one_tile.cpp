#include "backends/cpu/loop/one_tile.h"

#include <cstring>
#include <utility>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tiling.h"

namespace foothill::backends::cpu {
namespace {

// Moves elements between a view that is broadcast to `shape` and dense memory.
template <size_t kSize, bool kPacks>
void moveWhole(std::byte* dense, std::byte* data, Dims shape, const View& view) {
  // The offset of each run along the last axis.
  int64_t starts[kPackWholeElements];
  starts[0] = 0;
  int64_t runs = 1;
  const int added = shape.size() - view.shape.size();
  const auto stepOf = [&](int axis) {
    return axis < added || view.shape[axis - added] == 1 ? 0 : view.strides[axis - added] * int64_t{kSize};
  };
  int last = shape.size() - 1;
  while (shape[last] == 1) --last;
  for (int axis = last - 1; axis >= 0; runs *= shape[axis--]) {
    const int64_t step = stepOf(axis);
    for (int64_t run = runs; run < runs * shape[axis]; ++run) starts[run] = starts[run - runs] + step;
  }

  const int64_t step = stepOf(last);
  const size_t runBytes = shape[last] * kSize;
  const auto move = [](std::byte* inDense, std::byte* inView, size_t bytes) {
    std::memcpy(kPacks ? inDense : inView, kPacks ? inView : inDense, bytes);
  };
  constexpr size_t kPiece = 16;
  const bool inPieces = step == kSize && runBytes % kPiece == 0;
  for (int64_t run = 0; run < runs; ++run) {
    std::byte* next = data + starts[run];
    std::byte* const end = dense + runBytes;
    if (inPieces) {
      for (; dense < end; dense += kPiece, next += kPiece) move(dense, next, kPiece);
    } else {
#pragma GCC unroll 4
      for (; dense < end; dense += kSize, next += step) move(dense, next, kSize);
    }
  }
}

template <bool kPacks>
void moveWhole(std::byte* dense, std::byte* data, Dims shape, const View& view) {
  constexpr std::array kBySize{moveWhole<1, kPacks>, moveWhole<2, kPacks>, moveWhole<4, kPacks>, moveWhole<8, kPacks>,
                               moveWhole<16, kPacks>};
  kBySize[std::countr_zero(static_cast<unsigned>(view.size()))](dense, data, shape, view);
}

}  // namespace

OneTile::OneTile(const Program& program) {
  const auto views = program.views();
  const int64_t count = elementCount(views[Program::kTarget].shape);
  if (count > blockCapacity(program)) return;
  // Wide elements are worth sharing sooner.
  int64_t bytes = 0;
  for (const View& view : views) bytes += view.shape.size() > 0 ? count * view.size() : 0;
  if (bytes > kParallelFromBytes * 3 / 2 && threadsFor(bytes) > 1) return;
  for (size_t index = 0; index < views.size(); ++index) {
    const View& view = views[index];
    int64_t dense = 1;
    int64_t moves = 0;
    int64_t gaps = 0;
    for (int axis = view.shape.size() - 1; axis >= 0; dense *= view.shape[axis--]) {
      if (view.shape[axis] == 1) continue;
      moves |= view.strides[axis];
      gaps |= view.strides[axis] ^ dense;
    }
    if (gaps != 0 || dense != count) (moves == 0 ? repeated_ : packed_) |= 1U << index;
    if (view.shape.size() == 0 && index != Program::kTarget) repeated_ |= 1U << index;
  }
  if (packed_ != 0 && count > kPackWholeElements) return;
  // Four views of the widest type, packed whole, always fit.
  const bool needsLittleScratch = program.instructions().size() == 1 && (packed_ == 0 || views.size() <= 4);
  if (needsLittleScratch || count <= tileCapacity(program, false)) count_ = count;
}

const char* OneTile::run(const Program& program, const Origins& origins) const {
  alignas(kCacheLine) std::byte scratch[Tiling::kScratchBytes];
  std::byte* unused = scratch;
  const auto take = [&](int size) { return std::exchange(unused, unused + wholeLines(count_ * size)); };
  const auto views = program.views();
  const Dims shape = views[Program::kTarget].shape;

  std::byte* slots[Program::kMaxSlots];
  for (size_t view = 0; view < views.size(); ++view) {
    slots[view] = origins[view];
    if ((packed_ >> view & 1) == 0) continue;
    slots[view] = take(views[view].size());
    if (view != Program::kTarget) moveWhole<true>(slots[view], origins[view], shape, views[view]);
  }
  std::byte** result = slots + Program::slotOfResult(0);
  for (const Program::Instruction& instruction : program.instructions()) {
    *result =
        &instruction == &program.instructions().back() ? slots[Program::kTarget] : take(instruction.kernel.outSize);
    Row row{.out = *result++, .count = count_, .widened = instruction.widened};
    for (int input = 0; input < instruction.kernel.inputCount; ++input) {
      row.in[input] = slots[instruction.inputs[input]];
      row.repeated |= (uint64_t{repeated_} >> instruction.inputs[input] & 1) << input;
    }
    runRow(instruction.kernel, row);
  }
  if ((packed_ >> Program::kTarget & 1) != 0) {
    moveWhole<false>(slots[Program::kTarget], origins[Program::kTarget], shape, views[Program::kTarget]);
  }
  return "one tile";
}

}  // namespace foothill::backends::cpu
