// Seeded comparisons with the plain models, over types, layouts, duplicates, aliasing and sizes.

#include "tests/conformance/index/scatter_gather/index_model.h"
#include "tests/support/byte_formats.h"
#include "tests/support/generator.h"
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

class IndexRandom : public testing::Test, protected Generator {
 protected:
  static constexpr int kRounds = 250;

  IndexRandom() : Generator(2025) {}

  size_t below(size_t limit) { return bits() % limit; }

  // Short axes, and one that may be long enough for vector loops.
  Shape anyShape(int64_t lowestRank) {
    Shape shape(between(lowestRank, 4));
    for (int64_t& extent : shape) extent = between(1, 4);
    shape[below(shape.size())] = between(1, 70);
    return shape;
  }

  // Few infinities and NaNs, which would hide the rest of a long sum.
  HostTensor values(aclDataType dtype, const Shape& shape) {
    if (!isFloating(dtype) && !isComplex(dtype)) {
      HostTensor tensor = blank(dtype, shape);
      for (uint8_t& byte : tensor.bytes) byte = static_cast<uint8_t>(bits() & (dtype == kBool ? 1 : 0xFF));
      return tensor;
    }
    // Drawn from a pool, since converting each element would take most of the time.
    HostTensor pool = blank(dtype, {std::min<int64_t>(elementCount(shape), 1021)});
    for (size_t i = 0; i < pool.size(); ++i) pool.set(i, {anyReal(), anyReal()});
    return drawn(pool, shape);
  }

  HostTensor indices(const Shape& shape, int64_t lowest, int64_t highest) {
    return drawn(counting(oneIn(2) ? kI32 : kI64, {highest - lowest + 1}, lowest), shape);
  }

  // Half of the time from the end.
  int64_t dimFor(size_t axis, const Shape& shape) { return static_cast<int64_t>(axis - (oneIn(2) ? shape.size() : 0)); }

  void expectAnswer(const Op& op, const Args& args, const HostTensor& expected) {
    std::vector<Layout> layouts{kDense};
    if (variesLayouts_ && !oneIn(3)) layouts = {pick(kEveryLayout), pick(kEveryLayout), pick(kEveryLayout), kPadded};
    Call call(op, args, layouts);
    call.run();
    const std::string wrong = difference(call.result(), expected);
    if (!wrong.empty()) failTest(toString(op, args) + " in layouts " + testing::PrintToString(layouts) + ": " + wrong);
  }

  // An `expanded` index repeats one list with strides of 0.
  void checkScatter(aclDataType dtype, const Shape& shape, size_t axis, const Shape& extents, int64_t reduce,
                    bool expanded) {
    const HostTensor self = values(dtype, shape);
    const HostTensor list = indices(expanded ? Shape{extents[axis]} : extents, -shape[axis], shape[axis] - 1);
    const HostTensor index = expanded ? spreadAlong(list, extents, axis) : list;
    Shape strides(shape.size());
    strides[axis] = 1;
    const Arg given = expanded ? Arg(upload(list).view({extents, strides})) : Arg(list);

    Shape srcShape = extents;
    if (variesLayouts_) srcShape[below(shape.size())] += between(0, 2);
    const bool byValue = variesLayouts_ && oneIn(4);
    const Number value = values(dtype, {1}).get(0);
    const HostTensor src = byValue ? full(dtype, srcShape, value) : values(dtype, srcShape);
    Args args{self, dimFor(axis, shape), given, byValue ? Arg(HostScalar(dtype, value)) : Arg(src), reduce};
    const HostTensor expected = modelScatter(self, axis, index, src, reduce);
    if (oneIn(2)) return expectAnswer(byValue ? OP(InplaceScatterValue) : OP(InplaceScatter), args, expected);
    args.emplace_back(blank(dtype, shape));
    expectAnswer(byValue ? OP(ScatterValue) : OP(Scatter), args, expected);
  }

  void checkGather(aclDataType dtype, const Shape& shape, size_t axis, const Shape& extents) {
    const HostTensor self = values(dtype, shape);
    const HostTensor index = indices(extents, -shape[axis], shape[axis] - 1);
    expectAnswer(OP(Gather), {self, dimFor(axis, shape), index, blank(dtype, extents)}, modelGather(self, axis, index));
  }

