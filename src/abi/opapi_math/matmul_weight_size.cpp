#include <aclnnop/aclnn_trans_matmul_weight.h>

#include <bit>

#include "abi/handles.h"
#include "base/error.h"
#include "runtime/calls/descriptors.h"

using namespace foothill;
using namespace foothill::abi;

namespace {

// A chip pads each matrix to blocks of 16 rows of `blockColumns`. Foothill needs no padding, but a client's memory
// should add up as it will there.
aclnnStatus paddedWeightSize(const char* call, const aclIntArray* tensorShape, int64_t blockColumns, uint64_t* size) {
  return enter(call, kAclnnFallback, [&] {
    const auto extents = lookUp(runtime::intArrays, "tensorShape", tensorShape);
    requireNonNull("weightTensorSize", size);
    const size_t rank = extents->size();
    if (rank < 2 || rank > 6) refuse("tensorShape has {} extents, but must have from 2 to 6", rank);
    int64_t count = 1;
    for (size_t axis = 0; axis < rank; ++axis) {
      const int64_t extent = (*extents)[axis];
      if (extent <= 0) refuse("tensorShape has the extent {}, but each must be positive", extent);
      const int64_t block = axis + 1 == rank ? blockColumns : axis + 2 == rank ? 16 : 1;
      if (__builtin_mul_overflow(count, (extent - 1) / block + 1, &count) ||
          __builtin_mul_overflow(count, block, &count)) {
        refuse("tensorShape is too large: its count of elements must fit in 63 bits");
      }
    }
    *size = static_cast<uint64_t>(count);
  });
}

}  // namespace

aclnnStatus aclnnCalculateMatmulWeightSize(const aclIntArray* tensorShape, uint64_t* weightTensorSize) {
  return paddedWeightSize("aclnnCalculateMatmulWeightSize", tensorShape, 16, weightTensorSize);
}

aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* tensorShape, aclDataType dataType,
                                             uint64_t* weightTensorSize) {
  const bool half = isHalf(std::bit_cast<DType>(dataType));
  return paddedWeightSize("aclnnCalculateMatmulWeightSizeV2", tensorShape, half ? 16 : 32, weightTensorSize);
}
