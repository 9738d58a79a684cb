#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Index, Rows) {
  const HostTensor grid = counting(kF32, {2, 3});
  const HostTensor whole = blank(kF32, {0});
  expectRow(OP(Index), {grid, listOf({i64({-1, 0}, {2, 1}), i32({2, -3})}), f32({5, 3, 2, 0}, {2, 2})});
  expectRow(OP(Index), {grid, listOf({whole, i64({2})}), f32({2, 5}, {2, 1})});
  expectRow(OP(Index), {counting(kF32, {2, 2, 2}), listOf({i64({1}), whole, i64({0})}), f32({4, 6}, {1, 2})},
            "indices that are apart go first");
  expectRow(OP(Index), {grid, listOf({bools({0, 1, 0, 1, 0, 1}, {2, 3})}), f32({1, 3, 5})});
  expectRow(OP(Index), {grid, listOf({bools({0, 1}), bools({1, 0, 1})}), f32({3, 5})}, "one true element broadcasts");
  expectRow(OP(Index), {grid, listOf({blank(kI64, {0})}), blank(kF32, {0, 3})});
  expectFault(OP(Index), {grid, listOf({i64({0}), i64({3})}), blank(kF32, {1})}, {"is 3", "-3 to 2"},
              "place 3 exists, but column 3 does not");
  expectFault(OP(Index), {grid, listOf({bools({1, 1})}), blank(kF32, {3, 3})}, {}, "out is too long for the mask");
  expectRefusal(OP(Index), {grid, listOf({i64({0, 0}), i64({0, 0, 0})}), f32({0})}, kInvalid, {"[3]", "[2]"});
  expectRefusal(OP(Index), {f32({1}), listOf({i64({0}), i64({0})}), f32({0})}, kInvalid, {"1 axes"});
  expectRefusal(OP(Index), {grid, listOf({bools({1, 1, 1})}), grid}, kInvalid, {"indices[0]", "[2]"});
}

TEST(IndexPutImpl, Rows) {
  const HostTensor square = counting(kI64, {2, 2});
  const HostTensor empty = blank(kI64, {0});
  const auto expectPut = [&](const Args& indices, const HostTensor& values, bool accumulate, const HostTensor& after,
                             const char* why) {
    expectRow(OP(IndexPutImpl), {becomes(square, after.reshaped({2, 2})), listOf(indices), values, accumulate, false},
              why);
  };
  expectPut({i64({0, -2}), i64({1, -1})}, i64({7, 8}), false, i64({0, 8, 2, 3}), "the last duplicate wins");
  expectPut({i64({0, -2}), i64({1, -1})}, i64({7, 8}), true, i64({0, 16, 2, 3}), "duplicates add up");
  expectPut({empty, i64({0})}, i64({9}, {}), false, i64({9, 1, 9, 3}), "an absent index");
  expectPut({empty, empty}, i64({9}, {}), false, square, "a last empty member is an index");
  expectPut({i64({0}, {1, 1}), empty}, i64({9}, {}), false, square, "also after one that it broadcasts with");
  expectPut({bools({0, 1, 1, 0}, {2, 2})}, i64({7, 8}), false, i64({0, 7, 8, 3}), "a value for each true element");
  expectPut({bools({0, 1})}, i64({7, 8}), true, i64({0, 1, 9, 11}), "a row for all");
  expectPut({bools({0, 0})}, i64({9}), false, square, "a mask that picks nothing");
  expectRow(OP(IndexPutImpl),
            {becomes(f16({2048}, {1, 1}), f16({2050}, {1, 1})), listOf({i32({0, 0}), i32({0})}), f16({1}), true, true},
            "F16 adds up in F32");
  expectFault(OP(IndexPutImpl), {square, listOf({i64({0, 1}), i64({0, -3})}), i64({7}), false, true}, {"is -3"});
  expectFault(OP(IndexPutImpl), {square, listOf({bools({1, 1, 1, 0}, {2, 2})}), i64({7, 8}), false, false});
  expectRefusal(OP(IndexPutImpl), {square, listOf({i64({0})}), i64({1, 2, 3}), false, false}, kInvalid,
                {"values", "[1, 2]"});
}

TEST(IndexPutImpl, WritesNothingOnlyIfNothingIsPicked) {
  const HostTensor square = counting(kF32, {2, 2}), none = blank(kF32, {0});
  const auto putting = [&](const Args& indices, const HostTensor& values) {
    return Args{square, listOf(indices), values, false, false};
  };
  expectResult(OP(IndexPutImpl), putting({bools({0, 0, 0, 0}, {2, 2})}, none), square);
  expectResult(OP(IndexPutImpl), putting({blank(kI64, {0}), i64({1})}, none), square);
  expectFault(OP(IndexPutImpl), putting({bools({0, 1, 0, 0}, {2, 2})}, none));
  expectRefusal(OP(IndexPutImpl), putting({i64({0, 1}), i64({1})}, none), kInvalid, {"values has shape [0]", "[2]"});
  expectRefusal(OP(IndexPutImpl), {blank(kF32, {2, 0}), listOf({i64({0}), i64({0})}), f32({1}), false, false}, kInvalid,
                {"[2, 0]", "no index"});
  expectRefusal(OP(ScatterNdUpdate), {blank(kF32, {2, 0}), i64({0, 0}, {1, 2}), f32({1})}, kInvalid, {"no index"});
  expectRefusal(OP(Index), {square, listOf({i64({0})}), none}, kInvalid, {"out has shape [0]", "[1, 2]"});

  expectRefusal(OP(IndexPutImpl), putting({blank(kI64, {0}), i64({1})}, f32({9})), kInvalid,
                {"indices[0]", "an empty index or a whole axis"});
  expectResult(OP(IndexPutImpl), putting({none, i64({1})}, f32({9})), f32({0, 9, 2, 9}, {2, 2}));
  expectResult(OP(IndexPutImpl), putting({blank(kI64, {0}), i64({1, 1})}, f32({9})), f32({0, 9, 2, 9}, {2, 2}));
}

