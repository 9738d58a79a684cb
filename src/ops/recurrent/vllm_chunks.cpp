// The gated delta rule over a prompt, as products of matrices for each chunk of tokens.
#include <algorithm>
#include <array>
#include <vector>

#include "math/norms.h"
#include "math/products.h"
#include "ops/common/definition.h"
#include "ops/common/optional_outputs.h"
#include "ops/recurrent/vllm_calls.h"

namespace foothill::ops {
namespace {

constexpr int64_t kMostChunks = 1 << 15;

struct Chunk {
  int64_t start;
  int64_t length;
};

// Tensors of [B, heads, T, ...] in chunks. The heads become two axes: those of k, and the ones that share each.
class Chunks {
 public:
  Chunks(const auto& call, Input values) : keyHeads_(call.k.shape()[1]), tokens_(call.k.shape()[2]) {
    const Dims shape = values.shape();
    require::shapeIs(values, Shape{call.k.shape()[0], shape[1], tokens_, shape[3]});
    if (shape[1] % keyHeads_ != 0)
      refuse("{} has {} heads, but must have a multiple of k's {}", values.name(), shape[1], keyHeads_);
    if (call.g) require::shapeIs(call.g, shape.part(0, 3));
    if (call.cuSeqlens && shape[0] != 1) refuse("cuSeqlens is given, but the batch is {} and not 1", shape[0]);
    const std::array<int64_t, 2> whole{0, tokens_};
    cut(call.cuSeqlens ? std::span<const int64_t>(call.cuSeqlens) : std::span<const int64_t>(whole), call.chunkSize);
    if (call.chunkIndices && !isListedBy(call.chunkIndices)) {
      refuse("chunkIndices must list the sequence and the number of each of the {} chunks, in order", count_);
    }
  }

  const std::vector<std::vector<Chunk>>& sequences() const { return sequences_; }
  int64_t count() const { return count_; }

  Value grouped(Value x) const { return splitAxis(x, 1, Shape{keyHeads_, x.extent(1) / keyHeads_}); }
  Value part(Value x, const Chunk& chunk) const { return slice(grouped(x), 3, chunk.start, chunk.length); }
  // The parts of all chunks as one tensor, with zeros for any tokens after them.
  Value joined(const std::vector<Value>& parts) const {
    const Value all = flatten(concat(parts, 3), 1, 2);
    return all.extent(2) == tokens_ ? all : padAlong(all, 2, 0, tokens_ - all.extent(2));
  }

 private:
  void cut(std::span<const int64_t> bounds, int64_t size) {
    if (bounds.size() < 2 || bounds.front() != 0 || !std::ranges::is_sorted(bounds) || bounds.back() < 1 ||
        bounds.back() > tokens_) {
      refuse("cuSeqlens must rise from 0 to a number from 1 to {}", tokens_);
    }
    for (size_t end = 1; end < bounds.size(); ++end) {
      std::vector<Chunk>& chunks = sequences_.emplace_back();
      for (int64_t start = bounds[end - 1]; start < bounds[end]; start += chunks.back().length) {
        chunks.push_back({start, std::min(size, bounds[end] - start)});
        if (++count_ > kMostChunks) refuse("chunkSize is {}, which gives more than {} chunks", size, kMostChunks);
      }
    }
  }

  // vLLM-Ascend does not count the empty sequences.
  bool isListedBy(std::span<const int64_t> pairs) const {
    std::vector<int64_t> listed;
    int64_t sequence = 0;
    for (const std::vector<Chunk>& chunks : sequences_) {
      for (int64_t number = 0; number < std::ssize(chunks); ++number) listed.insert(listed.end(), {sequence, number});
      if (!chunks.empty()) ++sequence;
    }
    return std::ranges::equal(listed, pairs);
  }

