#include <algorithm>
#include <cmath>
#include <vector>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/loss/reduction.h"

// Connectionist temporal classification. A sample's states are its labels with a blank before, between and after them.
namespace foothill::ops {
namespace {

// Each time step and each sample adds nodes to the graph.
constexpr int64_t kMaxCtcExtent = 1 << 14;
constexpr double kImpossible = -HUGE_VAL;
constexpr Axes kTimeAndState = Axes::only(0) | Axes::only(2);

constexpr Rules kCtc{
    kAccumulated,
    {rule::dtypes("logProbs", kFloats), rule::dtypes("targets", kIndices),
     rule::sameDType("logProbs gradOut negLogLikelihood logAlpha @outputs"), rule::ranks("logProbs", 2, 3),
     rule::ranks("targets", 1, 2), rule::rank("logAlpha logAlphaOut", 3), rule::notEmpty("logProbs"),
     rule::extent("logProbs", 0, 1, kMaxCtcExtent), rule::extent("logProbs", 1, 1, kMaxCtcExtent).atRank(3),
     rule::range("targetlengths targetLengths", 1).on(k910B)}};

// As [N, 1].
Value columnOf(Graph& g, std::span<const int64_t> numbers) {
  std::vector<Value> parts;
  parts.reserve(numbers.size());
  for (const int64_t number : numbers)
    parts.push_back(reshape(g.constant(Scalar::ofInteger(number), DType::kI64), Shape{1, 1}));
  return concat(parts, 0);
}

// Each state of x, [N, S], gets the element of the state `by` before it.
Value fromEarlierState(Value x, int64_t by, const Scalar& fill) {
  return slice(pad(x, Shape{0, by}, Shape{0, 0}, fill), 1, 0, x.extent(1));
}

// Safe to subtract from logarithms of which it is the greatest.
Value finiteOrZero(Value greatest) { return where(equal(greatest, kImpossible), 0, greatest); }

// For each time and state, the log-probability of all paths that end there, given that of each state at each time,
// [T, N, S]. A sample's paths set out from `firstState` at `firstTime`.
Value pathsTo(Value emitted, Value labels, Value firstTime, Value firstState) {
  Graph& g = *emitted.graph;
  const Scalar impossible = Scalar::ofDouble(kImpossible);
  const Value maySkip = notEqual(labels, fromEarlierState(labels, 2, Scalar::ofInteger(-1)));
  Value paths = full(g, labels.shape(), kImpossible, emitted.dtype());
  const Value start = where(equal(iota(g, labels.extent(1)), firstState), 0, paths);
  std::vector<Value> steps;
  for (int64_t time = 0; time < emitted.extent(0); ++time) {
    const Value stayed = where(equal(firstTime, time), start, paths), moved = fromEarlierState(stayed, 1, impossible);
    const Value skipped = where(maySkip, fromEarlierState(stayed, 2, impossible), kImpossible);
    const Value top = finiteOrZero(maximum(stayed, maximum(moved, skipped)));
    paths = log(exp(stayed - top) + exp(moved - top) + exp(skipped - top)) + top + pick(emitted, 0, time);
    steps.push_back(unsqueeze(paths, 0));
  }
  return concat(steps, 0);
}

struct Alignment {
  Alignment(Graph& g, Input logProbs, Input targets, IntArray inputLengths, IntArray targetLengths, int64_t blank,
            Input likelihoods, Input logAlpha) {
    const int64_t times = logProbs.shape()[0], samples = logProbs.rank() == 3 ? logProbs.shape()[1] : 1;
    const int64_t classes = logProbs.shape()[logProbs.rank() - 1];
    require::within("blank", blank, 0, classes - 1);
    require::within("the length of inputLengths", inputLengths.count(), samples, samples);
    require::sameSize(targetLengths, inputLengths);
    if (targets.rank() == 2) require::shapeIs(targets, Shape{samples, targets.shape()[1]});
    if (likelihoods.count() != samples) require::shapeIs(likelihoods, Shape{samples});
    const Value allTargets = flatten(g.load(targets, DType::kI64));

    // The targets are padded rows, or follow one another.
    std::vector<int64_t> starts;
    int64_t start = 0;
    for (const int64_t length : inputLengths) require::within(inputLengths.name(), length, 0, times);
    for (const int64_t length : targetLengths) {
      const int64_t room = targets.rank() == 2 ? targets.shape()[1] : targets.count() - start;
      require::within(targetLengths.name(), length, 0, std::min<int64_t>(room, INT32_MAX));
      starts.push_back(start);
      start += targets.rank() == 2 ? room : length;
    }
    const int64_t states = 2 * *std::max_element(targetLengths.begin(), targetLengths.end()) + 1;
    require::shapeIs(logAlpha, Shape{samples, times, std::max(states, logAlpha.shape()[2])});

    state = iota(g, states);
    time = reshape(iota(g, times), Shape{times, 1, 1});
    duration = columnOf(g, inputLengths);
    lastState = 2 * columnOf(g, targetLengths);
    labels = full(g, Shape{samples, states}, static_cast<double>(blank), DType::kI64);
    if (states > 1) {
      const Value labelled = notEqual(state & 1, 0) & (state < lastState);
      const Value places = flatten(where(labelled, columnOf(g, starts) + (state >> 1), 0));
      labels = where(labelled, reshape(gather(allTargets, 0, places), labels.shape()), blank);
    }
    scores = reshape(g.loadWide(logProbs), Shape{times, samples, classes});
    index = broadcastTo(labels, Shape{times, samples, states});
    emitted = where((state <= lastState) & (time < duration), gather(scores, 2, index), kImpossible);
  }

