
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

void expectGathered(const char* why, const Op& op, const Arg& self, int64_t dim, const Arg& index,
                    const HostTensor& expected) {
  expectResult(op, {self, dim, index, blank(expected.dtype, expected.shape)}, expected, why);
}

TEST(Gather, PicksElements) {
  const Op op = OP(Gather);
  const HostTensor grid = counting(kF32, {3, 3}, 1);
  const HostTensor index = i64({0, 2, 1, 0}, {2, 2});
  expectGathered("along columns", op, grid, 0, index, f32({1, 8, 4, 2}, {2, 2}));
  expectGathered("along rows", op, grid, -1, index, f32({1, 3, 5, 4}, {2, 2}));
  expectGathered("negative indices, and more than self holds", op, i8({5, 6}), 0, i32({-1, -2, 1}), i8({6, 5, 6}));
  expectGathered("an expanded index", op, grid, 0, upload(i32({2, 0})).view({{2, 3}, {1, 0}}),
                 f32({7, 8, 9, 1, 2, 3}, {2, 3}));
  expectGathered("a rank 0 self", op, f64({7}, {}), 0, i32({0, -1}), f64({7, 7}));
  expectGathered("a rank 0 index", op, f64({7, 8}), 0, i32({1}, {}), f64({8}, {}));
  expectGathered("an empty index has any type and extents", op, grid, 0, blank(kF32, {0, 9}), blank(kF32, {0, 9}));
}

TEST(Gather, PicksSlices) {
  const HostTensor cube = counting(kI16, {3, 2, 2}, 1);
  for (const Op& op : {OP(GatherV2), OP(IndexSelect)}) {
    expectGathered("the first axis", op, cube, 0, i64({2, 0}), i16({9, 10, 11, 12, 1, 2, 3, 4}, {2, 2, 2}));
    expectGathered("a middle axis", op, cube, -2, i32({1}), i16({3, 4, 7, 8, 11, 12}, {3, 1, 2}));
    expectGathered("the last axis", op, counting(kI16, {2, 2}), 1, i32({1, 1, 0}), i16({1, 1, 0, 3, 3, 2}, {2, 3}));
    expectGathered("a rank 0 index keeps the axis", op, cube, 0, i64({1}, {}), i16({5, 6, 7, 8}, {1, 2, 2}));
    expectGathered("a rank 0 self", op, i16({7}, {}), -1, i64({0}), i16({7}, {}));
    expectGathered("an empty index", op, cube, 1, blank(kI32, {0}), blank(kI16, {3, 0, 2}));
    expectGathered("empty slices", op, blank(kI16, {3, 0}), 0, i32({1}), blank(kI16, {1, 0}));
  }
  expectGathered("index lends its shape", OP(GatherV2), counting(kI16, {3, 2}), 0, i32({2, 0, -2, -1}, {2, 2}),
                 i16({4, 5, 0, 1, 2, 3, 4, 5}, {2, 2, 2}));
  expectGathered("on the last axis too", OP(GatherV2), counting(kI16, {2, 3}), 1, i32({2, 0, 1, 1}, {2, 1, 2}),
                 i16({2, 0, 1, 1, 5, 3, 4, 4}, {2, 2, 1, 2}));
  expectAccepted(OP(IndexSelect), {cube, 0, blank(kI32, {0}), blank(kI16, {0})},
                 "with nothing to select, any empty out");
  expectRefusal(OP(IndexSelect), {i16({1, 2}), 0, blank(kI32, {0}), blank(kI16, {7})}, kInvalid,
                {"out has shape [7]", "[0]"});
  expectRefusal(OP(IndexSelect), {blank(kI16, {3, 0}), 0, i32({1}), blank(kI16, {7})}, kInvalid, {"out has shape [7]"});
  for (const Op& op : {OP(IndexSelect), OP(GatherV2)}) {
    expectRefusal(op, {i16({7}, {}), 0, blank(kI32, {0}), blank(kI16, {})}, kInvalid, {"index has shape [0]"});
  }
}

TEST(Gather, EachOperatorHasItsOwnTypes) {
  const auto expectMoved = [](const Op& op, aclDataType dtype, bool accepted) {
    HostTensor self = blank(dtype, {2});
    for (size_t i = 0; i < self.bytes.size(); ++i) self.bytes[i] = static_cast<uint8_t>(0xFF - i);
    const Args args{self, 0, i32({1}), blank(dtype, {1})};
    if (!accepted) return expectRefusal(op, args, kInvalid, {"self has dtype"});
    const std::vector<uint8_t> second(self.bytes.begin() + static_cast<ptrdiff_t>(sizeOf(dtype)), self.bytes.end());
    EXPECT_EQ(run(op, args).bytes, second) << op.name << ' ' << nameOf(dtype);
  };
  for (const aclDataType dtype : kCore12) {
    expectMoved(OP(Gather), dtype, !isComplex(dtype));
    expectMoved(OP(GatherV2), dtype, true);
    expectMoved(OP(IndexSelect), dtype, true);
  }
  for (const aclDataType dtype : {kU16, kU32, kU64, kE4M3, kE5M2, ACL_FLOAT8_E8M0, kHiF8}) {
    expectMoved(OP(Gather), dtype, dtype != kHiF8);
    expectMoved(OP(GatherV2), dtype, dtype == kU16);
    expectMoved(OP(IndexSelect), dtype, isInteger(dtype));
  }
}