  void checkSlices(aclDataType dtype, const Shape& shape, size_t axis, const Shape& indexShape) {
    const bool selects = indexShape.size() == 1 && oneIn(2);
    const HostTensor self = values(dtype, shape);
    const HostTensor index = indices(indexShape, selects ? 0 : -shape[axis], shape[axis] - 1);
    const HostTensor expected = modelGatherSlices(self, axis, index);
    expectAnswer(selects ? OP(IndexSelect) : OP(GatherV2),
                 {self, dimFor(axis, shape), index, blank(dtype, expected.shape)}, expected);
  }

  void checkSliceUpdate(aclDataType dtype, const Shape& shape, size_t axis, int64_t count, bool adds) {
    Shape extents = shape;
    extents[axis] = count;
    const HostTensor self = values(dtype, shape);
    const HostTensor source = values(dtype, extents);
    const HostTensor list = indices({count}, 0, shape[axis] - 1);
    const HostTensor index = spreadAlong(list, extents, axis);
    const int64_t dim = dimFor(axis, shape);
    if (!adds) {
      return expectAnswer(OP(InplaceIndexCopy), {self, dim, list, source},
                          modelScatter(self, axis, index, source, kReplace));
    }
    const Number alpha = oneIn(2) ? Number(1) : values(dtype, {1}).get(0);
    expectAnswer(OP(IndexAdd), {self, dim, list, source, HostScalar(dtype, alpha), blank(dtype, shape)},
                 modelScatter(self, axis, index, modelScaled(source, alpha), kAdd));
  }

  HostTensor rangeIndices(const Shape& shape, size_t axis, const Shape& extents) {
    const int64_t lastStart = shape[axis] - extents[axis];
    if (oneIn(2)) return indices({extents[0]}, 0, lastStart);
    HostTensor pairs = indices({extents[0], 2}, 0, lastStart);
    for (size_t i = 0; i < pairs.size(); i += 2) pairs.set(i, between(0, shape[0] - 1));
    return pairs;
  }

  void checkQuantScatter(const Quantizer& quantizer, const Shape& shape, size_t axis, const Shape& extents) {
    const bool isF16 = oneIn(2);
    const HostTensor cache = values(quantizer.dtype, shape);
    const HostTensor starts = rangeIndices(shape, axis, extents);
    // The updates repeat a few rows, which keeps the slow model short.
    constexpr int64_t kRows = 31;
    const HostTensor rows = values(isF16 ? kF16 : kBF16, {kRows, shape.back()});
    const HostTensor picks = indices(Shape(extents.begin(), extents.end() - 1), 0, kRows - 1);
    const HostTensor scales = values(isF16 ? kF32 : kBF16, {shape.back()});
    const HostTensor zeroPoints = drawn(counting(isF16 ? kI32 : kBF16, {9}, -4), {oneIn(2) ? 0 : shape.back()});
    const HostTensor updates = modelGatherSlices(rows, 0, picks);
    const HostTensor codes = modelGatherSlices(modelQuantize(quantizer, rows, scales, zeroPoints), 0, picks);
    expectAnswer(OP(InplaceQuantScatterV2),
                 {cache, starts, updates, scales, zeroPoints, dimFor(axis, shape), -1, 1, quantizer.roundMode},
                 modelScatterRanges(cache, starts, codes, axis));
  }

  void checkScatterUpdate(aclDataType dtype, const Shape& shape, size_t axis, const HostTensor& starts,
                          const Shape& extents) {
    const HostTensor data = values(dtype, shape);
    const HostTensor updates = values(dtype, extents);
    expectAnswer(OP(InplaceScatterUpdate), {data, starts, updates, dimFor(axis, shape)},
                 modelScatterRanges(data, starts, updates, axis));
  }

