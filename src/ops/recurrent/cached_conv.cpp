// A sequence's "stream" is the tokens that it takes from its line of the cache, followed by its new ones. Lengths and
// lines are device data, so every token that is read or written is a computed row of one pool.
#include <vector>

#include "math/axis.h"
#include "math/bisection.h"
#include "math/checks.h"
#include "math/indexed.h"
#include "ops/recurrent/calls.h"
#include "ops/recurrent/rules.h"

namespace foothill::ops {
namespace {

// For each of some sequences, its number from [B], as a column.
Value columnFor(Value sequences, Value numbers) { return unsqueeze(selectAlong(numbers, 0, sequences), 1); }

class CachedConv {
 public:
  CachedConv(Graph& g, const CachedConvCall& call, Input x) : g_(g), call_(call) {
    const int64_t channels = call.weight.shape()[1];
    require::sameShape(call.y, x);
    require::shapeIs(x, spliced(x.shape(), x.rank() - 1, Shape{channels}));
    require::shapeIs(call.convStates, spliced(call.convStates.shape(), 2, Shape{channels}));
    x_ = flatten(g.load(x), 0, -2);
    cache_ = g.load(call.convStates);
    history_ = call.weight.shape()[0] - 1;
    room_ = cache_.extent(1);
    if (room_ < history_) refuse("convStates has {} tokens in a line, but weight needs {}", room_, history_);
    findSequences(x);
    findLines();
    findHistories();
  }

  Value convolved() const {
    const Value tokens = iota(g_, x_.extent(0));
    const Value sequences = minimum(placesAmong(starts_ + lengths_, tokens, AmongEquals::kLast), batch_ - 1);
    const Value place = unsqueeze(tokens, 1) - columnFor(sequences, starts_);
    const Value inside = columnFor(sequences, used_) & (place >= 0) & (place < columnFor(sequences, lengths_));
    const Value rows = where(inside, rowsOf(sequences, place + columnFor(sequences, offsets_) + iota(g_, history_)), 0);

    const Value taps = g_.loadWide(call_.weight), x = wide(x_);
    Value y = x * pick(taps, 0, history_);
    for (int64_t k = 0; k < history_; ++k) y = y + wide(selectAlong(pool_, 0, pick(rows, 1, k))) * pick(taps, 0, k);
    if (call_.convMode == 1) y = where(place + columnFor(sequences, computed()) < history_, 0, y);
    return where(inside, call_.residualConnection == 1 ? y + x : y, x);
  }

  Value updatedCache() const {
    std::vector writes{newestTokens()};
    if (hasBlocks()) writes.push_back(endsOfBlocks());
    const auto all = [&](Value Writes::*member) {
      std::vector<Value> parts;
      parts.reserve(writes.size());
      for (const Writes& some : writes) parts.push_back(flatten(broadcastTo(some.*member, some.rows.shape())));
      return concat(parts, 0);
    };
    // A write that is not wanted goes first, and gives the cache's first token the value that it has.
    const Value wanted = all(&Writes::wanted), order = sort(cast(wanted, DType::kI32), 0, false).indices;
    const auto ordered = [&](Value Writes::*member, int64_t otherwise) {
      return selectAlong(where(wanted, all(member), otherwise), 0, order);
    };
    return updateAt(cache_, 0, {ordered(&Writes::lines, 0), ordered(&Writes::slots, 0)},
                    selectAlong(pool_, 0, ordered(&Writes::rows, pool_.extent(0) - 1)), FOOTHILL_REDUCE_REPLACE,
                    NegativeIndices::kFault);
  }

 private:
  // cache[lines, slots] = pool[rows]. The others broadcast to `rows`.
  struct Writes {
    Value lines;
    Value slots;
    Value rows;
    Value wanted;
  };

  bool hasBlocks() const {
    return call_.blockIdxFirstScheduledToken || call_.blockIdxLastScheduledToken || call_.initialStateIdx;
  }
  Value perSequence(Input numbers) const {
    if (!numbers) fail(kStatusNull, "{} is null, but the call's other arguments need it", numbers.name());
    require::shapeIs(numbers, Shape{batch_});
    return g_.load(numbers, DType::kI64);
  }
  Value computed() const { return perSequence(call_.numComputedTokens); }
  Value lineOfBlock(Value sequences, Value blocks) const {
    return selectAt(g_.load(call_.cacheIndices, DType::kI64), 0, {sequences, blocks}, NegativeIndices::kFault);
  }

  void findSequences(Input x) {
    if (!call_.queryStartLoc && x.rank() == 2) fail(kStatusNull, "queryStartLoc is null, but x of rank 2 needs it");
    const Value bounds =
        call_.queryStartLoc ? g_.load(call_.queryStartLoc, DType::kI64) : iota(g_, x.shape()[0] + 1) * x.shape()[1];
    batch_ = bounds.count() - 1;
    const Value starts = slice(bounds, 0, 0, batch_), ends = slice(bounds, 0, 1, batch_);
    starts_ = checked(starts, (starts >= 0) & (starts <= ends) & (ends <= x_.extent(0)), FOOTHILL_REQUIREMENT_SEQUENCE);
    lengths_ = ends - starts_;
  }

  void findLines() {
    const Value sequences = iota(g_, batch_);
    if (!hasBlocks()) {
      readLines_ = writeLines_ = call_.cacheIndices ? perSequence(call_.cacheIndices) : sequences;
      used_ = notEqual(readLines_, call_.padSlotId);
      return;
    }
    if (!call_.cacheIndices) fail(kStatusNull, "cacheIndices is null, but the indices of blocks need it");
    require::rankIs(call_.cacheIndices, 2);
    require::shapeIs(call_.cacheIndices, Shape{batch_, call_.cacheIndices.shape()[1]});
    require::within("blockSize", call_.blockSize, 2, INT32_MAX);
    readLines_ = lineOfBlock(sequences, perSequence(call_.initialStateIdx));
    used_ = notEqual(readLines_, call_.padSlotId);
    writeLines_ = lineOfBlock(sequences, where(used_, perSequence(call_.blockIdxLastScheduledToken), 0));
  }

