// A task is a box of the results of a vector of groups. For each box of taps and each channel, it puts the weights and
// what they read into lanes. A weight's gradient is such a convolution too, with few results and many taps.
#include "backends/cpu/nodes/conv/depthwise.h"

#include <algorithm>
#include <vector>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/conv/lane_images.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "kernels/cpu/lanes/arithmetic.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t floorDivided(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

// Box number `ordinal` of those that tile `whole`.
Box boxOf(const Triple& whole, const Triple& piece, int64_t ordinal) {
  Box box;
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    const int64_t count = divideUp(whole[axis], piece[axis]);
    box.first[axis] = ordinal % count * piece[axis];
    box.extents[axis] = std::min(piece[axis], whole[axis] - box.first[axis]);
    ordinal /= count;
  }
  return box;
}

int64_t boxCount(const Triple& whole, const Triple& piece) {
  return divideUp(whole[0], piece[0]) * divideUp(whole[1], piece[1]) * divideUp(whole[2], piece[2]);
}

struct LanePlan {
  LanePlan(const Job& job, bool transposed)
      : x(job.inputs[0], 1),
        w(job.inputs[1], 0),
        y(job.outputs[0], 1),
        transposed(transposed),
        resultBox(y.extents),
        tapBox(w.extents) {
    const auto given = std::ssize(job.attributes) / 3;
    for (int64_t i = 0; i < given; ++i) {
      slides[kAxes - given + i] = {
          .stride = job.attributes[3 * i], .dilation = job.attributes[3 * i + 1], .before = job.attributes[3 * i + 2]};
    }
    while (stagedVolume() > kLaneVectors) halveBoxes();
  }

  // What these taps read for these results.
  Box sourceOf(const Box& results, const Box& taps) const {
    Box source;
    for (int axis = 0; axis < kAxes; ++axis) {
      const Slide& slide = slides[axis];
      const int64_t o = results.first[axis], lastO = o + results.extents[axis] - 1;
      const int64_t k = taps.first[axis] * slide.dilation, lastK = k + (taps.extents[axis] - 1) * slide.dilation;
      source.first[axis] =
          transposed ? floorDivided(o + slide.before - lastK, slide.stride) : o * slide.stride + k - slide.before;
      const int64_t last = transposed ? floorDivided(lastO + slide.before - k, slide.stride)
                                      : lastO * slide.stride + lastK - slide.before;
      source.extents[axis] = last - source.first[axis] + 1;
    }
    return source;
  }

  // Of any box. Rounding may add one to each extent of a transposed convolution's source.
  int64_t stagedVolume() const {
    Box source = sourceOf({{}, resultBox}, {{}, tapBox});
    for (int axis = 0; axis < kAxes; ++axis) source.extents[axis] += transposed && slides[axis].stride > 1 ? 1 : 0;
    return std::max({source.volume(), Box{{}, resultBox}.volume(), Box{{}, tapBox}.volume()});
  }

  // Whole rows move fastest, so an outer axis is cut first, until it is short.
  void halveBoxes() {
    int64_t* chosen = nullptr;
    int64_t most = 0;
    for (int axis = 0; axis < kAxes; ++axis) {
      for (int64_t* extent : {&resultBox[axis], &tapBox[axis]}) {
        const int64_t merit = (*extent - 1) * (axis + 1 < kAxes ? 8 : 1);
        if (merit > most) std::tie(chosen, most) = std::pair(extent, merit);
      }
    }
    if (chosen != nullptr) *chosen = divideUp(*chosen, 2);
  }

  LaneImages x, w, y;
  bool transposed;
  Slide slides[kAxes];
  Triple resultBox;
  Triple tapBox;
};

// The results that the same taps reach, which are all of them unless the convolution is transposed.
struct Phase {
  std::vector<Reach> spots;
  std::vector<Reach> taps;
};

std::vector<Reach> combined(const std::vector<Reach>& outer, const std::vector<Reach>& inner) {
  std::vector<Reach> all(outer.size() * inner.size());
  auto next = all.begin();
  for (const Reach a : outer) {
    for (const Reach b : inner) *next++ = {a.source + b.source, a.own + b.own};
  }
  return all;
}

