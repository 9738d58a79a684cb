#include "ops/pool/maxima.h"

#include <cmath>

#include "math/axis.h"
#include "math/indexed.h"

namespace foothill::ops {
namespace {

// Finds maxima one axis at a time. The winner has the least key: its place, or for a NaN the complement of that.
class Contest {
 public:
  // `places` broadcasts to `values`, and none exceeds `last`.
  Contest(Value values, Value places, int64_t last)
      : values_(values), keys_(places), keysOfNaNs_(~places), last_(last) {}

  // `competing` gives the elements that compete along the axis `among`.
  template <class Arrange>
  void narrow(const Arrange& competing, int among) {
    const Value candidates = competing(values_), greatest = amax(candidates, among);
    const Value keys = competing(keys_), wins = equal(candidates, greatest), unordered = isNaN(candidates);
    const Value entered = keysOfNaNs_ ? where(unordered, competing(keysOfNaNs_), where(wins, keys, last_))
                                      : where(wins | unordered, keys, last_);
    values_ = pick(greatest, among, 0);
    keys_ = pick(amin(entered, among), among, 0);
    keysOfNaNs_ = {};
  }

  // The padding has the last place, so that it wins no tie with -inf.
  void narrowInWindows(int axis, const Slide& slide) {
    if (slide.before == 0 && slide.reach() <= slide.extent) {
      const Value places = WindowPlaces(*values_.graph, slide).places;
      return narrow([&](Value all) { return tapped(all, axis, places); }, axis);
    }
    narrow(
        [&](Value all) {
          return windowsAlong(all, axis, slide,
                              isFloating(all.dtype()) ? lowestOf(all.dtype()) : Scalar::ofInteger(last_));
        },
        axis);
  }

  Maxima winners() const { return {values_, maximum(keys_, ~keys_)}; }

