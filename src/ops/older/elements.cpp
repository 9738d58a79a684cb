#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/definition.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

Value realsOf(const Call& call, size_t place) {
  require::dtypeIn(kIntegers | kFloats, call.input(place));
  require::sameDType(call.input(place), call.outputs[0]);
  return atLeastRank1(call.g.load(call.input(place)));
}

int axisNamed(const Call& call, const char* name) {
  return require::axisOf(call.input(0), name, call.attribute<int64_t>(name, -1));
}

}  // namespace

void sortedValues(const Call& call) {
  call.give(0, sort(realsOf(call, 0), axisNamed(call, "axis"), call.flag("descending")).values);
}

// The indices and the updates lack the axis, as do the results of a maximum along it.
void placeAtIndices(const Call& call) {
  const Value x = realsOf(call, 0);
  const int axis = axisNamed(call, "dimension");
  const Shape lines = reduced(x.shape(), Axes::only(axis), true);
  if (call.input(1).shape() != lines) require::shapeIs(call.input(1), reduced(x.shape(), Axes::only(axis), false));
  require::sameShape(call.input(2), call.input(1));
  const Value index = reshape(call.integers(1, call.input(1).shape()), lines);
  call.give(0, scatter(x, axis, index, reshape(realsOf(call, 2), lines), FOOTHILL_REDUCE_REPLACE));
}

// Value i fills the ranges in row i of the starts and ends, over those before it. Along the last of several axes,
// range j is for x[j] alone.
void fillRanges(const Call& call) {
  const Value x = realsOf(call, 0);
  const int axis = axisNamed(call, "axis");
  require::rankIs(call.input(1), 2);
  require::notEmpty(call.input(1));
  const Dims ranges = call.input(1).shape();
  require::shapeIs(call.input(3), Shape{ranges[0]});
  const Value place = iota(call.g, x.extent(axis));
  const Value from = unsqueeze(call.integers(1, ranges), 2) <= place;
  const Value covers = from & (place < unsqueeze(call.integers(2, ranges), 2));
  const Value numbers = where(covers, withUnitAxes(iota(call.g, ranges[0]), 2) + 1, 0);

  Shape spread = reduced(x.shape(), Axes::all(x.rank()) - Axes::only(axis), true);
  Value last = amax(numbers, Axes::range(0, 2));
  if (axis > 0 && axis == x.rank() - 1) {
    require::within("the number of ranges for a value", ranges[1], 1, x.extent(0));
    spread[0] = x.extent(0);
    last = padAlong(amax(numbers, 0), 1, 0, x.extent(0) - ranges[1]);
  }
  const Value fill = selectAlong(realsOf(call, 3), 0, flatten(relu(last - 1)));
  call.give(0, where(reshape(last, spread) > 0, reshape(fill, spread), x));
}

// Its offsets and its length count blocks of 16 channels, of which the last is padded with zeros.
void addChannelBlocks(const Call& call) {
  constexpr int64_t kBlock = 16;
  const int64_t length = call.integer("c1_len", 1, INT32_MAX);
  require::rankIn(call.outputs[0], 2);
  const auto blocksOf = [&](size_t place, const char* offset) {
    Shape shape(call.outputs[0].shape());
    shape[1] = call.floatsOfRank(place, shape.size()).extent(1);
    const int64_t blocks = (shape[1] + kBlock - 1) / kBlock;
    const Value padded = padAlong(call.floats(place, shape), 1, 0, blocks * kBlock - shape[1]);
    return slice(padded, 1, call.integer(offset, 0, blocks - length) * kBlock, length * kBlock);
  };
  const Value first = blocksOf(0, "x1_c1_offset");
  call.give(0, first + blocksOf(1, "x2_c1_offset"));
}

}  // namespace foothill::ops::older
