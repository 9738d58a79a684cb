
#include "tests/conformance/index/scatter_gather/index_model.h"
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

struct ScatterRow {
  const char* why;
  HostTensor self;
  int64_t dim;
  HostTensor index;
  HostTensor src;
  int64_t reduce;
  HostTensor expected;
};

void expectScatters(const std::vector<ScatterRow>& rows) {
  for (const ScatterRow& row : rows) {
    const HostTensor out = blank(row.self.dtype, row.self.shape);
    expectResult(OP(Scatter), {row.self, row.dim, row.index, row.src, row.reduce, out}, row.expected, row.why);
    expectResult(OP(InplaceScatter), {row.self, row.dim, row.index, row.src, row.reduce}, row.expected, row.why);
    if (row.reduce != kAdd) continue;
    expectResult(OP(ScatterAdd), {row.self, row.dim, row.index, row.src, out}, row.expected, row.why);
  }
}

TEST(Scatter, Placement) {
  const HostTensor grid = counting(kF32, {3, 3}, 1);
  const HostTensor src = counting(kF32, {2, 3}, 10);
  const HostTensor index = i64({0, 2, 1, 0, 0, 1}, {2, 3});
  const Shape deep{2, 1, 1, 1, 1, 1, 1, 2};
  expectScatters({
      {"along rows", grid, 1, index, src, kAdd, f32({11, 14, 14, 31, 20, 6, 7, 8, 9}, {3, 3})},
      {"along columns", grid, 0, index, src, kReplace, f32({13, 14, 3, 4, 5, 15, 7, 11, 9}, {3, 3})},
      {"a negative dim", grid, -2, index, src, kReplace, f32({13, 14, 3, 4, 5, 15, 7, 11, 9}, {3, 3})},
      {"src beyond index is unused", grid, 1, i32({2, 0}, {2, 1}), src, kReplace,
       f32({1, 2, 10, 13, 5, 6, 7, 8, 9}, {3, 3})},
      {"index may be longer than self along dim", f32({0, 0}), 0, i32({1, 1, 0, 1}), f32({1, 2, 4, 8}), kAdd,
       f32({4, 11})},
      {"negative indices count from the end", f32({1, 2, 3}), 0, i64({-1, -3}), f32({8, 9}), kReplace, f32({9, 2, 8})},
      {"-1 and 2 are one target", f32({1, 2, 3}), 0, i32({2, -1}), f32({8, 9}), kMean, f32({1, 2, 20.0F / 3})},
      {"the last duplicate wins", f32({1, 2}), 0, i64({1, 1, 1}), f32({7, 8, 9}), kReplace, f32({1, 9})},
      {"rank 0", f32({2}, {}), -1, i64({0}, {}), f32({3}, {}), kMultiply, f32({6}, {})},
      {"rank 0 counts as [1]", f32({2}, {}), 0, i64({0, -1}), f32({3, 4}), kAdd, f32({9}, {})},
      {"a rank 0 index", f32({1, 2}), 0, i64({1}, {}), f32({7}, {}), kReplace, f32({1, 7})},
      {"rank 8", f32({1, 2, 3, 4}, deep), 0, i32({1, 0, 1, 1}, deep), f32({10, 20, 30, 40}, deep), kAdd,
       f32({1, 22, 43, 44}, deep)},
  });
}

TEST(Scatter, EveryReductionOnEveryRealType) {
  // 2 meets 3 and 7; 5 meets 1.
  const std::vector<Number> expected[] = {{7, 4, 1}, {12, 4, 6}, {42, 4, 5}, {7, 4, 5}, {2, 4, 1}, {4, 4, 3}};
  for (const aclDataType dtype : {kU8, kI8, kI16, kI32, kI64, kF16, kBF16, kF32, kF64}) {
    for (int64_t reduce = kReplace; reduce <= kMean; ++reduce) {
      expectScatters({{"", tensorOf(dtype, {2, 4, 5}), 0, i32({0, 2, 0}), tensorOf(dtype, {3, 1, 7}), reduce,
                       tensorOf(dtype, expected[reduce])}});
    }
  }
}

