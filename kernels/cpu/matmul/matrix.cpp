#include "kernels/cpu/matmul/matrix.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/matrix.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

template <class Source>
void widenOneByOne(Matrix from, int64_t rows, int64_t columns, FloatRows to) {
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const int64_t index = row * from.rowStride + column * from.columnStride;
      to[row][column] = hn::GetLane(Source::load(OneFloat(), from.data, index));
    }
  }
}

template <class Source>
void widenAlongRows(Matrix from, int64_t rows, int64_t columns, FloatRows to) {
  const Floats d;
  const int64_t last = columns - kLanes;
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* source = Source::at(from.data, row * from.rowStride);
    for (int64_t column = 0; column < last; column += kLanes) {
      hn::StoreU(Source::load(d, source, column), d, to[row] + column);
    }
    hn::StoreU(Source::load(d, source, last), d, to[row] + last);
  }
}

template <class Source>
bool widenAlongColumns(Matrix from, int64_t rows, int64_t columns, FloatRows to) {
  return transposeInto(Floats(), rows, columns, to, [=](auto d, int64_t column, int64_t row) HWY_ATTR {
    const std::byte* source = Source::at(from.data, column * from.columnStride);
    __builtin_prefetch(Source::at(source, row + kPackedColumnsAhead * from.columnStride), 0, 2);
    return Source::load(d, source, row);
  });
}

template <class Source>
void widenFrom(const Matrix& from, int64_t rows, int64_t columns, FloatRows to) {
  if (from.columnStride == 1 && columns >= kLanes) return widenAlongRows<Source>(from, rows, columns, to);
  if (from.columnStride == 0) {
    for (int64_t row = 0; row < rows; ++row) {
      const float value = hn::GetLane(Source::load(OneFloat(), from.data, row * from.rowStride));
      forLanes(columns, [&](auto d, int64_t column) HWY_ATTR { hn::StoreU(hn::Set(d, value), d, to[row] + column); });
    }
    return;
  }
  if (from.rowStride != 1 || !widenAlongColumns<Source>(from, rows, columns, to))
    widenOneByOne<Source>(from, rows, columns, to);
}

void widenAny(const Matrix& matrix, int64_t rows, int64_t columns, FloatRows to) {
  Matrix from = matrix;
  if ((columns == 1 || from.columnStride == 1) && from.rowStride == columns && to.stride == columns) {
    from = {from.data, from.dtype, 0, 1};
    columns *= rows;
    rows = 1;
  }
  withAny(from.dtype, [&](auto source) HWY_ATTR { widenFrom<decltype(source)>(from, rows, columns, to); });
}

template <class Target>
void narrowTo(FloatRows from, int64_t rows, int64_t columns, Matrix to) {
  for (int64_t row = 0; row < rows; ++row) {
    std::byte* target = Target::at(to.data, row * to.rowStride);
    const auto narrow = [&](auto d, int64_t column) HWY_ATTR {
      Target::store(hn::LoadU(d, from[row] + column), target, column * to.columnStride);
    };
    if (to.columnStride == 1) {
      forLanes(columns, narrow);
    } else {
      for (int64_t column = 0; column < columns; ++column) narrow(OneFloat(), column);
    }
  }
}

void narrowAny(FloatRows from, int64_t rows, int64_t columns, const Matrix& to) {
  withFloats(to.dtype, [&](auto target) HWY_ATTR { narrowTo<decltype(target)>(from, rows, columns, to); });
}

void dequantize(const Weights& weights, const WeightBlock& block, FloatRows values) {
  float scales[kMaxWidenedColumns];
  float offsets[kMaxWidenedColumns] = {};
  for (int64_t begin = 0, end = 0; begin < block.depth; begin = end) {
    const int64_t group = (block.row + begin) / weights.group;
    end = std::min(block.depth, (group + 1) * weights.group - block.row);
    widenAny(weights.scale.from(group, block.column), 1, block.columns, {scales, 0});
    if (weights.offset) widenAny(weights.offset.from(group, block.column), 1, block.columns, {offsets, 0});
    forLanes(block.columns, [&](auto d, int64_t column) HWY_ATTR {
      const auto scale = hn::LoadU(d, scales + column);
      const auto offset = hn::LoadU(d, offsets + column);
      for (int64_t row = begin; row < end; ++row) {
        hn::StoreU(hn::Mul(hn::Add(hn::LoadU(d, values[row] + column), offset), scale), d, values[row] + column);
      }
    });
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void widenMatrix(const Matrix& from, int64_t rows, int64_t columns, FloatRows to) {
  FOOTHILL_DISPATCH(widenAny)(from, rows, columns, to);
}

void narrowMatrix(FloatRows from, int64_t rows, int64_t columns, const Matrix& to) {
  FOOTHILL_DISPATCH(narrowAny)(from, rows, columns, to);
}

void widenWeights(const Weights& from, const WeightBlock& block, FloatRows to) {
  widenMatrix(from.codes.from(block.row, block.column), block.depth, block.columns, to);
  if (from.scale) FOOTHILL_DISPATCH(dequantize)(from, block, to);
}

}  // namespace foothill::kernels::cpu
#endif
