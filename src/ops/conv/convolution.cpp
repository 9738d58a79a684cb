#include "math/convolution.h"

#include <vector>

#include "math/axis.h"
#include "math/products.h"
#include "ops/common/images.h"
#include "ops/common/optional_outputs.h"

namespace foothill::ops {
namespace {

constexpr Rules kConvolving{
    kAccumulated,
    {rule::dtypes("@inputs @outputs",
                  {.any = kSingleOrHalf | DTypeSet{DType::kHiFloat8, DType::kE4M3}, .ascend910B = kSingleOrHalf}),
     rule::plainFormat("@inputs output out"), rule::range("stride dilation kernelSize", 1),
     rule::range("groups", 1, kMaxImageExtent), rule::range("padding outputPadding", 0),
     rule::range("pad", 0, kMaxImageExtent), rule::range("cubeMathType", 0, 4)}};

// Those that op-plugin gives for its quantised convolution, on the same unit. One along a line has none.
void requireLimitsOf910B(const Window& window) {
  if (window.axes != 2 || (window[0].size == 1 && window[0].count == 1)) return;
  for (const Slide& slide : {window[0], window[1]}) {
    require::within("the size of the window", slide.size, 1, 255);
    require::within("padding", std::max(slide.before, slide.after), 0, 255);
    require::within("dilation", slide.dilation, 1, 255);
    // Patches that only tile the image become a product.
    if (slide.stride != slide.span()) require::within("stride", slide.stride, 1, 63);
  }
}

Value loadConvolvable(Graph& g, Input operand) {
  if (!operand) return {};
  return g.load(operand, kFloat8.contains(operand.dtype()) ? DType::kF32 : operand.dtype());
}

Value loadFactor(Graph& g, Input operand, int8_t cubeMathType) {
  return roundedForCube(loadConvolvable(g, operand), cubeMathType);
}

// These two let a chip round each factor to HF32, which errs far more.
Accuracy accuracyOf(int8_t cubeMathType) {
  return cubeMathType == 1 || cubeMathType == 3 ? Accuracy::kRelaxed : Accuracy::kFull;
}

// A padding may also give both ends of each axis in turn.
WindowNumbers convolutionNumbers(Input weight, IntArray stride, IntArray padding, IntArray dilation) {
  const int axes = weight.rank() - 2;
  WindowNumbers numbers{
      Shape(weight.shape().part(2, weight.rank())), perAxis(stride, axes), perAxis(dilation, axes), {}, {}};
  if (padding.count() != 2 * axes) {
    numbers.before = numbers.after = perAxis(padding, axes);
    return numbers;
  }
  const Shape ends = perAxis(padding, 2 * axes);
  for (int axis = 0; axis < axes; ++axis) {
    numbers.before.push(ends[2 * axis]);
    numbers.after.push(ends[2 * axis + 1]);
  }
  return numbers;
}

// The window that takes the result of a transposed convolution back to its input.
Window transposedWindow(Dims counts, const WindowNumbers& numbers, OptionalIntArray outputPadding) {
  const int axes = counts.size();
  const Shape extra = perAxis(outputPadding, axes, repeated(0, axes));
  Window window{axes, {}};
  for (int axis = 0; axis < axes; ++axis) {
    Slide& slide = window[axis];
    slide = {0,
             numbers.size[axis],
             numbers.stride[axis],
             numbers.dilation[axis],
             numbers.before[axis],
             numbers.after[axis],
             counts[axis]};
    require::within(outputPadding.name(), extra[axis], 0, std::max(slide.stride, slide.dilation) - 1);
    slide.extent = slide.reach() - slide.before - slide.after + extra[axis];
    require::within("an extent of the result", slide.extent, 0, kMaxImageExtent);
  }
  return window;
}

// The checked shapes of a convolution, and its arithmetic in both directions.
class Convolution {
 public:
  Convolution(Chip chip, Input input, Input weight, IntArray stride, IntArray padding, IntArray dilation,
              bool transposed, OptionalIntArray outputPadding, int64_t groups)
      : transposed_(transposed), groups_(groups) {
    require::rankIs(weight, input.rank());
    const Image image(input, input.rank() - 2);
    Image(weight, image.axes()).requirePixels();
    const int64_t rows = weight.shape()[0], columns = weight.shape()[1] * groups;
    if (rows % groups != 0)
      refuse("{} has shape {}, but its first extent must be a multiple of groups, {}", weight.name(), weight.shape(),
             groups);
    if (input.shape()[1] != (transposed ? rows : columns)) {
      refuse("{} has shape {}, but {} of shape {} in {} groups needs {} channels", input.name(), input.shape(),
             weight.name(), weight.shape(), groups, transposed ? rows : columns);
    }
    const WindowNumbers numbers = convolutionNumbers(weight, stride, padding, dilation);
    window_ = transposed ? transposedWindow(image.extents(), numbers, outputPadding)
                         : windowOver(input.name(), image.extents(), numbers);
    if (chip == Chip::k910B) requireLimitsOf910B(window_);
    result_ = window_.shape(Shape{input.shape()[0], transposed ? columns : rows},
                            transposed ? &Slide::extent : &Slide::count);
  }