TEST(Scatter, Arithmetic) {
  const HostTensor twice = i64({0, 0});
  const HostTensor each = i64({0, 1, 2, 3});
  const HostTensor truths = bools({0, 0, 1, 1});
  const HostTensor others = bools({0, 1, 0, 1});
  constexpr int64_t kBig = int64_t{1} << 62;
  expectScatters({
      {"F16 accumulates in F32", f16({2048}), 0, twice, f16({1, 1}), kAdd, f16({2050})},
      {"BF16 accumulates in F32", bf16({256}), 0, twice, bf16({1, 1}), kAdd, bf16({258})},
      {"an F16 product may pass 65504", f16({1024}), 0, twice, f16({1024, 0x1p-10}), kMultiply, f16({1024})},
      {"so may the sum of a mean", f16({60000}), 0, twice, f16({60000, 60000}), kMean, f16({60000})},
      {"sums follow the order of index", f32({1e8}), 0, twice, f32({1, -1e8}), kAdd, f32({0})},
      {"zeros keep their sign", f16({-0.0, -0.0}), 0, i64({0}), f16({-0.0}), kAdd, f16({-0.0, -0.0})},
      {"sums wrap", i8({100}), 0, twice, i8({100, 1}), kAdd, i8({-55})},
      {"products wrap", u8({16}), 0, twice, u8({4, 5}), kMultiply, u8({64})},
      {"I64 keeps every bit", i64({kBig}), 0, twice, i64({kBig + 1, kBig - 1}), kMaximum, i64({kBig + 1})},
      {"U8 has no sign", u8({100}), 0, twice, u8({200, 3}), kMaximum, u8({200})},
      {"a mean rounds toward -inf", i32({-1, 1}), 0, i64({0, 1}), i32({-2, 2}), kMean, i32({-2, 1})},
      {"a mean's sum wraps", i8({100}), 0, twice, i8({100, 1}), kMean, i8({-19})},
      {"its count does not", i8({-100}), 0, full(kI32, {299}, 0), full(kI8, {299}, 0), kMean, i8({-1})},
      {"a tie takes the update", f32({0.0, -0.0}), 0, i64({0, 1}), f32({-0.0, 0.0}), kMaximum, f32({-0.0, 0.0})},
      {"BOOL adds by OR", truths, 0, each, others, kAdd, bools({0, 1, 1, 1})},
      {"BOOL multiplies by AND", truths, 0, each, others, kMultiply, bools({0, 0, 0, 1})},
      {"the greatest of BOOL is OR", truths, 0, each, others, kMaximum, bools({0, 1, 1, 1})},
      {"the least is AND", truths, 0, each, others, kMinimum, bools({0, 0, 0, 1})},
      {"complex sums", c64({{1, 2}}), 0, twice, c64({{3, 4}, {0, 1}}), kAdd, c64({{4, 7}})},
      {"complex products", c128({{1, 2}}), 0, twice, c128({{3, 4}, {0, 1}}), kMultiply, c128({{-10, -5}})},
  });
  expectRefusal(OP(InplaceScatter), {truths, 0, each, others, int64_t{kMean}}, kInvalid, {"reduce is 5", "BOOL"});
  expectRefusal(OP(InplaceScatterValue), {c64({{1, 2}}), 0, twice, 1, int64_t{kMinimum}}, kInvalid,
                {"reduce is 4", "COMPLEX64"});
}

TEST(Scatter, ExtremesKeepANaN) {
  const HostTensor index = i64({0, 1, 1, 2});
  for (const aclDataType dtype : {kF16, kBF16, kF32, kF64}) {
    const HostTensor self = tensorOf(dtype, {kNaN, 1, 2}), src = tensorOf(dtype, {5, kNaN, 7, 3});
    for (const int64_t reduce : {kMaximum, kMinimum}) {
      const double third = reduce == kMaximum ? 3 : 2;
      expectScatters(
          {{"in self, or among the updates", self, 0, index, src, reduce, tensorOf(dtype, {kNaN, kNaN, third})}});
      expectResult(OP(InplaceScatterValue), {self, 0, i64({0}), 5, reduce}, self);
      expectResult(OP(InplaceScatterReduce), {self, 0, index, src, reduce, true}, tensorOf(dtype, {kNaN, kNaN, third}));
      expectResult(OP(InplaceScatterReduce), {self, 0, index, src, reduce, false}, tensorOf(dtype, {5, kNaN, 3}));
    }
  }
}

