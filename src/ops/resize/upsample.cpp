#include <algorithm>
#include <charconv>
#include <cmath>

#include "math/axis.h"
#include "ops/common/taps.h"

namespace foothill::ops {
namespace {

constexpr Rules kResizing{
    kAccumulated,
    {rule::sameDType("@inputs @outputs"), rule::plainFormat("@inputs @outputs"), rule::range("outputSize", 1)}};
template <int kAxes>
constexpr Rules kCopying{kExact,
                         {rule::dtypes("@inputs", kFloats | DTypeSet{DType::kU8}), rule::like(kResizing),
                          rule::rank("@inputs @outputs", kAxes + 2)}};
template <int kAxes>
constexpr Rules kInterpolating{
    kAccumulated, {rule::dtypes("@inputs", kFloats), rule::like(kResizing), rule::rank("@inputs @outputs", kAxes + 2)}};

enum class Filter { kNearest, kNearestExact, kLinear, kCubic, kAntialiasedLinear, kAntialiasedCubic };

struct Resizing {
  Filter filter;
  // For each axis, the result's extent over the source's. One that is not positive is worked out from the extents.
  std::initializer_list<double> scales;
  bool alignCorners = false;

  int axes() const { return static_cast<int>(scales.size()); }
};

// The taps of one axis. Coordinates are computed in `dtype`, as PyTorch does, since rounding decides what is nearest.
class ResizedAxis {
 public:
  ResizedAxis(Graph& g, int64_t from, int64_t to, double scale, bool alignCorners, DType dtype)
      : g_(g), from_(from), to_(to), alignCorners_(alignCorners), dtype_(dtype) {
    const auto source = static_cast<double>(from), result = static_cast<double>(to);
    if (alignCorners) {
      step_ = to > 1 ? (source - 1) / (result - 1) : 0;
    } else {
      step_ = scale > 0 ? 1 / scale : source / result;
    }
  }

  Taps taps(Filter filter) const {
    if (from_ == to_ && (step_ == 1 || filter == Filter::kLinear)) return {};
    switch (filter) {
      case Filter::kNearest:
        return {places(results() * step_), {}};
      case Filter::kNearestExact:
        return {places(centres()), {}};
      case Filter::kLinear: {
        // Past the last element both taps read it, and a weight of 0 would make NaN of an infinity there.
        const Value exact = coordinates();
        const Value at = where(exact > from_ - 1, static_cast<double>(from_) - 0.5, maximum(exact, 0));
        const Value near = floor(at) + offsets(2);
        return {places(near), 1 - abs(at - near)};
      }
      case Filter::kCubic: {
        const Value at = coordinates(), near = floor(at) + (offsets(4) - 1);
        return {places(near), cubicWeight(abs(at - near), kSharpCubic)};
      }
      default:
        return antialiased(filter == Filter::kAntialiasedCubic);
    }
  }

 private:
  Value results() const { return cast(unsqueeze(iota(g_, to_), 0), dtype_); }
  Value offsets(int64_t count) const { return cast(unsqueeze(iota(g_, count), 1), dtype_); }
  Value centres() const { return (results() + 0.5) * step_; }
  Value coordinates() const { return alignCorners_ ? results() * step_ : centres() - 0.5; }
  Value places(Value at) const { return clamp(cast(at, DType::kI64), 0, from_ - 1); }

  // The filter is stretched to the distance between results, and cut off at the edges.
  Taps antialiased(bool cubic) const {
    const double stretch = std::max(step_, 1.0), radius = cubic ? 2 : 1, support = radius * stretch;
    const auto count = static_cast<int64_t>(std::min(2 * std::ceil(support) + 1, static_cast<double>(from_)));
    const Value centre = centres();
    const Value near = maximum(floor(centre - support + 0.5), 0) + offsets(count);
    const Value distance = abs((near - centre + 0.5) / stretch);
    const Value weights =
        where((distance < radius) & (near < from_), cubic ? cubicWeight(distance, -0.5) : 1 - distance, 0);
    const Value total = sum(weights, 0);
    return {places(near), where(equal(total, 0), weights, weights / total), true};
  }

