#include <algorithm>
#include <limits>

#include "ops/attention/left_padding.h"
#include "ops/attention/masks.h"
#include "ops/attention/quantised.h"
#include "ops/common/optional_outputs.h"

namespace foothill::ops {
namespace {

class Inference {
 public:
  Inference(Graph& g, const InferenceCall& call, InferenceStage stage)
      : g_(g),
        call_(call),
        keys_(call.key ? std::span(&call.key, 1) : std::span<const Operand>(call.keys)),
        values_(call.value ? std::span(&call.value, 1) : std::span<const Operand>(call.values)),
        keyLengths_(stage == InferenceStage::kDecoding ? call.actualSeqLengths : call.actualSeqLengthsKv) {
    if (!call.key && !call.keys) fail(kStatusNull, "key is null");
    if (!call.value && !call.values) fail(kStatusNull, "value is null");
    terms_.query = layout_.load(g, call.query, call.numHeads);
    oneToken_ = stage != InferenceStage::kPrompt && !layout_.packs() && terms_.query.extent(2) == 1;
    if (stage == InferenceStage::kDecoding)
      require::within("the number of query's tokens", terms_.query.extent(2), 0, 1);
    requireOneArrangement();
    loadCaches();
    findSequences();
    if (isFilled(call.keySharedPrefix)) prependSharedPrefix();
    if (g.chip() == Chip::k910B) requireWhatA910BTakes();
    if (isFilled(call.queryRope)) loadRotaryParts();
    applyScales(g, call, terms_);
    terms_.scale = call.scaleValue;
    terms_.sinks = loadSinks(g, call.learnableSink, call.numHeads);
    findLeftPadding();
    if (isFilled(call.pseShift)) {
      require::rankIs(call.pseShift, 4);
      terms_.bias = coveringScores(g.strided(call.pseShift), call.pseShift, coveredScores());
    }
    applySparseMode();
    moveToStart();
  }

  void store() const {
    const DType dtype = resultBeforeQuantising(call_);
    const Attended result = keys_.size() == 1 ? attend(terms_, dtype) : attendEachMember(dtype);
    const auto inPlace = [&](Value x, double fill) {
      return queryPadding_.movedBack(keyPadding_.whereFitting(x, fill), fill);
    };
    HeadLayout::ofResult(call_.inputLayout).store(quantisedResult(call_, inPlace(result.out, 0)), call_.attentionOut);
    if (const Operand logSums = outputIf(call_.softmaxLseFlag, call_.softmaxLse)) {
      require::dtypeIn({DType::kF32}, logSums);
      HeadLayout(layout_.packs() ? "TND" : "BNSD")
          .store(inPlace(result.max + log(result.sum), -std::numeric_limits<double>::infinity()), logSums);
    }
  }

 private:
  bool isPaged() const { return static_cast<bool>(call_.blockTable) && call_.blockTable.rank() == 2; }

  // Pages, a list, a shared prefix and left padding each say where the keys lie.
  void requireOneArrangement() const {
    requireBothOrNeither(call_.keySharedPrefix, call_.valueSharedPrefix);
    requireBothOrNeither(call_.queryRope, call_.keyRope);
    if (isFilled(call_.blockTable)) require::rankIs(call_.blockTable, 2);
    if (!call_.actualSharedPrefixLen.empty() && call_.actualSharedPrefixLen[0] != 0 &&
        !isFilled(call_.keySharedPrefix)) {
      refuse("{} is given, but {} is not", call_.actualSharedPrefixLen.name(), call_.keySharedPrefix.name());
    }
    const char* chosen = isPaged() ? call_.blockTable.name() : layout_.packs() ? "a packed layout" : nullptr;
    const auto choose = [&](bool given, const char* name) {
      if (given && chosen != nullptr) refuse("{} does not go with {}", name, chosen);
      if (given) chosen = name;
    };
    choose(keys_.size() > 1, "a list of several keys");
    choose(isFilled(call_.keySharedPrefix), call_.keySharedPrefix.name());
    choose(isFilled(call_.kvPaddingSize) || isFilled(call_.queryPaddingSize), "left padding");
    if (isFilled(call_.queryRope) && !isPaged() && !layout_.packs()) choose(true, call_.queryRope.name());
  }