TEST(Scatter, WhatIsOnlyMovedKeepsItsBits) {
  const auto halves = [](const std::vector<uint16_t>& bits) { return fromBits(kF16, bits); };
  const auto flags = [](const std::vector<uint8_t>& bytes) { return fromBits(kBool, bytes); };
  const HostTensor first = i32({0});
  EXPECT_EQ(run(OP(InplaceScatter), {halves({0, 0x7C01}), 0, first, halves({0xFD23}), int64_t{kReplace}}).bytes,
            halves({0xFD23, 0x7C01}).bytes);
  EXPECT_EQ(run(OP(InplaceScatter), {halves({0, 0x7C01}), 0, first, f16({1}), int64_t{kAdd}}).bytes,
            halves({0x3C00, 0x7C01}).bytes);
  EXPECT_EQ(run(OP(InplaceScatter), {flags({0, 9}), 0, first, flags({7}), int64_t{kReplace}}).bytes,
            flags({7, 9}).bytes);
  for (const int64_t reduce : {kAdd, kMultiply}) {
    EXPECT_EQ(run(OP(InplaceScatter), {flags({2, 9}), 0, first, flags({4}), reduce}).bytes, flags({1, 9}).bytes);
  }
}

TEST(Scatter, ValueIsConvertedToTheTypeOfSelf) {
  const struct {
    const char* why;
    HostTensor self;
    HostScalar value;
    int64_t reduce;
    HostTensor expected;
  } rows[] = {
      {"replace", f32({1, 2}), 0.5, kReplace, f32({1, 0.5})},
      {"each duplicate adds", f64({1, 2}), 3, kAdd, f64({1, 8})},
      {"each duplicate multiplies", i16({1, 2}), 3, kMultiply, i16({1, 18})},
      {"mean", bf16({1, 2}), 5, kMean, bf16({1, 4})},
      {"300 wraps", i8({1, 2}), 300, kReplace, i8({1, 44})},
      {"a fraction is dropped first", i32({1, 2}), 2.9, kAdd, i32({1, 6})},
      {"2049 is 2048 before it is added", f16({1, -4096}), 2049, kAdd, f16({1, 0})},
      {"1e-20 is false", bools({1, 1}), 1e-20, kReplace, bools({1, 0})},
      {"a BOOL value", f32({5, 5}), true, kMinimum, f32({5, 1})},
      {"a wide value", f32({5, 5}), HostScalar(kU64, 7), kMaximum, f32({5, 7})},
      {"real into complex", c64({{1, 1}, {2, 2}}), 3, kReplace, c64({{1, 1}, {3, 0}})},
      {"complex into complex", c64({{1, 1}, {2, 2}}), HostScalar(kC128, {0, 1}), kMultiply, c64({{1, 1}, {-2, -2}})},
  };
  for (const auto& row : rows) {
    const HostTensor index = i64({1, -1});
    const HostTensor out = blank(row.self.dtype, {2});
    expectResult(OP(ScatterValue), {row.self, 0, index, row.value, row.reduce, out}, row.expected, row.why);
    expectResult(OP(InplaceScatterValue), {row.self, 0, index, row.value, row.reduce}, row.expected, row.why);
  }
}

TEST(Scatter, EmptyIndexCopiesSelfWhateverTheRestSays) {
  const HostTensor self = counting(kI16, {2, 2});
  const HostTensor none = blank(kF32, {3, 0, 1});
  expectScatters({{"", self, 7, none, i16({1}), 9, self},
                  {"", blank(kI16, {0, 2}), 0, none, i16({1}), kAdd, blank(kI16, {0, 2})}});
  expectResult(OP(ScatterValue), {self, 7, none, 1, 9, blank(kI16, {2, 2})}, self);
  expectResult(OP(Scatter), {f32({4}), 0, none, f32({1}), 0, blank(kF32, {1, 1})}, f32({4}, {1, 1}));
}

TEST(Scatter, OneElementMayChangeRank) {
  const HostTensor zero = i32({0}, {1, 1});
  expectResult(OP(Scatter), {f32({4}, {1, 1}), 1, zero, f32({1}, {1, 1}), 1, blank(kF32, {})}, f32({5}, {}));
  expectResult(OP(ScatterValue), {f32({4}, {}), 0, i32({0}), 2, 2, blank(kF32, {1})}, f32({8}));
}