  Graph& g_;
  int64_t from_;
  int64_t to_;
  bool alignCorners_;
  DType dtype_;
  double step_;
};

struct ResizingTaps {
  Taps along[Window::kMaxAxes];
  size_t axes = 0;

  ResizingTaps(Graph& g, const Resizing& resizing, Dims from, Dims to, DType data) {
    const DType dtype = data == DType::kF64 ? data : DType::kF32;
    for (const double scale : resizing.scales) {
      if (!std::isfinite(scale)) refuse("a scale is {}, but must be finite", scale);
      const auto axis = static_cast<int>(axes);
      along[axes++] = ResizedAxis(g, from[axis], to[axis], scale, resizing.alignCorners, dtype).taps(resizing.filter);
    }
  }
  List<Taps> list() const { return List<Taps>(along, axes); }
};

// A scale of 1.7 must choose the same elements whether it comes as a float, or as a double as it does to the gradient.
// So a float that is the nearest to a number of six digits stands for that number.
double meantScale(float scale) {
  char digits[16];
  const char* end = std::to_chars(digits, std::end(digits), scale, std::chars_format::scientific, 5).ptr;
  double decimal = 0;
  std::from_chars(digits, end, decimal);
  return static_cast<float>(decimal) == scale ? decimal : scale;
}

void upsample(Graph& g, Input self, IntArray outputSize, const Resizing& resizing, Output out) {
  const Image image(self, resizing.axes(), Image::kByLabel);
  image.requirePixels();
  const Shape extents = perAxis(outputSize, resizing.axes());
  image.requireLike(out, extents);

  const ResizingTaps taps(g, resizing, image.extents(), extents, self.dtype());
  image.store(applyTaps(image.load(g), taps.list(), out.dtype()), out);
}

void upsampleBackward(Graph& g, Input grad, IntArray outputSize, IntArray inputSize, const Resizing& resizing,
                      Output out) {
  const Image image(out, resizing.axes(), Image::kByLabel);
  image.requirePixels();
  // Callers give it either in the tensor's own order or with the channels second.
  if (inputSize.dims() != Dims(joined(image.leading(), image.extents()))) require::shapeIs(out, inputSize.dims());
  const Shape extents = perAxis(outputSize, resizing.axes());
  image.requireLike(grad, extents);

  const ResizingTaps taps(g, resizing, image.extents(), extents, out.dtype());
  image.store(applyTapsBackward(image.load(g, grad), taps.list(), image.extents(), out.dtype()), out);
}

}  // namespace

extern constexpr Rules aclnnUpsampleNearest1dRules = kCopying<1>;
void aclnnUpsampleNearest1d(Graph& g, Input self, IntArray outputSize, Output out) {
  upsample(g, self, outputSize, {Filter::kNearest, {0}}, out);
}

extern constexpr Rules aclnnUpsampleNearest1dBackwardRules = kInterpolating<1>;
void aclnnUpsampleNearest1dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize, double scales,
                                    Output out) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kNearest, {scales}}, out);
}

extern constexpr Rules aclnnUpsampleNearest1dV2Rules = kCopying<1>;
void aclnnUpsampleNearest1dV2(Graph& g, Input self, IntArray outputSize, float scaleL, Output out) {
  upsample(g, self, outputSize, {Filter::kNearest, {meantScale(scaleL)}}, out);
}

extern constexpr Rules aclnnUpsampleNearest2dRules = kCopying<2>;
void aclnnUpsampleNearest2d(Graph& g, Input self, IntArray outputSize, Output out) {
  upsample(g, self, outputSize, {Filter::kNearest, {0, 0}}, out);
}

