#include "ops/attention/quantised.h"

#include "math/indexed.h"
#include "math/products.h"
#include "math/quantize.h"
#include "ops/attention/masks.h"
#include "ops/common/packed.h"

namespace foothill::ops {
namespace {

enum AntiquantMode { kPerChannel, kPerToken, kPerHead, kPerTokenAndHead, kPerSlot, kPerSlotAndHead };

// As F32 of rank 0. A U64 holds the bits of an F32 in its lower half.
Value loadOneScale(Graph& g, Input scale) {
  require::oneElement(scale);
  const Value x = reshape(g.strided(scale), {});
  return scale.dtype() == DType::kU64 ? bitcast(cast(x, DType::kU32), DType::kF32) : wide(x);
}

// One number, or one for each element of each head, as rank 4.
Value forEachChannel(Value x, Input operand, int64_t heads, int64_t size) {
  if (x.count() == 1) return reshape(x, Shape{1, 1, 1, 1});
  if (x.count() != heads * size) {
    refuse("{} has shape {}, but must have one number, or {} for each of {} heads", operand.name(), operand.shape(),
           size, heads);
  }
  return reshape(x, Shape{1, heads, 1, size});
}

// A scale or an offset of the cache, as [N, G, j, D].
Value cacheFactor(Value x, Input operand, int64_t mode, const AttentionTerms& terms, const Cache& cache) {
  const int64_t groups = cache.codes.extent(1);
  if (mode == kPerChannel) return forEachChannel(x, operand, groups, cache.width());
  const bool bySlot = mode == kPerSlot || mode == kPerSlotAndHead;
  if (bySlot && !terms.table) refuse("{} is in mode {}, but there is no block table", operand.name(), mode);
  const Shape scores = scoresShapeOf(terms);
  Shape shape{bySlot ? cache.codes.extent(0) : scores[0], mode == kPerToken || mode == kPerSlot ? 1 : groups,
              bySlot ? cache.codes.extent(2) : std::max(scores[3], x.extent(-1)), 1};
  if (mode == kPerHead) shape = {1, groups, 1, 1};
  if (x.count() != elementCount(shape) || (mode != kPerHead && x.extent(-1) != shape[2])) {
    refuse("{} has shape {}, but in mode {} must have the elements of {}", operand.name(), operand.shape(), mode,
           Dims(shape).part(0, 3));
  }
  x = reshape(x, shape);
  if (!bySlot || shape[0] == 0) return x;
  // Entries past a sequence's length may hold anything, and attention itself checks the others.
  const Value pages = selectAlong(x, 0, flatten(clamp(terms.table, 0, shape[0] - 1)));
  return flatten(transpose(splitAxis(pages, 0, terms.table.shape()), 1, 2), 2, 3);
}

void scaleQuantisedCache(Graph& g, const InferenceCall& call, AttentionTerms& terms) {
  requireBothOrNeither(call.keyAntiquantScale, call.valueAntiquantScale);
  requireBothOrNeither(call.keyAntiquantOffset, call.valueAntiquantOffset);
  requireOnlyWith(call.keyAntiquantOffset, call.keyAntiquantScale);
  requireOnlyWith(call.antiquantOffset, call.antiquantScale);
  const bool separate = isFilled(call.keyAntiquantScale);
  if (!separate && !isFilled(call.antiquantScale)) refuse("key holds codes, but no antiquant scale is given");
  const auto factor = [&](const Cache& cache, OptionalInput own, int64_t ownMode, OptionalInput joint, int64_t half) {
    if (separate)
      return isFilled(own) ? cacheFactor(atLeastRank1(g.strided(own)), own, ownMode, terms, cache) : Value();
    if (!isFilled(joint)) return Value();
    if (joint.rank() == 0 || joint.shape()[0] != 2) {
      refuse("{} has shape {}, but its first extent must be 2, for key and value", joint.name(), joint.shape());
    }
    return cacheFactor(slice(g.strided(joint), 0, half, 1), joint, call.antiquantMode, terms, cache);
  };
  terms.key.scale = factor(terms.key, call.keyAntiquantScale, call.keyAntiquantMode, call.antiquantScale, 0);
  terms.key.offset = factor(terms.key, call.keyAntiquantOffset, call.keyAntiquantMode, call.antiquantOffset, 0);
  terms.value.scale = factor(terms.value, call.valueAntiquantScale, call.valueAntiquantMode, call.antiquantScale, 1);
  terms.value.offset = factor(terms.value, call.valueAntiquantOffset, call.valueAntiquantMode, call.antiquantOffset, 1);
}

void refuseGiven(std::initializer_list<const Operand*> operands, const char* reason) {
  for (const Operand* operand : operands) {
    if (isFilled(*operand)) refuse("{} is given, but {}", operand->name(), reason);
  }
}

// Returns the factors of the scores and of the values.
std::pair<Value, Value> scalesOfIntegerQuery(Graph& g, const InferenceCall& call, Value query) {
  refuseGiven({&call.antiquantScale, &call.antiquantOffset, &call.keyAntiquantOffset, &call.valueAntiquantOffset},
              "query is INT8");
  if (Input ofQuery = call.dequantScaleQuery; isFilled(ofQuery)) {
    refuseGiven({&call.deqScale1, &call.quantScale1, &call.deqScale2}, "so is dequantScaleQuery");
    requireOnlyWith(ofQuery, call.keyAntiquantScale);
    requireOnlyWith(ofQuery, call.valueAntiquantScale);
    require::within("queryQuantMode", call.queryQuantMode, kPerTokenAndHead, kPerTokenAndHead);
    require::within("keyAntiquantMode", call.keyAntiquantMode, kPerChannel, kPerChannel);
    require::within("valueAntiquantMode", call.valueAntiquantMode, kPerChannel, kPerChannel);
    const HeadLayout layout = HeadLayout::ofQueries(call.inputLayout);
    Value rows = g.strided(ofQuery);
    if (rows.rank() < call.query.rank()) rows = unsqueeze(rows, -1);
    rows = layout.asHeads(rows, ofQuery, call.numHeads);
    if (rows.shape() != spliced(query.shape(), 3, Shape{1})) {
      refuse("{} has shape {}, but must have a number for each head of each token of query, {}", ofQuery.name(),
             ofQuery.shape(), call.query.shape());
    }
    // The rotary parts arrive divided by these scales too.
    return {wide(rows) * loadOneScale(g, call.keyAntiquantScale), loadOneScale(g, call.valueAntiquantScale)};
  }
  refuseGiven({&call.keyAntiquantScale, &call.valueAntiquantScale}, "query is INT8 and has no dequantScaleQuery");
  for (const Operand* scale : {&call.deqScale1, &call.quantScale1, &call.deqScale2}) {
    if (!isFilled(*scale)) refuse("query is INT8, but {} is not given", scale->name());
  }
  return {loadOneScale(g, call.deqScale1), loadOneScale(g, call.quantScale1) * loadOneScale(g, call.deqScale2)};
}

}  // namespace

Value loadCacheCodes(Graph& g, Input x) {
  if (kFloat8.contains(x.dtype())) return asFloatFactor(g.strided(x));
  if (x.dtype() != DType::kI4 && x.dtype() != DType::kI32) return g.strided(x);
  require::rankIn(x, 3, 5);
  Shape shape(x.shape());
  if (x.dtype() == DType::kI32) shape[x.rank() - 1] *= 8;
  return g.node(FOOTHILL_OP_UNPACK_INT4, {x.dtype() == DType::kI4 ? loadPairs(g, x) : g.contiguous(x)}, DType::kI8,
                shape);
}

void applyScales(Graph& g, const InferenceCall& call, AttentionTerms& terms) {
  const DType keys = (call.key ? call.key : call.keys[0]).dtype();
  if (call.query.dtype() == DType::kI8) {
    if (terms.key.codes.dtype() != DType::kI8) refuse("query is INT8, but key is {}", keys);
    const auto [ofScores, ofValues] = scalesOfIntegerQuery(g, call, terms.query);
    terms.query = cast(terms.query, DType::kF32) * ofScores;
    terms.value.scale = reshape(ofValues, Shape{1, 1, 1, 1});
    return;
  }
  refuseGiven({&call.deqScale1, &call.quantScale1, &call.deqScale2, &call.dequantScaleQuery}, "query is not INT8");
  if (!kSingleOrHalf.contains(keys)) return scaleQuantisedCache(g, call, terms);
  if (terms.key.codes.dtype() != call.query.dtype()) {
    refuse("key is {}, but must hold integers or have the dtype of query, {}", terms.key.codes.dtype(),
           call.query.dtype());
  }
  refuseGiven({&call.antiquantScale, &call.antiquantOffset, &call.keyAntiquantScale, &call.keyAntiquantOffset,
               &call.valueAntiquantScale, &call.valueAntiquantOffset},
              "key does not hold integers");
}

DType resultBeforeQuantising(const InferenceCall& call) {
  Output out = call.attentionOut;
  requireOnlyWith(call.quantOffset2, call.quantScale2);
  const bool holdsCodes = sizeOf(out.dtype()) == 1;
  if (isFilled(call.quantScale2) != holdsCodes) {
    refuse("{} is {}, but must be INT8 or an 8-bit float just when {} is given", out.name(), out.dtype(),
           call.quantScale2.name());
  }
  if (holdsCodes) return DType::kF32;
  if (call.query.dtype() != DType::kI8) require::sameDType(out, call.query);
  return out.dtype();
}

Value quantisedResult(const InferenceCall& call, Value result) {
  if (!isFilled(call.quantScale2)) return result;
  const auto factor = [&](Input x) {
    return wide(forEachChannel(result.graph->strided(x), x, result.extent(1), result.extent(3)));
  };
  Value x = result * factor(call.quantScale2);
  if (isFilled(call.quantOffset2)) x = x + factor(call.quantOffset2);
  return quantized(x, call.attentionOut.dtype());
}

}  // namespace foothill::ops