  // As [B, G, T, D], or as pages [P, G, T, D] whose last axis may be two.
  Value loadCache(Input x) const {
    if (!x) fail(kStatusNull, "{} is null", x.name());
    const Value codes = loadCacheCodes(g_, x);
    if (!isPaged()) return layout_.asHeads(codes, x, groups_);
    require::rankIn(x, 3, 5);
    const Value pages =
        x.rank() == 5 ? transpose(codes, 2, 3) : HeadLayout(x.rank() == 3 ? "BSH" : "BNSD").asHeads(codes, x, groups_);
    if (pages.extent(1) != groups_ || pages.extent(2) != call_.blockSize) {
      refuse("{} has shape {}, but must hold blocks of {} heads and of blockSize, {}, tokens", x.name(), x.shape(),
             groups_, call_.blockSize);
    }
    return pages;
  }

  static Shape shapeOfHeads(Value cache) {
    return {cache.extent(0), cache.extent(1), cache.extent(2), Cache{cache}.width()};
  }

  void loadCaches() {
    const int64_t batch = terms_.query.extent(0);
    if (keys_.size() != values_.size() || (keys_.size() != 1 && (keys_.empty() || std::ssize(keys_) != batch))) {
      refuse("key and value have {} and {} members, but must both have 1, or one for each of {} sequences",
             keys_.size(), values_.size(), batch);
    }
    for (size_t member = 0; member < keys_.size(); ++member) {
      const Value key = loadCache(keys_[member]);
      const Value value = loadCache(values_[member]);
      require::sameDType(keys_[member], keys_[0]);
      require::sameDType(values_[member], keys_[0]);
      requireKeysFor(keys_.size() > 1 ? slice(terms_.query, 0, 0, 1) : terms_.query, shapeOfHeads(key), isPaged());
      requireSameRows(value, values_[member], key, keys_[member]);
      members_.emplace_back(key, value);
      require::within("the head size of each value", Cache{value}.width(), Cache{members_[0].second}.width(),
                      Cache{members_[0].second}.width());
    }
    std::tie(terms_.key.codes, terms_.value.codes) = members_[0];
  }

  void findSequences() {
    const int64_t tokens = terms_.query.extent(2);
    const std::vector<int64_t> queries = layout_.packs() ? lengthsFromTotals(call_.actualSeqLengths, tokens)
                                         : tokens <= 1
                                             ? std::vector(static_cast<size_t>(terms_.query.extent(0)), tokens)
                                             : lengthsOfEach(call_.actualSeqLengths, terms_.query.extent(0), tokens);
    const auto count = std::ssize(queries);
    if (isPaged()) {
      Input table = call_.blockTable;
      if (table.shape()[0] < count) {
        refuse("{} has shape {}, but needs a row for each of {} sequences", table.name(), table.shape(), count);
      }
      if (keyLengths_.empty() && count > 0) refuse("{} is given, but {} is not", table.name(), keyLengths_.name());
      require::within("the number of a table's columns", table.shape()[1], 0,
                      Band::kOpen / std::max<int64_t>(call_.blockSize, 1));
      terms_.table = slice(g_.strided(table), 0, 0, count);
    }
    int64_t room = terms_.keyRoom();
    for (const auto& member : members_) room = std::max(room, isPaged() ? 0 : member.first.extent(2));
    if (isPaged() && terms_.key.codes.extent(0) == 0) room = 0;
    std::vector<int64_t> keys =
        layout_.packs() && !isPaged() ? lengthsFromTotals(keyLengths_, room) : lengthsOfEach(keyLengths_, count, room);
    for (size_t member = 0; members_.size() > 1 && member < members_.size(); ++member) {
      const int64_t own = members_[member].first.extent(2);
      if (keyLengths_.empty()) keys[member] = own;
      require::within(keyLengths_.name(), keys[member], 0, own);
    }
    terms_.sequences = sequencesOf(queries, keys);
  }

  void prependSharedPrefix() {
    const auto prepend = [&](Input prefix, Value& own) {
      require::sameDType(prefix, keys_[0]);
      const Value all = loadCache(prefix);
      if (all.extent(0) != 1 || all.extent(3) != own.extent(3)) {
        refuse("{} has shape {}, but must be one sequence with heads of {}", prefix.name(), prefix.shape(),
               own.extent(3));
      }
      const int64_t length = lengthsOfEach(call_.actualSharedPrefixLen, 1, all.extent(2))[0];
      own = concat({broadcastTo(slice(all, 2, 0, length), spliced(own.shape(), 2, Shape{length})), own}, 2);
      return length;
    };
    const int64_t length = prepend(call_.keySharedPrefix, terms_.key.codes);
    require::within("the length of the values' prefix", prepend(call_.valueSharedPrefix, terms_.value.codes), length,
                    length);
    for (Sequence& s : terms_.sequences) s.keys += length;
  }