  Dims resultShape() const { return result_; }
  int64_t channels() const { return result_[1]; }
  // Long frames side by side on one line, as of sound. A 910B multiplies these without HF32.
  bool takesLongFrames() const {
    return !transposed_ && window_.axes == 1 && window_[0].stride == window_[0].size && window_[0].stride > 63;
  }

  Value result(Value x, Value w, Value bias, Accuracy accuracy) const {
    return (transposed_ ? convolveTransposed : convolve)(x, w, bias, window_, groups_, accuracy);
  }
  Value inputGradient(Value grad, Value w, Accuracy accuracy) const {
    return (transposed_ ? convolve : convolveTransposed)(grad, w, {}, window_, groups_, accuracy);
  }
  Value weightGradient(Value grad, Value x) const {
    return convolutionWeightGradient(transposed_ ? grad : x, transposed_ ? x : grad, window_, groups_);
  }

 private:
  bool transposed_;
  int64_t groups_;
  Window window_;
  Shape result_;
};

Value channelSums(Value grad) {
  return reshape(sum(wide(grad), Axes::all(grad.rank()) - Axes::only(1)), Shape{grad.extent(1)});
}

// For input [T, B, C] and weight [K, C, M].
Window windowInTime(Input input, Input weight, Input bias, int64_t pad, Input result) {
  require::within("the first extent of the input", input.shape()[0], 0, kMaxImageExtent);
  require::within("the first extent of weight", weight.shape()[0], 1, kMaxImageExtent);
  const int64_t channels = weight.shape()[2];
  require::shapeIs(weight, Shape{weight.shape()[0], input.shape()[2], channels});
  require::shapeIs(bias, Shape{channels});
  const Window window =
      windowOver(input.name(), input.shape().part(0, 1), {{weight.shape()[0]}, {1}, {1}, {pad}, {pad}});
  require::shapeIs(result, Shape{window[0].count, input.shape()[1], channels});
  return window;
}

// As in PyTorch, a convolution in time passes over its padding, so it is a transposed one with the taps reversed.
Value convolvedInTime(Value x, Value w, Value bias, const Slide& slide) {
  const int64_t unreached = std::max<int64_t>(slide.before - (slide.size - 1), 0);
  const int64_t cut = slide.size - 1 - slide.before + unreached;
  const Window spreading{1, {{slide.count - 2 * unreached, slide.size, 1, 1, cut, cut, slide.extent}}};
  const Value y = convolveTransposed(moveAxis(x, 0, 2), moveAxis(flip(w, 0), 0, 2), {}, spreading, 1);
  return moveAxis(padAlong(y, 2, unreached, unreached), 2, 0) + wide(bias);
}

// For each tap, a product over the times at which it reads no padding.
Value weightGradientInTime(Value x, Value grad, const Slide& slide) {
  std::vector<Value> taps;
  for (int64_t shift = -slide.before; shift < slide.size - slide.before; ++shift) {
    const int64_t first = std::max<int64_t>(-shift, 0);
    const int64_t count = std::max<int64_t>(std::min(slide.count, slide.extent - shift) - first, 0);
    const Value read = flatten(slice(x, 0, first + shift, count), 0, 1),
                fed = flatten(slice(grad, 0, first, count), 0, 1);
    taps.push_back(unsqueeze(matmul(transpose(read), fed, DType::kF32), 0));
  }
  return concat(taps, 0);
}

}  // namespace

extern constexpr Rules aclnnConvolutionRules{kAccumulated, {rule::like(kConvolving), rule::ranks("input", 3, 5)}};
void aclnnConvolution(Graph& g, Input input, Input weight, OptionalInput bias, IntArray stride, IntArray padding,
                      IntArray dilation, bool transposed, OptionalIntArray outputPadding, int64_t groups, Output output,
                      int8_t cubeMathType) {
  const Convolution convolution(g.chip(), input, weight, stride, padding, dilation, transposed, outputPadding, groups);
  require::shapeIs(output, convolution.resultShape());
  Value offsets;
  if (bias) {
    // The channels may have axes of extent 1 around them.
    if (bias.count() != convolution.channels()) require::shapeIs(bias, Shape{convolution.channels()});
    offsets = flatten(loadConvolvable(g, bias));
  }
  const bool staysSingle = g.chip() == Chip::k910B && cubeMathType == 3 && convolution.takesLongFrames();
  const int8_t math = staysSingle ? int8_t{0} : cubeMathType;
  g.store(convolution.result(loadFactor(g, input, math), loadFactor(g, weight, math), offsets, accuracyOf(math)),
          output);
}

extern constexpr Rules aclnnConvDepthwise2dRules{kAccumulated, {rule::like(kConvolving), rule::rank("self weight", 4)}};
void aclnnConvDepthwise2d(Graph& g, Input self, Input weight, IntArray kernelSize, OptionalInput bias, IntArray stride,
                          IntArray padding, IntArray dilation, Output out, int8_t cubeMathType) {
  require::shapeIs(weight, joined(Shape{weight.shape()[0], 1}, perAxis(kernelSize, 2)));
  aclnnConvolution(g, self, weight, bias, stride, padding, dilation, false, NamedArray<int64_t>("outputPadding"),
                   std::max<int64_t>(self.shape()[1], 1), out, cubeMathType);
}

extern constexpr Rules aclnnConvolutionBackwardRules{
    kAccumulated, {rule::like(kConvolving), rule::ranks("input", 3, 5), rule::length("outputMask", 3, 3)}};
void aclnnConvolutionBackward(Graph& g, Input gradOutput, Input input, Input weight, OptionalIntArray biasSizes,
                              IntArray stride, IntArray padding, IntArray dilation, bool transposed,
                              OptionalIntArray outputPadding, int groups, BoolArray outputMask, int8_t cubeMathType,
                              OptionalOutput gradInput, OptionalOutput gradWeight, OptionalOutput gradBias) {
  const Convolution convolution(g.chip(), input, weight, stride, padding, dilation, transposed, outputPadding, groups);
  require::shapeIs(gradOutput, convolution.resultShape());
  const auto [ofInput, ofWeight, ofBias] = outputsIf(outputMask, gradInput, gradWeight, gradBias);
  const auto wanted = [&](OptionalOutput out, Dims shape) {
    if (!out) return false;
    require::shapeIs(out, shape);
    return true;
  };
  if (ofBias && !biasSizes.empty() && biasSizes.dims() != ofBias.shape()) {
    refuse("biasSizes is {}, but must be the shape of gradBias, {}", biasSizes.dims(), ofBias.shape());
  }

  const Value grad = loadFactor(g, gradOutput, cubeMathType);
  if (wanted(ofInput, input.shape()))
    g.store(convolution.inputGradient(grad, loadFactor(g, weight, cubeMathType), accuracyOf(cubeMathType)), gradInput);
  if (wanted(ofWeight, weight.shape()))
    g.store(convolution.weightGradient(grad, loadFactor(g, input, cubeMathType)), gradWeight);
  if (wanted(ofBias, Shape{convolution.channels()})) g.store(channelSums(loadConvolvable(g, gradOutput)), gradBias);
}

extern constexpr Rules aclnnConvTbcRules{kAccumulated, {rule::like(kConvolving), rule::rank("self weight", 3)}};
void aclnnConvTbc(Graph& g, Input self, Input weight, Input bias, int64_t pad, Output output, int8_t cubeMathType) {
  const Window window = windowInTime(self, weight, bias, pad, output);
  if (output.empty()) return;
  const Value x = loadFactor(g, self, cubeMathType), w = loadFactor(g, weight, cubeMathType);
  g.store(convolvedInTime(x, w, loadConvolvable(g, bias), window[0]), output);
}

extern constexpr Rules aclnnConvTbcBackwardRules{
    kAccumulated, {rule::like(kConvolving), rule::plainFormat("@outputs"), rule::rank("input weight", 3)}};
void aclnnConvTbcBackward(Graph& g, Input self, Input input, Input weight, Input bias, int64_t pad, int8_t cubeMathType,
                          Output gradInput, Output gradWeight, Output gradBias) {
  const Window window = windowInTime(input, weight, bias, pad, self);
  require::sameShape(gradInput, input);
  require::sameShape(gradWeight, weight);
  require::sameShape(gradBias, bias);

  const Value grad = loadFactor(g, self, cubeMathType), w = transpose(loadFactor(g, weight, cubeMathType), 0, 2);
  g.store(moveAxis(convolveTransposed(moveAxis(grad, 0, 2), w, {}, window, 1), 2, 0), gradInput);
  g.store(weightGradientInTime(loadFactor(g, input, cubeMathType), grad, window[0]), gradWeight);
  g.store(channelSums(transpose(loadConvolvable(g, self), 1, 2)), gradBias);
}

}  // namespace foothill::ops
