// For each group, the results are the product of the filters, [M, C K...], and the patches, [C K..., N O...].
#include <algorithm>
#include <optional>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/conv/depthwise.h"
#include "backends/cpu/nodes/conv/staged_images.h"
#include "backends/cpu/nodes/matmul/product.h"

namespace foothill::backends::cpu {
namespace {

// The one stride that walks these axes in row-major order, if there is one.
std::optional<int64_t> evenStride(Dims shape, Dims strides, Axes axes) {
  int64_t stride = 1;
  int64_t count = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (!axes.contains(axis) || shape[axis] == 1) continue;
    if (count == 1) stride = strides[axis];
    if (strides[axis] != saturatedProduct(stride, count)) return std::nullopt;
    count *= shape[axis];
  }
  return stride;
}

// A view that the routine uses where it lies, or else as an F32 copy in the scratch memory.
struct ConvolvedView {
  std::byte* data;
  DType dtype;
  Dims shape;
  Shape strides;

  explicit ConvolvedView(const View& view)
      : data(view.data), dtype(view.dtype), shape(view.shape), strides(view.strides) {}
  View view() const { return {data, dtype, shape, strides}; }
  std::byte* at(int64_t first, int64_t second) const {
    return data + (first * strides[0] + second * strides[1]) * sizeOf(dtype);
  }
  // Whole cache lines.
  int64_t floatBytes() const { return saturatedProduct(divideUp(elementCount(shape), 16), kCacheLine); }
};

class ConvolutionRun {
 public:
  explicit ConvolutionRun(const Job& job)
      : job_(job), w_(job.inputs[node::Convolution::w]), y_(job.outputs[0]), images_(job) {
    const int rank = y_.shape.size();
    const Axes image = Axes::range(kFirstImageAxis, rank);
    results_ = elementCount(y_.shape.part(kFirstImageAxis, rank));
    packs_ = w_.shape[1] >= kPackedFromFilters;

    for (int axis = kFirstImageAxis; axis < rank; ++axis) {
      if (w_.strides[axis] >= 0) continue;
      firstWeight_ += (w_.shape[axis] - 1) * w_.strides[axis];
      w_.strides[axis] = -w_.strides[axis];
    }
    copiesWeights_ = !packs_ || evenStride(w_.shape, w_.strides, Axes::range(2, rank)) != 1;

    const bool evenBatch = evenStride(y_.shape, y_.strides, image | Axes::only(0)) == 1;
    batchOfProduct_ = packs_ && (evenBatch || results_ < kOwnPanelsFromResults) ? y_.shape[0] : 1;
    copiesResults_ =
        batchOfProduct_ > 1 ? !evenBatch || images_.hasBatchInside() : evenStride(y_.shape, y_.strides, image) != 1;

    const View& x = job.inputs[node::Convolution::x];
    const bool onePixel = elementCount(w_.shape.part(kFirstImageAxis, rank)) == 1;
    bool aligned = x.shape.part(kFirstImageAxis, rank) == y_.shape.part(kFirstImageAxis, rank);
    for (size_t i = 0; i < job.attributes.size(); i += 3)
      aligned = aligned && job.attributes[i] == 1 && job.attributes[i + 2] == 0;
    if (packs_ && batchOfProduct_ == 1 && onePixel && aligned) pixelStride_ = evenStride(x.shape, x.strides, image);
  }

  uint64_t scratchBytes() const {
    const __int128_t bytes = __int128_t{pixelStride_ ? 0 : images_.bytes()} + (copiesWeights_ ? w_.floatBytes() : 0) +
                             (copiesResults_ ? y_.floatBytes() : 0);
    return static_cast<uint64_t>(std::min<__int128_t>(bytes, INT64_MAX));
  }