  int64_t keyHeads_;
  int64_t tokens_;
  int64_t count_ = 0;
  std::vector<std::vector<Chunk>> sequences_;
};

// [B, heads, T, 1]
Value loadLogDecays(Graph& g, OptionalInput given, Input values) {
  return unsqueeze(given ? g.loadWide(given) : full(g, values.shape().part(0, 3), 0, DType::kF32), 3);
}

}  // namespace

extern constexpr Rules aclnnChunkGatedDeltaRuleFwdHRules{
    kAccumulated,
    {rule::dtypes("k g initialState hOut finalStateOut", kSingleOrHalf), rule::sameDType("k w u vNewOut"),
     rule::rank("k u", 4), rule::notEmpty("k u"), rule::range("chunkSize", 1), rule::absent("gk"),
     rule::oneOf("useExp2 transposeStateLayout", {0})}};
void aclnnChunkGatedDeltaRuleFwdH(Graph& g, const ChunkStatesCall& call) {
  const Chunks chunks(call, call.u);
  const int64_t batch = call.u.shape()[0], heads = call.u.shape()[1], rows = call.k.shape()[3],
                columns = call.u.shape()[3];
  const Operand vNewOut = outputIf(call.saveNewValue, call.vNewOut);
  const Operand finalStateOut = outputIf(call.outputFinalState, call.finalStateOut);
  const Shape ofStates{batch * std::ssize(chunks.sequences()), heads, rows, columns};
  require::shapeIs(call.w, spliced(call.u.shape(), 3, Shape{rows}));
  require::shapeIs(call.hOut, Shape{batch, heads, chunks.count(), rows, columns});
  if (vNewOut) require::sameShape(vNewOut, call.u);
  for (const Operand* each : {&call.initialState, &finalStateOut}) {
    if (*each) require::shapeIs(*each, ofStates);
  }

  const Value k = g.load(call.k), w = g.load(call.w), u = g.load(call.u), logDecays = loadLogDecays(g, call.g, call.u);
  const Value initial = call.initialState ? g.load(call.initialState) : full(g, ofStates, 0, DType::kF32);
  std::vector<Value> before, news, after;
  for (const std::vector<Chunk>& sequence : chunks.sequences()) {
    Value state = wide(chunks.grouped(slice(initial, 0, std::ssize(after), batch)));
    for (const Chunk& chunk : sequence) {
      before.push_back(unsqueeze(cast(state, call.hOut.dtype()), 3));
      const Value fresh = wide(chunks.part(u, chunk)) - matmul(chunks.part(w, chunk), state, DType::kF32);
      news.push_back(cast(fresh, u.dtype()));
      const Value soFar = chunks.part(logDecays, chunk), whole = slice(soFar, 3, chunk.length - 1, 1);
      state = state * settled(exp(whole), DType::kF32) +
              matmul(transpose(chunks.part(k, chunk)), fresh * settled(exp(whole - soFar), DType::kF32), DType::kF32);
    }
    after.push_back(state);
  }
  g.store(flatten(concat(before, 3), 1, 2), call.hOut);
  g.store(chunks.joined(news), vNewOut);
  g.store(flatten(concat(after, 0), 1, 2), finalStateOut);
}

extern constexpr Rules aclnnChunkFwdORules{kAccumulated,
                                           {rule::dtypes("q h g", kSingleOrHalf), rule::sameDType("q k v out"),
                                            rule::rank("k v", 4), rule::notEmpty("k v"), rule::range("chunkSize", 1)}};
void aclnnChunkFwdO(Graph& g, const ChunkOutputsCall& call) {
  const Chunks chunks(call, call.v);
  const Dims shape = call.v.shape();
  const Shape ofStates{shape[0], shape[1], chunks.count(), call.k.shape()[3], shape[3]};
  require::sameShape(call.q, call.k);
  require::sameShape(call.out, call.v);
  if (call.h.shape() != Shape{shape[0], shape[1], ofStates[2] * ofStates[3], shape[3]})
    require::shapeIs(call.h, ofStates);

  const Value q = g.load(call.q), k = g.load(call.k), v = g.load(call.v), logDecays = loadLogDecays(g, call.g, call.v);
  const Value states = chunks.grouped(reshape(g.load(call.h), ofStates));
  std::vector<Value> outs;
  for (const std::vector<Chunk>& sequence : chunks.sequences()) {
    for (const Chunk& chunk : sequence) {
      const Value queries = chunks.part(q, chunk), soFar = chunks.part(logDecays, chunk),
                  places = iota(g, chunk.length);
      const Value scores = matmul(queries, transpose(chunks.part(k, chunk)), DType::kF32);
      const Value weights = where(places <= unsqueeze(places, 1), scores * exp(soFar - transpose(soFar)), 0);
      const Value earlier = matmul(queries, pick(states, 3, std::ssize(outs)), DType::kF32);
      const Value out =
          earlier * settled(exp(soFar), DType::kF32) + matmul(weights, chunks.part(v, chunk), DType::kF32);
      outs.push_back(cast(out * call.scale, v.dtype()));
    }
  }
  g.store(chunks.joined(outs), call.out);
}

}  // namespace foothill::ops