  void checkAntiQuant(aclDataType dtype, const Shape& shape, bool byRow) {
    const aclDataType result = oneIn(2) ? kF16 : kBF16;
    Shape scaleShape(shape.size(), 1);
    const size_t axis = shape.size() - (byRow ? 2 : 1);
    scaleShape[axis] = shape[axis];
    const HostTensor x = values(dtype, shape);
    const HostTensor scale = values(dtype == kI8 && oneIn(2) ? kBF16 : kF32, scaleShape);
    const HostTensor offset = values(scale.dtype, scaleShape);
    const bool squares = dtype == kI8 && oneIn(2);
    HostTensor expected = blank(result, shape);
    for (size_t i = 0, count = x.size(); i < count; ++i) {
      const size_t at = i / (byRow ? shape.back() : 1) % shape[axis];
      const auto factor = static_cast<float>(scale.get(at).re);
      const float shifted = valueOfCode(dtype, x.bytes[i]) + static_cast<float>(offset.get(at).re);
      expected.set(i, shifted * (squares ? factor * factor : factor));
    }
    expectAnswer(OP(AscendAntiQuant), {x, scale, offset, result, squares, blank(result, shape)}, expected);
  }

  // No longer than `shape`, and often all of it, except along `axis`.
  Shape indexExtents(Shape shape, size_t axis) {
    for (int64_t& extent : shape) extent = oneIn(3) ? between(1, extent) : extent;
    shape[axis] = between(1, 2 * shape[axis] + 3);
    return shape;
  }

  Shape rangeExtents(Shape shape, size_t axis) {
    for (const size_t shortened : {size_t{0}, axis}) shape[shortened] = between(1, shape[shortened]);
    return shape;
  }

  // Large cases are slow to lay out in other ways.
  void keepDense() { variesLayouts_ = false; }

 private:
  double anyReal() {
    if (oneIn(60)) return pick(std::array{0.0, -0.0, kInf, -kInf, kNaN, 1e-7, 1e-40, 6e4});
    return static_cast<double>(between(-3000000, 3000000)) / 1e6;
  }

  HostTensor drawn(const HostTensor& pool, const Shape& shape) {
    HostTensor tensor = blank(pool.dtype, shape);
    const size_t size = sizeOf(pool.dtype);
    const size_t choices = pool.size();
    for (uint8_t *at = tensor.bytes.data(), *end = at + tensor.bytes.size(); at != end; at += size) {
      std::memcpy(at, &pool.bytes[below(choices) * size], size);
    }
    return tensor;
  }

  bool variesLayouts_ = true;
};

int64_t lastReductionOf(aclDataType dtype) {
  if (isComplex(dtype)) return kMultiply;
  return dtype == kBool ? kMinimum : kMean;
}

TEST_F(IndexRandom, Scatter) {
  for (int round = 0; round < 3 * kRounds; ++round) {
    const Shape shape = anyShape(1);
    const size_t axis = below(shape.size());
    const Shape extents = indexExtents(shape, axis);
    const aclDataType dtype = kCore12[round % 12];
    checkScatter(dtype, shape, axis, extents, round / 12 % (lastReductionOf(dtype) + 1), oneIn(4));
  }
}

TEST_F(IndexRandom, ScatterFromItsOwnDestination) {
  for (int round = 0; round < kRounds / 2; ++round) {
    const int64_t side = between(2, 20);
    const size_t axis = below(2);
    const HostTensor self = values(pick(kCore12), {side, side});
    const int64_t reduce = between(kReplace, lastReductionOf(self.dtype));
    const HostTensor index = indices({side - 1, side - 1}, -side, side - 1);
    const View views[] = {{self.shape, {side, 1}}, {self.shape, {1, side}}, {index.shape, {side, 1}, side + 1}};
    const View view = pick(views);
    const DeviceTensor memory = upload(self);
    expectAnswer(OP(InplaceScatter), {memory, axis, index, memory.view(view), reduce},
                 modelScatter(self, axis, index, readThrough(view, self.dtype, self.bytes.data()), reduce));
  }
}

TEST_F(IndexRandom, Gathers) {
  for (int round = 0; round < kRounds; ++round) {
    const Shape shape = anyShape(1);
    const size_t axis = below(shape.size());
    const aclDataType dtype = kCore12[round % 12];
    if (!isComplex(dtype)) checkGather(dtype, shape, axis, indexExtents(shape, axis));
    checkSlices(dtype, shape, axis, oneIn(3) ? Shape{between(1, 3), between(1, 5)} : Shape{between(1, 20)});
  }
}