TEST(IndexPutImpl, CopiesNoViewOfSelf) {
  if (isReferenceBackend() || isPlugInBackend()) GTEST_SKIP() << "only the cpu backend promises this";
  const Arg places = listOf({i64({1, 63}), blank(kF32, {0}), i64({-1, 0})});
  const HostTensor self = full(kF32, {64, 4, 64}, 1);
  for (const Layout layout : {kDense, kStrided}) {
    Call call(OP(IndexPutImpl), {self, places, f32({2}), true, false}, {layout});
    call.run();
    EXPECT_LT(call.workspaceSize(), self.bytes.size() / 16) << layout;
  }
}

TEST(Coordinates, Rows) {
  const HostTensor square = counting(kF32, {2, 2});
  const HostTensor places = i32({1, 0, 0, 1}, {2, 2});
  expectRow(OP(GatherNd), {square, places, false, f32({2, 1})});
  expectRow(OP(GatherNd), {square, i64({-1}), true, f32({2, 3})});
  expectRow(OP(ScatterNd), {square, places, f32({7, 8}), f32({0, 8, 7, 3}, {2, 2})});
  expectRow(OP(ScatterNdUpdate), {becomes(square, f32({0, 1, 7, 8}, {2, 2})), i64({1}, {1, 1}), f32({7, 8}, {1, 2})});
  expectRow(OP(TfScatterAdd), {becomes(square, f32({0, 9, 9, 3}, {2, 2})), places, f32({7, 8})});
  expectRow(OP(TfScatterAdd), {becomes(square, f32({0, 1, 4, 7}, {2, 2})), i32({1, 1}), square}, "by rows");
  expectFault(OP(GatherNd), {square, i64({1, -1}), false, blank(kF32, {})}, {"is -1"});
  expectRefusal(OP(GatherNd), {square, i64({0, 0, 0}), false, f32({0})}, kInvalid, {"last extent of indices is 3"});
}

TEST(TakeAndPut, Rows) {
  const HostTensor square = counting(kF32, {2, 2});
  expectRow(OP(Take), {square, i64({3, -4}, {2, 1}), f32({3, 0}, {2, 1})});
  expectRow(OP(InplacePut), {becomes(square, f32({0, 16, 2, 3}, {2, 2})), i32({1, -3}), f32({7, 8}, {1, 2}), true});
  expectFault(OP(InplacePut), {square, i64({0, 4}), f32({7, 8}), false}, {"is 4"});
}

TEST(IndexFill, Rows) {
  const HostTensor row = counting(kF32, {4});
  expectRow(OP(IndexFillTensor), {row, 0, ints({-1, 0, 2}), 9, f32({9, 1, 9, 9})});
  expectRow(OP(InplaceIndexFillTensor),
            {becomes(counting(kI32, {2, 2}), i32({0, 9, 2, 9}, {2, 2})), 1, ints({1}), 9.5});
  expectRow(OP(IndexFill), {row, 0, i64({4, -2, -5}), 9, f32({0, 1, 9, 3})}, "an index out of range is skipped");
  expectRow(OP(InplaceIndexFill), {becomes(row, row), 0, i32({4}), 9}, "all are");
  expectRefusal(OP(IndexFill), {i8({1}), 0, i64({0}), 300, i8({1})}, kInvalid, {"300"});
  expectRefusal(OP(IndexFillTensor), {row, 0, ints({4}), 9, row}, kInvalid, {"index is 4"});
}

TEST(LaterForms, Rows) {
  const HostTensor row = i32({10, 20, 30});
  const HostTensor twice = i64({0, 0});
  expectRow(OP(ScatterReduce), {row, 0, twice, i32({-3, -4}), 3, true, row}, "a maximum with self");
  expectRow(OP(ScatterReduce), {row, 0, twice, i32({-3, -4}), 3, false, i32({-3, 20, 30})}, "and without");
  expectRow(OP(InplaceScatterReduce), {becomes(row, i32({-4, 20, 30})), 0, twice, i32({-3, -4}), 5, false},
            "a mean rounds down");
  expectRow(OP(InplaceScatterReduce), {becomes(f32({1, 2}), f32({8, 2})), 0, i32({0, 0}), f32({3, 4}), 1, true});
  expectRow(OP(IndexAddV2), {row, 0, twice, i32({1, 2}), 2, 1, i32({16, 20, 30})});
  expectRow(OP(GatherV3), {counting(kF32, {2, 2}), 1, i64({1, 0}, {2, 1}), 1, 1, f32({1, 2}, {2, 1})},
            "one batch axis");
  expectRefusal(OP(GatherV3), {row, 0, twice, 0, 2, i32({0, 0})}, kInvalid, {"mode is 2"});
}

}  // namespace
}  // namespace foothill::test