std::vector<Phase> phasesOf(const LanePlan& plan, const Box& results, const Box& taps, const Box& source) {
  std::vector<Phase> phases{{{{0, 0}}, {{0, 0}}}};
  int64_t sourceStep = laneCount(), resultStep = sourceStep, tapStep = sourceStep;
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    const Slide& slide = plan.slides[axis];
    const auto reach = [&](int64_t inSource, int64_t own) {
      return Reach{static_cast<int32_t>(inSource * sourceStep), static_cast<int32_t>(own)};
    };
    const int64_t period = plan.transposed ? slide.stride : 1, advance = plan.transposed ? 1 : slide.stride;
    std::vector<Phase> wider;
    for (int64_t first = 0; first < std::min(period, results.extents[axis]); ++first) {
      Phase own;
      for (int64_t o = first, turn = 0; o < results.extents[axis]; o += period)
        own.spots.push_back(reach(turn++ * advance, o * resultStep));
      for (int64_t k = 0; k < taps.extents[axis]; ++k) {
        const int64_t place = results.first[axis] + first + slide.before - (taps.first[axis] + k) * slide.dilation;
        if (place % period != 0) continue;
        own.taps.push_back(
            reach(plan.transposed ? place / period - source.first[axis] : k * slide.dilation, k * tapStep));
      }
      for (const Phase& inner : phases)
        wider.push_back({combined(own.spots, inner.spots), combined(own.taps, inner.taps)});
    }
    phases = std::move(wider);
    sourceStep *= source.extents[axis];
    resultStep *= results.extents[axis];
    tapStep *= taps.extents[axis];
  }
  return phases;
}

class LaneWorker {
 public:
  LaneWorker(const Job& job, const LanePlan& plan)
      : plan_(plan),
        bias_(job.optional(node::Convolution::bias)),
        source_(plan.stagedVolume() * lanes_),
        weights_(Box{{}, plan.tapBox}.volume() * lanes_),
        results_(Box{{}, plan.resultBox}.volume() * lanes_) {}

  void run(const Box& results, int64_t image, int64_t group, int64_t filter) {
    const View &x = plan_.x.view, &w = plan_.w.view, &y = plan_.y.view;
    const int64_t groups = std::min(lanes_, y.shape[1] - group);
    const int64_t filterStride = w.strides[plan_.transposed ? 2 : 1],
                  channelStride = w.strides[plan_.transposed ? 1 : 2];
    alignas(kCacheLine) float bias[kCacheLine / sizeof(float)] = {};
    if (bias_ != nullptr) {
      const Matrix first = matrixOf(*bias_).from(group, filter);
      intoLanes({first.data, first.dtype, groups, first.rowStride, 0, 0}, {bias, 1, 1, 1});
    }
    const float* start = bias;
    for (int64_t ordinal = 0; ordinal < boxCount(plan_.w.extents, plan_.tapBox); ++ordinal) {
      const Box taps = boxOf(plan_.w.extents, plan_.tapBox, ordinal), source = plan_.sourceOf(results, taps);
      if (std::pair(results, taps) != prepared_) {
        prepared_ = {results, taps};
        phases_ = phasesOf(plan_, results, taps, source);
        std::fill_n(source_.data(), source.volume() * lanes_, 0.0F);
      }
      for (int64_t channel = 0; channel < x.shape[2]; ++channel, start = nullptr) {
        plan_.x.move(image * x.strides[0] + group * x.strides[1] + channel * x.strides[2], groups, source,
                     source_.data(), true);
        plan_.w.move(group * w.strides[0] + filter * filterStride + channel * channelStride, groups, taps,
                     weights_.data(), true);
        for (const Phase& phase : phases_) {
          filterLanes({source_.data(), weights_.data(), start, results_.data(), phase.spots, phase.taps});
        }
      }
    }
    plan_.y.move(image * y.strides[0] + group * y.strides[1] + filter * y.strides[2], groups, results, results_.data(),
                 false);
  }

 private:
  const LanePlan& plan_;
  const View* bias_;
  int64_t lanes_ = laneCount();
  FloatBuffer source_;  // its padding stays zero while the boxes stay the same
  FloatBuffer weights_;
  FloatBuffer results_;
  std::pair<Box, Box> prepared_;
  std::vector<Phase> phases_;
};

}  // namespace

bool suitsLanes(const Job& job, bool transposed) {
  const Dims w = job.inputs[1].shape;
  return w[0] >= kLanesFromGroups && w[transposed ? 2 : 1] < kPackedFromFilters;
}

const char* convolveInLanes(const Job& job, bool transposed) {
  const LanePlan plan(job, transposed);
  const Dims y = job.outputs[0].shape;
  const int64_t lanes = laneCount(), vectors = divideUp(y[1], lanes), tasksOfBox = y[0] * vectors * y[2];
  const int64_t terms = saturatedProduct(job.inputs[0].shape[2], Box{{}, plan.w.extents}.volume());
  const int64_t bytes = saturatedProduct(elementCount(y), std::max<int64_t>(terms, 16));
  forRanges(boxCount(plan.y.extents, plan.resultBox) * tasksOfBox, bytes, [&](int64_t begin, int64_t end) {
    LaneWorker worker(job, plan);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t own = task % tasksOfBox / y[2];
      worker.run(boxOf(plan.y.extents, plan.resultBox, task / tasksOfBox), own / vectors, own % vectors * lanes,
                 task % y[2]);
    }
  });
  return "groups in lanes";
}

}  // namespace foothill::backends::cpu
