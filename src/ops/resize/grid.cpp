#include "ops/common/images.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/sampler.h"

namespace foothill::ops {
namespace {

constexpr Rules kSampling{kAccumulated,
                          {rule::dtypes("input grid", kFloats), rule::sameDType("input out gradOutput inputGrad"),
                           rule::sameDType("grid gridGrad"), rule::plainFormat("input out gradOutput"),
                           rule::range("interpolationMode paddingMode", 0, 2), rule::length("outputMask", 2, 2)}};
constexpr Rules kSampling2d{kAccumulated, {rule::like(kSampling), rule::rank("input grid", 4)}};
constexpr Rules kSampling3d{kAccumulated, {rule::like(kSampling), rule::rank("input grid", 5)}};

// Sampling at the points of a grid [N, points..., axes], whose coordinates run from -1 to 1, last axis first.
class GridSampling {
 public:
  GridSampling(Graph& g, const Image& image, Input grid, int64_t interpolationMode, int64_t paddingMode,
               bool alignCorners, Input sampled)
      : g_(g), image_(image), grid_(grid) {
    const int axes = image.axes();
    image.requirePixels();
    require::shapeIs(grid, joined(joined(Shape{image.leading()[0]}, points()), Shape{axes}));
    image.requireLike(sampled, points());
    method_ = {static_cast<Sampler::Interpolation>(interpolationMode), static_cast<Sampler::Outside>(paddingMode),
               alignCorners};
  }

  void forward(Output out) const { image_.store(splitAxis(sampler().sample(wide(image_.load(g_))), 2, points()), out); }

  void backward(Input gradOutput, BoolArray outputMask, OptionalOutput inputGrad, OptionalOutput gridGrad) const {
    const auto [ofImage, ofGrid] = outputsIf(outputMask, inputGrad, gridGrad);
    const Sampler at = sampler();
    const Value grad = flatten(wide(image_.load(g_, gradOutput)), 2);
    if (ofImage) {
      require::sameShape(inputGrad, image_.operand());
      image_.store(at.imageGradient(grad), inputGrad);
    }
    if (!ofGrid) return;
    require::sameShape(gridGrad, grid_);
    const auto gradients = at.coordinateGradients(wide(image_.load(g_)), grad);
    Value parts[Window::kMaxAxes];
    size_t count = 0;
    for (int axis = image_.axes() - 1; axis >= 0; --axis) {
      parts[count++] = unsqueeze(gradients[static_cast<size_t>(axis)] * halfWidth(axis), 2);
    }
    g_.store(reshape(concat(List<Value>(parts, count), 2), grid_.shape()), gridGrad);
  }

 private:
  Dims points() const { return grid_.shape().part(1, grid_.rank() - 1); }
  double halfWidth(int axis) const {
    return static_cast<double>(image_.extents()[axis] - (method_.alignCorners ? 1 : 0)) / 2;
  }

  Sampler sampler() const {
    const int axes = image_.axes();
    const Value grid = flatten(g_.load(grid_, widened(image_.operand().dtype())), 1, axes);
    Value coordinates[Window::kMaxAxes];
    for (int axis = 0; axis < axes; ++axis) {
      coordinates[axis] = (pick(grid, 2, axes - 1 - axis) + 1) * halfWidth(axis) - (method_.alignCorners ? 0 : 0.5);
    }
    return {List<Value>(coordinates, static_cast<size_t>(axes)), image_.extents(), method_};
  }

  Graph& g_;
  const Image& image_;
  const Operand& grid_;
  Sampler::Method method_;
};

}  // namespace

extern constexpr Rules aclnnGridSampler2DRules = kSampling2d;
void aclnnGridSampler2D(Graph& g, Input input, Input grid, int64_t interpolationMode, int64_t paddingMode,
                        bool alignCorners, Output out) {
  GridSampling(g, {input, 2}, grid, interpolationMode, paddingMode, alignCorners, out).forward(out);
}

extern constexpr Rules aclnnGridSampler3DRules = kSampling3d;
void aclnnGridSampler3D(Graph& g, Input input, Input grid, int64_t interpolationMode, int64_t paddingMode,
                        bool alignCorners, Output out) {
  GridSampling(g, {input, 3, Image::kByLabel}, grid, interpolationMode, paddingMode, alignCorners, out).forward(out);
}

extern constexpr Rules aclnnGridSampler2DBackwardRules = kSampling2d;
void aclnnGridSampler2DBackward(Graph& g, Input gradOutput, Input input, Input grid, int64_t interpolationMode,
                                int64_t paddingMode, bool alignCorners, BoolArray outputMask, OptionalOutput inputGrad,
                                OptionalOutput gridGrad) {
  GridSampling(g, {input, 2}, grid, interpolationMode, paddingMode, alignCorners, gradOutput)
      .backward(gradOutput, outputMask, inputGrad, gridGrad);
}

extern constexpr Rules aclnnGridSampler3DBackwardRules = kSampling3d;
void aclnnGridSampler3DBackward(Graph& g, Input gradOutput, Input input, Input grid, int64_t interpolationMode,
                                int64_t paddingMode, bool alignCorners, BoolArray outputMask, OptionalOutput inputGrad,
                                OptionalOutput gridGrad) {
  GridSampling(g, {input, 3, Image::kByLabel}, grid, interpolationMode, paddingMode, alignCorners, gradOutput)
      .backward(gradOutput, outputMask, inputGrad, gridGrad);
}

extern constexpr Rules aclnnAffineGridRules{kAccumulated,
                                            {rule::dtypes("theta", kSingleOrHalf), rule::sameDType("theta out"),
                                             rule::length("size", 4, 5), rule::range("size", 0)}};
void aclnnAffineGrid(Graph& g, Input theta, IntArray size, bool alignCorners, Output out) {
  const int axes = size.count() - 2;
  const Shape shape = perAxis(size, size.count());
  require::shapeIs(theta, Shape{shape[0], axes, axes + 1});
  require::shapeIs(out, joined(spliced(shape, 1, {}), Shape{axes}));

  Value matrix = g.loadWide(theta);
  for (int axis = 0; axis < axes; ++axis) matrix = unsqueeze(matrix, 1);
  Value points = pick(matrix, -1, axes);
  for (int axis = 0; axis < axes; ++axis) {
    const int64_t extent = shape[2 + axis];
    const Value centred = cast(2 * iota(g, extent) - (extent - 1), DType::kF32);
    const Value coordinate = centred / (alignCorners && extent > 1 ? extent - 1 : extent);
    points = points + pick(matrix, -1, axes - 1 - axis) * withUnitAxes(coordinate, axes - axis);
  }
  g.store(points, out);
}

}  // namespace foothill::ops
