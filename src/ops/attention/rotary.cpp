#include "math/rope.h"
#include "ops/attention/heads.h"

namespace foothill::ops {
namespace {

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
  Value arranged(Value x) const { return mode_ == kNeighboursToHalves ? exchanged(x, span_, 2) : x; }
  Value restored(Value x) const { return mode_ == kNeighboursToHalves ? exchanged(x, 2, span_) : x; }

 private:
  enum { kInHalves, kNeighbours, kInQuarters, kNeighboursToHalves };

  static Value exchanged(Value x, int64_t outer, int64_t inner) {
    return reshape(transpose(splitAxis(x, -1, Shape{outer, inner})), x.shape());
  }

  int64_t mode_;
  int64_t length_;
  int64_t span_;
};

constexpr Rules kRotaryRules{
    kExact,
    {rule::dtypes("dy x cos sin dcosOut dsinOut", kSingleOrHalf), rule::sameDType("dy x out dxOut"),
     rule::sameDType("dy x cos").on(kChips), rule::range("mode", 0, 3), rule::range("mode", 0, 1).on(k910B),
     rule::ranks("dy x cos", 1, kMaxRank - 2)}};

}  // namespace

extern constexpr Rules aclnnRotaryPositionEmbeddingRules = kRotaryRules;
void aclnnRotaryPositionEmbedding(Graph& g, Input x, Input cos, Input sin, int64_t mode, Output out) {
  const RotaryPairing pairing(x, cos, sin, mode);
  require::sameShape(out, x);
  g.store(rope(pairing.arranged(g.strided(x)), g.strided(cos), g.strided(sin), pairing.span()), out.unbounded());
}

extern constexpr Rules aclnnRotaryPositionEmbeddingGradRules{kAccumulated, {rule::like(kRotaryRules)}};
void aclnnRotaryPositionEmbeddingGrad(Graph& g, Input dy, Input cos, Input sin, OptionalInput x, int64_t mode,
                                      Output dxOut, OptionalOutput dcosOut, OptionalOutput dsinOut) {
  const RotaryPairing pairing(dy, cos, sin, mode);
  require::sameShape(dxOut, dy);
  const Value gradient = g.loadWide(dy);
  g.store(pairing.restored(gradient * g.loadWide(cos) - quarterTurn(gradient * g.loadWide(sin), pairing.span())),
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
