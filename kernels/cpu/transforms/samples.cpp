#include "kernels/cpu/transforms/samples.h"

#include <vector>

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
      hn::StoreU(sum, d, job.values + channel * job.valuesApart + point);
    }
  });
}

void findAllSlopes(const Samples& given, float* ofRows, float* ofColumns) {
  const Samples job = given;
  forLanes(job.count, [&](auto d, int64_t point) HWY_ATTR {
    const Neighbours<decltype(d)> rows(d, job.rows + point, job.height, job.width),
        columns(d, job.columns + point, job.width, 1);
    hn::Vec<decltype(d)> pulls[2][2];
    FOOTHILL_UNROLLED for (int corner = 0; corner < 4; ++corner) {
      const int row = corner / 2, column = corner % 2;
      const auto places = hn::Add(rows.places[row], columns.places[column]);
      auto sum = hn::Zero(d);
      for (int64_t channel = 0; channel < job.channels; ++channel) {
        sum = hn::MulAdd(hn::GatherIndex(d, job.planes + channel * job.height * job.width, places),
                         hn::LoadU(d, job.values + channel * job.valuesApart + point), sum);
      }
      pulls[row][column] = hn::And(sum, hn::And(rows.inside[row], columns.inside[column]));
    }
    const auto across = [&](int row) HWY_ATTR {
      return hn::MulAdd(pulls[row][0], columns.weights[0], hn::Mul(pulls[row][1], columns.weights[1]));
    };
    const auto down = [&](int column) HWY_ATTR {
      return hn::MulAdd(pulls[0][column], rows.weights[0], hn::Mul(pulls[1][column], rows.weights[1]));
    };
    hn::StoreU(hn::Sub(across(1), across(0)), d, ofRows + point);
    hn::StoreU(hn::Sub(down(1), down(0)), d, ofColumns + point);
  });
}

// The sums are kept in F64, since any number of points may share an element. What lies outside goes to one more.
void spreadAll(const Points& given, const float* grad, float* plane) {
  const Points job = given;
  const int32_t outside = job.height * job.width;
  std::vector<double> totals(outside + 1);
  forLanes(job.count, [&](auto d, int64_t point) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> whole;
    const Neighbours<decltype(d)> rows(d, job.rows + point, job.height, job.width),
        columns(d, job.columns + point, job.width, 1);
    HWY_ALIGN int32_t places[4][kLanes];
    HWY_ALIGN float terms[4][kLanes];
    FOOTHILL_UNROLLED for (int corner = 0; corner < 4; ++corner) {
      const int row = corner / 2, column = corner % 2;
      const auto inside = hn::BitCast(whole, hn::And(rows.inside[row], columns.inside[column]));
      hn::Store(hn::IfVecThenElse(inside, hn::Add(rows.places[row], columns.places[column]), hn::Set(whole, outside)),
                whole, places[corner]);
      hn::Store(hn::Mul(hn::Mul(rows.weights[row], columns.weights[column]), hn::LoadU(d, grad + point)), d,
                terms[corner]);
    }
    for (size_t lane = 0; lane < hn::MaxLanes(d); ++lane) {
      FOOTHILL_UNROLLED for (int corner = 0; corner < 4; ++corner) totals[places[corner][lane]] += terms[corner][lane];
    }
  });
  std::copy_n(totals.begin(), outside, plane);
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void sampleBilinear(const Samples& samples) { FOOTHILL_DISPATCH(sampleAll)(samples); }

void findBilinearSlopes(const Samples& samples, float* ofRows, float* ofColumns) {
  FOOTHILL_DISPATCH(findAllSlopes)(samples, ofRows, ofColumns);
}

void spreadBilinear(const Points& points, const float* grad, float* plane) {
  FOOTHILL_DISPATCH(spreadAll)(points, grad, plane);
}

}  // namespace foothill::kernels::cpu
#endif