 private:
  Value values_;
  Value keys_;
  Value keysOfNaNs_;  // until keys_ has an element for each value
  int64_t last_;
};

// With the rank of x.
Value placesIn(Value x, Dims extents, DType dtype) {
  return reshape(iota(*x.graph, elementCount(extents), dtype), joined(repeated(1, x.rank() - extents.size()), extents));
}

// The padding has the last place, so that it wins no tie with -inf.
Maxima contestInWindows(Value x, const Window& window, DType placeType) {
  const Shape extents = window.shape({}, &Slide::extent);
  const int64_t last = elementCount(extents) - 1;
  if (isMostlyPadding(window)) {
    Contest contest(x, placesIn(x, extents, placeType), last);
    for (int i = 0; i < window.axes; ++i) {
      const int axis = x.rank() - window.axes + i;
      contest.narrowInWindows(axis, window[i]);
    }
    return contest.winners();
  }
  Contest contest(paddedFor(x, window, lowestOf(x.dtype())),
                  paddedFor(placesIn(x, extents, placeType), window, Scalar::ofInteger(last)), last);
  for (int i = 0; i < window.axes; ++i) {
    const Slide& slide = window[i];
    const int axis = x.rank() - window.axes + i;
    contest.narrow([&](Value all) { return windows(all, axis, slide.size, slide.stride, slide.dilation); }, -1);
  }
  return contest.winners();
}

Maxima contestInBins(Value x, Dims extents, Dims counts, DType placeType) {
  Contest contest(x, placesIn(x, extents, placeType), elementCount(extents) - 1);
  for (int i = 0; i < extents.size(); ++i) {
    const int axis = x.rank() - extents.size() + i;
    const Value bins = Bins(*x.graph, extents[i], counts[i]).places();
    contest.narrow([&](Value all) { return tapped(all, axis, bins); }, axis);
  }
  return contest.winners();
}

// The maxima of each plane, and then the greatest of those along the depth.
Maxima maximaOfVolumes(Value x, const Window& window, DType placeType) {
  const int depth = x.rank() - 3;
  Window flat{2, {}};
  flat[0] = window[1];
  flat[1] = window[2];
  const Maxima planes = windowMaxima(x, flat, placeType);
  const int64_t area = window[1].extent * window[2].extent;
  const Value starts = withUnitAxes(iota(*x.graph, window[0].extent, placeType) * area, 2);
  // One long row for each plane suits the loops better than many short ones.
  Contest contest(flatten(planes.values, depth + 1), flatten(planes.places + starts, depth + 1),
                  window[0].extent * area - 1);
  contest.narrowInWindows(depth, window[0]);
  const Maxima found = contest.winners();
  const Shape shape = joined(x.shape().part(0, depth), window.shape({}, &Slide::count));
  return {reshape(found.values, shape), reshape(found.places, shape)};
}

}  // namespace

Scalar lowestOf(DType dtype) {
  if (isFloating(dtype)) return Scalar::ofDouble(-HUGE_VAL);
  if (dtype == DType::kU8 || dtype == DType::kU16) return Scalar::ofInteger(0);
  return Scalar::ofInteger(INT64_MIN >> (64 - 8 * sizeOf(dtype)));
}

// A window of size 0 stands for bins.
Maxima windowMaxima(Value x, const Window& window, DType placeType) {
  const Shape extents = window.shape({}, &Slide::extent), counts = window.shape({}, &Slide::count);
  const auto contest = [&](Value images, DType dtype) {
    return window[0].size == 0 ? contestInBins(images, extents, counts, dtype)
                               : contestInWindows(images, window, dtype);
  };
  const bool suitsNode =
      kSingleOrHalf.contains(x.dtype()) && x.count() > 0 && !isEmpty(counts) && elementCount(extents) <= INT32_MAX;
  // Dilation could leave a plane's window without elements, and so without a place of its own.
  if (suitsNode && window.axes == 3 && window[0].size > 0 && window[1].dilation == 1 && window[2].dilation == 1) {
    return maximaOfVolumes(x, window, placeType);
  }
  if (!suitsNode || window.axes != 2) return contest(x, placeType);
  const Value planes = flatten(x, 0, -3);
  const Shape shape = joined(Shape{planes.extent(0)}, counts), result = joined(x.shape().part(0, x.rank() - 2), counts);
  const Slide &down = window[0], &across = window[1];
  const auto [values, places] = composite<2>(
      FOOTHILL_OP_WINDOW_MAXIMA, {planes}, {{x.dtype(), shape}, {DType::kI32, shape}},
      {down.size, down.stride, down.dilation, down.before, across.size, across.stride, across.dilation, across.before},
      [&] {
        const Maxima found = contest(planes, DType::kI32);
        return std::array{found.values, found.places};
      });
  return {reshape(values, result), reshape(cast(places, placeType), result)};
}

Maxima adaptiveMaxima(Value x, Dims extents, Dims counts, DType placeType) {
  Window bins{extents.size(), {}};
  for (int axis = 0; axis < bins.axes; ++axis) bins[axis] = {.extent = extents[axis], .size = 0, .count = counts[axis]};
  return windowMaxima(x, evenBins(extents, counts).value_or(bins), placeType);
}

Value placedInImages(Value values, Value places, Dims extents, FoothillReduce reduce) {
  const int first = values.rank() - extents.size();
  const Dims leading = values.shape().part(0, first);
  const Value zeros = full(*values.graph, joined(leading, Shape{elementCount(extents)}), 0, values.dtype());
  return reshape(scatter(zeros, -1, flatten(places, first), flatten(values, first), reduce), joined(leading, extents));
}

void requirePlacesFit(const Image& image, DType dtype) {
  if (dtype == DType::kI32)
    require::within("the count of elements in one image", elementCount(image.extents()), 0, INT32_MAX);
}

void requirePlaces(const Image& image, Input indices, Input pooled) {
  require::sameShape(indices, pooled);
  requirePlacesFit(image, indices.dtype());
}

Window maxPoolingWindow(const Image& image, IntArray kernelSize, IntArray stride, IntArray padding, IntArray dilation,
                        bool ceilMode, Input pooled) {
  const Window window = poolingWindow(image, kernelSize, stride, padding, perAxis(dilation, image.axes()), ceilMode);
  image.requireLike(pooled, window.shape({}, &Slide::count));
  return window;
}

void storeMaxPoolGradient(Graph& g, const Image& image, Input gradOutput, Value places, Output gradInput) {
  image.requireLike(gradInput, image.extents());
  image.store(placedInImages(image.load(g, gradOutput), places, image.extents(), FOOTHILL_REDUCE_ADD), gradInput);
}

void maxPoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, Output gradInput) {
  requirePlaces(image, indices, gradOutput);
  storeMaxPoolGradient(g, image, gradOutput, image.load(g, indices), gradInput);
}

}  // namespace foothill::ops