extern constexpr Rules aclnnUpsampleNearest2dBackwardRules = kInterpolating<2>;
void aclnnUpsampleNearest2dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize, double scalesH,
                                    double scalesW, Output gradInput) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kNearest, {scalesH, scalesW}}, gradInput);
}

extern constexpr Rules aclnnUpsampleNearest2dV2Rules = kCopying<2>;
void aclnnUpsampleNearest2dV2(Graph& g, Input self, IntArray outputSize, float scalesH, float scalesW, Output out) {
  upsample(g, self, outputSize, {Filter::kNearest, {meantScale(scalesH), meantScale(scalesW)}}, out);
}

extern constexpr Rules aclnnUpsampleNearest3dRules = kCopying<3>;
void aclnnUpsampleNearest3d(Graph& g, Input self, IntArray outputSize, double scalesD, double scalesH, double scalesW,
                            Output out) {
  upsample(g, self, outputSize, {Filter::kNearest, {scalesD, scalesH, scalesW}}, out);
}

extern constexpr Rules aclnnUpsampleNearest3dBackwardRules = kInterpolating<3>;
void aclnnUpsampleNearest3dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize, double scalesD,
                                    double scalesH, double scalesW, Output gradInput) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kNearest, {scalesD, scalesH, scalesW}}, gradInput);
}

extern constexpr Rules aclnnUpsampleNearestExact1dRules = kCopying<1>;
void aclnnUpsampleNearestExact1d(Graph& g, Input self, IntArray outputSize, double scales, Output out) {
  upsample(g, self, outputSize, {Filter::kNearestExact, {scales}}, out);
}

extern constexpr Rules aclnnUpsampleNearestExact1dBackwardRules = kInterpolating<1>;
void aclnnUpsampleNearestExact1dBackward(Graph& g, Input gradOutput, IntArray outputSize, IntArray inputSize,
                                         double scales, Output out) {
  upsampleBackward(g, gradOutput, outputSize, inputSize, {Filter::kNearestExact, {scales}}, out);
}

extern constexpr Rules aclnnUpsampleNearestExact2dRules = kCopying<2>;
void aclnnUpsampleNearestExact2d(Graph& g, Input self, IntArray outputSize, double scalesH, double scalesW,
                                 Output out) {
  upsample(g, self, outputSize, {Filter::kNearestExact, {scalesH, scalesW}}, out);
}

extern constexpr Rules aclnnUpsampleNearestExact2dBackwardRules = kInterpolating<2>;
void aclnnUpsampleNearestExact2dBackward(Graph& g, Input gradOutput, IntArray outputSize, IntArray inputSize,
                                         double scalesH, double scalesW, Output out) {
  upsampleBackward(g, gradOutput, outputSize, inputSize, {Filter::kNearestExact, {scalesH, scalesW}}, out);
}

extern constexpr Rules aclnnUpsampleNearestExact3dRules = kCopying<3>;
void aclnnUpsampleNearestExact3d(Graph& g, Input self, IntArray outputSize, double scalesD, double scalesH,
                                 double scalesW, Output out) {
  upsample(g, self, outputSize, {Filter::kNearestExact, {scalesD, scalesH, scalesW}}, out);
}

extern constexpr Rules aclnnUpsampleNearestExact3dBackwardRules = kInterpolating<3>;
void aclnnUpsampleNearestExact3dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize,
                                         double scalesD, double scalesH, double scalesW, Output gradInput) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kNearestExact, {scalesD, scalesH, scalesW}}, gradInput);
}