  // The limits that depend on the layout or on other arguments.
  void requireWhatA910BTakes() const {
    require::within("the head size of query", terms_.query.extent(3), 0, 512);
    if (isPaged() && call_.blockSize % 16 != 0)
      refuse("blockSize is {}, but must be a multiple of 16", call_.blockSize);
    if (isFilled(call_.learnableSink) && !layout_.packs()) {
      refuse("{} is given, but inputLayout is not a packed one", call_.learnableSink.name());
    }
    const int64_t mode = call_.sparseMode;
    if (hasCompressedMask(mode) && !isFilled(call_.attenMask) && scoresShapeOf(terms_)[2] > 1) {
      refuse("sparseMode is {}, but {} is not given", mode, call_.attenMask.name());
    }
    if (!isFilled(call_.queryRope)) {
      require::within("the number of heads that share a key", call_.numHeads / groups_, 1, 64);
    } else if (const int64_t size = terms_.query.extent(3); size != 128 && size != 512) {
      refuse("the head size of query is {}, but with {} must be 128 or 512", size, call_.queryRope.name());
    }
  }

  void loadRotaryParts() {
    const Value rope = layout_.load(g_, call_.queryRope, call_.numHeads);
    terms_.keyTail = loadCache(call_.keyRope);
    requireSameRows(rope, call_.queryRope, terms_.query, call_.query);
    requireSameRows(terms_.keyTail, call_.keyRope, terms_.key.codes, keys_[0]);
    requireKeysFor(rope, shapeOfHeads(terms_.keyTail), isPaged());
    if (call_.query.dtype() != DType::kI8) require::sameDType(call_.queryRope, call_.query);
    if (g_.chip() == Chip::k910B) require::within("the head size of queryRope", rope.extent(3), 64, 64);
    terms_.query = concat({cast(terms_.query, rope.dtype()), rope}, 3);
  }

  // Without its lengths, a padding size leaves the sequences whole.
  void findLeftPadding() {
    const int64_t tokens = terms_.query.extent(2);
    if (isFilled(call_.queryPaddingSize) && !call_.actualSeqLengths.empty() && tokens > 1) {
      queryPadding_ = {g_, call_.queryPaddingSize, terms_.sequences, &Sequence::queries, tokens, false};
    }
    if (isFilled(call_.kvPaddingSize) && !keyLengths_.empty()) {
      keyPadding_ = {g_, call_.kvPaddingSize, terms_.sequences, &Sequence::keys, terms_.keyRoom(), tokens == 1};
    }
  }

  // Masks count places from the start of the axes, so with left padding they must cover them.
  Shape coveredScores() const {
    Shape scores = scoresShapeOf(terms_);
    if (queryPadding_) scores[2] = terms_.query.extent(2);
    if (keyPadding_) scores[3] = terms_.keyRoom();
    return scores;
  }

  void moveToStart() {
    terms_.query = queryPadding_.movedToStart(terms_.query, 2);
    for (Value* x : {&terms_.bias, &terms_.hidden}) *x = keyPadding_.movedToStart(queryPadding_.movedToStart(*x, 2), 3);
    for (Cache* cache : {&terms_.key, &terms_.value}) {
      if (keyPadding_ && cache->scale && cache->scale.extent(2) > 1) {
        require::within("the number of a scale's tokens", cache->scale.extent(2), terms_.keyRoom());
      }
      for (Value* x : {&cache->codes, &cache->scale, &cache->offset}) *x = keyPadding_.movedToStart(*x, 2);
    }
  }