TEST(Scatter, StridesOfZeroChangeNothing) {
  const HostTensor self = counting(kF32, {3, 2}, 1);
  const DeviceTensor rows = upload(i64({2, 0, 2})).view({{3, 2}, {1, 0}});
  const DeviceTensor repeated = upload(f32({2, 3})).view({{3, 2}, {0, 1}});
  const HostTensor out = blank(kF32, {3, 2});
  expectResult(OP(Scatter), {self, 0, rows, self, 2, out}, f32({3, 8, 3, 4, 25, 72}, {3, 2}), "index");
  expectResult(OP(Scatter), {self, 0, rows, repeated, 1, out}, f32({3, 5, 3, 4, 9, 12}, {3, 2}), "src");
  expectResult(OP(Scatter), {repeated, 0, rows, self, 1, out}, f32({5, 7, 2, 3, 8, 11}, {3, 2}), "self");
}

TEST(Scatter, InputsAreReadBeforeTheOutputIsWritten) {
  const auto expectAliased = [](const char* why, const Op& op, const auto& argsFor, const HostTensor& expected) {
    expectResultIn(kDense, op, argsFor(upload(i64({1, 2, 3, 0}))), expected, why);
  };
  const HostTensor next = i64({1, 2, 3, 0});
  const View front{{3}, {1}};
  const View back{{3}, {1}, 1};
  expectAliased(
      "src", OP(InplaceScatter),
      [&](const auto& t) {
        return Args{t, 0, next, t, 0};
      },
      i64({0, 1, 2, 3}));
  expectAliased(
      "index", OP(InplaceScatterValue),
      [](const auto& t) {
        return Args{t, 0, t, 9, 1};
      },
      i64({10, 11, 12, 9}));
  expectAliased(
      "out is src", OP(Scatter), [&](const auto& t) { return Args{counting(kI64, {4}, 10), 0, next, t, 1, t}; },
      i64({10, 12, 14, 16}));
  expectAliased(
      "out is self, shifted", OP(ScatterValue),
      [&](const auto& t) { return Args{t.view(front), 0, i32({0}), 9, 1, t.view(back)}; }, i64({10, 2, 3}));
}

TEST(Scatter, ABadIndexIsAFault) {
  const HostTensor self = counting(kF16, {2, 4});
  const HostTensor src = counting(kF16, {2, 2}, 50);
  const HostTensor out = blank(kF16, {2, 4});
  const HostTensor past = i32({0, 1, 4, 5}, {2, 2});
  for (int64_t reduce = kReplace; reduce <= kMean; ++reduce) {
    expectFault(OP(InplaceScatter), {self, 1, past, src, reduce}, {"position 2 is 4", "from -4 to 3"});
  }
  expectFault(OP(Scatter), {self, 0, i64({0, 1, 1, -3}, {2, 2}), src, 0, out}, {"position 3 is -3", "from -2 to 1"});
  expectFault(OP(ScatterAdd), {self, 1, past, src, out}, {"position 2 is 4"});
  expectFault(OP(InplaceScatterValue), {self, 1, past, 1, 0}, {"position 2 is 4"});
  for (const int64_t wild : {int64_t{1} << 32, INT64_MAX, INT64_MIN}) {
    expectFault(OP(ScatterValue), {self, 1, i64({0, wild}, {1, 2}), 1, 0, out}, {"is " + std::to_string(wild)});
  }
  expectFault(OP(InplaceScatter), {blank(kF16, {2, 0}), 1, past, src, 0}, {"position 0 is 0", "axis is empty"});

  HostTensor longIndex = full(kI64, {300000}, 1);
  longIndex.set(299999, 2);
  expectFault(OP(InplaceScatterValue), {f32({1, 2}), 0, longIndex, 7, 0}, {"position 299999 is 2"});
}

