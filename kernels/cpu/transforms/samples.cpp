#include "kernels/cpu/transforms/samples.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/transforms/samples.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

// The two neighbours along one axis. One that lies outside has the place 0.
template <class D>
struct Neighbours {
  HWY_INLINE Neighbours(D d, const float* coordinates, int32_t extent, int32_t stride) {
    const hn::RebindToSigned<D> whole;
    const auto at = hn::LoadU(d, coordinates), one = hn::Set(d, 1);
    FOOTHILL_UNROLLED for (int side = 0; side < 2; ++side) {
      const auto near = hn::Add(hn::Floor(at), hn::Set(d, static_cast<float>(side)));
      const auto isInside = hn::And(hn::Ge(near, hn::Zero(d)), hn::Lt(near, hn::Set(d, static_cast<float>(extent))));
      inside[side] = hn::VecFromMask(d, isInside);
      weights[side] = hn::Sub(one, hn::Abs(hn::Sub(at, near)));
      places[side] = hn::Mul(hn::ConvertTo(whole, hn::IfThenElseZero(isInside, near)), hn::Set(whole, stride));
    }
  }

  hn::Vec<D> inside[2];
  hn::Vec<D> weights[2];
  hn::Vec<hn::RebindToSigned<D>> places[2];
};

void sampleAll(const Samples& given) {
  const Samples job = given;
  forLanes(job.count, [&](auto d, int64_t point) HWY_ATTR {
    const Neighbours<decltype(d)> rows(d, job.rows + point, job.height, job.width),
        columns(d, job.columns + point, job.width, 1);
    for (int64_t channel = 0; channel < job.channels; ++channel) {
      const float* const plane = job.planes + channel * job.height * job.width;
      auto sum = hn::Zero(d);
      FOOTHILL_UNROLLED for (int corner = 0; corner < 4; ++corner) {
        const int row = corner / 2, column = corner % 2;
        const auto value = hn::GatherIndex(d, plane, hn::Add(rows.places[row], columns.places[column]));
        sum = hn::MulAdd(hn::Mul(rows.weights[row], columns.weights[column]),
                         hn::And(value, hn::And(rows.inside[row], columns.inside[column])), sum);
      }
      hn::StoreU(sum, d, job.results + channel * job.resultsApart + point);
    }
  });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void sampleBilinear(const Samples& samples) { FOOTHILL_DISPATCH(sampleAll)(samples); }

}  // namespace foothill::kernels::cpu
#endif
