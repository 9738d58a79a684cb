#include "kernels/cpu/norm/across.h"

#include <algorithm>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/norm/across.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

static_assert(kLanes <= kFewestSetsAcross);

template <class Format>
HWY_INLINE Vector loadAt(const Matrix& matrix, int64_t row, int64_t column) {
  return Format::load(Floats(), matrix.data, row * matrix.rowStride + column);
}

template <class Format>
HWY_INLINE Vector unitAt(const GradientRows& job, int64_t row, int64_t column) {
  const Floats d;
  return hn::Mul(hn::Sub(loadAt<Format>(job.x, row, column), hn::LoadU(d, job.mean + column)),
                 hn::LoadU(d, job.scale + column));
}

template <class Format>
void measureRows(const GradientRows job, const Matrix model, float* sums) {
  constexpr int64_t kRowsAtOnce = 4;
  const Floats d;
  std::fill_n(sums, 3 * job.columns, 0.0F);
  for (int64_t first = 0; first < job.rows; first += kRowsAtOnce) {
    for (int64_t next = 0; next < job.columns; next += kLanes) {
      const int64_t column = std::min(next, job.columns - kLanes);
      const Vector usual = loadAt<Format>(model, 0, column);
      Vector ofUnit = hn::Zero(d), ofGrad = ofUnit, differences = ofUnit;
      for (int64_t row = first; row < std::min(first + kRowsAtOnce, job.rows); ++row) {
        prefetchLine(Format::at(job.grad.data, (row + kRowsAtOnce) * job.grad.rowStride + column));
        prefetchLine(Format::at(job.x.data, (row + kRowsAtOnce) * job.x.rowStride + column));
        const Vector grad = loadAt<Format>(job.grad, row, column);
        ofUnit = hn::MulAdd(grad, unitAt<Format>(job, row, column), ofUnit);
        ofGrad = hn::Add(ofGrad, grad);
        differences = hn::Or(differences, hn::Xor(grad, usual));
      }
      const auto counted = hn::FirstN(d, static_cast<size_t>(next - column));
      float *const units = sums + column, *const grads = units + job.columns, *const bits = grads + job.columns;
      hn::StoreU(hn::Add(hn::LoadU(d, units), hn::IfThenZeroElse(counted, ofUnit)), d, units);
      hn::StoreU(hn::Add(hn::LoadU(d, grads), hn::IfThenZeroElse(counted, ofGrad)), d, grads);
      hn::StoreU(hn::Or(hn::LoadU(d, bits), differences), d, bits);
    }
  }
}

template <class Format>
void finishRows(const GradientRows job, const float* weight, const float* slope, const float* level, const Matrix out) {
  const Floats d;
  for (int64_t row = 0; row < job.rows; ++row) {
    for (int64_t next = 0; next < job.columns; next += kLanes) {
      const int64_t column = std::min(next, job.columns - kLanes);
      const Vector along =
          hn::MulAdd(unitAt<Format>(job, row, column), hn::LoadU(d, slope + column), hn::LoadU(d, level + column));
      const Vector weighted = hn::Mul(loadAt<Format>(job.grad, row, column), hn::LoadU(d, weight + column));
      Format::store(hn::Mul(hn::Sub(weighted, along), hn::LoadU(d, job.scale + column)), out.data,
                    row * out.rowStride + column);
    }
  }
}

void measureAny(const GradientRows& rows, const Matrix& model, float* sums) {
  withFloats(rows.x.dtype, [&](auto format) HWY_ATTR { measureRows<decltype(format)>(rows, model, sums); });
}

void finishAny(const GradientRows& rows, const float* weight, const float* slope, const float* level,
               const Matrix& out) {
  withFloats(rows.x.dtype,
             [&](auto format) HWY_ATTR { finishRows<decltype(format)>(rows, weight, slope, level, out); });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void measureAcross(const GradientRows& rows, const Matrix& model, float* sums) {
  FOOTHILL_DISPATCH(measureAny)(rows, model, sums);
}

void finishAcross(const GradientRows& rows, const float* weight, const float* slope, const float* level,
                  const Matrix& out) {
  FOOTHILL_DISPATCH(finishAny)(rows, weight, slope, level, out);
}

}  // namespace foothill::kernels::cpu
#endif
