// The calls that llama.cpp's CANN backend makes for a prompt and for single tokens, with its views and format labels.
#include <cmath>

#include "tests/conformance/clients/small_llama.h"
#include "tests/support/harness.h"

namespace foothill::test::llama {
namespace {

constexpr int64_t kContext = 8;
constexpr int64_t kGrouped = kHeads / kKeyHeads;

void issue(const Op& op, const Args& args) { Call(op, args).run(); }

DeviceTensor room(const Shape& shape, aclDataType dtype = kF32) { return upload(blank(dtype, shape)); }

HostTensor onHost(aclDataType dtype, const Vector& values, const Shape& shape) {
  return tensorOf(dtype, std::vector<Number>(values.begin(), values.end()), shape);
}

DeviceTensor converted(const DeviceTensor& x, aclDataType dtype) {
  DeviceTensor out = room(x.descriptor().shape, dtype);
  issue(OP(Cast), {x, dtype, out});
  return out;
}

// Activations are F32 of shape [tokens, width], and the caches F16.
class Session {
 public:
  Session(const Model& model, aclDataType weightType, bool flash)
      : model_(model), weightType_(weightType), flash_(flash) {
    while (caches_.size() < 2 * model.layers.size()) caches_.push_back(upload(full(kF16, {kContext, kKeyWidth}, 0)));
  }

  HostTensor logits(const std::vector<Number>& tokens) {
    tokens_ = std::ssize(tokens);
    const DeviceTensor rows = room({tokens_, kWidth}, kF16);
    issue(OP(IndexSelect), {halves(model_.embedding), 0, i32(tokens), rows});
    const DeviceTensor x = converted(rows, kF32);
    for (size_t depth = 0; depth < model_.layers.size(); ++depth) {
      const Layer& layer = model_.layers[depth];
      DeviceTensor input = normalised(x, layer.attentionGain);
      const DeviceTensor& keys = remember(caches_[2 * depth], rotated(times(layer.key, input)));
      const DeviceTensor& values = remember(caches_[2 * depth + 1], times(layer.value, input));
      const DeviceTensor query = rotated(times(layer.query, input));
      issue(OP(InplaceAdd),
            {x, times(layer.merge, flash_ ? attendFused(query, keys, values) : attend(query, keys, values)), 1.0F});

      input = normalised(x, layer.feedGain);
      const DeviceTensor hidden = times(layer.gate, input);
      issue(OP(Silu), {hidden, hidden});
      issue(OP(InplaceMul), {hidden, times(layer.up, input)});
      issue(OP(InplaceAdd), {x, times(layer.down, hidden), 1.0F});
    }
    past_ += tokens_;
    return times(model_.embedding, normalised(x, model_.finalGain)).download();
  }

 private:
  static DeviceTensor halves(const Matrix& matrix) {
    Vector weights(matrix.codes.size());
    for (int64_t i = 0; i < std::ssize(weights); ++i) weights[i] = matrix.at(i);
    return upload(onHost(kF16, weights, {matrix.rows, matrix.columns}));
  }

  [[nodiscard]] DeviceTensor times(const Matrix& matrix, const DeviceTensor& x) const {
    const View transposed{{matrix.columns, matrix.rows}, {1, matrix.columns}};
    if (weightType_ == kF16) {
      const DeviceTensor weights = halves(matrix);
      DeviceTensor out = room({tokens_, matrix.rows});
      issue(OP(TransMatmulWeight), {weights});
      issue(OP(Mm), {x, weights.view(transposed).labelled(ACL_FORMAT_FRACTAL_NZ), out, 2});
      return out;
    }
    const int64_t each = weightType_ == kI8 ? 1 : 2;
    Vector bytes;
    for (size_t i = 0; i < matrix.codes.size(); i += each) {
      bytes.push_back(each == 1 ? matrix.codes[i] : (matrix.codes[i] & 15) + 16 * matrix.codes[i + 1]);
    }
    const DeviceTensor codes = upload(onHost(kI8, bytes, {std::ssize(bytes)}));
    const int64_t groups = matrix.columns / kGroup;
    const DeviceTensor scales = upload(onHost(kF16, matrix.scales, {matrix.rows, groups}));
    const DeviceTensor out = room({tokens_, matrix.rows}, kF16);
    issue(OP(WeightQuantBatchMatmulV2),
          {converted(x, kF16),
           Descriptor{weightType_, transposed.shape, transposed.strides, 0, {}, ACL_FORMAT_ND, codes.data()},
           scales.view({{groups, matrix.rows}, {1, groups}}), nullptr, nullptr, nullptr, nullptr, kGroup, out});
    return converted(out, kF32);
  }

  [[nodiscard]] DeviceTensor normalised(const DeviceTensor& x, const Vector& gain) const {
    const View rankFour{{1, 1, tokens_, kWidth}, {7, 7, kWidth, 1}};
    DeviceTensor out = room({tokens_, kWidth});
    issue(OP(RmsNorm),
          {x.view(rankFour), full(kF32, {kWidth}, 1), kEpsilon, out.view(rankFour), room({1, 1, tokens_})});
    issue(OP(InplaceMul), {out, onHost(kF32, gain, {kWidth})});
    return out;
  }

