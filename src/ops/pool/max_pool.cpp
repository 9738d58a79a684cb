#include <cmath>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/pool/pooling.h"

namespace foothill::ops {
namespace {

Scalar lowestOf(DType dtype) {
  if (isFloating(dtype)) return Scalar::ofDouble(-HUGE_VAL);
  if (dtype == DType::kU8 || dtype == DType::kU16) return Scalar::ofInteger(0);
  return Scalar::ofInteger(INT64_MIN >> (64 - 8 * sizeOf(dtype)));
}

// Maxima and their row-major places in an image, found one axis at a time. Of equal elements the first wins.
struct Maxima {
  Value values;
  Value places;  // broadcasts to the values

  // `competing` gives the elements that compete along the axis `among`.
  template <class Arrange>
  void narrow(const Arrange& competing, int among, int64_t none) {
    const Value candidates = competing(values), greatest = amax(candidates, among);
    const Value wins = equal(candidates, greatest) | isNaN(candidates);
    places = pick(amin(where(wins, competing(places), none), among), among, 0);
    values = pick(greatest, among, 0);
  }
};

// With the rank of x.
Value placesIn(Value x, Dims extents, DType dtype) {
  return reshape(iota(*x.graph, elementCount(extents), dtype), joined(repeated(1, x.rank() - extents.size()), extents));
}

// The padding has the last place, so that it wins no tie with -inf.
Maxima windowMaxima(Value x, const Window& window, DType placeType) {
  const Shape extents = window.shape({}, &Slide::extent);
  const int64_t last = elementCount(extents) - 1;
  Maxima maxima{paddedFor(x, window, lowestOf(x.dtype())),
                paddedFor(placesIn(x, extents, placeType), window, Scalar::ofInteger(last))};
  for (int i = 0; i < window.axes; ++i) {
    const Slide& slide = window[i];
    const int axis = x.rank() - window.axes + i;
    maxima.narrow([&](Value all) { return windows(all, axis, slide.size, slide.stride, slide.dilation); }, -1, last);
  }
  return maxima;
}

Maxima adaptiveMaxima(Value x, Dims extents, Dims counts, DType placeType) {
  if (const auto window = evenBins(extents, counts)) return windowMaxima(x, *window, placeType);
  Maxima maxima{x, placesIn(x, extents, placeType)};
  for (int i = 0; i < extents.size(); ++i) {
    const int axis = x.rank() - extents.size() + i;
    const Value bins = Bins(*x.graph, extents[i], counts[i]).places();
    maxima.narrow([&](Value all) { return tapped(all, axis, bins); }, axis, elementCount(extents) - 1);
  }
  return maxima;
}

// Images of `extents` that are zero but for `values`, each at its row-major place.
Value placedInImages(Value values, Value places, Dims extents, FoothillReduce reduce) {
  const int first = values.rank() - extents.size();
  const Dims leading = values.shape().part(0, first);
  const Value zeros = full(*values.graph, joined(leading, Shape{elementCount(extents)}), 0, values.dtype());
  return reshape(scatter(zeros, -1, flatten(places, first), flatten(values, first), reduce), joined(leading, extents));
}

void requireMaxPooled(const Image& image, Input pooled, Dims counts) {
  require::dtypeIn(kFloats, image.operand());
  require::sameDType(pooled, image.operand());
  image.requireLike(pooled, counts);
}

void requirePlacesFit(const Image& image, DType dtype) {
  if (dtype == DType::kI32)
    require::within("the count of elements in one image", elementCount(image.extents()), 0, INT32_MAX);
}

void requirePlaces(const Image& image, Input indices, Input pooled) {
  require::dtypeIn(kIndices, indices);
  require::sameShape(indices, pooled);
  requirePlacesFit(image, indices.dtype());
}

Window maxPoolingWindow(const Image& image, IntArray kernelSize, IntArray stride, IntArray padding, IntArray dilation,
                        bool ceilMode, Input pooled) {
  const Window window = poolingWindow(image, kernelSize, stride, padding, perAxis(dilation, image.axes(), 1), ceilMode);
  requireMaxPooled(image, pooled, window.shape({}, &Slide::count));
  return window;
}

void maxPool(Graph& g, const Image& image, const Window& window, Output out, Output indices) {
  requirePlaces(image, indices, out);
  const Maxima maxima = windowMaxima(image.load(g), window, indices.dtype());
  image.store(maxima.values, out);
  image.store(maxima.places, indices);
}

void storeMaxPoolGradient(Graph& g, const Image& image, Input gradOutput, Value places, Output gradInput) {
  requireMaxPooled(image, gradInput, image.extents());
  image.store(placedInImages(image.load(g, gradOutput), places, image.extents(), FOOTHILL_REDUCE_ADD), gradInput);
}

void maxPoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, Output gradInput) {
  requirePlaces(image, indices, gradOutput);
  storeMaxPoolGradient(g, image, gradOutput, image.load(g, indices), gradInput);
}

void adaptiveMaxPool(Graph& g, const Image& image, IntArray outputSize, Output out, Output indices) {
  image.requirePixels();
  const Shape counts = perAxis(outputSize, image.axes(), 0);
  requireMaxPooled(image, out, counts);
  requirePlaces(image, indices, out);
  if (out.empty()) return;
  const Maxima maxima = adaptiveMaxima(image.load(g), image.extents(), counts, indices.dtype());
  image.store(maxima.values, out);
  image.store(maxima.places, indices);
}

void adaptiveMaxPoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, Output gradInput) {
  image.requirePixels();
  requireMaxPooled(image, gradOutput, Image(gradOutput, image.axes()).extents());
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

// The vendor fixes a mask's size but not its contents. Ours holds, for each image, the lowest byte of every place,
// then the three higher ones, then zeros. A window of one element has no room for that, and no need.
class PoolingMask {
 public:
  PoolingMask(Graph& g, const Image& image, const Window& window, Input mask)
      : g_(g),
        first_(image.leading().size()),
        counts_(window.shape(image.leading(), &Slide::count)),
        places_(elementCount(window.shape({}, &Slide::count))) {
    if (g.chip() == Chip::k950) refuse("the Ascend 950 has no masks; use aclnnMaxPool2dWithIndices");
    require::dtypeIn(DTypeSet{DType::kI8}, mask);
    requirePlacesFit(image, DType::kI32);
    require::within("the count of results in one image", places_, 0, INT32_MAX);
    const int64_t rows = window[0].size * window[1].size;
    image.requireLike(mask, Shape{rows, ((places_ + 15) / 16 + 1) * 32});
    holdsPlaces_ = rows > 1;
  }

  bool holdsPlaces() const { return holdsPlaces_; }

  void store(Value places, Output mask) const {
    if (!holdsPlaces_) return g_.store(g_.constant(0, DType::kI8), mask);
    const Value bytes = flatten(cast(unsqueeze(flatten(places, first_), first_) >> shifts(), DType::kI8), first_);
    const Shape none = repeated(0, first_ + 1);
    Shape after = none;
    after[first_] = elementCount(mask.shape().part(first_, mask.rank())) - kBytes * places_;
    g_.store(reshape(pad(bytes, none, after, Scalar::ofInteger(0)), mask.shape()), mask);
  }

  Value load(Input mask) const {
    const Value bytes = flatten(g_.load(mask), first_);
    Value places = g_.constant(0, DType::kI32);
    for (int64_t byte = 0; byte < kBytes; ++byte) {
      places = places | ((cast(slice(bytes, -1, byte * places_, places_), DType::kI32) & 0xFF) << (8 * byte));
    }
    return reshape(places, counts_);
  }

 private:
  static constexpr int64_t kBytes = 4;

  Value shifts() const { return unsqueeze(iota(g_, kBytes, DType::kI32) * 8, 1); }

  Graph& g_;
  int first_;
  Shape counts_;
  int64_t places_;
  bool holdsPlaces_;
};

// Checks an image of maxima and the larger one that they came from, and returns the latter's extents.
Shape unpooledExtents(const Image& pooled, Input indices, IntArray outputSize, Input unpooled) {
  require::dtypeIn(kReals, pooled.operand());
  require::sameDType(unpooled, pooled.operand());
  require::dtypeIn(kIndices, indices);
  require::sameShape(indices, pooled.operand());
  const Shape extents = perAxis(outputSize, pooled.axes(), 0);
  pooled.requireLike(unpooled, extents);
  if (unpooled.empty() && !indices.empty())
    refuse("{} is {}, which leaves no place for any index", outputSize.name(), outputSize.dims());
  return extents;
}

void maxUnpool(Graph& g, const Image& image, Input indices, IntArray outputSize, Output out) {
  const Shape extents = unpooledExtents(image, indices, outputSize, out);
  g.store(placedInImages(image.load(g), g.load(indices), extents, FOOTHILL_REDUCE_REPLACE), out);
}

void maxUnpoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, IntArray outputSize, Output out) {
  unpooledExtents(image, indices, outputSize, gradOutput);
  require::sameDType(out, gradOutput);
  image.requireLike(out, image.extents());
  const int first = image.leading().size();
  g.store(reshape(gather(flatten(g.load(gradOutput), first), -1, flatten(g.load(indices), first)), out.shape()), out);
}

}  // namespace

