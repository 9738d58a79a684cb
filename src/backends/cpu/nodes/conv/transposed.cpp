// For each group, the weights, [C K..., M], times a band of the features, [M, N O...], give what each tap adds to each
// channel. These shares are summed into the results while they are in the cache. No zero is ever multiplied.
#include <algorithm>
#include <cmath>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/conv/band.h"
#include "backends/cpu/nodes/conv/depthwise.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/conv/patches.h"

namespace foothill::backends::cpu {
namespace {

// A dense F32 copy of `source` whose axis `moved` lies after the axis `after` in memory.
void stageWithAxisMoved(float* to, const View& source, int moved, int after) {
  Shape strides(source.shape);
  int64_t step = 1;
  const auto place = [&](int axis) {
    strides[axis] = source.shape[axis] == 1 ? 0 : step;
    step *= source.shape[axis];
  };
  for (int axis = source.shape.size() - 1; axis >= 0; --axis) {
    if (axis == after) place(moved);
    if (axis != moved) place(axis);
  }
  copy({reinterpret_cast<std::byte*>(to), DType::kF32, source.shape, strides}, source);
}

// A plane is one channel of one image's results, and a task has some planes of some images. The bands depend on the
// shapes alone, and so does the order of every sum.
struct TransposedPlan {
  explicit TransposedPlan(const Job& job);

  Window window{Window::kMaxAxes, {}};
  int64_t images, groups, filters, channels, taps, featuresOfImage, resultsOfPlane;
  // Each group has one channel and so few filters that their features are the shares, with no product.
  bool depthwise;
  Band::Position band{1, 1, 1};
  int64_t imagesOfTask = 1;
  int64_t planesOfTask = 1;
  int64_t planesOfRun;  // within which a task's planes lie: a group's, or all if `depthwise`
  int64_t workBytes;
  // Unless a band's features are rows of y already, they are copied to the scratch memory between two slacks. The
  // weights follow them.
  bool stagesFeatures;
  int64_t stagedFeatures = 0;  // floats, in whole cache lines
};

TransposedPlan::TransposedPlan(const Job& job) {
  const Dims y = job.inputs[node::TransposedConvolution::y].shape, w = job.inputs[node::TransposedConvolution::w].shape;
  const Dims results = job.outputs[0].shape;
  const int rank = y.size();
  for (int axis = kFirstImageAxis; axis < rank; ++axis) {
    const int64_t* numbers = &job.attributes[3 * static_cast<size_t>(axis - kFirstImageAxis)];
    window[Window::kMaxAxes - rank + axis] = {results[axis], w[axis], numbers[0], numbers[1], numbers[2], 0, y[axis]};
  }
  images = y[0];
  groups = y[1];
  filters = y[2];
  channels = w[2];
  taps = elementCount(w.part(kFirstImageAxis, rank));
  featuresOfImage = elementCount(y.part(kFirstImageAxis, rank));
  resultsOfPlane = elementCount(results.part(kFirstImageAxis, rank));
  depthwise = channels == 1 && filters < kPackedFromFilters;

  const int64_t most =
      depthwise ? kFilteredResults : std::clamp<int64_t>(kBandRows * kBandColumns / taps, 16, kBandColumns);
  int64_t columns = 1;
  const auto widen = [&](int64_t& taken, int64_t extent) {
    taken = evenPiece(extent, divideUp(extent, most / columns), 1);
    columns *= taken;
    return taken == extent;
  };
  int axis = Window::kMaxAxes - 1;
  while (axis >= 0 && widen(band[axis], window[axis].count)) --axis;
  if (axis < 0 && !depthwise) widen(imagesOfTask, images);

  const Dims steps = job.inputs[node::TransposedConvolution::y].strides;
  stagesFeatures =
      depthwise || imagesOfTask > 1 || !isContiguous(y.part(kFirstImageAxis, rank), steps.part(kFirstImageAxis, rank));
  if (stagesFeatures) stagedFeatures = saturatedProduct(divideUp(elementCount(y), 16), 16);

  const int64_t multiplyAdds = saturatedProduct(saturatedProduct(elementCount(y), channels), taps);
  workBytes = std::max(multiplyAdds / kMultiplyAddsPerByte, saturatedProduct(elementCount(results), 2 * sizeof(float)));
  planesOfRun = depthwise ? groups : channels;
  const int64_t runs = divideUp(images, imagesOfTask) * (depthwise ? 1 : groups);
  const int64_t fitting = depthwise ? 8 * kFilteredResults / columns : kBandRows / taps;
  const int64_t pieces =
      std::max(divideUp(planesOfRun, std::max<int64_t>(fitting, 1)), divideUp(threadsFor(workBytes), runs));
  planesOfTask = evenPiece(planesOfRun, pieces, planesOfRun / pieces >= 8 ? 8 : 1);
}

class TransposedWorker {
 public:
  TransposedWorker(const Job& job, const TransposedPlan& plan, float* features, float* weights)
      : job_(job),
        plan_(plan),
        features_{features, plan.images * plan.featuresOfImage},
        weights_{weights, plan.filters},
        band_(plan.window),
        width_(plan.depthwise
                   ? 0
                   : evenPiece(plan.imagesOfTask * plan.band[0] * plan.band[1] * plan.band[2], 1, tileColumns())),
        panels_(std::min(plan.filters, kPackedDepth) * width_),
        shares_(plan.depthwise ? 0 : plan.planesOfTask * plan.taps * (width_ + kPatchSlack) + 2 * kPatchSlack) {}

