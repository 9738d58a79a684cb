#include <aclnnop/aclnn_addcmul.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_mul.h>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// first, first + step, ...
HostTensor stepping(aclDataType dtype, const Shape& shape, int64_t first, int64_t step) {
  HostTensor tensor = blank(dtype, shape);
  for (size_t i = 0; i < tensor.size(); ++i) tensor.set(i, first + step * static_cast<int64_t>(i));
  return tensor;
}

TEST(Views, HaveRankZeroToEight) {
  const Shape longest{2, 3, 1, 2, 2, 3, 2, 2};
  for (int rank = 0; rank <= 8; ++rank) {
    const Shape shape(longest.end() - rank, longest.end());
    const HostTensor self = counting(kF32, shape);
    const HostTensor threes = full(kF32, shape, 3);
    HostTensor firstTwo = full(kBool, shape, 0);
    for (size_t i = 0; i < std::min<size_t>(2, firstTwo.size()); ++i) firstTwo.set(i, 1);
    expectResults({
        {"", OP(Mul), {self, threes, blank(kF32, shape)}, stepping(kF32, shape, 0, 3)},
        {"", OP(Muls), {self, 3, blank(kI32, shape)}, stepping(kI32, shape, 0, 3)},
        {"", OP(InplaceAddcmul), {threes, self, threes, 2}, stepping(kF32, shape, 3, 6)},
        {"", OP(LeScalar), {self, 1, blank(kBool, shape)}, firstTwo},
    });
  }
}

TEST(Views, BroadcastOverEightAxesThatCannotMerge) {
  const Shape shape(8, 2);
  HostTensor want = blank(kF64, shape);
  for (size_t i = 0; i < want.size(); ++i) {
    const size_t odd = (i >> 4 & 8) | (i >> 3 & 4) | (i >> 2 & 2) | (i >> 1 & 1);
    const size_t even = (i >> 3 & 8) | (i >> 2 & 4) | (i >> 1 & 2) | (i & 1);
    want.set(i, (1 + odd) * (100 + even));
  }
  const HostTensor self = counting(kF64, {2, 1, 2, 1, 2, 1, 2, 1}, 1);
  expectResult(OP(Mul), {self, counting(kF64, {2, 1, 2, 1, 2, 1, 2}, 100), blank(kF64, shape)}, want);
}

TEST(Views, EndAtEveryLengthOfTail) {
  for (const aclDataType dtype : {kI8, kF16, kF32, kC64}) {
    for (int64_t count = 1; count <= 130; ++count) {
      const Layout layout = count % 2 == 0 ? kDense : kUnaligned;
      expectResultIn(layout, OP(InplaceMul), {counting(dtype, {count}), full(dtype, {count}, 2)},
                     stepping(dtype, {count}, 0, 2));
    }
  }
}

TEST(Views, MayHaveAnyStrides) {
  const DeviceTensor storage = upload(counting(kF32, {12}));
  const auto expectReads = [&](const char* why, const View& view, const HostTensor& want) {
    expectResult(OP(Muls), {storage.view(view), 1, blank(kF32, view.shape)}, want, why);
  };
  expectReads("zero", {{2, 3}, {0, 1}, 4}, f32({4, 5, 6, 4, 5, 6}, {2, 3}));
  expectReads("all zero", {{2, 2}, {0, 0}, 7}, f32({7, 7, 7, 7}, {2, 2}));
  expectReads("negative", {{2, 2}, {-6, 2}, 7}, f32({7, 9, 1, 3}, {2, 2}));
  expectReads("a sliding window", {{3, 2}, {1, 1}, 0}, f32({0, 1, 1, 2, 2, 3}, {3, 2}));
  expectReads("that of extent 1 means nothing", {{1, 3, 1}, {INT64_MAX, 2, INT64_MIN}, 1}, f32({1, 3, 5}, {1, 3, 1}));
}

TEST(Views, WriteOnlyTheirOwnElements) {
  const DeviceTensor storage = upload(full(kI16, {3, 4}, -1));
  run(OP(Mul), {i16({1, 2}, {2, 1}), i16({3, 4}), storage.view({{2, 2}, {8, -2}, 3})});
  expectEqual(storage.download(), i16({-1, 4, -1, 3, -1, -1, -1, -1, -1, 8, -1, 6}, {3, 4}));
}

TEST(Views, IgnoreTheirFormat) {
  for (const aclFormat format : {ACL_FORMAT_UNDEFINED, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_NCL,
                                 ACL_FORMAT_NCDHW, ACL_FORMAT_NC1HWC0, ACL_FORMAT_FRACTAL_NZ}) {
    const Shape shape{1, 2, 1, 2};
    const auto labelled = [&] { return upload(f32({1, 2, 3, 4}, shape)).labelled(format); };
    expectResultIn(kDense, OP(Mul), {labelled(), f32({10, 100}), labelled()}, f32({10, 200, 30, 400}, shape));
    expectResultIn(kDense, OP(InplaceMuls), {labelled(), 2}, f32({2, 4, 6, 8}, shape));
    expectResultIn(kDense, OP(LeScalar), {labelled(), 2, blank(kBool, shape)}, bools({1, 1, 0, 0}, shape));
  }
}

