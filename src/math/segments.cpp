#include "math/segments.h"

#include <vector>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/bisection.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

Value beginnings(Value ends) { return padAlong(ends, 0, 1, -1); }

Value checkedEnds(Value ends, int64_t extent) {
  const Value inRange = checkedIndex(ends, extent + 1);
  const Value begins = beginnings(inRange);
  return begins + checkedIndex(inRange - begins, extent + 1);
}

Value numberOfSegment(Value ends, int64_t extent) {
  return placesAmong(ends, iota(*ends.graph, extent), AmongEquals::kLast);
}

// Moves the places of an axis into blocks of one length, each of one segment, so that a batch of products can do the
// work. With its padding, that is at most about twice as long as the axis. The places after the last segment count as
// one more.
class Blocks {
 public:
  Blocks(Value givenEnds, int64_t extent)
      : length_(extent / (givenEnds.count() + 1) + 1), count_(extent / length_ + givenEnds.count() + 1) {
    Graph& g = *givenEnds.graph;
    const Value ends =
        concat({checkedEnds(givenEnds, extent), full(g, Shape{1}, static_cast<double>(extent), DType::kI64)}, 0);
    const Value begins = beginnings(ends);
    const Value blockEnds = scan(FOOTHILL_REDUCTION_SUM, (ends - begins + (length_ - 1)) / length_, 0);
    const Value shifts = beginnings(blockEnds) * length_ - begins;
    segmentOfPlace = numberOfSegment(ends, extent);
    segmentOfBlock = minimum(numberOfSegment(blockEnds, count_), givenEnds.count());
    slots_ = iota(g, extent) + selectAlong(shifts, 0, segmentOfPlace);
  }

  // [extent, width] as [blocks, length, width], padded with zeros, and back.
  Value spread(Value rows) const {
    return splitAxis(sumInto(count_ * length_, 0, slots_, rows), 0, Shape{count_, length_});
  }
  Value collect(Value blocks) const { return selectAlong(flatten(blocks, 0, 1), 0, slots_); }

  Value segmentOfPlace;
  Value segmentOfBlock;

 private:
  int64_t length_;
  int64_t count_;
  Value slots_;
};

// The matrix that serves each of `segments`. The one past the last gets any.
Value matrixOfEach(Value segments, Value choices, int64_t segmentCount, int64_t matrixCount) {
  const Value numbers = minimum(segments, segmentCount - 1);
  return choices ? selectAlong(checkedIndex(choices, matrixCount), 0, numbers) : numbers;
}

Value picked(Value stacked, Value numbers) { return stacked ? selectAlong(stacked, 0, numbers) : stacked; }

Value blockedProduct(Value x, Value ends, Value choices, QuantizedMatrix matrices, const Scaling& scaling,
                     DType result) {
  const Blocks blocks(ends, x.extent(0));
  const Value numbers = matrixOfEach(blocks.segmentOfBlock, choices, ends.count(), matrices.codes.extent(0));
  for (Value* part : {&matrices.codes, &matrices.scale, &matrices.offset}) *part = picked(*part, numbers);
  const Value rowScale =
      scaling.rowScale ? blocks.spread(broadcastTo(scaling.rowScale, Shape{x.extent(0), 1})) : Value();
  const Scaling ofBlocks{picked(scaling.sumBias, numbers), picked(scaling.columnScale, numbers), rowScale,
                         picked(scaling.bias, numbers)};
  const Value rows = blocks.collect(scaledMatmul(blocks.spread(x), matrices, ofBlocks, result));
  return where(unsqueeze(blocks.segmentOfPlace < ends.count(), 1), rows, 0);
}

// The node scales only sums of integers, so this scales the others afterwards, row by row.
Value scaledAfterwards(Value x, Value ends, Value choices, const MatrixStack& stack, const Scaling& scaling) {
  const Value sums = matmulByRows(x, ends, choices, stack, {}, DType::kF32);
  const Value segments = numberOfSegment(ends, x.extent(0));
  const Value numbers =
      matrixOfEach(segments, choices, ends.count(), stack.matrices.codes.extent(0) + std::ssize(stack.moreCodes));
  const auto ofRows = [&](Value stacked) { return stacked ? picked(pick(stacked, 1, 0), numbers) : stacked; };
  const Scaling rows{ofRows(scaling.sumBias), ofRows(scaling.columnScale), scaling.rowScale, ofRows(scaling.bias)};
  return where(unsqueeze(segments < ends.count(), 1), scaledSums(sums, rows), 0);
}

}  // namespace

Value segmentOfEach(Value ends, int64_t extent) { return numberOfSegment(checkedEnds(ends, extent), extent); }

Value matmulByRows(Value x, Value ends, Value choices, const MatrixStack& stack, const Scaling& scaling, DType result) {
  const QuantizedMatrix& w = stack.matrices;
  const bool integers = multipliesIntegers(x, w);
  if (!integers && !scaling.onlyAdds()) return cast(scaledAfterwards(x, ends, choices, stack, scaling), result);

  if (!integers) x = asFloatFactor(x);
  const auto readable = [&](Value codes) { return integers || w.scale ? codes : asFloatFactor(codes); };
  std::vector<Value> codes{readable(w.codes)};
  for (const Value more : stack.moreCodes) codes.push_back(readable(more));
  const auto formula = [&] {
    return blockedProduct(x, ends, choices, {concat(codes, 0), w.pairs, w.scale, w.offset, w.group}, scaling, result);
  };
  if (x.extent(1) == 0) return formula();
  std::vector<Value> inputs{
      x,           ends, codes[0], choices, w.scale, w.offset, scaling.sumBias, scaling.columnScale, scaling.rowScale,
      scaling.bias};
  inputs.insert(inputs.end(), codes.begin() + 1, codes.end());
  if (stack.moreCodes.empty()) inputs.emplace_back();
  return composite(FOOTHILL_OP_MATMUL_BY_ROWS, inputs, {result, Shape{x.extent(0), w.columns()}}, {w.group, w.pairs},
                   formula);
}

Value matmulByDepth(Value a, Value b, Value ends, DType result) {
  const Shape shape{ends.count(), a.extent(0), b.extent(1)};
  return composite(FOOTHILL_OP_MATMUL_BY_DEPTH, {a, b, ends}, {result, shape}, {}, [&] {
    const Blocks blocks(ends, a.extent(1));
    const Value parts = scaledMatmul(transpose(blocks.spread(transpose(a))), {blocks.spread(b)}, {}, widened(result));
    return cast(slice(sumInto(ends.count() + 1, 0, blocks.segmentOfBlock, parts), 0, 0, ends.count()), result);
  });
}

}  // namespace foothill
