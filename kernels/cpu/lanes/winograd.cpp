#include "kernels/cpu/lanes/winograd.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lanes/winograd.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

// The polynomials are evaluated at 0, infinity, and plus and minus these two, which lose fewer digits than 1 and 2.
constexpr float kNear = 0.625F;
constexpr float kFar = 1.5F;
constexpr float kNearSquared = kNear * kNear;
constexpr float kFarSquared = kFar * kFar;

HWY_INLINE Vector plusTimes(Vector sum, float factor, Vector x) {
  return hn::MulAdd(hn::Set(Floats(), factor), x, sum);
}
HWY_INLINE Vector times(float factor, Vector x) { return hn::Mul(hn::Set(Floats(), factor), x); }

struct OfFilter {
  static constexpr int kFrom = 3, kTo = 6;
  static HWY_INLINE void apply(const Vector* g, Vector* u) {
    u[0] = times(1 / (kNearSquared * kFarSquared), g[0]);
    FOOTHILL_UNROLLED for (int pair = 0; pair < 2; ++pair) {
      const float point = pair == 0 ? kNear : kFar, square = point * point;
      const float scale = 1 / (2 * square * (2 * square - kNearSquared - kFarSquared));
      const Vector even = times(scale, plusTimes(g[0], square, g[2]));
      u[1 + 2 * pair] = plusTimes(even, scale * point, g[1]);
      u[2 + 2 * pair] = plusTimes(even, -scale * point, g[1]);
    }
    u[5] = g[2];
  }
};

struct OfImage {
  static constexpr int kFrom = 6, kTo = 6;
  static HWY_INLINE void apply(const Vector* d, Vector* v) {
    FOOTHILL_UNROLLED for (int i = 0; i < 2; ++i) {
      v[5 * i] =
          plusTimes(plusTimes(d[4 + i], -kNearSquared - kFarSquared, d[2 + i]), kNearSquared * kFarSquared, d[i]);
      const float point = i == 0 ? kNear : kFar, other = i == 0 ? kFarSquared : kNearSquared;
      const Vector even = plusTimes(d[4], -other, d[2]), odd = plusTimes(d[3], -other, d[1]);
      v[1 + 2 * i] = plusTimes(even, point, odd);
      v[2 + 2 * i] = plusTimes(even, -point, odd);
    }
  }
};

struct OfProducts {
  static constexpr int kFrom = 6, kTo = 4;
  static HWY_INLINE void apply(const Vector* m, Vector* y) {
    const Vector nearSum = hn::Add(m[1], m[2]), nearGap = hn::Sub(m[1], m[2]);
    const Vector farSum = hn::Add(m[3], m[4]), farGap = hn::Sub(m[3], m[4]);
    y[0] = hn::Add(hn::Add(m[0], nearSum), farSum);
    y[1] = plusTimes(times(kNear, nearGap), kFar, farGap);
    y[2] = plusTimes(times(kNearSquared, nearSum), kFarSquared, farSum);
    y[3] = plusTimes(plusTimes(m[5], kNearSquared * kNear, nearGap), kFarSquared * kFar, farGap);
  }
};

// Down the columns, and then along the rows.
template <class Transform, class Finish>
HWY_INLINE void transformSquares(const VectorSquares from, const VectorSquares to, int64_t count,
                                 const Finish& finish) {
  const Floats d;
  for (int64_t square = 0; square < count; ++square) {
    Vector halfway[Transform::kTo][Transform::kFrom];
    Vector in[Transform::kFrom];
    Vector out[Transform::kTo];
    for (int column = 0; column < Transform::kFrom; ++column) {
      const float* source = from.data + square * from.squareStep + column * from.columnStep;
      FOOTHILL_UNROLLED for (int row = 0; row < Transform::kFrom; ++row) in[row] =
          hn::Load(d, source + row * from.rowStep);
      Transform::apply(in, out);
      FOOTHILL_UNROLLED for (int row = 0; row < Transform::kTo; ++row) halfway[row][column] = out[row];
    }
    for (int row = 0; row < Transform::kTo; ++row) {
      float* target = to.data + square * to.squareStep + row * to.rowStep;
      Transform::apply(halfway[row], out);
      FOOTHILL_UNROLLED for (int column = 0; column < Transform::kTo; ++column) {
        hn::Store(finish(out[column]), d, target + column * to.columnStep);
      }
    }
  }
}

template <class Transform>
void transformOnly(const VectorSquares& from, const VectorSquares& to, int64_t count) {
  transformSquares<Transform>(from, to, count, [](Vector v) HWY_ATTR { return v; });
}
void transformAllFilters(const VectorSquares& from, const VectorSquares& to, int64_t count) {
  transformOnly<OfFilter>(from, to, count);
}
void transformAllImages(const VectorSquares& from, const VectorSquares& to, int64_t count) {
  transformOnly<OfImage>(from, to, count);
}

bool transformAllResults(const VectorSquares& from, const VectorSquares& to, int64_t count, const float* bias) {
  const Floats d;
  const Vector offset = hn::Load(d, bias);
  Vector spoilt = hn::Zero(d);
  transformSquares<OfProducts>(from, to, count, [&](Vector v) HWY_ATTR {
    spoilt = hn::Or(spoilt, hn::Sub(v, v));
    return hn::Add(v, offset);
  });
  return hn::AllTrue(d, hn::Eq(spoilt, hn::Zero(d)));
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void transformFilters(const VectorSquares& from, const VectorSquares& to, int64_t count) {
  FOOTHILL_DISPATCH(transformAllFilters)(from, to, count);
}

void transformImages(const VectorSquares& from, const VectorSquares& to, int64_t count) {
  FOOTHILL_DISPATCH(transformAllImages)(from, to, count);
}

bool transformResults(const VectorSquares& from, const VectorSquares& to, int64_t count, const float* bias) {
  return FOOTHILL_DISPATCH(transformAllResults)(from, to, count, bias);
}

}  // namespace foothill::kernels::cpu
#endif
