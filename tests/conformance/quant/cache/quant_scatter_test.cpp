
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

// A valid call, which each test alters.
struct QuantScatterCall {
  Arg selfRef = full(kI8, {2, 3, 2}, 9);
  Arg indices = i32({2, 0});
  Arg updates = f16({1, 2, 3, 4}, {2, 1, 2});
  Arg scales = f32({1, 0.5});
  Arg zeroPoints = nullptr;
  int64_t axis = -2;
  int64_t quantAxis = -1;
  int64_t reduction = 1;
  const char* roundMode = "rint";

  Args first() const { return {selfRef, indices, updates, scales, zeroPoints, axis, quantAxis, reduction}; }
  Args second() const {
    Args args = first();
    args.emplace_back(roundMode);
    return args;
  }
};

void expectCache(const char* why, const QuantScatterCall& call, const HostTensor& expected) {
  expectResult(OP(InplaceQuantScatter), call.first(), expected, why);
  expectResult(OP(InplaceQuantScatterV2), call.second(), expected, why);
}

void expectBothRefuse(const QuantScatterCall& call, const std::vector<std::string>& fragments,
                      aclnnStatus status = kInvalid) {
  expectRefusal(OP(InplaceQuantScatter), call.first(), status, fragments);
  expectRefusal(OP(InplaceQuantScatterV2), call.second(), status, fragments);
}

void expectBothFault(const QuantScatterCall& call, const std::vector<std::string>& fragments) {
  expectFault(OP(InplaceQuantScatter), call.first(), fragments);
  expectFault(OP(InplaceQuantScatterV2), call.second(), fragments);
}

TEST(QuantScatter, Placement) {
  const HostTensor usual = i8({9, 9, 9, 9, 1, 4, 3, 8, 9, 9, 9, 9}, {2, 3, 2});
  expectCache("one position for each batch", {}, usual);
  expectCache("axes counted from the front", {.indices = i64({2, 0}), .axis = 1, .quantAxis = 2}, usual);
  expectCache("indices name batches", {.indices = i64({1, 1, 0, 0}, {2, 2})},
              i8({3, 8, 9, 9, 9, 9, 9, 9, 1, 4, 9, 9}, {2, 3, 2}));
  expectCache("fewer batches, and a rank 0 index", {.indices = i32({1}, {}), .updates = counting(kF16, {1, 2, 2}, 1)},
              i8({9, 9, 1, 4, 3, 8, 9, 9, 9, 9, 9, 9}, {2, 3, 2}));
  expectCache("the last overlapping range wins",
              {.indices = i32({1, 1, 1, 0}, {2, 2}), .updates = counting(kF16, {2, 2, 2}, 1)},
              i8({9, 9, 9, 9, 9, 9, 5, 12, 7, 16, 3, 8}, {2, 3, 2}));
  expectCache("updates may fill the axis", {.selfRef = blank(kI8, {2, 1, 2}), .indices = i32({0, 0})},
              i8({1, 4, 3, 8}, {2, 1, 2}));
  const HostTensor heads = full(kI8, {1, 2, 2, 2}, 9);
  expectCache("heads before the axis",
              {.selfRef = heads, .indices = i32({1}), .updates = counting(kF16, {1, 2, 1, 2}, 1)},
              i8({9, 9, 1, 4, 9, 9, 3, 8}, heads.shape));
  expectCache("heads after the axis",
              {.selfRef = heads, .indices = i32({1}), .updates = counting(kF16, {1, 1, 2, 2}, 1), .axis = 1},
              i8({9, 9, 9, 9, 1, 4, 3, 8}, heads.shape));
  const Shape deep{1, 1, 1, 2, 1, 1, 1, 2};
  expectCache(
      "rank 8",
      {.selfRef = full(kI8, deep, 9), .indices = i32({1}), .updates = f16({1, 2}, {1, 1, 1, 1, 1, 1, 1, 2}), .axis = 3},
      i8({9, 9, 1, 4}, deep));
}

TEST(QuantScatter, ScalesAndZeroPoints) {
  const HostTensor shifted = i8({9, 9, 9, 9, 11, -16, 13, -12, 9, 9, 9, 9}, {2, 3, 2});
  expectCache("F16 goes with F32 and I32", {.zeroPoints = i32({10, -20})}, shifted);
  expectCache("BF16 goes with BF16",
              {.updates = bf16({1, 2, 3, 4}, {2, 1, 2}), .scales = bf16({1, 0.5}), .zeroPoints = bf16({10, -20})},
              shifted);
  expectCache("empty zero points count as none", {.zeroPoints = blank(kI32, {0})},
              i8({9, 9, 9, 9, 1, 4, 3, 8, 9, 9, 9, 9}, {2, 3, 2}));
  expectCache("any shape, read in row-major order",
              {.selfRef = blank(kI8, {1, 1, 4}),
               .indices = i32({0}),
               .updates = full(kF16, {1, 1, 4}, 12),
               .scales = f32({1, 2, 3, 4}, {2, 2}),
               .zeroPoints = i32({0, 10, 20, 30}, {2, 1, 2})},
              i8({12, 16, 24, 33}, {1, 1, 4}));
}