extern constexpr Rules aclnnUpsampleLinear1dRules = kInterpolating<1>;
void aclnnUpsampleLinear1d(Graph& g, Input self, IntArray outputSize, bool alignCorners, double scale, Output out) {
  upsample(g, self, outputSize, {Filter::kLinear, {scale}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleLinear1dBackwardRules = kInterpolating<1>;
void aclnnUpsampleLinear1dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize, bool alignCorners,
                                   double scales, Output out) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kLinear, {scales}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleBilinear2dRules = kInterpolating<2>;
void aclnnUpsampleBilinear2d(Graph& g, Input self, IntArray outputSize, bool alignCorners, double scalesH,
                             double scalesW, Output out) {
  upsample(g, self, outputSize, {Filter::kLinear, {scalesH, scalesW}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleBilinear2dAARules = kInterpolating<2>;
void aclnnUpsampleBilinear2dAA(Graph& g, Input input, IntArray outputSize, bool alignCorners, double scalesH,
                               double scalesW, Output out) {
  upsample(g, input, outputSize, {Filter::kAntialiasedLinear, {scalesH, scalesW}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleBilinear2dAABackwardRules = kInterpolating<2>;
void aclnnUpsampleBilinear2dAABackward(Graph& g, Input gradOutput, IntArray outputSize, IntArray inputSize,
                                       bool alignCorners, double scalesH, double scalesW, Output out) {
  upsampleBackward(g, gradOutput, outputSize, inputSize, {Filter::kAntialiasedLinear, {scalesH, scalesW}, alignCorners},
                   out);
}

extern constexpr Rules aclnnUpsampleBilinear2dBackwardRules = kInterpolating<2>;
void aclnnUpsampleBilinear2dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize,
                                     bool alignCorners, double scalesH, double scalesW, Output out) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kLinear, {scalesH, scalesW}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleBilinear2dBackwardV2Rules = kInterpolating<2>;
void aclnnUpsampleBilinear2dBackwardV2(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize,
                                       bool alignCorners, double scalesH, double scalesW, Output out) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kLinear, {scalesH, scalesW}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleTrilinear3dRules = kInterpolating<3>;
void aclnnUpsampleTrilinear3d(Graph& g, Input self, IntArray outputSize, bool alignCorners, double scalesD,
                              double scalesH, double scalesW, Output out) {
  upsample(g, self, outputSize, {Filter::kLinear, {scalesD, scalesH, scalesW}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleTrilinear3dBackwardRules = kInterpolating<3>;
void aclnnUpsampleTrilinear3dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize,
                                      bool alignCorners, double scalesD, double scalesH, double scalesW,
                                      Output gradInput) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kLinear, {scalesD, scalesH, scalesW}, alignCorners},
                   gradInput);
}

extern constexpr Rules aclnnUpsampleBicubic2dRules = kInterpolating<2>;
void aclnnUpsampleBicubic2d(Graph& g, Input self, IntArray outputSize, bool alignCorners, double scalesH,
                            double scalesW, Output out) {
  upsample(g, self, outputSize, {Filter::kCubic, {scalesH, scalesW}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleBicubic2dAARules = kInterpolating<2>;
void aclnnUpsampleBicubic2dAA(Graph& g, Input x, IntArray outputSize, bool alignCorners, double scalesH, double scalesW,
                              Output out) {
  upsample(g, x, outputSize, {Filter::kAntialiasedCubic, {scalesH, scalesW}, alignCorners}, out);
}

extern constexpr Rules aclnnUpsampleBicubic2dAAGradRules = kInterpolating<2>;
void aclnnUpsampleBicubic2dAAGrad(Graph& g, Input gradOutput, IntArray outputSize, IntArray inputSize,
                                  bool alignCorners, double scalesH, double scalesW, Output out) {
  upsampleBackward(g, gradOutput, outputSize, inputSize, {Filter::kAntialiasedCubic, {scalesH, scalesW}, alignCorners},
                   out);
}

extern constexpr Rules aclnnUpsampleBicubic2dBackwardRules = kInterpolating<2>;
void aclnnUpsampleBicubic2dBackward(Graph& g, Input gradOut, IntArray outputSize, IntArray inputSize, bool alignCorners,
                                    double scalesH, double scalesW, Output gradInput) {
  upsampleBackward(g, gradOut, outputSize, inputSize, {Filter::kCubic, {scalesH, scalesW}, alignCorners}, gradInput);
}

}  // namespace foothill::ops