  // Of the paths, [T, N, S], those that spell a sample's labels in its time; the others are impossible.
  Value finished(Value paths) const {
    return where(equal(time, duration - 1) & (state >= lastState - 1), paths, kImpossible);
  }

  Value state;      // [S]
  Value time;       // [T, 1, 1]
  Value duration;   // [N, 1]
  Value lastState;  // [N, 1]
  Value labels;     // [N, S]
  Value scores;     // [T, N, C]
  Value index;      // [T, N, S], into the scores
  Value emitted;    // [T, N, S]
};

}  // namespace

extern constexpr Rules aclnnCtcLossRules = kCtc;
void aclnnCtcLoss(Graph& g, Input logProbs, Input targets, IntArray inputLengths, IntArray targetlengths, int64_t blank,
                  bool zeroInfinity, Output negLogLikelihoodOut, Output logAlphaOut) {
  const Alignment a(g, logProbs, targets, inputLengths, targetlengths, blank, negLogLikelihoodOut, logAlphaOut);
  const Value zero = g.constant(0, DType::kI64), alpha = pathsTo(a.emitted, a.labels, zero, zero);

  const Value ends = a.finished(alpha);
  const Value top = finiteOrZero(amax(ends, kTimeAndState));
  Value losses = where(equal(a.duration + a.lastState, 0), 0, -(log(sum(exp(ends - top), kTimeAndState)) + top));
  if (zeroInfinity) losses = where(equal(losses, HUGE_VAL), 0, losses);
  g.store(reshape(losses, negLogLikelihoodOut.shape()), negLogLikelihoodOut);
  const Shape spare{0, 0, logAlphaOut.shape()[2] - alpha.extent(2)};
  g.store(pad(transpose(alpha, 0, 1), Shape{0, 0, 0}, spare, Scalar::ofDouble(kImpossible)), logAlphaOut);
}

extern constexpr Rules aclnnCtcLossBackwardRules = kCtc;
void aclnnCtcLossBackward(Graph& g, Input gradOut, Input logProbs, Input targets, IntArray inputLengths,
                          IntArray targetLengths, Input negLogLikelihood, Input logAlpha, int64_t blank,
                          bool zeroInfinity, Output out) {
  const Alignment a(g, logProbs, targets, inputLengths, targetLengths, blank, negLogLikelihood, logAlpha);
  require::sameShape(out, logProbs);
  if (gradOut.count() != negLogLikelihood.count()) require::sameShape(gradOut, negLogLikelihood);

  const auto reversed = [](Value x) { return flip(flip(x, 0), 2); };
  const int64_t times = a.emitted.extent(0), states = a.emitted.extent(2);
  const Value alpha = slice(transpose(g.loadWide(logAlpha), 0, 1), 2, 0, states);
  const Value beta =
      reversed(pathsTo(reversed(a.emitted), flip(a.labels, 1), times - a.duration, states - 1 - a.lastState));
  const Value loss = reshape(g.loadWide(negLogLikelihood), a.duration.shape());
  const Value visits = where(equal(a.emitted, kImpossible), 0, exp(alpha + beta - a.emitted + loss));
  const Value expected = scatter(full(g, a.scores.shape(), 0, visits.dtype()), 2, a.index, visits, FOOTHILL_REDUCE_ADD);

  Value counts = a.time < a.duration;
  // The loss that is given may have been zeroed, so the paths tell too.
  if (zeroInfinity) {
    counts = counts & notEqual(loss, HUGE_VAL) &
             reshape(amax(notEqual(a.finished(alpha), kImpossible), kTimeAndState), loss.shape());
  }
  const Value gradient = (exp(a.scores) - expected) * reshape(g.loadWide(gradOut), a.duration.shape());
  g.store(reshape(where(counts, gradient, 0), out.shape()), out);
}

}  // namespace foothill::ops