TEST(QuantScatter, UpdatesMayLieInTheCache) {
  // The F16 values 1 and 2 are the bytes of the first two positions.
  const DeviceTensor cache = upload(i8({0, 0x3C, 0, 0x40, 9, 9}, {1, 6, 1}));
  const QuantScatterCall call{.selfRef = cache,
                              .indices = i32({2}),
                              .updates = cache.view({{1, 2, 1}, {2, 1, 1}}, kF16),
                              .scales = f32({0.25})};
  expectResultIn(kDense, OP(InplaceQuantScatterV2), call.second(), i8({0, 0x3C, 4, 8, 9, 9}, {1, 6, 1}));
}

TEST(QuantScatter, LongRowsReadEveryInputBeforeTheFirstIsWritten) {
  // Two batches of eight rows. The first range lands on the first row, where each input in turn lies.
  const Shape shape{2, 8, 64};
  const auto expectBothRows = [&](const HostTensor& inside, Arg QuantScatterCall::*input, const Shape& strides) {
    HostTensor before = blank(kI8, shape);
    std::ranges::copy(inside.bytes, before.bytes.begin());
    HostTensor expected = before;
    for (const size_t batch : {0, 1}) std::fill_n(&expected.bytes[batch * 8 * 64], 64, 6);
    const DeviceTensor cache = upload(before);
    QuantScatterCall call{.selfRef = cache,
                          .indices = i32({0, 0}),
                          .updates = full(kF16, {2, 1, 64}, 3),
                          .scales = full(kF32, {64}, 0.5)};
    call.*input = cache.view({inside.shape, strides}, inside.dtype);
    expectResultIn(kDense, OP(InplaceQuantScatterV2), call.second(), expected);
  };
  expectBothRows(i32({0, 0}), &QuantScatterCall::indices, {1});
  expectBothRows(full(kF16, {2, 1, 64}, 3), &QuantScatterCall::updates, {0, 64, 1});
  expectBothRows(full(kF32, {64}, 0.5), &QuantScatterCall::scales, {1});
  expectBothRows(full(kI32, {64}, 0), &QuantScatterCall::zeroPoints, {1});
}

TEST(QuantScatter, AnEmptyTensorEndsTheChecks) {
  const HostTensor untouched = full(kI8, {2, 3, 2}, 9);
  expectCache("indices", {.indices = blank(kI32, {0, 5, 5}), .axis = 0}, untouched);
  expectCache("updates", {.updates = blank(kF16, {7, 0, 7}), .quantAxis = 0}, untouched);
  expectCache("selfRef", {.selfRef = blank(kI8, {0}), .updates = f16({1})}, blank(kI8, {0}));
}

TEST(QuantScatter, EmptyScalesDoNotDropTheUpdates) {
  expectBothRefuse({.scales = blank(kF32, {0})}, {"quantScales has shape [0]"});
}

TEST(Chip910BQuantScatter, TakesRowsOf32) {
  for (const auto& [updates, scales, zeroPoints] : {std::tuple(kF16, kF32, kI32), std::tuple(kBF16, kBF16, kBF16)}) {
    expectRow(OP(InplaceQuantScatter),
              {becomes(blank(kI8, {1, 1, 32}), full(kI8, {1, 1, 32}, 4)), i32({0}), full(updates, {1, 1, 32}, 6),
               full(scales, {32}, 2), full(zeroPoints, {32}, 1), 1, -1, 1});
  }
}

TEST(QuantScatter, ABadIndexIsAFault) {
  expectBothFault({.indices = i32({2, 3})}, {"start at position 1 is 3", "from 0 to 2"});
  expectBothFault({.indices = i64({0, -1})}, {"start at position 1 is -1"});
  expectBothFault({.indices = i64({0, int64_t{1} << 32})}, {"is 4294967296"});
  expectBothFault({.indices = i64({0, INT64_MAX})}, {"is 9223372036854775807"});
  expectBothFault({.indices = i32({1, 2}), .updates = counting(kF16, {2, 2, 2})}, {"position 1 is 2", "from 0 to 1"});
  expectBothFault({.indices = i32({0, 0, 2, 0}, {2, 2})}, {"batch at position 2 is 2", "from 0 to 1"});
  expectBothFault({.indices = i32({-1, 0, 0, 0}, {2, 2})}, {"batch at position 0 is -1"});
  expectBothFault({.indices = i32({0, 0, 1, 3}, {2, 2})}, {"start at position 3 is 3"});
  expectBothFault({.selfRef = full(kI8, {2, 3, 64}, 9),
                   .indices = i32({2, 3}),
                   .updates = full(kF16, {2, 1, 64}, 1),
                   .scales = full(kF32, {64}, 1)},
                  {"start at position 1 is 3"});
}

