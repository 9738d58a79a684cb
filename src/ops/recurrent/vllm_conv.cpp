// A sequence's "stream" is its history, the tokens that its first one looks back on, followed by its new ones.
#include "math/axis.h"
#include "math/bisection.h"
#include "math/checks.h"
#include "math/indexed.h"
#include "ops/common/definition.h"
#include "ops/recurrent/vllm_calls.h"

namespace foothill::ops {
namespace {

class ServedConv {
 public:
  ServedConv(Graph& g, const ServedConvCall& call)
      : g_(g),
        call_(call),
        x_(flatten(g.load(call.x), 0, -2)),
        cache_(g.load(call.convStates)),
        history_(call.weight.shape()[0] - 1),
        room_(cache_.extent(1)) {
    if (room_ < history_) refuse("convStates has {} tokens in a line, but weight needs {}", room_, history_);
    findSequences();
    const Value lines = call.cacheIndices ? firstOfEach(call.cacheIndices) : iota(g, batch_);
    used_ = notEqual(lines, call.padSlotId) & (lengths_ > 0);
    lines_ = where(used_, lines, 0);
    const Value wanted =
        call.initialStateMode ? perSequence(call.initialStateMode) : g.constant(call.runMode, DType::kI64);
    resumes_ = used_ & notEqual(wanted, 0);
    const Value accepted = call.numAcceptedTokens ? perSequence(call.numAcceptedTokens) : g.constant(1, DType::kI64);
    offsets_ = checkedIndex(where(resumes_, accepted - 1, 0), room_ - history_ + 1);
    pool_ =
        concat({x_, flatten(selectAlong(cache_, 0, lines_), 0, 1), full(g, Shape{1, x_.extent(1)}, 0, x_.dtype())}, 0);
  }

  Value convolved() const {
    const Value tokens = iota(g_, x_.extent(0));
    const Value sequences = minimum(placesAmong(starts_ + lengths_, tokens, AmongEquals::kLast), batch_ - 1);
    const Value place = unsqueeze(tokens, 1) - of(sequences, starts_);
    const Value inside = of(sequences, used_) & (place >= 0) & (place < of(sequences, lengths_));
    const Value rows = where(inside, rowsOf(sequences, place + iota(g_, history_)), 0);

    const Value taps = g_.loadWide(call_.weight), x = wide(x_);
    Value y = x * pick(taps, 0, history_);
    for (int64_t k = 0; k < history_; ++k) y = y + wide(selectAlong(pool_, 0, pick(rows, 1, k))) * pick(taps, 0, k);
    if (call_.bias) y = y + g_.loadWide(call_.bias);
    return where(inside, call_.activationMode == 1 ? silu(y) : y, x);
  }

  Value updatedCache() const {
    // Drafts may yet be rejected, so the line keeps the history of whichever token turns out to be the next.
    Value kept =
        where(used_, call_.numAcceptedTokens ? lengths_ + (history_ - 1) : g_.constant(history_, DType::kI64), 0);
    kept = checked(kept, kept <= room_, FOOTHILL_REQUIREMENT_SEQUENCE);
    // The unused sequences go first, and give line 0 the tokens that it has.
    const Value sequences = sort(cast(used_, DType::kI32), 0, false).indices, slots = iota(g_, room_);
    const Value rows =
        where(slots < of(sequences, kept), rowsOf(sequences, of(sequences, lengths_ + history_ - kept) + slots),
              firstOldRow(sequences) + slots);
    return updateAlong(cache_, 0, selectAlong(lines_, 0, sequences),
                       splitAxis(selectAlong(pool_, 0, flatten(rows)), 0, rows.shape()), FOOTHILL_REDUCE_REPLACE);
  }

 private:
  // For each of some sequences, its number from [B], as a column.
  static Value of(Value sequences, Value numbers) { return unsqueeze(selectAlong(numbers, 0, sequences), 1); }

  Value perSequence(Input numbers) const {
    require::shapeIs(numbers, Shape{batch_});
    return g_.load(numbers, DType::kI64);
  }
  Value firstOfEach(Input numbers) const {
    if (numbers.rank() == 1) return perSequence(numbers);
    require::shapeIs(numbers, Shape{batch_, numbers.shape()[1]});
    return cast(pick(g_.load(numbers), 1, 0), DType::kI64);
  }

  void findSequences() {
    const Dims shape = call_.x.shape();
    const Value bounds = call_.queryStartLoc ? g_.load(call_.queryStartLoc, DType::kI64)
                                             : iota(g_, shape[0] + 1) * (shape.size() == 3 ? shape[1] : 1);
    batch_ = bounds.count() - 1;
    const Value starts = slice(bounds, 0, 0, batch_), ends = slice(bounds, 0, 1, batch_);
    starts_ = checked(starts, (starts >= 0) & (starts <= ends) & (ends <= x_.extent(0)), FOOTHILL_REQUIREMENT_SEQUENCE);
    lengths_ = ends - starts_;
  }

  Value firstOldRow(Value sequences) const { return unsqueeze(sequences, 1) * room_ + x_.extent(0); }
  // Where the pool has those places [N, M] of the streams of N sequences.
  Value rowsOf(Value sequences, Value places) const {
    const Value old = firstOldRow(sequences) + of(sequences, offsets_) + places;
    return where(places >= history_, of(sequences, starts_) + places - history_,
                 where(of(sequences, resumes_), old, pool_.extent(0) - 1));
  }

  Graph& g_;
  const ServedConvCall& call_;
  Value x_;      // [T, D]
  Value cache_;  // [lines, room, D]
  Value pool_;   // x, each sequence's line, and a row of zeros
  int64_t history_;
  int64_t room_;
  int64_t batch_ = 0;
  // These have a number for each sequence.
  Value starts_;
  Value lengths_;
  Value lines_;
  Value used_;
  Value resumes_;  // whether its history is in its line, and not zeros
  Value offsets_;  // of that history
};

}  // namespace

extern constexpr Rules aclnnCausalConv1dRules{
    kAccumulated,
    {rule::dtypes("x weight bias convStates", kSingleOrHalf), rule::sameDType("x convStates y"),
     rule::dtypes("queryStartLoc cacheIndices numAcceptedTokens", kIndices),
     rule::dtypes("initialStateMode", kIndices | DTypeSet{DType::kBool}), rule::ranks("x", 2, 3),
     rule::rank("weight", 2), rule::rank("convStates", 3), rule::rank("queryStartLoc", 1),
     rule::ranks("cacheIndices", 1, 2), rule::notEmpty("x convStates cacheIndices"), rule::extent("weight", 0, 2, 256),
     rule::extent("queryStartLoc", 0, 2, kNoLimit), rule::oneOf("activationMode runMode", {0, 1})}};
void aclnnCausalConv1d(Graph& g, const ServedConvCall& call) {
  const Shape channels{call.weight.shape()[1]};
  require::sameShape(call.y, call.x);
  require::shapeIs(call.x, spliced(call.x.shape(), call.x.rank() - 1, channels));
  require::shapeIs(call.convStates, spliced(call.convStates.shape(), 2, channels));
  if (call.bias) require::shapeIs(call.bias, channels);
  const ServedConv conv(g, call);
  const Value y = reshape(conv.convolved(), call.x.shape());
  g.store(conv.updatedCache(), call.convStates);
  g.store(y, call.y);
}

}  // namespace foothill::ops
