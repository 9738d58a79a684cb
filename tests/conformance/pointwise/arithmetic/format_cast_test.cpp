#include <aclnnop/aclnn_npu_format_cast.h>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(NpuFormatCast, CopiesWhateverTheLabels) {
  const HostTensor matrix = counting(kF16, {2, 4});
  expectRow(OP(NpuFormatCast), {matrix, matrix});
  expectRow(OP(NpuFormatCast), {matrix, labelled(ACL_FORMAT_FRACTAL_NZ, matrix)});
  expectRow(OP(NpuFormatCast), {labelled(ACL_FORMAT_FRACTAL_NZ, matrix), matrix});
  expectRefusal(OP(NpuFormatCast), {matrix, counting(kF16, {4, 2})}, kInvalid, {"dstTensor"});
}

// Empty if it is refused.
Shape storageAfterCast(aclDataType dtype, aclFormat from, aclFormat to, int unit, int wantFormat, int64_t offset = 0) {
  const int64_t dims[] = {3, 15, 34}, strides[] = {510, 34, 1}, stored = 1540;
  aclTensor* const source = aclCreateTensor(dims, 3, dtype, strides, offset, from, &stored, 1, nullptr);
  int64_t* extents = nullptr;
  uint64_t rank = 0;
  int format = -1;
  const aclnnStatus status = aclnnNpuFormatCastCalculateSizeAndFormat(source, to, unit, &extents, &rank, &format);
  aclDestroyTensor(source);
  EXPECT_EQ(status, wantFormat < 0 ? kInvalid : 0);
  EXPECT_EQ(format, wantFormat);
  const Shape shape(extents, extents + rank);
  delete[] extents;
  return shape;
}

TEST(NpuFormatCast, StorageIsPaddedAsOnAChip) {
  constexpr aclFormat kPlain = ACL_FORMAT_ND, kBlocked = ACL_FORMAT_FRACTAL_NZ;
  EXPECT_EQ(storageAfterCast(kF16, kPlain, kBlocked, -1, kBlocked), (Shape{3, 3, 1, 16, 16}));
  EXPECT_EQ(storageAfterCast(kI8, kPlain, kBlocked, kI8, kBlocked), (Shape{3, 2, 1, 16, 32}));
  EXPECT_EQ(storageAfterCast(kI32, kPlain, kBlocked, kI32, kBlocked), (Shape{3, 5, 1, 16, 8}));
  EXPECT_EQ(storageAfterCast(kI32, kPlain, kBlocked, kF16, kBlocked), (Shape{3, 3, 1, 16, 16}));
  EXPECT_EQ(storageAfterCast(ACL_INT4, kPlain, kBlocked, -1, ACL_FORMAT_FRACTAL_NZ_C0_32), (Shape{3, 2, 1, 16, 32}));
  EXPECT_EQ(storageAfterCast(kF16, kBlocked, kPlain, -1, kPlain), (Shape{3, 15, 34}));
  EXPECT_EQ(storageAfterCast(kF16, kBlocked, kBlocked, -1, -1), Shape());
  EXPECT_EQ(storageAfterCast(kF16, kPlain, ACL_FORMAT_NC1HWC0, -1, -1), Shape());
  EXPECT_EQ(storageAfterCast(kF16, kPlain, kBlocked, -1, -1, 10), Shape());
}

}  // namespace
}  // namespace foothill::test