TEST(QuantScatter, RefusesNullsAndTypes) {
  expectBothRefuse({.selfRef = nullptr}, {"selfRef"}, kNull);
  expectBothRefuse({.indices = nullptr}, {"indices"}, kNull);
  expectBothRefuse({.updates = nullptr}, {"updates"}, kNull);
  expectBothRefuse({.indices = f32({0, 0}), .scales = nullptr}, {"quantScales"}, kNull);
  expectBothRefuse({.selfRef = blank(kU8, {2, 3, 2})}, {"selfRef has dtype UINT8"});
  expectBothRefuse({.indices = blank(kI16, {0})}, {"indices has dtype INT16"});
  expectBothRefuse({.updates = blank(kF32, {2, 1, 2})}, {"updates has dtype FLOAT,"});
  expectBothRefuse({.scales = bf16({1, 1})}, {"quantScales has dtype BF16", "must be FLOAT,"});
  expectBothRefuse({.zeroPoints = bf16({1, 1})}, {"quantZeroPoints has dtype BF16", "must be INT32"});
  const HostTensor brain = blank(kBF16, {2, 1, 2});
  expectBothRefuse({.updates = brain}, {"quantScales has dtype FLOAT,", "must be BF16"});
  expectBothRefuse({.updates = brain, .scales = bf16({1, 1}), .zeroPoints = i32({1, 1})}, {"quantZeroPoints"});
  expectRefusal(OP(InplaceQuantScatter), QuantScatterCall{.selfRef = blank(kE4M3, {2, 3, 2})}.first(), kInvalid,
                {"selfRef has dtype FLOAT8_E4M3FN", "INT8"});
}

TEST(QuantScatter, RefusesOptions) {
  const Op op = OP(InplaceQuantScatterV2);
  expectRefusal(op, QuantScatterCall{.roundMode = nullptr}.second(), kNull, {"roundMode"});
  const struct {
    aclDataType dtype;
    const char* mode;
    const char* wanted;
  } rows[] = {{kI8, "round", "rint"}, {kI8, "RINT", "rint"},     {kE4M3, "hybrid", "rint"},
              {kE5M2, "", "rint"},    {kHiF8, "rint", "hybrid"}, {kHiF8, "Round", "round"}};
  for (const auto& row : rows) {
    // An empty cache excuses no option.
    expectRefusal(op, QuantScatterCall{.selfRef = blank(row.dtype, {0, 3, 2}), .roundMode = row.mode}.second(),
                  kInvalid, {std::string("roundMode is \"") + row.mode + '"', row.wanted});
  }
  expectBothRefuse({.indices = blank(kI32, {0}), .reduction = 0}, {"reduction is 0", "must be 1"});
  expectBothRefuse({.reduction = 2}, {"reduction is 2"});
  for (const int64_t axis : Shape{0, 2, 3, -1, -3, -4, INT64_MIN}) {
    expectBothRefuse({.axis = axis}, {"axis is " + std::to_string(axis)});
  }
  for (const int64_t quantAxis : {0, 1, 3, -2}) {
    expectBothRefuse({.quantAxis = quantAxis}, {"quantAxis is " + std::to_string(quantAxis), "-1 or 2"});
  }
}

TEST(QuantScatter, RefusesShapes) {
  expectBothRefuse({.updates = blank(kF16, {0, 2})}, {"updates has rank 2", "selfRef, 3"});
  expectBothRefuse({.selfRef = blank(kI8, {2, 2}), .updates = blank(kF16, {2, 2})}, {"rank 2", "least is 3"});
  expectBothRefuse({.selfRef = Descriptor{kI8, Shape(9, 2)}, .updates = Descriptor{kF16, Shape(9, 2)}}, {"rank 9"});
  expectBothRefuse({.scales = f32({1})}, {"quantScales has shape [1]", "2 elements"});
  expectBothRefuse({.zeroPoints = i32({1, 2, 3})}, {"quantZeroPoints has shape [3]", "2 elements"});
  for (const Shape& shape : {Shape{}, Shape{3}, Shape{2, 1}, Shape{2, 3}, Shape{1, 2}, Shape{2, 2, 1}}) {
    expectBothRefuse({.indices = blank(kI32, shape)}, {"indices has shape " + toString(shape), "[2] or [2, 2]"});
  }
  expectBothRefuse({.indices = blank(kI32, {3, 2}), .updates = blank(kF16, {3, 1, 2})}, {"updates", "axis 0"});
  expectBothRefuse({.updates = blank(kF16, {2, 4, 2})}, {"updates has shape [2, 4, 2]", "axis 1", "[2, 3, 2]"});
  expectBothRefuse({.selfRef = blank(kI8, {2, 3, 4})}, {"updates has shape [2, 1, 2]", "axis 2", "[2, 3, 4]"});
  expectBothRefuse({.selfRef = blank(kI8, {2, 2, 3, 2}), .updates = blank(kF16, {2, 1, 1, 2})}, {"axis 1"});
}

}  // namespace
}  // namespace foothill::test
