#include "math/products.h"
#include "math/rope.h"
#include "ops/common/heads.h"

namespace foothill::ops {
namespace {

enum RotaryMode : uint8_t { kInHalves, kNeighbours, kInQuarters, kNeighboursToHalves };

// How a mode pairs the elements of the last axis.
class RotaryPairing {
 public:
  RotaryPairing(Input x, Input cos, Input sin, int64_t mode) : mode_(mode) {
    require::sameShape(sin, cos);
    require::broadcastable(cos, x.shape());
    length_ = x.shape()[x.rank() - 1];
    const int64_t parts = mode == kInQuarters ? 4 : 2;
    if (length_ % parts != 0 || cos.shape()[cos.rank() - 1] != length_) {
      refuse("{} has shape {} and cos has shape {}, but in mode {} their last extents must be one multiple of {}",
             x.name(), x.shape(), cos.shape(), mode, parts);
    }
    span_ = mode == kNeighbours ? 1 : length_ / parts;
  }

  int64_t span() const { return span_; }
  // The last mode first moves the even elements to the front.
  Value arranged(Value x) const { return mode_ == kNeighboursToHalves ? evensFirst(x) : x; }
  Value restored(Value x) const {
    return mode_ == kNeighboursToHalves ? reshape(transpose(splitAxis(x, -1, Shape{2, span_})), x.shape()) : x;
  }

 private:
  int64_t mode_;
  int64_t length_;
  int64_t span_;
};

constexpr Rules kRotaryRules{
    kExact,
    {rule::dtypes("dy x cos sin dcosOut dsinOut", kSingleOrHalf), rule::sameDType("dy x out dxOut"),
     rule::sameDType("dy x cos").on(kChips), rule::range("mode", 0, 3), rule::range("mode", 0, 1).on(k910B),
     rule::ranks("dy x cos", 1, kMaxRank - 2), rule::extent("dy x", -1, 0, 895).on(k910B)}};

// A 910B refuses halves of [B, N, S, D] with angles of [1, 1, S, D] if B N is large beside S. Where that begins is not
// published, so this is the least ratio that users have reported.
void requireFewHeadsForEachToken(Input x, Input cos) {
  constexpr int64_t kRefusedRatio = 16;
  if (x.rank() != 4 || cos.rank() != 4 || cos.shape().part(0, 2) != Shape{1, 1} || cos.shape()[2] < 2) return;
  if (elementCount(x.shape().part(0, 2)) / kRefusedRatio >= cos.shape()[2]) {
    refuse("x has shape {} and cos has shape {}, but on this chip B * N must be below {} * S in the layout BNSD",
           x.shape(), cos.shape(), kRefusedRatio);
  }
}

}  // namespace

extern constexpr Rules aclnnRotaryPositionEmbeddingRules = kRotaryRules;
void aclnnRotaryPositionEmbedding(Graph& g, Input x, Input cos, Input sin, int64_t mode, Output out) {
  const RotaryPairing pairing(x, cos, sin, mode);
  require::sameShape(out, x);
  if (g.chip() == Chip::k910B && mode == kInHalves) requireFewHeadsForEachToken(x, cos);
  g.store(rope(pairing.arranged(g.strided(x)), g.strided(cos), g.strided(sin), pairing.span()), out.unbounded());
}

extern constexpr Rules aclnnRotaryPositionEmbeddingV2Rules{
    kAccumulated, {rule::like(kRotaryRules), rule::dtypes("rotate", kSingleOrHalf)}};
void aclnnRotaryPositionEmbeddingV2(Graph& g, Input x, Input cos, Input sin, int64_t mode, OptionalInput rotate,
                                    Output out) {
  if (!rotate) return aclnnRotaryPositionEmbedding(g, x, cos, sin, mode, out);
  require::sameShape(sin, cos);
  require::broadcastable(cos, x.shape());
  require::sameShape(out, x);
  const Value values = g.load(x);
  const int64_t length = values.extent(-1);
  require::shapeIs(rotate, Shape{length, length});
  const Value rows = reshape(values, Shape{elementCount(x.shape().part(0, x.rank() - 1)), length});
  const Value turned = reshape(matmul(rows, g.load(rotate), DType::kF32), x.shape());
  g.store(wide(values) * g.loadWide(cos) + turned * g.loadWide(sin), out);
}

extern constexpr Rules aclnnInterleaveRopeRules{
    kExact,
    {rule::dtypes("x cos sin", {.any = kSingleOrHalf, .ascend910B = kHalves}), rule::sameDType("x out"),
     rule::sameDType("x cos sin").on(kChips), rule::rank("x cos", 4), rule::extent("x", -1, 64, 64).on(k910B),
     rule::extent("cos", 1, 1, 1).on(kChips)}};
void aclnnInterleaveRope(Graph& g, Input x, Input cos, Input sin, Output out) {
  aclnnRotaryPositionEmbedding(g, x, cos, sin, kNeighboursToHalves, out);
}

extern constexpr Rules aclnnRotaryPositionEmbeddingGradRules{kAccumulated, {rule::like(kRotaryRules)}};
void aclnnRotaryPositionEmbeddingGrad(Graph& g, Input dy, Input cos, Input sin, OptionalInput x, int64_t mode,
                                      Output dxOut, OptionalOutput dcosOut, OptionalOutput dsinOut) {
  const RotaryPairing pairing(dy, cos, sin, mode);
  require::sameShape(dxOut, dy);
  const Value gradient = g.loadWide(dy);
  // The transpose of a rotation is one too, in which the two sines of a pair change places and signs.
  const Value sines = g.load(sin);
  const Value pairs =
      splitAxis(sines, -1, Shape{sines.extent(-1) / std::max<int64_t>(2 * pairing.span(), 1), 2, pairing.span()});
  g.store(pairing.restored(rope(g.load(dy), g.load(cos), reshape(-flip(pairs, -2), sines.shape()), pairing.span())),
          dxOut);
  if (!x) return;

  require::sameShape(x, dy);
  const auto storeGradient = [&](Value factor, OptionalOutput out) {
    if (!out) return;
    require::sameShape(out, cos);
    g.store(sumTo(gradient * factor, cos.shape()), out);
  };
  const Value arranged = pairing.arranged(g.loadWide(x));
  storeGradient(arranged, dcosOut);
  storeGradient(quarterTurn(arranged, pairing.span()), dsinOut);
}

}  // namespace foothill::ops