TEST_F(IndexRandom, SliceUpdates) {
  for (int round = 0; round < kRounds; ++round) {
    const Shape shape = anyShape(1);
    const size_t axis = below(shape.size());
    const aclDataType dtype = kCore12[round % 12];
    const bool adds = !isComplex(dtype) && !oneIn(3);
    checkSliceUpdate(dtype, shape, axis, between(1, 12), adds);
  }
}

TEST_F(IndexRandom, ScatterUpdate) {
  for (int round = 0; round < kRounds; ++round) {
    const Shape shape = anyShape(2);
    const size_t axis = 1 + below(shape.size() - 1);
    const Shape extents = rangeExtents(shape, axis);
    const aclDataType dtype = pick(std::array{kI8, kI32, kF16, kF32, kE4M3});
    checkScatterUpdate(dtype, shape, axis, rangeIndices(shape, axis, extents), extents);
  }
}

TEST_F(IndexRandom, QuantScatter) {
  for (int round = 0; round < kRounds; ++round) {
    const Shape shape = anyShape(3);
    const size_t axis = 1 + below(shape.size() - 2);
    checkQuantScatter(kQuantizers[round % 5], shape, axis, rangeExtents(shape, axis));
  }
}

// A few long rows, as a decoding step writes them.
TEST_F(IndexRandom, DecodingSteps) {
  for (int round = 0; round < kRounds / 2; ++round) {
    Shape shape(between(3, 5));
    for (int64_t& extent : shape) extent = between(1, 3);
    shape.back() = oneIn(20) ? between(1023, 1025) : between(63, 140);
    const size_t axis = 1 + below(shape.size() - 2);
    checkQuantScatter(kQuantizers[round % 5], shape, axis, rangeExtents(shape, axis));
    const size_t anyAxis = 1 + below(shape.size() - 1);
    const Shape extents = rangeExtents(shape, anyAxis);
    checkScatterUpdate(pick(std::array{kI8, kF16, kF32}), shape, anyAxis, rangeIndices(shape, anyAxis, extents),
                       extents);
  }
}

TEST_F(IndexRandom, AntiQuant) {
  for (int round = 0; round < kRounds / 2; ++round) {
    checkAntiQuant(kQuantizers[round % 4].dtype, anyShape(2), round % 3 == 0);
  }
}

// Lines and rows longer than the pieces in which F16 and BF16 are widened.
TEST_F(IndexRandom, LongAxes) {
  checkScatter(kF16, {2, 701}, 1, {2, 9001}, kAdd, false);
  checkScatter(kBF16, {3, 4500}, 0, {7, 4500}, kMultiply, true);
  checkScatter(kF16, {3, 4500}, 0, {7, 4500}, kMaximum, false);
  checkScatter(kI16, {5003}, 0, {70001}, kReplace, false);
  checkAntiQuant(kI8, {5, 4500}, false);
}

// Megabytes of work, to be split among threads, with duplicates that tell if its order changes.
TEST_F(IndexRandom, LargeScatters) {
  keepDense();
  checkScatter(kF32, {521, 67}, 1, {521, 257}, kAdd, false);
  checkScatter(kF32, {301, 521}, 0, {257, 521}, kReplace, false);
  checkScatter(kBF16, {301, 131}, 0, {8053, 131}, kAdd, true);
  checkScatter(kC128, {101, 131}, 0, {1031, 131}, kAdd, true);
  checkSliceUpdate(kC128, {2053, 257}, 0, 2053, false);
}

TEST_F(IndexRandom, LargeGathers) {
  keepDense();
  checkGather(kF64, {521, 67}, 1, {521, 509});
  checkSlices(kC128, {101, 257}, 0, {2053});
}

TEST_F(IndexRandom, LargeRanges) {
  keepDense();
  checkQuantScatter(kQuantizers[0], {5, 3, 740, 129}, 2, {5, 3, 733, 129});
  checkScatterUpdate(kF32, {3, 1500, 131}, 1, i32({1, 0, 1, 100, 1, 50}, {3, 2}), {3, 1400, 131});
}

}  // namespace
}  // namespace foothill::test