  // `plane` counts the channels of all groups.
  void run(int64_t image, int64_t images, int64_t plane, int64_t planes) {
    for (int64_t each = image; each < image + images; ++each) startWithBias(each, plane, planes);
    const Window& window = plan_.window;
    Band::Position first;
    for (first[0] = 0; first[0] < window[0].count; first[0] += plan_.band[0]) {
      for (first[1] = 0; first[1] < window[1].count; first[1] += plan_.band[1]) {
        for (first[2] = 0; first[2] < window[2].count; first[2] += plan_.band[2]) {
          band_.moveTo(first, plan_.band);
          plan_.depthwise ? spreadFeatures(image, plane, planes) : spreadProducts(image, images, plane, planes);
        }
      }
    }
  }

 private:
  std::byte* resultAt(int64_t image, int64_t plane, int64_t result) const {
    const int64_t place = (image * plan_.groups * plan_.channels + plane) * plan_.resultsOfPlane + result;
    return job_.outputs[0].data + place * int64_t{sizeof(float)};
  }
  int64_t firstColumn(int64_t image) const { return image * plan_.featuresOfImage + band_.firstFeature(); }
  Matrix featuresOfBand(int64_t image, int64_t group) const {
    if (plan_.stagesFeatures) return features_.from(group * plan_.filters, firstColumn(image)).matrix();
    const View& y = job_.inputs[node::TransposedConvolution::y];
    const int64_t first = image * y.strides[0] + group * y.strides[1] + band_.firstFeature();
    return {y.data + first * y.size(), y.dtype, y.strides[2], 1};
  }

  void startWithBias(int64_t image, int64_t plane, int64_t planes) const {
    const View* bias = job_.optional(node::TransposedConvolution::bias);
    if (bias == nullptr) {
      std::fill(resultAt(image, plane, 0), resultAt(image, plane + planes, 0), std::byte{0});
      return;
    }
    const Matrix first = matrixOf(*bias).from(plane / plan_.channels, plane % plan_.channels);
    const Shape shape{planes, plan_.resultsOfPlane};
    const Shape steps{planes == 1 ? 0 : plan_.depthwise ? first.rowStride : first.columnStride, 0};
    runProgramHere(ProgramBuilder({resultAt(image, plane, 0), DType::kF32, shape, denseStrides(shape)},
                                  {first.data, first.dtype, shape, steps}));
  }

  void spreadFeatures(int64_t image, int64_t group, int64_t groups) {
    band_.forEachRow(0, plan_.filters, [&](int64_t result, std::span<const Share> shares) {
      for (int64_t filter = 0; filter < plan_.filters; ++filter) {
        addShares(
            {features_[group * plan_.filters + filter] + firstColumn(image), weights_[group * plan_.taps] + filter,
             resultAt(image, group, result), plan_.filters * features_.stride, plan_.taps * plan_.filters,
             plan_.resultsOfPlane, groups, plan_.window[2].stride},
            shares);
      }
    });
  }

