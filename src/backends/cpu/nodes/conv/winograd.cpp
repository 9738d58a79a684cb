// The relaxed convolutions, in a quarter of the multiplications. A task transforms a few strips of tiles, multiplies
// them point by point, [tiles, channels] by [channels, filters], and transforms the products back.
#include "kernels/cpu/lanes/winograd.h"

#include <atomic>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/conv/lane_images.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kFilterBlock = kMaxWidenedColumns;
// Keeps the points of a tile in different sets of the cache.
constexpr int64_t kSkew = kCacheLine / sizeof(float);

// A transposed convolution of stride 1 is a plain one, with its filters turned round.
class WinogradPlan {
 public:
  WinogradPlan(const Job& job, bool transposed)
      : x(job.inputs[0], 2),
        y(job.outputs[0], 2),
        w(job.inputs[1]),
        transposed(transposed),
        channels(x.view.shape[2]),
        filters(y.view.shape[2]) {
    if (job.attributes.size() != 6) return;
    for (const int axis : {0, 1})
      padding[axis] = transposed ? 2 - job.attributes[3 * axis + 2] : job.attributes[3 * axis + 2];
    tilesOfRow = divideUp(y.extents[2], kWinogradResults);
    tilesOfStrip = evenPiece(tilesOfRow, divideUp(tilesOfRow, kWinogradTiles / 2), 1);
    stripsOfRow = divideUp(tilesOfRow, tilesOfStrip);
    stripsOfImage = stripsOfRow * divideUp(y.extents[1], kWinogradResults);
    const auto isPlain = [&](int axis) {
      return w.shape[kFirstImageAxis + axis] == 3 && job.attributes[3 * axis] == 1 && job.attributes[3 * axis + 1] == 1;
    };
    pays = isPlain(0) && isPlain(1) && w.shape[0] == 1 && std::min(channels, filters) >= kWinogradFromChannels &&
           std::min(y.extents[1], y.extents[2]) >= kWinogradSide &&
           elementCount(y.view.shape) / filters >= kWinogradFromResults;
  }

  int64_t pointStep() const { return channels * evenPiece(filters, 1, kFilterBlock) + kSkew; }
  uint64_t filterBytes() const { return pays ? saturatedProduct(pointStep(), kWinogradPoints * sizeof(float)) : 0; }

  // Into the packed right side of each point's product.
  void transformAllFilters(float* to) const {
    constexpr int64_t kChannels = 32;
    const int64_t lanes = laneCount(), turn = transposed ? -1 : 1;
    const int64_t filterStride = w.strides[transposed ? 2 : 1], channelStride = w.strides[transposed ? 1 : 2];
    forRanges(
        evenPiece(filters, 1, tileColumns()) / lanes, static_cast<int64_t>(filterBytes()),
        [&](int64_t begin, int64_t end) {
          const FloatBuffer taps(kChannels * 9 * lanes);
          for (int64_t filter = begin * lanes; filter < end * lanes; filter += lanes) {
            const int64_t first = std::min(filter, filters - 1);
            const FloatRows panel =
                Panels{to, channels, tileColumns()}.at(filter - filter % tileColumns()).from(0, filter % tileColumns());
            for (int64_t done = 0; done < channels; done += kChannels) {
              const int64_t count = std::min(kChannels, channels - done);
              const bool even = w.strides[3] == 3 * w.strides[4];
              for (int64_t row = 0; row < (even ? 1 : 3); ++row) {
                std::byte* const source =
                    w.data + (first * filterStride + done * channelStride + row * w.strides[3]) * w.size();
                intoLanes(
                    {source, w.dtype, std::min(lanes, filters - first), filterStride, channelStride, w.strides[4]},
                    {taps.data() + 3 * row * lanes, count, even ? 9 : 3, 9});
              }
              transformFilters({taps.data() + (transposed ? 8 * lanes : 0), turn * 3 * lanes, turn * lanes, 9 * lanes},
                               {panel[done], kWinogradSide * pointStep(), pointStep(), panel.stride}, count);
            }
          }
        });
  }

  LaneImages x, y;
  const View& w;
  bool transposed;
  bool pays = false;
  int64_t channels, filters;
  int64_t padding[2] = {};
  int64_t tilesOfRow = 0, tilesOfStrip = 0, stripsOfRow = 0, stripsOfImage = 0;
};

class WinogradWorker {
 public:
  WinogradWorker(const Job& job, const WinogradPlan& plan, int64_t strips)
      : plan_(plan),
        bias_(job.optional(node::Convolution::bias)),
        filters_(reinterpret_cast<float*>(job.scratch)),
        imageStep_(evenPiece(plan.channels, 1, kSkew) + kSkew),
        imagePointStep_(strips * plan.tilesOfStrip * imageStep_ + kSkew),
        productPointStep_(strips * plan.tilesOfStrip * kFilterBlock + kSkew),
        strip_(kWinogradSide * (plan.tilesOfStrip * kWinogradResults + 2) * lanes_),
        images_(kWinogradPoints * imagePointStep_),
        products_(kWinogradPoints * productPointStep_) {}

