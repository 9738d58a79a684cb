#include <utility>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/attention/rows.h"

namespace foothill::backends::cpu {
namespace {

const char* runRope(const Job& job) {
  enum { kX, kCos, kSin, kOut, kOperands };
  const View& out = job.outputs[0];
  const int64_t count = out.shape[out.shape.size() - 1];
  const View views[] = {job.inputs[kX], job.inputs[kCos], job.inputs[kSin], out};
  Nest nest(out.shape, views);
  const Axis along = nest.take(0);
  nest.orderBy(kOut);

  forRanges(nest.count(), saturatedProduct(elementCount(out.shape), 12), [&](int64_t begin, int64_t end) {
    Matrix rows[kOperands];
    bool inPlace[kOperands];
    for (int i = 0; i < kOperands; ++i) {
      rows[i] = {views[i].data, views[i].dtype, 0, along.steps[i] / views[i].size()};
      inPlace[i] = asFloatRows(rows[i]).data != nullptr;
    }
    const FloatBuffer buffer(inPlace[kX] && inPlace[kCos] && inPlace[kSin] && inPlace[kOut] ? 0 : kOperands * count);
    Cursor cursor(nest, begin);
    for (int64_t row = begin; row < end; ++row, cursor.advance()) {
      float* floats[kOperands];
      for (int i = 0; i < kOperands; ++i) {
        std::byte* const previous = std::exchange(rows[i].data, views[i].data + cursor.offset(i));
        floats[i] = inPlace[i] ? reinterpret_cast<float*>(rows[i].data) : buffer.data() + i * count;
        const bool fresh = row == begin || rows[i].data != previous;
        if (!inPlace[i] && i != kOut && fresh) widenMatrix(rows[i], 1, count, {floats[i], 0});
      }
      rotateRow(floats[kX], floats[kCos], floats[kSin], count, job.attributes[node::Rope::span], floats[kOut]);
      if (!inPlace[kOut]) narrowMatrix({floats[kOut], 0}, 1, count, rows[kOut]);
    }
  });
  return "rows";
}

}  // namespace

const NodeTraits traits::kRope{.run = runRope, .writesAnyView = true, .inPlaceInput = 0};

}  // namespace foothill::backends::cpu