void aclnnMaxPool(Graph& g, Input self, IntArray kernelShape, IntArray strides, int64_t autoPad, IntArray pads,
                  IntArray dilations, int64_t ceilMode, Output out) {
  constexpr DTypeSet kOn950 = kSingleOrHalf | (kIntegers - DTypeSet{DType::kU32, DType::kU64});
  constexpr PerChip<DTypeSet> kPooled{kOn950, {DType::kF16, DType::kF32}, kOn950};
  require::dtypeIn(kPooled[g.chip()], self);
  require::sameDType(out, self);
  require::within("autoPad", autoPad, 0, 0);
  const Image image(self, 2);
  // Four pads are top, left, bottom and right. Four dilations have only ever been ones.
  const int padCount = pads.size() == 4 ? 4 : 2;
  const Shape ends = perAxis(pads, padCount, 0, Shape{0, 0});
  const Shape dilation = dilations.dims() == Dims(repeated(1, 4)) ? Shape{1, 1} : perAxis(dilations, 2, 1, Shape{1, 1});
  const WindowNumbers numbers{perAxis(kernelShape, 2, 1),
                              perAxis(strides, 2, 1, Shape{1, 1}),
                              dilation,
                              {ends[0], ends[1]},
                              {ends[padCount - 2], ends[padCount - 1]}};
  const Window window = poolingWindow(image, numbers, ceilMode != 0);
  image.requireLike(out, window.shape({}, &Slide::count));
  g.store(reduceWindows(FOOTHILL_REDUCTION_MAX, g.load(self), window, lowestOf(self.dtype())), out);
}

