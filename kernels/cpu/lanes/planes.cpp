#include "kernels/cpu/lanes/planes.h"

#include <utility>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lanes/planes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

int64_t lanesOfVector() { return kLanes; }

#if HWY_TARGET != HWY_SCALAR
// Four consecutive elements from every fourth plane, of which `offsets` has the first.
template <class Format, class D>
HWY_INLINE hn::Vec<D> loadFours(D d, const std::byte* data, const int64_t* offsets) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return Format::load(d, data, *offsets);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, loadFours<Format>(half, data, offsets + hn::MaxLanes(half)),
                       loadFours<Format>(half, data, offsets));
  }
}

template <class Format, class V>
HWY_INLINE void storeFours(V v, std::byte* data, const int64_t* offsets) {
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) == 4) {
    Format::store(v, data, *offsets);
  } else {
    const hn::Half<hn::DFromV<V>> half;
    storeFours<Format>(hn::LowerHalf(half, v), data, offsets);
    storeFours<Format>(hn::UpperHalf(half, v), data, offsets + hn::MaxLanes(half));
  }
}
#endif

template <class Format, bool kInto>
void moveLanes(const Planes planes, const LaneRows lanes) {
  const Floats d;
  if (planes.planeStride == 1 && planes.count == kLanes) {
    for (int64_t column = 0; column < lanes.columns; ++column) {
      for (int64_t row = 0; row < lanes.rows; ++row) {
        float* const vector = lanes.data + (row * lanes.pitch + column) * kLanes;
        const int64_t index = row * planes.rowStride + column * planes.columnStride;
        kInto ? hn::Store(Format::load(d, planes.data, index), d, vector)
              : Format::store(hn::Load(d, vector), planes.data, index);
      }
    }
    return;
  }

  // The spare lanes hold what the last plane's does, so they may be stored there too.
  int64_t offsets[kLanes];
  for (int64_t lane = 0; lane < kLanes; ++lane) offsets[lane] = std::min(lane, planes.count - 1) * planes.planeStride;
  for (int64_t row = 0; row < lanes.rows; ++row) {
    std::byte* const elements = Format::at(planes.data, row * planes.rowStride);
    float* const vectors = lanes.data + row * lanes.pitch * kLanes;
#if HWY_TARGET != HWY_SCALAR
    if (planes.columnStride == 1 && lanes.columns >= 4) {
      for (int64_t next = 0; next < lanes.columns; next += 4) {
        const int64_t column = std::min(next, lanes.columns - 4);
        std::byte* const fours = Format::at(elements, column);
        Vector v[4];
        FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
          // The planes are more streams than the hardware follows.
          prefetchLine(Format::at(fours, offsets[(next + i) % kLanes]) + kLaneAheadBytes);
          v[i] = kInto ? loadFours<Format>(d, fours, offsets + i) : hn::Load(d, vectors + (column + i) * kLanes);
        }
        transposeSquares(v);
        FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
          kInto ? hn::Store(v[i], d, vectors + (column + i) * kLanes) : storeFours<Format>(v[i], fours, offsets + i);
        }
      }
      continue;
    }
#endif
    for (int64_t column = 0; column < lanes.columns; ++column) {
      for (int64_t lane = 0; lane < kLanes; ++lane) {
        const int64_t index = column * planes.columnStride + offsets[lane];
        float& value = vectors[column * kLanes + lane];
        if constexpr (kInto) {
          value = hn::GetLane(Format::load(OneFloat(), elements, index));
        } else {
          Format::store(hn::Set(OneFloat(), value), elements, index);
        }
      }
    }
  }
}

void movePlanes(const Planes& planes, LaneRows lanes, bool into) {
  if (lanes.pitch == lanes.columns && planes.rowStride == lanes.columns * planes.columnStride) {
    lanes.columns *= std::exchange(lanes.rows, 1);
  }
  withFloats(planes.dtype, [&](auto format) HWY_ATTR {
    into ? moveLanes<decltype(format), true>(planes, lanes) : moveLanes<decltype(format), false>(planes, lanes);
  });
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

int64_t laneCount() { return FOOTHILL_DISPATCH(lanesOfVector)(); }

void intoLanes(const Planes& from, const LaneRows& to) { FOOTHILL_DISPATCH(movePlanes)(from, to, true); }

void outOfLanes(const LaneRows& from, const Planes& to) { FOOTHILL_DISPATCH(movePlanes)(to, from, false); }

}  // namespace foothill::kernels::cpu
#endif
