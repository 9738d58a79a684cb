
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(ScatterUpdate, Placement) {
  const Op op = OP(InplaceScatterUpdate);
  const HostTensor data = full(kF32, {2, 2, 3}, 0);
  const HostTensor pairs = counting(kF32, {2, 2, 2}, 1);
  expectResults({
      {"a middle axis",
       op,
       {data, i32({1, 0}), counting(kF32, {2, 1, 3}, 1), -2},
       f32({0, 0, 0, 1, 2, 3, 4, 5, 6, 0, 0, 0}, data.shape)},
      {"the last axis", op, {data, i64({1, 0}), pairs, -1}, f32({0, 1, 2, 0, 3, 4, 5, 6, 0, 7, 8, 0}, data.shape)},
      {"named batches, of which the last wins",
       op,
       {data, i32({1, 1, 1, 0}, {2, 2}), pairs, 2},
       f32({0, 0, 0, 0, 0, 0, 5, 6, 2, 7, 8, 4}, data.shape)},
      {"a rank 0 index", op, {full(kF32, {2, 2}, 0), i32({1}, {}), f32({5}, {1, 1}), 1}, f32({0, 5, 0, 0}, {2, 2})},
  });
  for (const aclDataType dtype : {kI8, kU8, kI32, kF16, kBF16, kE4M3, kE5M2, kHiF8}) {
    expectResult(op, {counting(dtype, {1, 3}), i32({1}), counting(dtype, {1, 2}, 126), 1},
                 tensorOf(dtype, {0, 126, 127}, {1, 3}));
  }
}

TEST(ScatterUpdate, UpdatesMayLieInData) {
  const DeviceTensor data = upload(counting(kI32, {2, 3}));
  expectResultIn(kDense, OP(InplaceScatterUpdate), {data, i32({1, 1, 0, 0}, {2, 2}), data.view({{2, 2}, {3, 1}}), 1},
                 i32({3, 4, 2, 3, 0, 1}, {2, 3}));
}

TEST(ScatterUpdate, ABadIndexIsAFault) {
  const Op op = OP(InplaceScatterUpdate);
  const HostTensor data = counting(kF16, {2, 3});
  const HostTensor updates = counting(kF16, {2, 2}, 10);
  expectFault(op, {data, i32({1, 2}), updates, 1}, {"start at position 1 is 2", "from 0 to 1"});
  expectFault(op, {data, i64({1, -1}), updates, 1}, {"start at position 1 is -1"});
  expectFault(op, {data, i64({1, 1, 2, 0}, {2, 2}), updates, 1}, {"batch at position 2 is 2", "from 0 to 1"});
}

TEST(ScatterUpdate, Refusals) {
  const Op op = OP(InplaceScatterUpdate);
  const HostTensor data = blank(kF32, {2, 3});
  const HostTensor indices = blank(kI32, {2});
  const Descriptor deep{kF32, Shape(9, 2)};
  expectRefusals({
      {"", op, {nullptr, indices, data, 1}, kNull, {"data"}},
      {"", op, {data, nullptr, data, 1}, kNull, {"indices"}},
      {"", op, {data, indices, nullptr, 1}, kNull, {"updates"}},
      {"", op, {blank(kI64, {2, 3}), indices, blank(kI64, {2, 3}), 1}, kInvalid, {"data has dtype INT64"}},
      {"", op, {data, blank(kF32, {2}), data, 1}, kInvalid, {"indices has dtype FLOAT"}},
      {"", op, {data, indices, blank(kF16, {2, 3}), 1}, kInvalid, {"updates has dtype FLOAT16"}},
      {"", op, {blank(kF32, {2, 0}), indices, data, 1}, kInvalid, {"data has shape [2, 0]", "empty"}},
      {"", op, {data, blank(kI32, {0}), data, 1}, kInvalid, {"indices has shape [0]", "empty"}},
      {"", op, {data, indices, blank(kF32, {2, 0}), 1}, kInvalid, {"updates has shape [2, 0]", "empty"}},
      {"", op, {data, indices, blank(kF32, {2}), 1}, kInvalid, {"updates has rank 1"}},
      {"", op, {blank(kF32, {2}), indices, blank(kF32, {2}), 0}, kInvalid, {"data has rank 1", "rank 2 to 8"}},
      {"", op, {deep, indices, deep, 1}, kInvalid, {"data has rank 9"}},
      {"", op, {data, indices, data, 0}, kInvalid, {"axis is 0"}},
      {"", op, {data, indices, data, -2}, kInvalid, {"axis is -2"}},
      {"", op, {data, indices, data, 2}, kInvalid, {"axis is 2"}},
      {"", op, {data, blank(kI32, {}), data, 1}, kInvalid, {"indices has shape []", "[2] or [2, 2]"}},
      {"", op, {data, blank(kI32, {2, 3}), data, 1}, kInvalid, {"indices has shape [2, 3]"}},
      {"", op, {data, blank(kI32, {3}), blank(kF32, {3, 3}), 1}, kInvalid, {"updates", "axis 0"}},
      {"", op, {data, indices, blank(kF32, {2, 4}), 1}, kInvalid, {"updates", "axis 1"}},
      {"", op, {blank(kF32, {2, 3, 2}), indices, blank(kF32, {2, 3, 1}), 1}, kInvalid, {"updates", "axis 2"}},
  });
}

}  // namespace
}  // namespace foothill::test
