#include <aclnnop/aclnn_npu_format_cast.h>

#include <algorithm>

#include "abi/handles.h"
#include "base/settings.h"
#include "ops/common/formats.h"
#include "ops/common/packed.h"
#include "runtime/calls/descriptors.h"

using namespace foothill;
using namespace foothill::abi;

namespace {

bool isInMatrixBlocks(int32_t label) {
  return label == ACL_FORMAT_FRACTAL_NZ ||
         (label >= ACL_FORMAT_FRACTAL_NZ_C0_16 && label <= ACL_FORMAT_FRACTAL_NZ_C0_8);
}

bool isRowByRow(int32_t label) {
  return label == ACL_FORMAT_ND || label == ACL_FORMAT_NCL || label == ACL_FORMAT_NCHW || label == ACL_FORMAT_NCDHW;
}

// Null if there is none.
const char* obstacleToCast(const TensorView& source, int32_t format) {
  const bool blocks = isRowByRow(source.format) && format == ACL_FORMAT_FRACTAL_NZ;
  if (!blocks && !(isInMatrixBlocks(source.format) && isRowByRow(format))) {
    return "one of the two must be FRACTAL_NZ, and the other ND, NCL, NCHW or NCDHW";
  }
  if (blocks && (source.shape.size() < 2 || source.shape.size() > 6)) return "it must have from 2 to 6 axes";
  if (source.facts.flaw != ViewFlaw::kNone && source.facts.flaw != ViewFlaw::kOutsideStorage) {
    return "its extents must not be negative, and must fit in 63 bits";
  }
  // torch_npu would go on to read the result from that offset, though it is written from 0.
  if (source.offset != 0 && source.facts.contiguous) return "it must begin where its storage does, as a slice may not";
  return nullptr;
}

// [..., columns / width, rows / 16, 16, width]
Shape inMatrixBlocks(Dims shape, int64_t width) {
  constexpr int64_t kHeight = 16;
  const int rows = shape.size() - 2;
  const auto blocks = [](int64_t extent, int64_t size) { return extent / size + (extent % size != 0 ? 1 : 0); };
  Shape blocked(shape.part(0, rows));
  for (const int64_t extent : {blocks(shape[rows + 1], width), blocks(shape[rows], kHeight), kHeight, width}) {
    blocked.push(extent);
  }
  return blocked;
}

}  // namespace

aclnnStatus aclnnNpuFormatCastCalculateSizeAndFormat(const aclTensor* srcTensor, int dstFormat, int additionalDtype,
                                                     int64_t** dstShape, uint64_t* dstShapeSize, int* actualFormat) {
  bool declined = false;
  const aclnnStatus status = enter(__func__, kAclnnFallback, [&] {
    const auto source = lookUp(runtime::tensors, "srcTensor", srcTensor);
    requireNonNull("dstShape", static_cast<const void*>(dstShape));
    requireNonNull("dstShapeSize", dstShapeSize);
    requireNonNull("actualFormat", actualFormat);
    const TensorView& view = source->view();
    if (const char* const obstacle = obstacleToCast(view, dstFormat)) {
      // There torch_npu asks about every cast, and takes Identity for those that are declined, so nothing has failed.
      declined = settings().chip == Chip::k910B;
      if (declined) return;
      refuse("srcTensor of format {}, shape {} and offset {} cannot take the format {}: {}",
             ops::formatName(view.format), view.shape, view.offset, ops::formatName(dstFormat), obstacle);
    }
    const DType unit = additionalDtype == ACL_DT_UNDEFINED ? view.dtype : static_cast<DType>(additionalDtype);
    const bool isPacked = ops::kPacked.contains(view.dtype), blocks = dstFormat == ACL_FORMAT_FRACTAL_NZ;
    if (!isPacked && sizeOf(unit) == 0) refuse("additionalDtype is {}, but must be a dtype, or -1", additionalDtype);
    const Shape shape = blocks ? inMatrixBlocks(view.shape, isPacked ? 32 : 32 / sizeOf(unit)) : Shape(view.shape);
    *dstShape = new int64_t[shape.size()];
    std::ranges::copy(Dims(shape), *dstShape);
    *dstShapeSize = static_cast<uint64_t>(shape.size());
    *actualFormat = blocks && isPacked ? ACL_FORMAT_FRACTAL_NZ_C0_32 : dstFormat;
  });
  return declined ? Status(kStatusInvalid).code : status;
}