  // As [1, tokens, heads, head size].
  [[nodiscard]] static DeviceTensor inHeads(const DeviceTensor& x) {
    const Shape& shape = x.descriptor().shape;
    return x.view({{1, shape[0], shape[1] / kHeadSize, kHeadSize}, {0, shape[1], kHeadSize, 1}});
  }

  [[nodiscard]] DeviceTensor rotated(const DeviceTensor& x) const {
    Vector turns(kHeadSize / 2);
    for (int64_t pair = 0; pair < kHeadSize / 2; ++pair) turns[pair] = turnOf(pair);
    const DeviceTensor angles = room({1, tokens_, 1, kHeadSize / 2});
    issue(OP(Mul), {counting(kI32, {1, tokens_, 1, 1}, past_), onHost(kF32, turns, {kHeadSize / 2}), angles});
    const auto twiceEach = [&](const Op& function) {
      const DeviceTensor once = room(angles.descriptor().shape);
      DeviceTensor twice = room({1, tokens_, 1, kHeadSize});
      issue(function, {angles, once});
      issue(OP(RepeatInterleaveIntWithDim), {once, 2, 3, kHeadSize, twice});
      return twice;
    };
    issue(OP(RotaryPositionEmbedding), {inHeads(x), twiceEach(OP(Cos)), twiceEach(OP(Sin)), 1, inHeads(x)});
    return x;
  }

  [[nodiscard]] const DeviceTensor& remember(const DeviceTensor& cache, const DeviceTensor& rows) const {
    issue(OP(InplaceIndexCopy), {cache, 0, counting(kI64, {tokens_}, past_), converted(rows, kF16)});
    return cache;
  }

  [[nodiscard]] DeviceTensor causalMask(aclDataType dtype) const {
    Vector mask(tokens_ * kContext);
    for (int64_t i = 0; i < std::ssize(mask); ++i) mask[i] = i % kContext > past_ + i / kContext ? -kInf : 0;
    return upload(onHost(dtype, mask, {tokens_, kContext}));
  }

  [[nodiscard]] DeviceTensor attend(const DeviceTensor& query, const DeviceTensor& keys,
                                    const DeviceTensor& values) const {
    const View byHead{{1, kKeyHeads, kGrouped, tokens_, kHeadSize}, {0, kGrouped * kHeadSize, kHeadSize, kWidth, 1}};
    const DeviceTensor scores = room({1, kKeyHeads, kGrouped, tokens_, kContext});
    issue(OP(Matmul),
          {query.view(byHead), keys.view({{1, kKeyHeads, 1, kHeadSize, kContext}, {0, kHeadSize, 0, 1, kKeyWidth}}),
           scores, 1});
    issue(OP(InplaceMuls), {scores, 1 / std::sqrt(kHeadSize)});
    issue(OP(InplaceAdd), {scores, causalMask(kF32), 1.0F});
    issue(OP(Softmax), {scores, 4, scores});
    DeviceTensor out = room({tokens_, kWidth});
    issue(OP(Matmul), {scores, values.view({{1, kKeyHeads, 1, kContext, kHeadSize}, {0, kHeadSize, 0, kKeyWidth, 1}}),
                       out.view(byHead), 1});
    return out;
  }

  [[nodiscard]] DeviceTensor attendFused(const DeviceTensor& query, const DeviceTensor& keys,
                                         const DeviceTensor& values) const {
    const DeviceTensor out = room({tokens_, kWidth}, kF16);
    Args args{inHeads(converted(query, kF16)), listOf({inHeads(keys)}), listOf({inHeads(values)}),
              causalMask(kF16).view({{1, kHeads, tokens_, kContext}, {0, 0, kContext, 1}})};
    args.resize(24, nullptr);
    const Args rest{kHeads, 1 / std::sqrt(kHeadSize),
                    65535,  65535,
                    "BSND", kKeyHeads,
                    0,      tokens_ == 1 ? 0 : 2,
                    0,      0,
                    false,  0,
                    0,      inHeads(out),
                    nullptr};
    args.insert(args.end(), rest.begin(), rest.end());
    issue(OP(FusedInferAttentionScoreV2), args);
    return converted(out, kF32);
  }

  const Model& model_;
  aclDataType weightType_;
  bool flash_;
  std::vector<DeviceTensor> caches_;
  int64_t past_ = 0;
  int64_t tokens_ = 0;
};

// The logits are of the order of 1, and the caches and the quantised products round to F16.
TEST(Llama, APromptAndTwoTokensFollowThePlainModel) {
  const Model model;
  const Vector truth = model.logits({3, 39, 0, 17, 17, 8, 21});
  for (const aclDataType weightType : {kF16, kI8, ACL_INT4}) {
    for (const bool flash : {false, true}) {
      Session session(model, weightType, flash);
      auto next = truth.begin();
      for (const std::vector<Number>& batch : {std::vector<Number>{3, 39, 0, 17, 17}, {8}, {21}}) {
        const Vector expected(next, next + std::ssize(batch) * kVocabulary);
        next += std::ssize(expected);
        expectNear(session.logits(batch), onHost(kF32, expected, {std::ssize(batch), kVocabulary}), within(5e-3, 0),
                   "weights of dtype " + std::to_string(weightType) + (flash ? ", fused attention" : ""));
      }
    }
  }
}

}  // namespace
}  // namespace foothill::test::llama