TEST(Scatter, Refusals) {
  const HostTensor x = blank(kF32, {2, 3});
  const HostTensor index = blank(kI64, {2, 3});
  const HostTensor none = blank(kI64, {0});
  const HostTensor wide = blank(kU16, {2, 3});
  const Descriptor deep{kF32, Shape(9, 1)};
  const HostScalar complex(kC64, {1, 0});
  const Op op = OP(Scatter);
  const Op value = OP(ScatterValue);
  expectRefusals({
      {"", op, {nullptr, 0, index, x, 0, x}, kNull, {"self"}},
      {"", op, {x, 0, nullptr, x, 0, x}, kNull, {"index"}},
      {"null comes before dtypes", op, {wide, 0, index, nullptr, 0, x}, kNull, {"src"}},
      {"", op, {x, 0, index, x, 0, nullptr}, kNull, {"out"}},
      {"", value, {x, 0, index, nullptr, 0, x}, kNull, {"value"}},
      {"", OP(InplaceScatter), {nullptr, 0, index, x, 0}, kNull, {"selfRef"}},
      {"", OP(InplaceScatterValue), {nullptr, 0, index, 1, 0}, kNull, {"selfRef"}},
      {"", OP(ScatterAdd), {x, 0, index, nullptr, x}, kNull, {"src"}},
      {"", value, {x, 0, index, complex, 0, x}, kInvalid, {"value has dtype COMPLEX64", "real"}},
      {"even with an empty index", value, {x, 0, none, complex, 0, x}, kInvalid, {"value"}},
      {"", op, {wide, 0, index, wide, 0, wide}, kInvalid, {"self has dtype UINT16"}},
      {"even with an empty index", value, {wide, 0, none, 1, 0, wide}, kInvalid, {"self has dtype UINT16"}},
      {"nothing promotes", op, {x, 0, index, blank(kF16, {2, 3}), 0, x}, kInvalid, {"src has dtype FLOAT16"}},
      {"", op, {x, 0, none, x, 0, blank(kF64, {2, 3})}, kInvalid, {"out has dtype DOUBLE"}},
      {"", value, {x, 0, index, 1, 0, blank(kF64, {2, 3})}, kInvalid, {"out has dtype DOUBLE"}},
      {"", op, {x, 0, blank(kI16, {2, 3}), x, 0, x}, kInvalid, {"index has dtype INT16", "INT32"}},
      {"with an empty index", op, {x, 0, none, x, 0, blank(kF32, {6})}, kInvalid, {"out has shape [6]", "[2, 3]"}},
      {"", op, {x, 0, blank(kI64, {2}), x, 0, x}, kInvalid, {"index has rank 1", "self, 2"}},
      {"", op, {x, 0, index, blank(kF32, {2, 3, 1}), 0, x}, kInvalid, {"src has rank 3"}},
      {"", op, {x, 0, index, x, 0, blank(kF32, {3, 2})}, kInvalid, {"out has shape [3, 2]", "[2, 3]"}},
      {"", op, {x, 0, index, x, 0, blank(kF32, {})}, kInvalid, {"out has shape []"}},
      {"src does not broadcast", op, {x, 0, index, blank(kF32, {1, 3}), 0, x}, kInvalid, {"axis 0", "src", "[1, 3]"}},
      {"", value, {x, 0, blank(kI64, {2, 4}), 1, 0, x}, kInvalid, {"index has shape [2, 4]", "axis 1", "self"}},
      {"", op, {deep, 0, Descriptor{kI64, Shape(9, 1)}, deep, 0, deep}, kInvalid, {"self has rank 9"}},
      {"", op, {x, 2, index, x, 0, x}, kInvalid, {"dim is 2", "from -2 to 1"}},
      {"", OP(ScatterAdd), {x, -3, index, x, x}, kInvalid, {"dim is -3"}},
      {"", OP(InplaceScatterValue), {f32({1}, {}), 1, i32({0}), 1, 0}, kInvalid, {"dim is 1", "from -1 to 0"}},
      {"", op, {x, 0, index, x, 6, x}, kInvalid, {"reduce is 6", "5 (mean)"}},
      {"", value, {x, 0, index, 1, -1, x}, kInvalid, {"reduce is -1"}},
      {"", op, {x, 0, Descriptor{kI64, {-1, 3}}, x, 0, x}, kInvalid, {"index has shape [-1, 3]", "negative"}},
      {"the unused part of src counts",
       op,
       {x, 0, index, Descriptor{kF32, {4, 3}, {6, 1}, 0, {12}}, 0, x},
       kInvalid,
       {"src", "storage shape [12]"}},
  });
}

}  // namespace
}  // namespace foothill::test