  void findHistories() {
    resumes_ = call_.numComputedTokens ? used_ & notEqual(computed(), 0) : used_;
    const int64_t spare = room_ - history_;
    const Value accepted = call_.numAcceptedTokens ? perSequence(call_.numAcceptedTokens) : Value();
    offsets_ = accepted && spare > 0 ? checkedIndex(where(resumes_, accepted - 1, 0), spare + 1)
                                     : cast(resumes_, DType::kI64) * spare;
    const Value lines = flatten(selectAlong(cache_, 0, where(resumes_, readLines_, 0)), 0, 1);
    const Value firstToken = slice(pick(cache_, 0, 0), 0, 0, 1);
    pool_ = concat({x_, lines, full(g_, firstToken.shape(), 0, x_.dtype()), firstToken}, 0);
  }

  // Where the pool has those places [N, M] of the streams of N sequences.
  Value rowsOf(Value sequences, Value places) const {
    const Value cached = columnFor(sequences, offsets_) + history_;
    const Value old = x_.extent(0) + unsqueeze(sequences, 1) * room_ + places;
    return where(places >= cached, columnFor(sequences, starts_) + places - cached,
                 where(columnFor(sequences, resumes_), old, pool_.extent(0) - 2));
  }

  // As much of the end of each stream as fits, at the end of its line.
  Writes newestTokens() const {
    const Value slots = iota(g_, room_), places = unsqueeze(offsets_ + lengths_ + (history_ - room_), 1) + slots;
    return {unsqueeze(writeLines_, 1), slots, rowsOf(iota(g_, batch_), places), unsqueeze(used_, 1) & (places >= 0)};
  }

  // The history at the end of each block before a sequence's last.
  Writes endsOfBlocks() const {
    const int64_t size = call_.blockSize;
    const Value first = perSequence(call_.blockIdxFirstScheduledToken);
    const Value lastBoundary = lengths_ - 1 - remainder(lengths_ + computed() - 1, size);
    const Value spanned = where(used_, perSequence(call_.blockIdxLastScheduledToken) - first, 0);
    const Value fits = (spanned > 0) & (spanned - 1 <= floorDivide(lastBoundary, size));
    const Value counts = checked(spanned, equal(spanned, 0) | fits, FOOTHILL_REQUIREMENT_SEQUENCE);

    const Value ends = scan(FOOTHILL_REDUCTION_SUM, counts, 0), fills = iota(g_, x_.extent(0) / size + batch_);
    const Value owners = placesAmong(ends, fills, AmongEquals::kLast), wanted = owners < batch_;
    const Value sequences = where(wanted, owners, 0);
    const auto each = [&](Value numbers) { return selectAlong(numbers, 0, sequences); };
    const Value later = each(ends) - 1 - fills;
    const Value lines = lineOfBlock(sequences, where(wanted, each(first + counts) - 1 - later, 0));
    const Value places = unsqueeze(each(lastBoundary + offsets_) - later * size, 1) + iota(g_, history_);
    return {unsqueeze(lines, 1), iota(g_, history_) + (room_ - history_), rowsOf(sequences, places),
            unsqueeze(wanted, 1)};
  }

  Graph& g_;
  const CachedConvCall& call_;
  Value x_;      // [T, D]
  Value cache_;  // [lines, room, D]
  Value pool_;   // x, each sequence's line, a row of zeros, and the cache's first token
  int64_t history_ = 0;
  int64_t room_ = 0;
  int64_t batch_ = 0;
  // These have a number for each sequence.
  Value starts_;
  Value lengths_;
  Value readLines_;
  Value writeLines_;
  Value used_;
  Value resumes_;  // whether its history is in the cache, and not zeros
  Value offsets_;  // of its history, in its line
};

void convolveCached(Graph& g, const CachedConvCall& call, Input x) {
  const CachedConv conv(g, call, x);
  const Value y = reshape(conv.convolved(), x.shape());
  g.store(conv.updatedCache(), call.convStates);
  g.store(y, call.y);
}

}  // namespace

extern constexpr Rules aclnnFusedCausalConv1dRules{
    kAccumulated,
    {rule::like(kCausalWeightRules), rule::sameDType("weight x convStates y"),
     rule::dtypes("queryStartLoc cacheIndices numAcceptedTokens numComputedTokens blockIdxFirstScheduledToken "
                  "blockIdxLastScheduledToken initialStateIdx",
                  {.any = kIndices, .chips = {DType::kI32}}),
     rule::ranks("x", 2, 3), rule::rank("convStates", 3), rule::rank("queryStartLoc", 1),
     rule::notEmpty("x convStates"), rule::extent("queryStartLoc", 0, 2, kNoLimit),
     rule::extent("queryStartLoc", 0, 2, 257).on(kChips), rule::extent("weight", 1, 64, 16384, 16).on(kChips),
     rule::absent("initialStateMode bias"), rule::oneOf("activationMode", {0}),
     rule::oneOf("runMode residualConnection convMode", {0, 1})},
    k910B};
void aclnnFusedCausalConv1d(Graph& g, const CachedConvCall& call) {
  if (!call.x) fail(kStatusNull, "x is null");
  convolveCached(g, call, call.x);
}
void aclnnInplaceFusedCausalConv1d(Graph& g, const CachedConvCall& call) { convolveCached(g, call, call.y); }

}  // namespace foothill::ops
