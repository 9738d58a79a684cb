#include "ops/pool/maxima.h"

namespace foothill::ops {
namespace {

constexpr Rules kMaskedMaxima{kExact,
                              {rule::like(kPooling2d), rule::like(kSlidingMaxima),
                               rule::dtypes("indices", DTypeSet{DType::kI8}), rule::plainFormat("indices")},
                              k950};

// The vendor fixes a mask's size but not its contents. Ours holds, for each image, the lowest byte of every place,
// then the three higher ones, then zeros. A window of one element has no room for that, and no need.
class PoolingMask {
 public:
  PoolingMask(Graph& g, const Image& image, const Window& window, Input mask)
      : g_(g),
        first_(image.leading().size()),
        counts_(window.shape(image.leading(), &Slide::count)),
        places_(elementCount(window.shape({}, &Slide::count))) {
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
    const int64_t spare = elementCount(mask.shape().part(first_, mask.rank())) - kBytes * places_;
    g_.store(reshape(padAlong(bytes, first_, 0, spare), mask.shape()), mask);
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

}  // namespace

extern constexpr Rules aclnnMaxPool2dWithMaskRules = kMaskedMaxima;
void aclnnMaxPool2dWithMask(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding,
                            IntArray dilation, bool ceilMode, Output out, Output indices) {
  const Image image(self, 2);
  const Window window = maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, out);
  const PoolingMask mask(g, image, window, indices);
  const Maxima maxima = windowMaxima(g.load(self), window, DType::kI32);
  g.store(maxima.values, out);
  mask.store(maxima.places, indices);
}

extern constexpr Rules aclnnMaxPool2dWithMaskBackwardRules{kAccumulated, {rule::like(kMaskedMaxima)}, k950};
void aclnnMaxPool2dWithMaskBackward(Graph& g, Input gradOutput, Input self, Input indices, IntArray kernelSize,
                                    IntArray stride, IntArray padding, IntArray dilation, bool ceilMode,
                                    Output gradInput) {
  const Image image(self, 2);
  const Window window = maxPoolingWindow(image, kernelSize, stride, padding, dilation, ceilMode, gradOutput);
  const PoolingMask mask(g, image, window, indices);
  const Value places = mask.holdsPlaces() ? mask.load(indices) : windowMaxima(g.load(self), window, DType::kI32).places;
  storeMaxPoolGradient(g, image, gradOutput, places, gradInput);
}

}  // namespace foothill::ops