TEST(Views, ThatAreEmptyNeedNoMemory) {
  const Descriptor none{.shape = {3, 0}};
  const Descriptor noneOutOfReach{.shape = {3, 0}, .strides = {-100, 7}, .offset = 1000, .storage = {1}};
  const HostTensor column = f32({1, 2, 3}, {3, 1});
  const std::vector<std::pair<Op, Args>> calls{
      {OP(Mul), {column, none, noneOutOfReach}},
      {OP(InplaceMul), {none, column}},
      {OP(Muls), {noneOutOfReach, 2, none}},
      {OP(InplaceMuls), {none, 2}},
      {OP(Addcmul), {column, column, none, 2, none}},
      {OP(InplaceAddcmul), {none, column, none, 2}},
      {OP(LeScalar), {none, 2, none}},
      {OP(InplaceLeScalar), {none, 2}},
  };
  for (const auto& [op, args] : calls) {
    SCOPED_TRACE(op.name);
    Call call(op, args);
    ASSERT_EQ(call.prepare(), 0) << recentError();
    EXPECT_NE(call.executor(), nullptr);
    EXPECT_TRUE(call.workspaceSize() == 0 || isCheckingMode());
    EXPECT_EQ(call.launch(), 0) << recentError();
    EXPECT_EQ(aclrtSynchronizeStream(testStream()), 0);
  }
}

TEST(Views, StayInsideTheirStorageShapeUnlessContiguous) {
  const HostTensor three = f32({1, 2, 3});
  const auto view = [](int64_t stride, int64_t offset, const Shape& storage) {
    return Descriptor{.shape = {3}, .strides = {stride}, .offset = offset, .storage = storage};
  };
  expectAccepted(OP(Mul), {view(2, 1, {2, 3}), three, three}, "just inside");
  expectAccepted(OP(Mul), {view(-2, 4, {5}), three, three}, "just inside, backwards");
  expectAccepted(OP(Mul), {view(1, 100, {3}), three, view(1, 100, {1})}, "contiguous");
  expectAccepted(OP(Mul), {view(50, 0, {}), three, view(50, 0, {})}, "no storage shape");
  expectAccepted(OP(InplaceMuls), {Descriptor{.shape = {1, 3}, .strides = {99, 1}, .offset = 9, .storage = {3}}, 2},
                 "contiguous but for an axis of extent 1");
  expectRefusals({
      {"an input", OP(Mul), {three, view(2, 0, {4}), three}, kInvalid, {"other", "storage", "[4]"}},
      {"the offset counts", OP(Mul), {view(2, 2, {2, 3}), three, three}, kInvalid, {"self", "storage", "[2, 3]"}},
      {"before its start", OP(Muls), {view(-2, 3, {9}), 2, three}, kInvalid, {"self", "storage"}},
      {"an output", OP(LeScalar), {three, 2, view(2, 0, {4})}, kInvalid, {"out", "storage"}},
      {"in place", OP(InplaceAddcmul), {view(0, 4, {4}), three, three, 2}, kInvalid, {"selfRef", "storage"}},
  });
}

TEST(Views, HaveSizesThatFit63Bits) {
  constexpr int64_t kHuge = int64_t{1} << 61;
  const auto refused = [](const char* why, const Descriptor& self, const std::string& fragment) {
    expectRefusal(OP(InplaceMuls), {self, 2}, kInvalid, {"selfRef", fragment}, why);
  };
  refused("a negative extent", {.shape = {2, -3}}, "[2, -3]");
  refused("two of them", {.shape = {-2, -3}}, "[-2, -3]");
  refused("the count", {.shape = {kHuge, 8}, .strides = {0, 0}}, "63 bits");
  refused("a count that wraps to 0", {.shape = {int64_t{1} << 32, int64_t{1} << 32}, .strides = {0, 0}}, "63 bits");
  refused("the count in bytes", {.shape = {kHuge}}, "63 bits");
  refused("the reach", {.shape = {2}, .strides = {kHuge}}, "63 bits");
  refused("the reach backwards", {.shape = {3}, .strides = {INT64_MIN}}, "63 bits");
  refused("the offset", {.shape = {2}, .offset = INT64_MAX}, "63 bits");
}

// A reservation of several GiB with memory at its two ends only.
class FarApartMemory {
 public:
  static constexpr size_t kDistance = size_t{5} << 30;

  FarApartMemory() {
    for (const size_t offset : {size_t{0}, kDistance}) {
      pool_.map(offset / kGranule);
      require(aclrtMemset(at(offset), kGranule, 3, 64), "aclrtMemset");
    }
  }

  [[nodiscard]] void* at(size_t offset) const { return pool_.at(0) + offset; }
  [[nodiscard]] HostTensor read(size_t offset) const {
    HostTensor bytes = blank(kI8, {3});
    require(aclrtMemcpy(bytes.bytes.data(), 3, at(offset), 3, ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy");
    return bytes;
  }

 private:
  Reservation pool_{kDistance / kGranule + 1, /*flags=*/0};
};

TEST(Views, MayBeginPast4G) {
  const FarApartMemory memory;
  const Descriptor far{.dtype = kI8, .shape = {2}, .offset = FarApartMemory::kDistance, .data = memory.at(0)};
  Call(OP(InplaceMul), {far, i8({2, 5})}).run();
  expectEqual(memory.read(FarApartMemory::kDistance), i8({6, 15, 3}));
  expectEqual(memory.read(0), i8({3, 3, 3}));
}

TEST(Views, MayStridePast4G) {
  makesAMistake();  // The view spans memory that is not mapped.
  const FarApartMemory memory;
  const Descriptor both{.dtype = kI8, .shape = {2, 2}, .strides = {FarApartMemory::kDistance, 1}, .data = memory.at(0)};
  Call(OP(InplaceMul), {both, i8({2, 4, 5, 6}, {2, 2})}).run();
  expectEqual(memory.read(0), i8({6, 12, 3}));
  expectEqual(memory.read(FarApartMemory::kDistance), i8({15, 18, 3}));
}

}  // namespace
}  // namespace foothill::test
