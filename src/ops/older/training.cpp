#include <cfloat>
#include <cmath>

#include "math/indexed.h"
#include "math/norms.h"
#include "math/random.h"
#include "ops/common/definition.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {

// Adam without the correction of bias. Under mbart_adam the caller has put that into step_size.
void bertAdam(const Call& call) {
  const Value weights = call.floats(0);
  const Value lr = call.number(3), beta1 = call.number(4), beta2 = call.number(5);
  const Value mostNorm = call.number(8), norm = call.number(9);
  const Value slope = call.floats(7, weights.shape()) / where((mostNorm > 0) & (norm > mostNorm), norm / mostNorm, 1);
  const Value first = call.floats(1, weights.shape()) * beta1 + slope * (1 - beta1);
  const Value second = call.floats(2, weights.shape()) * beta2 + square(slope) * (1 - beta2);
  const Value rate = call.choice("adam_mode", {"adam", "mbart_adam"}) == 0 ? lr : call.number(11);
  call.give(0, weights - (rate * first / (sqrt(second) + call.number(6)) + lr * call.number(10) * weights));
  call.give(1, first);
  call.give(2, second);
}

// The second result is the gradient, for labels that add up to 1.
void crossEntropyOfLogits(const Call& call) {
  const Value logits = call.floatsOfRank(0, 2), labels = call.floats(1, logits.shape());
  call.give(0, flatten(-sum(labels * logSoftmax(logits, 1), 1)));
  call.give(1, softmax(logits, 1) - labels);
}

// [B, C, T], by the mean and the sample deviation of each sequence's first steps.
void normaliseSequences(const Call& call) {
  const Value x = call.floatsOfRank(0, 3);
  const Value counts = iota(call.g, x.extent(2)) < withUnitAxes(call.integers(1, Shape{x.extent(0)}), 2);
  const Axes axes = Axes::range(call.choice("normalize_type", {"per_feature", "all_features"}) == 0 ? 2 : 1, 3);
  const Value terms = sum(broadcastTo(cast(counts, DType::kF32), x.shape()), axes);
  const Value centred = x - sum(where(counts, x, 0), axes) / terms;
  const Value deviation = sqrt(sum(where(counts, square(centred), 0), axes) / (terms - 1));
  call.give(0, centred / (deviation + call.attribute<float>("epsilon", 1e-5F)));
}

// The scale and offset with which INT8 loses least of the data. It tries multiples of the range between two
// percentiles, which it finds in a cumulative histogram.
void searchQuantiser(const Call& call) {
  constexpr double kMostTrials = 4096;
  require::notEmpty(call.input(0));
  require::notEmpty(call.input(3));
  const Value data = flatten(call.floats(0)), least = call.number(1), span = call.number(2) - least;
  const int64_t bins = call.input(3).count();
  const Value shares = cast(call.integers(3, Shape{bins}), DType::kF32) / data.count();
  const auto percentile = [&](double share) { return sum(cast(shares < share, DType::kF32), 0) / bins * span + least; };
  const Value low = percentile(1.0 - call.attribute<float>("min_percentile"));
  const Value high = percentile(call.attribute<float>("max_percentile"));

  const std::vector<float> range = call.factors("search_range", 2, 0);
  const double step = call.attribute<float>("search_step"), trials = std::ceil((range[1] - range[0]) / step);
  if (!(trials >= 1 && trials <= kMostTrials)) {
    refuse("search_range has {} of search_step, but must have from 1 to {}", trials, kMostTrials);
  }
  const Value factor = iota(call.g, static_cast<int64_t>(trials), DType::kF32) * step + range[0];
  const bool hasOffset = call.flag("with_offset");
  const Value bottom = minimum(low, 0);
  const Value exact = hasOffset ? (relu(high) * factor - bottom) / 255 : maximum(abs(high), abs(low)) * factor / 127;
  const Value scale = unsqueeze(where(exact < FLT_EPSILON, 1, exact), 1);
  const Value offset = hasOffset ? -128 - round(bottom / scale) : full(call.g, scale.shape(), 0, DType::kF32);
  const Value restored = (clamp(round(data / scale) + offset, -128, 127) - offset) * scale;
  const Value best = argReduce(FOOTHILL_REDUCTION_MIN, sum(square(restored - data), 1), 0).indices;
  call.give(0, gather(scale, 0, best));
  call.give(1, gather(offset, 0, best));
}

// A bit is 0 for a negative number, and in the padding.
void packSigns(const Call& call) {
  const Value x = call.floatsOfRank(0, 1);
  const Value bytes = packMask(padAlong(~(x < 0), 0, 0, (8 - x.count() % 8) % 8));
  const int64_t rows = call.integer("size", 1, INT32_MAX);
  if (bytes.count() % rows != 0) refuse("size is {}, but must divide the {} bytes", rows, bytes.count());
  call.give(0, reshape(bytes, Shape{rows, bytes.count() / rows}));
}

void unpackSigns(const Call& call) {
  Input bytes = call.input(0);
  require::dtypeIn({DType::kU8}, bytes);
  require::dtypeIn({call.integer("dtype", 0, 1) == 0 ? DType::kF32 : DType::kF16}, call.outputs[0]);
  const int64_t rows = call.integer("size", 1, INT32_MAX), bits = 8 * bytes.count();
  if (bits % rows != 0) refuse("size is {}, but must divide the {} bits", rows, bits);
  call.give(0, cast(unpackMask(call.g.load(bytes), Shape{rows, bits / rows}), DType::kF32) * 2 - 1);
}

}  // namespace foothill::ops::older