TEST(Gather, OutMayBeAnInput) {
  for (const Op& op : {OP(Gather), OP(GatherV2), OP(IndexSelect)}) {
    const DeviceTensor self = upload(i64({10, 20, 30}));
    expectResultIn(kDense, op, {self, 0, i32({2, 0, 1}), self}, i64({30, 10, 20}), "self");
    const DeviceTensor index = upload(i64({2, 0, 1, 0}));
    expectResultIn(kDense, op, {i64({10, 20, 30}), 0, index.view({{3}, {1}}), index.view({{3}, {1}, 1})},
                   i64({30, 10, 20}), "index");
  }
}

TEST(Gather, ABadIndexIsAFault) {
  const HostTensor self = counting(kF32, {2, 3});
  const HostTensor out = blank(kF32, {2, 2});
  expectFault(OP(Gather), {self, 1, i32({0, 1, 2, 3}, {2, 2}), out}, {"position 3 is 3", "from -3 to 2"});
  expectFault(OP(Gather), {self, 0, i64({0, -3, 0, 0}, {2, 2}), out}, {"position 1 is -3", "from -2 to 1"});
  expectFault(OP(GatherV2), {self, 1, i64({0, -4}), out}, {"position 1 is -4", "from -3 to 2"});
  expectFault(OP(GatherV2), {self, 0, i32({0, 1, 2, 0}, {2, 2}), blank(kF32, {2, 2, 3})}, {"position 2 is 2"});
  expectFault(OP(IndexSelect), {self, 1, i32({0, -1}), out}, {"position 1 is -1", "from 0 to 2"});
  expectFault(OP(IndexSelect), {self, 0, i64({0, int64_t{1} << 32}), self}, {"position 1 is 4294967296"});
  for (const Op& op : {OP(GatherV2), OP(IndexSelect)}) {
    expectFault(op, {blank(kF32, {0, 2}), 0, i32({0, 0}), out}, {"axis is empty"});
  }
}

TEST(Gather, Refusals) {
  const HostTensor row = blank(kF32, {2});
  const HostTensor index = blank(kI32, {2});
  const Descriptor deep{kF32, Shape(9, 1)};
  for (const Op& op : {OP(Gather), OP(GatherV2), OP(IndexSelect)}) {
    expectRefusals({
        {"", op, {nullptr, 0, index, row}, kNull, {"self"}},
        {"", op, {row, 0, nullptr, row}, kNull, {"index"}},
        {"", op, {row, 0, index, nullptr}, kNull, {"out"}},
        {"", op, {row, 0, blank(kU8, {2}), row}, kInvalid, {"index has dtype UINT8"}},
        {"", op, {row, 0, index, blank(kF16, {2})}, kInvalid, {"out has dtype FLOAT16"}},
        {"", op, {row, 1, index, row}, kInvalid, {"dim is 1", "from -1 to 0"}},
        {"", op, {row, -2, blank(kI32, {0}), blank(kF32, {0})}, kInvalid, {"dim is -2"}},
        {"", op, {row, 0, index, blank(kF32, {3})}, kInvalid, {"out has shape [3]", "[2]"}},
        {"", op, {deep, 0, index, deep}, kInvalid, {"self has rank 9"}},
    });
  }
  const HostTensor grid = blank(kF32, {2, 2});
  const HostTensor lone = blank(kF32, {});
  const Descriptor blocked{.dtype = kF32, .shape = {2}, .format = ACL_FORMAT_FRACTAL_NZ};
  expectRefusals({
      {"", OP(Gather), {grid, 0, index, row}, kInvalid, {"index has rank 1"}},
      {"", OP(Gather), {grid, 0, blank(kI32, {1, 3}), blank(kF32, {1, 3})}, kInvalid, {"index", "axis 1"}},
      {"", OP(Gather), {blank(kF32, {0}), 0, index, row}, kInvalid, {"self has shape [0]", "empty"}},
      {"", OP(GatherV2), {grid, 0, blank(kI32, {}), row}, kInvalid, {"out has shape [2]", "[1, 2]"}},
      {"", OP(GatherV2), {grid, 0, blank(kI32, {0}), row}, kInvalid, {"out has shape [2]", "[0, 2]"}},
      {"", OP(GatherV2), {grid, 0, blank(kI32, Shape(8, 1)), deep}, kInvalid, {"index has rank 8", "at most rank 8"}},
      {"", OP(GatherV2), {lone, 0, index, lone}, kInvalid, {"index has shape [2]", "one element"}},
      {"", OP(IndexSelect), {row, 0, blank(kI32, {2, 2}), grid}, kInvalid, {"index has rank 2"}},
      {"", OP(IndexSelect), {lone, 0, i32({0}), blank(kF32, {1})}, kInvalid, {"out has shape [1]"}},
      {"", OP(IndexSelect), {blocked, 0, index, row}, kInvalid, {"self", "private format"}},
  });
  expectAccepted(OP(GatherV2), {blocked, 0, index, row}, "the format is only a label");
}

}  // namespace
}  // namespace foothill::test