  void spreadProducts(int64_t image, int64_t images, int64_t plane, int64_t planes) {
    static constexpr float kOne = 1;
    // The rows are a cache line longer than they need be, so that they fall in different sets of the cache.
    const FloatRows products{shares_.data() + kPatchSlack, width_ + kPatchSlack};
    const Matrix features = featuresOfBand(image, plane / plan_.channels);
    const int64_t columns = images * band_.featureCount();
    for (int64_t done = 0; done < plan_.filters; done += kPackedDepth) {
      const Panels panels{panels_.data(), std::min(kPackedDepth, plan_.filters - done), tileColumns()};
      packPanels({features, {}, {}}, {done, 0, panels.depth, columns}, panels);
      multiplyTiles({weights_.from(plane * plan_.taps, done), panels, products, planes * plan_.taps, columns,
                     panels.depth, done > 0});
    }
    band_.forEachRow(products.stride, 0, [&](int64_t result, std::span<const Share> shares) {
      for (int64_t each = 0; each < images; ++each) {
        addShares({products.data + each * plan_.featuresOfImage, &kOne, resultAt(image + each, plane, result),
                   plan_.taps * products.stride, 0, plan_.resultsOfPlane, planes, plan_.window[2].stride},
                  shares);
      }
    });
  }

  const Job& job_;
  const TransposedPlan& plan_;
  FloatRows features_;  // [G M, N O...], if they are staged
  FloatRows weights_;   // [G C K..., M]
  Band band_;
  int64_t width_;  // of a band's product, in whole panels
  FloatBuffer panels_;
  FloatBuffer shares_;
};

uint64_t transposedScratchBytes(const Job& job) {
  const __int128_t floats = __int128_t{TransposedPlan(job).stagedFeatures} + kPatchSlack + kPatchSlack +
                            elementCount(job.inputs[node::TransposedConvolution::w].shape);
  return static_cast<uint64_t>(std::min<__int128_t>(floats * sizeof(float), INT64_MAX));
}

const char* convolveTransposed(const Job& job) {
  const View &y = job.inputs[node::TransposedConvolution::y], &w = job.inputs[node::TransposedConvolution::w];
  const TransposedPlan plan(job);
  float* const features = reinterpret_cast<float*>(job.scratch) + kPatchSlack;
  float* const weights = features + plan.stagedFeatures + kPatchSlack;
  stageWithAxisMoved(weights, w, 1, w.shape.size() - 1);
  const auto isFinite = [](float weight) { return std::isfinite(weight); };
  if (suitsLanes(job, true) && std::all_of(weights, weights + elementCount(w.shape), isFinite))
    return convolveInLanes(job, true);
  if (plan.stagesFeatures) stageWithAxisMoved(features, y, 0, 2);

  const int64_t tasksOfRun = divideUp(plan.planesOfRun, plan.planesOfTask);
  const int64_t tasksOfImages = plan.groups * plan.channels / plan.planesOfRun * tasksOfRun;
  forRanges(divideUp(plan.images, plan.imagesOfTask) * tasksOfImages, plan.workBytes, [&](int64_t begin, int64_t end) {
    TransposedWorker worker(job, plan, features, weights);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t image = task / tasksOfImages * plan.imagesOfTask, run = task % tasksOfImages / tasksOfRun;
      const int64_t first = task % tasksOfRun * plan.planesOfTask;
      worker.run(image, std::min(plan.imagesOfTask, plan.images - image), run * plan.planesOfRun + first,
                 std::min(plan.planesOfTask, plan.planesOfRun - first));
    }
  });
  return plan.depthwise ? "spread features" : "spread products";
}

}  // namespace

const NodeTraits traits::kTransposedConvolution{.run = convolveTransposed, .scratchBytes = transposedScratchBytes};

}  // namespace foothill::backends::cpu