void aclnnMaxPool2dWithIndices(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                               IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 2, Image::kByLabel);
  maxPool(g, image, maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out), out, indices);
}

void aclnnMaxPool3dWithArgmax(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                              IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 3, Image::kByLabel);
  maxPool(g, image, maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out), out, indices);
}

void aclnnMaxPool2dWithIndicesBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                       IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                       Output gradInput) {
  const Image image(self, 2, Image::kByLabel);
  maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

void aclnnMaxPool3dWithArgmaxBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                      IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                      Output gradInput) {
  const Image image(self, 3, Image::kByLabel);
  maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  maxPoolBackward(g, image, gradOutput, indices, gradInput);
}

void aclnnMaxPool2dWithMask(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                            IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 2);
  const Window window = maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out);
  const PoolingMask mask(g, image, window, indices);
  const Maxima maxima = windowMaxima(g.load(self), window, DType::kI32);
  g.store(maxima.values, out);
  mask.store(maxima.places, indices);
}

void aclnnMaxPool2dWithMaskBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                    IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                    Output gradInput) {
  const Image image(self, 2);
  const Window window = maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  const PoolingMask mask(g, image, window, indices);
  const Value places = mask.holdsPlaces() ? mask.load(indices) : windowMaxima(g.load(self), window, DType::kI32).places;
  storeMaxPoolGradient(g, image, gradOutput, places, gradInput);
}

void aclnnAdaptiveMaxPool2d(Graph& g, Input self, IntArray outputSize, Output outputOut, Output indicesOut) {
  adaptiveMaxPool(g, {self, 2, Image::kByLabel}, outputSize, outputOut, indicesOut);
}

void aclnnAdaptiveMaxPool3d(Graph& g, Input self, IntArray outputSize, Output outputOut, Output indicesOut) {
  adaptiveMaxPool(g, {self, 3}, outputSize, outputOut, indicesOut);
}

void aclnnAdaptiveMaxPool2dBackward(Graph& g, Input gradOutput, Input self, Input indices, Output gradInput) {
  adaptiveMaxPoolBackward(g, {self, 2}, gradOutput, indices, gradInput);
}

void aclnnAdaptiveMaxPool3dBackward(Graph& g, Input gradOutput, Input self, Input indices, Output gradInput) {
  adaptiveMaxPoolBackward(g, {self, 3}, gradOutput, indices, gradInput);
}

void aclnnMaxUnpool2d(Graph& g, Input self, Input indices, IntArray outputSize, Output out) {
  maxUnpool(g, {self, 2}, indices, outputSize, out);
}

void aclnnMaxUnpool3d(Graph& g, Input self, Input indices, IntArray outputSize, IntArray /*stride*/,
                      IntArray /*padding*/, Output outRef) {
  maxUnpool(g, {self, 3}, indices, outputSize, outRef);
}

void aclnnMaxUnpool2dBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray outputSize, Output out) {
  maxUnpoolBackward(g, {self, 2}, gradOutput, indices, outputSize, out);
}

void aclnnMaxUnpool3dBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray outputSize,
                              IntArray /*stride*/, IntArray /*padding*/, Output out) {
  maxUnpoolBackward(g, {self, 3}, gradOutput, indices, outputSize, out);
}

}  // namespace foothill::ops
