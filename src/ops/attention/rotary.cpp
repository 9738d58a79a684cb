#include "math/attention.h"
#include "ops/attention/heads.h"

namespace foothill::ops {
namespace {

// How a mode pairs the elements of the last axis.
class RotaryPairing {
 public:
  RotaryPairing(Graph& g, Input x, Input cos, Input sin, int64_t mode) : mode_(mode) {
    require::dtypeIn(kSingleOrHalf, x, cos, sin);
    if (g.chip() != Chip::kAny) require::sameDType(cos, x);
    require::within("mode", mode, kInHalves, g.chip() == Chip::k910B ? kNeighbours : kNeighboursToHalves);
    require::rankIn(x, 1, kMaxRank - 2);
    require::rankIn(cos, 1);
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

}  // namespace

void aclnnRotaryPositionEmbedding(Graph& g, Input x, Input cos, Input sin, int64_t mode, Output out) {
  const RotaryPairing pairing(g, x, cos, sin, mode);
  require::sameDType(out, x);
  require::sameShape(out, x);
  g.store(rope(pairing.arranged(g.strided(x)), g.strided(cos), g.strided(sin), pairing.span()), out.unbounded());
}

void aclnnRotaryPositionEmbeddingGrad(Graph& g, Input dy, Input cos, Input sin, OptionalInput x, int64_t mode,
                                      Output dxOut, OptionalOutput dcosOut, OptionalOutput dsinOut) {
  const RotaryPairing pairing(g, dy, cos, sin, mode);
  require::sameDType(dxOut, dy);
  require::sameShape(dxOut, dy);
  const Value gradient = g.loadWide(dy);
  g.store(pairing.restored(gradient * g.loadWide(cos) - quarterTurn(gradient * g.loadWide(sin), pairing.span())),
          dxOut);
  if (!x) return;

  require::sameDType(x, dy);
  require::sameShape(x, dy);
  const auto storeGradient = [&](Value factor, OptionalOutput out) {
    if (!out) return;
    require::dtypeIn(kSingleOrHalf, out);
    require::sameShape(out, cos);
    g.store(sumTo(gradient * factor, cos.shape()), out);
  };
  const Value arranged = pairing.arranged(g.loadWide(x));
  storeGradient(arranged, dcosOut);
  storeGradient(quarterTurn(arranged, pairing.span()), dsinOut);
}

}  // namespace foothill::ops