  const char* run() {
    std::byte* scratch = job_.scratch;
    w_.data += firstWeight_ * sizeOf(w_.dtype);
    if (copiesWeights_) {
      const ConvolvedView original = w_;
      w_ = ConvolvedView({scratch, DType::kF32, w_.shape, denseStrides(w_.shape)});
      copy(w_.view(), original.view());
      scratch += w_.floatBytes();
    }
    if (copiesResults_) {
      // As [G, M, N, O...], or [G, M, O..., N].
      y_.data = scratch;
      y_.strides = denseStrides(y_.shape);
      y_.strides[0] = results_;
      if (images_.hasBatchInside()) {
        for (int axis = kFirstImageAxis; axis < y_.shape.size(); ++axis) y_.strides[axis] *= y_.shape[0];
        y_.strides[0] = 1;
      }
      y_.strides[2] = results_ * y_.shape[0];
      y_.strides[1] = y_.strides[2] * y_.shape[2];
      scratch += y_.floatBytes();
    }
    if (!pixelStride_) images_.fill(scratch);
    packs_ ? multiply() : filter();
    if (copiesResults_) copy(job_.outputs[0], y_.view());
    if (pixelStride_) return "product";
    return packs_ ? "packed patches" : "filters";
  }

 private:
  int64_t groups() const { return y_.shape[1]; }
  ProductSize size() const {
    return {y_.shape[0] / batchOfProduct_ * groups(), y_.shape[2], batchOfProduct_ * results_,
            elementCount(w_.shape.part(2, w_.shape.size()))};
  }
  Patches patchesOf(int64_t item) const { return images_.patches(item / groups(), batchOfProduct_, item % groups()); }

  ProductOperands operandsOf(int64_t item) const {
    const int64_t image = item / groups(), group = item % groups();
    ProductOperands operands{
        {w_.at(group, 0), w_.dtype, w_.strides[1], 1}, {}, {}, {y_.at(image, group), DType::kF32, y_.strides[2], 1}};
    if (const View* biases = job_.optional(node::Convolution::bias)) {
      const Matrix bias = matrixOf(*biases).from(group, 0);
      operands.bias = {bias.data, bias.dtype, bias.columnStride, 0};
    }
    if (pixelStride_) {
      const ConvolvedView x(job_.inputs[node::Convolution::x]);
      operands.b.codes = {x.at(image, group), x.dtype, x.strides[2], *pixelStride_};
    }
    return operands;
  }

  void multiply() const {
    const auto operands = [&](int64_t item) { return operandsOf(item); };
    if (pixelStride_) return multiplyPacked(size(), operands);
    multiplyPacked(size(), operands, [&](int64_t item, const WeightBlock& block, const Panels& to) {
      packPatches(patchesOf(item), block, to);
    });
  }

  // A task is some rows of one image's results for one group.
  void filter() const {
    const ProductSize all = size();
    const Patches model = patchesOf(0);
    const auto runs = static_cast<int64_t>(model.runs.size());
    const int64_t runsOfTask = divideUp(kFilteredResults, model.runLength), tasksOfItem = divideUp(runs, runsOfTask);
    forRanges(all.count * tasksOfItem, all.multiplyAdds(), [&](int64_t begin, int64_t end) {
      for (int64_t task = begin; task < end; ++task) {
        const int64_t item = task / tasksOfItem, first = task % tasksOfItem * runsOfTask;
        const ProductOperands operands = operandsOf(item);
        Patches patches = patchesOf(item);
        patches.runs =
            patches.runs.subspan(static_cast<size_t>(first), static_cast<size_t>(std::min(runsOfTask, runs - first)));
        float biases[kPackedFromFilters] = {};
        if (operands.bias) widenMatrix(operands.bias, all.rows, 1, {biases, 1});
        for (int64_t row = 0; row < all.rows; ++row) {
          filterPatches(patches, asFloatRows(operands.a)[row], biases[row],
                        operands.c.from(row, first * model.runLength).data);
        }
      }
    });
  }

  const Job& job_;
  ConvolvedView w_;  // with its taps in the order of memory
  ConvolvedView y_;
  StagedImages images_;
  int64_t firstWeight_ = 0;
  int64_t results_;         // of one filter for one image
  int64_t batchOfProduct_;  // 1 or all
  bool packs_;
  bool copiesWeights_;
  bool copiesResults_;
  // Set if the patches are x itself.
  std::optional<int64_t> pixelStride_;
};

}  // namespace

const NodeTraits traits::kConvolution{
    .run =
        [](const Job& job) { return suitsLanes(job, false) ? convolveInLanes(job, false) : ConvolutionRun(job).run(); },
    .scratchBytes = [](const Job& job) { return suitsLanes(job, false) ? 0 : ConvolutionRun(job).scratchBytes(); },
    .writesAnyView = true,
};

}  // namespace foothill::backends::cpu