  void applySparseMode() {
    Input mask = call_.attenMask;
    int64_t mode = call_.sparseMode;
    if (mode == kTreeMask) return loadTreeMask();
    const bool isTriangle = hasCompressedMask(mode) && isFilled(mask) && hasCompressedShape(mask, mode);
    // One token has no band, unless the triangle or rotary parts say that the mode is meant.
    if (oneToken_ && !isTriangle && !(terms_.keyTail && hasCompressedMask(mode))) mode = kMaskAlone;
    if (mode == kMaskAndBand && (!isFilled(mask) || queryPadding_ || keyPadding_)) mode = kMaskAlone;
    for (Sequence& s : terms_.sequences) s.band = bandOf(s, mode, call_.preTokens, call_.nextTokens);
    if (!isFilled(mask)) return;
    if (hasCompressedMask(mode)) return requireCompressedMask(g_, mask, mode);
    require::rankIn(mask, 2, 4);
    Value x = g_.strided(mask);
    if (x.rank() == 2) x = unsqueeze(x, oneToken_ ? 1 : 0);
    terms_.hidden = coveringScores(x.rank() == 3 ? unsqueeze(x, 1) : x, mask, coveredScores());
  }

  // Each sequence's queries are its last keys, and the mask has a square for those.
  void loadTreeMask() {
    Input mask = call_.attenMask;
    if (!isFilled(mask)) refuse("sparseMode is 9, but {} is not given", mask.name());
    if (queryPadding_ || keyPadding_) refuse("sparseMode 9 does not go with left padding");
    const Shape scores = scoresShapeOf(terms_);
    int64_t elements = 0;
    for (const Sequence& s : terms_.sequences) elements += s.queries * s.queries;
    const int64_t tokens = terms_.query.extent(2);
    require::shapeIs(mask, layout_.packs() ? Shape{elements} : Shape{scores[0], tokens, tokens});
    const Value given = g_.strided(mask);
    std::vector<Value> parts;
    int64_t first = 0;
    for (const Sequence& s : terms_.sequences) {
      require::within("the number of a sequence's keys, with sparseMode 9,", s.keys, s.queries);
      const Shape square{s.queries, s.queries};
      const Value own = layout_.packs() ? reshape(slice(given, 0, first, s.queries * s.queries), square)
                                        : cropped(pick(given, 0, std::ssize(parts)), square);
      parts.push_back(pad(own, Shape{0, s.keys - s.queries},
                          Shape{scores[2] - s.queries, std::max(scores[3], terms_.keyRoom()) - s.keys},
                          Scalar::ofInteger(0)));
      first += s.queries * s.queries;
    }
    const Value all = concat(parts, 0);
    terms_.hidden = reshape(all, Shape{scores[0], 1, scores[2], all.extent(1)});
  }

  Attended attend(const AttentionTerms& terms, DType dtype) const {
    return g_.takesLongestSequences() ? attention(atLongest(terms), dtype) : attention(terms, dtype);
  }

  // The members of a list lie apart, so each is a call of its own.
  Attended attendEachMember(DType dtype) const {
    std::vector<Value> outs;
    std::vector<Value> maxima;
    std::vector<Value> sums;
    AttentionTerms one = terms_;
    for (size_t member = 0; member < members_.size(); ++member) {
      const auto own = [&](Value x) { return x && x.extent(0) > 1 ? slice(x, 0, static_cast<int64_t>(member), 1) : x; };
      one.query = own(terms_.query);
      one.key = {members_[member].first, own(terms_.key.scale), own(terms_.key.offset)};
      one.value = {members_[member].second, own(terms_.value.scale), own(terms_.value.offset)};
      one.bias = own(terms_.bias);
      one.hidden = own(terms_.hidden);
      one.sequences = {terms_.sequences[member]};
      const Attended result = attend(one, dtype);
      outs.push_back(result.out);
      maxima.push_back(result.max);
      sums.push_back(result.sum);
    }
    return {concat(outs, 0), concat(maxima, 0), concat(sums, 0)};
  }

  Graph& g_;
  const InferenceCall& call_;
  std::span<const Operand> keys_;
  std::span<const Operand> values_;
  IntArray keyLengths_;
  HeadLayout layout_ = HeadLayout::ofQueries(call_.inputLayout);
  int64_t groups_ = call_.numKeyValueHeads == 0 ? call_.numHeads : call_.numKeyValueHeads;
  bool oneToken_ = false;
  std::vector<std::pair<Value, Value>> members_;  // each key of the list, and its value
  AttentionTerms terms_;
  LeftPadding queryPadding_;
  LeftPadding keyPadding_;
};

}  // namespace

void inferAttention(Graph& g, const InferenceCall& call, InferenceStage stage) { Inference(g, call, stage).store(); }

}  // namespace foothill::ops
