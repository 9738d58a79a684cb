// Attention over the paths from i through j to k, on the edges of a graph. Scores are [B, H, i, k, j].
#include <algorithm>

#include "math/axis.h"
#include "math/products.h"
#include "ops/sparse/calls.h"
#include "ops/sparse/weighing.h"

namespace foothill::ops {
namespace {

constexpr Rules kFloyd{
    kAccumulated,
    {rule::dtypes("query", kSparseTokens), rule::sameDType("query key1 value1 key2 value2 attentionOutOut"),
     rule::sameDType("query dy attentionIn dqOut dk1Out dv1Out dk2Out dv2Out"),
     rule::dtypes("attenMask", {DType::kBool, DType::kU8}),
     rule::dtypes("softmaxMax softmaxSum softmaxMaxOut softmaxSumOut", {DType::kF32}), rule::rank("query key1 key2", 5),
     rule::notEmpty("query key1"), rule::extent("query", 2, 16, kNoLimit, 16).on(k910B),
     rule::extent("query key1", 3, 128, kNoLimit, 128).on(k910B), rule::extent("query", 4, 32, 128, 32).on(k910B)}};

// The keys or the values of both halves of the paths.
struct PathEdges {
  Value first;   // [B, H, i, j, D]
  Value second;  // [B, H, k, j, D]

  // [B, H, i, k, D] to a number for each j, and the reverse.
  Value dotted(Value rows) const { return times(rows, transpose(first), transpose(second)); }
  Value mixed(Value factors) const { return times(factors, first, second); }
  // The gradient of either, from the rows and the factors.
  static PathEdges outerSums(Value factors, Value rows) {
    return {matmul(transpose(factors), rows, DType::kF32),
            matmul(transpose(transpose(factors, 2, 3)), transpose(rows, 2, 3), DType::kF32)};
  }

 private:
  static Value times(Value x, Value byFirst, Value bySecond) {
    return matmul(x, byFirst, DType::kF32) + transpose(matmul(transpose(x, 2, 3), bySecond, DType::kF32), 2, 3);
  }
};

// Some of the nodes i.
struct PathChunk {
  int64_t first;
  int64_t count;

  Value of(Value x) const { return slice(x, 2, first, count); }
  PathEdges of(const PathEdges& edges) const { return {of(edges.first), edges.second}; }
};

struct Paths {
  template <class Call>
  Paths(Graph& g, const Call& call)
      : query(g.strided(call.query)),
        keys{g.strided(call.key1), transpose(g.strided(call.key2), 2, 3)},
        scale(call.scaleValue) {
    const Dims shape = query.shape();
    const int64_t middles = call.key1.shape()[3];
    require::shapeIs(call.key1, spliced(shape, 3, Shape{middles}));
    require::shapeIs(call.key2, spliced(shape, 2, Shape{middles}));
    require::sameShape(call.value1, call.key1);
    require::sameShape(call.value2, call.key2);
    values = {g.strided(call.value1), transpose(g.strided(call.value2), 2, 3)};
    const Shape maskShape{shape[0], 1, shape[2], 1, middles};
    if (isFilled(call.attenMask)) require::shapeIs(call.attenMask, maskShape);
    seen = isFilled(call.attenMask) ? ~g.load(call.attenMask, DType::kBool) : full(g, maskShape, 1, DType::kBool);
  }

  std::vector<PathChunk> chunks() const {
    const int64_t nodes = query.extent(2);
    const int64_t step = rowsOfChunk(nodes, keys.second.count() / query.extent(4), keys.second.count());
    std::vector<PathChunk> all;
    for (int64_t first = 0; first < nodes; first += step) all.push_back({first, std::min(step, nodes - first)});
    return all;
  }
  Value scores(const PathChunk& chunk) const {
    return where(chunk.of(seen), chunk.of(keys).dotted(chunk.of(query)) * scale, kUnseenScore);
  }
  Shape statisticShape() const { return spliced(query.shape(), 4, Shape{kCopiesOfStatistic}); }

  Value query;
  PathEdges keys;
  PathEdges values;
  Value seen;
  double scale;
};

// Collects the gradients of the chunks.
class EdgeGradients {
 public:
  void add(const PathEdges& part) {
    firsts_.push_back(part.first);
    second_ = second_ ? second_ + part.second : part.second;
  }
  void store(Output ofFirst, Output ofSecond) const {
    const Value first = concat(firsts_, 2);
    const Value second = transpose(second_, 2, 3);
    require::shapeIs(ofFirst, first.shape());
    require::shapeIs(ofSecond, second.shape());
    first.graph->store(first, ofFirst);
    first.graph->store(second, ofSecond);
  }

 private:
  std::vector<Value> firsts_;
  Value second_;
};

}  // namespace

extern constexpr Rules aclnnFusedFloydAttentionRules = kFloyd;
void aclnnFusedFloydAttention(Graph& g, const FloydAttending& call) {
  const Paths paths(g, call);
  require::sameShape(call.attentionOutOut, call.query);
  require::shapeIs(call.softmaxMaxOut, paths.statisticShape());
  require::shapeIs(call.softmaxSumOut, paths.statisticShape());
  std::vector<Value> outs;
  std::vector<Value> maxima;
  std::vector<Value> totals;
  for (const PathChunk& chunk : paths.chunks()) {
    const Weighed weights = weighed(paths.scores(chunk));
    outs.push_back(chunk.of(paths.values).mixed(weights.shares));
    maxima.push_back(weights.max);
    totals.push_back(weights.sum);
  }
  g.store(concat(outs, 2), call.attentionOutOut);
  g.store(concat(maxima, 2), call.softmaxMaxOut);
  g.store(concat(totals, 2), call.softmaxSumOut);
}

extern constexpr Rules aclnnFusedFloydAttentionGradRules = kFloyd;
void aclnnFusedFloydAttentionGrad(Graph& g, const FloydAttendingGradient& call) {
  const Paths paths(g, call);
  for (const Operand* x : {&call.dy, &call.attentionIn, &call.dqOut}) require::sameShape(*x, call.query);
  const auto statistic = [&](Input x) {
    require::shapeIs(x, paths.statisticShape());
    return slice(g.strided(x), 4, 0, 1);
  };
  const Value max = statistic(call.softmaxMax);
  const Value total = statistic(call.softmaxSum);
  const Value dy = g.strided(call.dy);
  const Value dots = sum(wide(dy) * g.loadWide(call.attentionIn), 4);
  std::vector<Value> ofQueries;
  EdgeGradients ofKeys;
  EdgeGradients ofValues;
  for (const PathChunk& chunk : paths.chunks()) {
    const Value shares = sharesAgain(paths.scores(chunk), chunk.of(paths.seen), chunk.of(max), chunk.of(total));
    const Value ofProducts = shares * (chunk.of(paths.values).dotted(chunk.of(dy)) - chunk.of(dots)) * paths.scale;
    ofQueries.push_back(chunk.of(paths.keys).mixed(ofProducts));
    ofKeys.add(PathEdges::outerSums(ofProducts, chunk.of(paths.query)));
    ofValues.add(PathEdges::outerSums(shares, chunk.of(dy)));
  }
  g.store(concat(ofQueries, 2), call.dqOut);
  ofKeys.store(call.dk1Out, call.dk2Out);
  ofValues.store(call.dv1Out, call.dv2Out);
}

}  // namespace foothill::ops