  // Returns whether all was finite.
  bool run(int64_t begin, int64_t end) {
    int64_t tiles = 0;
    for (int64_t strip = begin; strip < end; ++strip) tiles += readStrip(stripOf(strip), tiles);
    for (int64_t filter = 0; filter < plan_.filters; filter += kFilterBlock) {
      const int64_t columns = evenPiece(std::min(kFilterBlock, plan_.filters - filter), 1, lanes_);
      for (int64_t point = 0; point < kWinogradPoints; ++point) {
        const Panels panels{filters_ + point * plan_.pointStep(), plan_.channels, tileColumns()};
        multiplyTiles({{images_.data() + point * imagePointStep_, imageStep_},
                       panels.from(0, filter),
                       {products_.data() + point * productPointStep_, kFilterBlock},
                       tiles,
                       columns,
                       plan_.channels,
                       false});
      }
      for (int64_t strip = begin, tile = 0; strip < end; tile += stripOf(strip++).tiles) {
        if (!writeStrip(stripOf(strip), tile, filter)) return false;
      }
    }
    return true;
  }

 private:
  struct Strip {
    int64_t image, row, column, tiles;
  };
  Strip stripOf(int64_t number) const {
    const int64_t own = number % plan_.stripsOfImage, tile = own % plan_.stripsOfRow * plan_.tilesOfStrip;
    return {number / plan_.stripsOfImage, own / plan_.stripsOfRow * kWinogradResults, tile * kWinogradResults,
            std::min(plan_.tilesOfStrip, plan_.tilesOfRow - tile)};
  }

  int64_t readStrip(const Strip& strip, int64_t tile) {
    const LaneImages& x = plan_.x;
    const Box box{{0, strip.row - plan_.padding[0], strip.column - plan_.padding[1]},
                  {1, kWinogradSide, strip.tiles * kWinogradResults + 2}};
    std::fill_n(strip_.data(), box.volume() * lanes_, 0.0F);
    for (int64_t channel = 0; channel < plan_.channels; channel += lanes_) {
      x.move(strip.image * x.view.strides[0] + channel * x.planeStride, std::min(lanes_, plan_.channels - channel), box,
             strip_.data(), true);
      transformImages(
          {strip_.data(), box.extents[2] * lanes_, lanes_, kWinogradResults * lanes_},
          {images_.data() + tile * imageStep_ + channel, kWinogradSide * imagePointStep_, imagePointStep_, imageStep_},
          strip.tiles);
    }
    return strip.tiles;
  }

  bool writeStrip(const Strip& strip, int64_t tile, int64_t first) {
    const LaneImages& y = plan_.y;
    const Box box{{0, strip.row, strip.column}, {1, kWinogradResults, strip.tiles * kWinogradResults}};
    for (int64_t filter = first; filter < std::min(first + kFilterBlock, plan_.filters); filter += lanes_) {
      const int64_t count = std::min(lanes_, plan_.filters - filter);
      alignas(kCacheLine) float bias[kSkew] = {};
      if (bias_ != nullptr) {
        const Matrix own = matrixOf(*bias_).from(0, filter);
        intoLanes({own.data, own.dtype, count, own.columnStride, 0, 0}, {bias, 1, 1, 1});
      }
      const VectorSquares products{products_.data() + tile * kFilterBlock + filter - first,
                                   kWinogradSide * productPointStep_, productPointStep_, kFilterBlock};
      if (!transformResults(products, {strip_.data(), box.extents[2] * lanes_, lanes_, kWinogradResults * lanes_},
                            strip.tiles, bias))
        return false;
      y.move(strip.image * y.view.strides[0] + filter * y.planeStride, count, box, strip_.data(), false);
    }
    return true;
  }

  const WinogradPlan& plan_;
  const View* bias_;
  float* filters_;
  int64_t lanes_ = laneCount();
  int64_t imageStep_;
  int64_t imagePointStep_;
  int64_t productPointStep_;
  FloatBuffer strip_;
  FloatBuffer images_;
  FloatBuffer products_;
};

// A value that is not finite would spread over its whole tile, so the plain node then does the job again.
bool convolvedByWinograd(const Job& job, const WinogradPlan& plan) {
  plan.transformAllFilters(reinterpret_cast<float*>(job.scratch));
  const int64_t strips = plan.stripsOfImage * plan.y.view.shape[0],
                bytes = saturatedProduct(elementCount(plan.y.view.shape), plan.channels);
  const int64_t tasks = evenPiece(divideUp(strips, kWinogradTiles / plan.tilesOfStrip), 1, threadsFor(bytes));
  const int64_t each = divideUp(strips, tasks);
  std::atomic<bool> finite = true;
  forRanges(divideUp(strips, each), bytes, [&](int64_t begin, int64_t end) {
    WinogradWorker worker(job, plan, each);
    for (int64_t task = begin; task < end && finite; ++task) {
      if (!worker.run(task * each, std::min(strips, (task + 1) * each))) finite = false;
    }
  });
  return finite;
}

template <const NodeTraits& kPlain, bool kTransposed>
constexpr NodeTraits kRelaxed{
    .run =
        [](const Job& job) {
          const WinogradPlan plan(job, kTransposed);
          return plan.pays && convolvedByWinograd(job, plan) ? "Winograd" : kPlain.run(job);
        },
    .scratchBytes =
        [](const Job& job) { return std::max(kPlain.scratchBytes(job), WinogradPlan(job, kTransposed).filterBytes()); },
    .writesAnyView = !kTransposed,
};

}  // namespace

const NodeTraits traits::kRelaxedConvolution = kRelaxed<traits::kConvolution, false>;
const NodeTraits traits::kRelaxedTransposedConvolution = kRelaxed<traits::kTransposedConvolution, true>;

}  // namespace foothill::backends::cpu
