#include "abi/atb/forms/attention.h"

#include <limits>

#include "abi/atb/forms/steps.h"
#include "math/indexed.h"
#include "ops/attention/masks.h"
#include "ops/common/codes.h"

namespace foothill::abi::forms {
namespace {

bool pagesLieInPieces(ops::Input cache, const AttentionOptions& options) {
  return options.inPieces != 0 || liesInPieces(cache);
}

// x is [tokens, heads, size], or [blocks, slots, heads, size] with `leading` 2. The last two axes may be one.
int64_t headSizeOf(ops::Input x, int64_t heads, int leading) {
  ops::require::rankIn(x, leading + 1, leading + 2);
  const int64_t last = x.shape()[x.rank() - 1];
  if (x.rank() > leading + 1 ? x.shape()[leading] != heads : last % heads != 0) {
    refuse("{} has shape {}, but must have {} heads", x.name(), x.shape(), heads);
  }
  return x.rank() > leading + 1 ? last : last / heads;
}

int64_t cachedSizeOf(const Tensors& t, ops::Input x, const AttentionOptions& options) {
  if (!t["blockTables"]) return headSizeOf(x, options.groups, 1);
  if (!pagesLieInPieces(x, options)) return headSizeOf(x, options.groups, 2);
  ops::require::rankIs(x, 4);
  if (x.shape()[1] % options.groups != 0) {
    refuse("{} has shape {}, but must have the same number of pieces for each of {} heads", x.name(), x.shape(),
           options.groups);
  }
  return elementCount(Shape{x.shape()[1] / options.groups, x.shape()[3]});
}

// As [1, heads, tokens, size].
Value loadTokens(Graph& g, ops::Input x, int64_t heads) {
  return transpose(reshape(g.load(x), Shape{1, x.shape()[0], heads, headSizeOf(x, heads, 1)}), 1, 2);
}

// The same, or as pages [blocks, heads, slots, size], whose last axis may be two.
Value loadCached(const Call& call, ops::Input x, const AttentionOptions& options) {
  if (!call["blockTables"]) return loadTokens(call.g, x, options.groups);
  const Value all = call.g.load(x);
  if (pagesLieInPieces(x, options)) {
    return transpose(splitAxis(all, 1, Shape{options.groups, all.extent(1) / options.groups}), 2, 3);
  }
  const int64_t size = headSizeOf(x, options.groups, 2);
  return transpose(reshape(all, Shape{all.extent(0), all.extent(1), options.groups, size}), 1, 2);
}

void requireSameSize(ops::Input key, int64_t keySize, ops::Input query, int64_t querySize) {
  if (keySize == querySize) return;
  refuse("{} has heads of {}, but those of {} have {}", key.name(), keySize, query.name(), querySize);
}

DType resultOf(const Tensors& t, const AttentionOptions& options) {
  if (t["queryRope"]) return t["queryRope"].dtype();
  return t["query"].dtype() == DType::kI8 ? static_cast<DType>(options.resultOfCodes) : t["query"].dtype();
}

Descriptions describeAttention(const Tensors& t, const AttentionOptions& options) {
  const Operand &query = t["query"], &key = t["key"];
  const bool hasCodes = static_cast<bool>(t["kDescale"]);
  const bool queryHasCodes =
      static_cast<DType>(options.resultOfCodes) != DType::kUndefined || (hasCodes && t["keyRope"]);
  ops::require::dtypeIn(queryHasCodes ? DTypeSet{DType::kI8} : kSingleOrHalf, query);
  ops::require::dtypeIn({hasCodes ? DType::kI8 : query.dtype()}, key);
  int64_t size = cachedSizeOf(t, key, options);
  requireSameSize(key, size, query, headSizeOf(query, options.heads, 1));
  if (ops::Input rope = t["queryRope"]) {
    ops::require::dtypeIn(queryHasCodes ? kSingleOrHalf : DTypeSet{query.dtype()}, rope);
    ops::require::sameDType(t["keyRope"], rope);
    requireSameSize(t["keyRope"], cachedSizeOf(t, t["keyRope"], options), rope, headSizeOf(rope, options.heads, 1));
  }
  if (t["value"]) {
    ops::require::sameDType(t["value"], key);
    size = cachedSizeOf(t, t["value"], options);
  } else if (options.valueSize > 0) {
    ops::require::within("mlaVHeadSize", options.valueSize, 1, size);
    size = options.valueSize;
  }
  const int64_t tokens = query.shape()[0];
  const Shape shape =
      query.rank() == 3 ? Shape{tokens, options.heads, size} : Shape{tokens, elementCount(Shape{options.heads, size})};
  const Described out{resultOf(t, options), shape};
  if (options.lseByHead != 0) return {out, {DType::kF32, Shape{options.heads, tokens}}};
  const bool isWide = t["lse"] && t["lse"].dtype() == DType::kF32;
  return {out, {isWide ? DType::kF32 : out.dtype, Shape{tokens, options.heads, 1}}};
}

Value firstOfEachKey(Value keys, int64_t size) {
  if (size == 0) return keys;
  const int64_t piece = keys.rank() == 5 ? keys.extent(4) : 1;
  if (size % piece != 0) refuse("mlaVHeadSize is {}, but must be a multiple of the cache's pieces, {}", size, piece);
  return slice(keys, 3, 0, size / piece);
}

std::vector<Sequence> sequencesIn(const Call& call) {
  if (const Lengths* both = call.lengths("seqLens")) {
    if (both->shape.size() == 1) return ops::sequencesOf(both->values, both->values);
    if (both->shape.size() != 2 || both->shape[0] != 2) {
      refuse("seqLens has shape {}, but must be [batch] or [2, batch]", Dims(both->shape));
    }
    const auto middle = both->values.begin() + both->shape[1];
    return ops::sequencesOf({both->values.begin(), middle}, {middle, both->values.end()});
  }
  const std::vector<int64_t>& keys = call.lengths("contextLens")->values;
  const Lengths* const queries = call.lengths("qSeqLens");
  return ops::sequencesOf(queries != nullptr ? queries->values : std::vector<int64_t>(keys.size(), 1), keys);
}

void findSequences(const Call& call, const AttentionOptions& options, AttentionTerms& terms) {
  terms.sequences = sequencesIn(call);
  const auto requireTotal = [&](int64_t Sequence::*length, ops::Input x) {
    int64_t total = 0;
    for (const Sequence& s : terms.sequences) total += s.*length;
    if (total > x.shape()[0])
      refuse("the lengths add up to {} tokens, but {} has shape {}", total, x.name(), x.shape());
  };
  requireTotal(&Sequence::queries, call["query"]);
  ops::Input table = call["blockTables"];
  if (!table) return requireTotal(&Sequence::keys, call["key"]);
  ops::require::dtypeIn({DType::kI32}, table);
  ops::require::rankIs(table, 2);
  const auto count = std::ssize(terms.sequences);
  if (table.shape()[0] < count) {
    refuse("blockTables has shape {}, but needs a row for each of {} sequences", table.shape(), count);
  }
  ops::require::within("the number of a table's columns", table.shape()[1], 0,
                       Band::kOpen / std::max<int64_t>(terms.key.codes.extent(2), 1));
  terms.table = slice(call.g.load(table), 0, 0, count);
  const int64_t room = terms.key.codes.extent(0) == 0 ? 0 : terms.keyRoom();
  const int64_t longest = ops::scoresShapeOf(terms)[3];
  if (longest <= room) return;
  if (options.isUpdated == 0 || room == 0) ops::require::within("contextLens", longest, 0, room);
  // vLLM-Ascend captures a length that no table holds, and replaces it before any replay. So only a run can fail.
  for (Sequence& s : terms.sequences) s.keys = std::min(s.keys, room);
  const Value fault = checkedIndex(full(call.g, Shape{1}, static_cast<double>(longest), DType::kI64), room + 1);
  terms.table = where(fault < 0, 0, terms.table);
}

// As F32 [1, heads, 1, size]. An INT64 holds the bits of an F32.
Value loadHeadFactors(const Call& call, const char* name, DTypeSet dtypes, int64_t heads, int64_t size) {
  if (!call[name]) return {};
  ops::require::dtypeIn(dtypes, call[name]);
  const Value factors = ops::plainScale(loadVector(call.g, call[name], heads * size));
  return reshape(cast(factors, DType::kF32), Shape{1, heads, 1, size});
}

void scaleCache(const Call& call, const char* scale, const char* offset, Cache& cache) {
  const int64_t groups = cache.codes.extent(1);
  cache.scale = loadHeadFactors(call, scale, kSingleOrHalf | ops::kPackedScales, groups, cache.width());
  cache.offset = loadHeadFactors(call, offset, kSingleOrHalf | DTypeSet{DType::kI32}, groups, cache.width());
}

AttentionTerms loadTerms(const Call& call, const AttentionOptions& options) {
  AttentionTerms terms{.query = loadTokens(call.g, call["query"], options.heads),
                       .key = {loadCached(call, call["key"], options)},
                       .value = {},
                       .scale = options.scale};
  const auto besideKeys = [&](ops::Input x) {
    const Value cached = loadCached(call, x, options);
    ops::requireSameRows(cached, x, terms.key.codes, call["key"]);
    return cached;
  };
  terms.value.codes = call["value"] ? besideKeys(call["value"]) : firstOfEachKey(terms.key.codes, options.valueSize);
  if (terms.query.dtype() == DType::kI8) {
    terms.query = cast(terms.query, DType::kF32) * loadHeadFactors(call, "kDescale", {DType::kF32}, options.heads, 1);
  } else {
    scaleCache(call, "kDescale", "kOffset", terms.key);
    scaleCache(call, "vDescale", "vOffset", terms.value);
  }
  if (ops::Input given = call["queryRope"]) {
    const Value rope = loadTokens(call.g, given, options.heads);
    ops::requireSameRows(rope, given, terms.query, call["query"]);
    terms.query = concat({terms.query, cast(rope, terms.query.dtype())}, 3);
    terms.keyTail = besideKeys(call["keyRope"]);
  }
  findSequences(call, options, terms);
  return terms;
}

Attended attend(const AttentionTerms& terms, DType result) {
  return attention(terms.query.graph->takesLongestSequences() ? atLongest(terms) : terms, result);
}

// A bias has the same number of rows for every sequence. So that none is padded to the longest, each run of sequences
// with equally many queries is a call of its own.
Attended attendWithRowsOf(ops::Input mask, const AttentionTerms& terms, DType result) {
  Graph& g = *terms.query.graph;
  ops::require::dtypeIn(kSingleOrHalf, mask);
  ops::require::rankIs(mask, 2);
  std::vector<Value> outs, maxima, sums;
  int64_t row = 0;
  for (auto first = terms.sequences.begin(); first != terms.sequences.end();) {
    const int64_t queries = first->queries;
    const auto end =
        std::find_if(first, terms.sequences.end(), [&](const Sequence& s) { return s.queries != queries; });
    const int64_t count = end - first, rows = count * queries;
    const int64_t keys = std::ranges::max(std::span(first, end), {}, &Sequence::keys).keys;
    if (row + rows > mask.shape()[0] || keys > mask.shape()[1]) {
      refuse("mask has shape {}, but needs a row for each query and a column for each of its keys", mask.shape());
    }
    // The last run also has the tokens after all sequences.
    const int64_t tokens = end == terms.sequences.end() ? terms.query.extent(2) - row : rows;
    const Attended part = attend({.query = slice(terms.query, 2, row, tokens),
                                  .key = terms.key,
                                  .value = terms.value,
                                  .scale = terms.scale,
                                  .sequences = {first, end},
                                  .bias = splitAxis(slice(g.load(mask), 0, row, rows), 0, Shape{count, 1, queries}),
                                  .table = slice(terms.table, 0, first - terms.sequences.begin(), count),
                                  .keyTail = terms.keyTail},
                                 result);
    outs.push_back(part.out);
    maxima.push_back(part.max);
    sums.push_back(part.sum);
    row += rows;
    first = end;
  }
  return outs.empty() ? attend(terms, result) : Attended{concat(outs, 2), concat(maxima, 2), concat(sums, 2)};
}

// Merges the results over other keys into `out` and `lse`.
void joinEarlier(const Call& call, Value& out, Value& lse) {
  const Operand &prevOut = call["prevOut"], &prevLse = call["prevLse"];
  ops::require::sameDType(prevOut, call["out"]);
  ops::require::sameShape(prevOut, call["out"]);
  ops::require::sameDType(prevLse, call["lse"]);
  ops::require::sameShape(prevLse, call["lse"]);
  const Value earlier = transpose(reshape(call.g.loadWide(prevOut), transpose(out, 1, 2).shape()), 1, 2);
  const Value ofEarlier = reshape(call.g.load(prevLse), lse.shape());
  const Value ofBoth = logAddExp(ofEarlier, lse);
  const auto share = [&](Value part, Value own) {
    return where(equal(own, -std::numeric_limits<double>::infinity()), 0, part * exp(own - ofBoth));
  };
  out = share(earlier, ofEarlier) + share(out, lse);
  lse = ofBoth;
}

void defineAttention(const Call& call, const AttentionOptions& options) {
  AttentionTerms terms = loadTerms(call, options);
  applyMask(call, options, terms);
  const bool queryHasCodes = call["query"].dtype() == DType::kI8;
  const DType dtype = queryHasCodes || call["prevOut"] ? DType::kF32 : call["out"].dtype();
  const Attended result =
      options.masking == Masking::kByToken ? attendWithRowsOf(call["mask"], terms, dtype) : attend(terms, dtype);
  Value out = result.out, lse = result.max + log(result.sum);
  if (queryHasCodes) out = out * loadHeadFactors(call, "vDescale", {DType::kF32}, options.heads, 1);
  if (call["prevOut"]) joinEarlier(call, out, lse);
  call.give("out", transpose(out, 1, 2));
  call.give("lse", options.lseByHead != 0 ? lse : transpose(lse, 1, 2));
}

}  // namespace

Form attentionForm(const char* name, AttentionOptions options) {
  ops::require::within("headNum", options.heads, 1);
  if (options.groups == 0) options.groups = options.heads;
  if (options.groups < 0 || options.heads % options.groups != 0) {
    refuse("kvHeadNum is {}, but must be 0 or divide headNum, {}", options.groups, options.heads);
  }
  Form form(name, options, describeAttention, defineAttention);
  form.keepsWorkspaceForAnyLengths = options.isUpdated != 0;
  return form;
}

}  // namespace foothill::abi::forms
