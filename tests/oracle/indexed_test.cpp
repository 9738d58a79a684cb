#include <aclnnop/aclnn_ascend_anti_quant.h>
#include <aclnnop/aclnn_gather.h>
#include <aclnnop/aclnn_gather_v2.h>
#include <aclnnop/aclnn_index_add.h>
#include <aclnnop/aclnn_index_copy.h>
#include <aclnnop/aclnn_index_select.h>
#include <aclnnop/aclnn_quant_scatter.h>
#include <aclnnop/aclnn_quant_scatter_v2.h>
#include <aclnnop/aclnn_scatter.h>
#include <aclnnop/aclnn_scatter_add.h>
#include <aclnnop/aclnn_scatter_update.h>

#include "tests/oracle/oracle.h"

namespace foothill::test {
namespace {

// PyTorch takes no negative indices, so none are used.
class IndexedOracle : public testing::Test {
 protected:
  HostTensor quarters(aclDataType dtype, const Shape& shape) { return uniform(random_, dtype, shape, -2, 3, 0.25); }
  HostTensor indices(const Shape& shape, int64_t count) {
    return uniform(random_, kI64, shape, 0, static_cast<double>(count), 1);
  }

  void compare(const Op& op, const Args& args, double ulps = 0) {
    compared_[op.name] += compareWithPyTorch(op, args, ulps) ? 1 : 0;
  }

  void expectEachCompared(int times) {
    for (const auto& [name, count] : compared_) EXPECT_GE(count, times) << name;
  }

  Generator random_{1};
  const Shape shape_{6, 5, 40};
  std::map<std::string, int> compared_;
};

Shape withExtent(Shape shape, int dim, int64_t extent) {
  shape[dim < 0 ? dim + shape.size() : dim] = extent;
  return shape;
}

TEST_F(IndexedOracle, Scatters) {
  for (const aclDataType dtype : kCore12) {
    for (const int dim : {0, 1, -1}) {
      const HostTensor self = quarters(dtype, shape_);
      const HostTensor index = indices({4, 5, 33}, dim == 0 ? 6 : dim == 1 ? 5 : 40);
      const HostTensor src = quarters(dtype, {5, 5, 35});
      const HostTensor out = blank(dtype, shape_);
      compare(OP(ScatterAdd), {self, dim, index, src, out});
      // For BOOL and complex tensors the vendor has no maximum, minimum or mean.
      for (int reduce = 0; reduce <= (dtype == kBool || isComplex(dtype) ? 2 : 5); ++reduce) {
        compare(OP(Scatter), {self, dim, index, src, reduce, out});
        compare(OP(InplaceScatter), {self, dim, index, src, reduce});
        compare(OP(ScatterValue), {self, dim, index, 1.5, reduce, out});
        compare(OP(InplaceScatterValue), {self, dim, index, int64_t{3}, reduce});
      }
    }
  }
  expectEachCompared(27);
}

TEST_F(IndexedOracle, ScatterAccumulates16BitFloatsInF32) {
  for (const aclDataType dtype : {kF16, kBF16, kF32}) {
    for (const int reduce : {1, 2}) {
      compare(OP(InplaceScatter), {uniform(random_, dtype, {4, 8}, 0.5, 1.5), 1, indices({4, 100}, 8),
                                   uniform(random_, dtype, {4, 100}, 0.5, 1.5), reduce});
    }
  }
  expectEachCompared(6);
}

TEST_F(IndexedOracle, GathersAndSlices) {
  for (const aclDataType dtype : kCore12) {
    for (const int dim : {0, 1, -1}) {
      const int64_t extent = dim == 0 ? 6 : dim == 1 ? 5 : 40;
      const HostTensor self = quarters(dtype, shape_);
      const HostTensor out = blank(dtype, shape_);
      const HostTensor some = indices({9}, extent);
      const Shape sliced = withExtent(shape_, dim, 9);
      compare(OP(Gather), {self, dim, indices({4, 5, 33}, extent), blank(dtype, {4, 5, 33})});
      compare(OP(IndexSelect), {self, dim, some, blank(dtype, sliced)});
      Shape nested = withExtent(shape_, dim, 3);
      nested.insert(nested.begin() + (dim + 3) % 3, 2);
      compare(OP(GatherV2), {self, dim, indices({2, 3}, extent), blank(dtype, nested)});
      compare(OP(IndexAdd),
              {self, dim, some, quarters(dtype, sliced), dtype == kBool ? HostScalar(true) : int64_t{2}, out});
      // PyTorch leaves open which of two equal indices wins.
      const HostTensor distinct = i64({4, 0, 2});
      const HostTensor source = quarters(dtype, withExtent(shape_, dim, 3));
      compare(OP(IndexCopy), {self, dim, distinct, source, out});
      compare(OP(InplaceIndexCopy), {self, dim, distinct, source});
      compare(OP(InplaceScatterUpdate), {self, indices({6}, 3), quarters(dtype, {6, 3, 40}), 1});
    }
  }
  expectEachCompared(12);
}

// PyTorch has no HIFLOAT8, and its casts keep a NaN that the quantisers store as 0.
TEST_F(IndexedOracle, QuantisesAsDivideAddRoundAndClampDo) {
  for (const aclDataType dtype : {kI8, kE4M3, kE5M2}) {
    for (const aclDataType from : {kF16, kBF16}) {
      for (const int64_t tokens : {1, 7}) {
        const HostTensor cache = blank(dtype, {4, 3, 16, 67});
        const HostTensor updates = uniform(random_, from, {3, 3, tokens, 67}, -30, 30);
        const HostTensor scales = uniform(random_, from == kF16 ? kF32 : kBF16, {67}, 0.0002, 0.5);
        const Arg zeroPoints = uniform(random_, from == kF16 ? kI32 : kBF16, {67}, -9, 9);
        for (const HostTensor& where : {indices({3}, 10), i64({3, 9, 0, 0, 3, 2}, {3, 2})}) {
          for (const Arg& offsets : {zeroPoints, Arg(nullptr)}) {
            compare(OP(InplaceQuantScatterV2), {cache, where, updates, scales, offsets, -2, -1, 1, "rint"});
            compare(OP(InplaceQuantScatter), {cache, where, updates, scales, offsets, -2, -1, 1});
          }
        }
      }
    }
  }
  EXPECT_EQ(compared_["aclnnInplaceQuantScatterV2"], 48);
  EXPECT_EQ(compared_["aclnnInplaceQuantScatter"], 16);
}

TEST_F(IndexedOracle, Dequantises) {
  for (const aclDataType from : {kI8, kE4M3, kE5M2}) {
    HostTensor codes = counting(kU8, {4, 64});
    codes.dtype = from;
    for (const aclDataType to : {kF16, kBF16}) {
      for (const Shape& shape : {Shape{1}, Shape{64}, Shape{4, 1}}) {
        const HostTensor scale = uniform(random_, kF32, shape, 0.01, 0.9);
        const HostTensor y = blank(to, codes.shape);
        compare(OP(AscendAntiQuant), {codes, scale, uniform(random_, kF32, shape, -9, 9), to, false, y});
        compare(OP(AscendAntiQuant), {codes, scale, nullptr, to, false, y});
        // The scale is squared here and applied twice there.
        compare(OP(AscendAntiQuant), {codes, scale, nullptr, to, true, y}, 1);
      }
    }
  }
  expectEachCompared(42);
}

}  // namespace
}  // namespace foothill::test
