#include <cmath>

#include "tests/bench/cases.h"
#include "tests/bench/onednn.h"

namespace foothill::bench {
namespace {

constexpr double kSumTolerance = 1e-3;
constexpr int kKeepDType = 0;  // as cubeMathType

std::string nameWith(const std::string& name, const Shape& shape, aclDataType dtype = kF32) {
  std::string extents = toString(shape);
  std::erase(extents, ' ');
  return name + " " + extents + (dtype == kF32 ? "" : std::string(" ") + nameOf(dtype));
}

Tensor matrix(Job& job, aclDataType dtype, const Shape& shape, Layout layout, double limit = 1) {
  Tensor tensor = job.random(dtype, shape, -limit, limit);
  tensor.view = arrange(shape, layout);
  return tensor;
}

// [m, k] times [k, n]. A fourth size comes first, and is a batch.
Case product(aclDataType dtype, const Shape& sizes, Layout left = kDense, Layout right = kDense) {
  const std::string turned =
      std::string(left == kDense ? "" : ", left transposed") + (right == kDense ? "" : ", right transposed");
  const bool batched = sizes.size() == 4;
  const int64_t m = sizes[batched], k = sizes[batched + 1], n = sizes[batched + 2];
  const char* name = batched ? "BatchMatMul" : "Mm";
  const auto build = [=](Job& job) {
    const auto side = [&](int64_t rows, int64_t columns, Layout layout) {
      if (!batched) return matrix(job, dtype, {rows, columns}, layout);
      Tensor tensor = matrix(job, dtype, {sizes[0], rows, columns}, kDense);
      if (layout == kTransposed) tensor.view.strides = {rows * columns, 1, rows};
      return tensor;
    };
    const Tensor a = side(m, k, left);
    const Tensor b = side(k, n, right);
    job.call(name, {a, b, job.output(dtype, batched ? Shape{sizes[0], m, n} : Shape{m, n}), kKeepDType});
    // PyTorch's 16-bit sums of a row are rounded along the way.
    job.yardsticks.tolerance = dtype == kF32 ? kSumTolerance : 0.05;
    if (m > 1) job.yardsticks.operations = 2.0 * static_cast<double>(elementCount(sizes));
    if (m == 1 && dtype != kBF16) return;
    job.yardsticks.oneDnn = [=](int threads) {
      return onednn::products(a.view, b.view, dtype == kBF16 ? kBF16 : kF32, threads);
    };
  };
  return {nameWith(name, sizes, dtype) + turned, build};
}

// As llama.cpp stores weights: transposed, with an F16 scale for each 32.
Case quantised(aclDataType dtype, int64_t m, int64_t k, int64_t n) {
  const auto build = [=](Job& job) {
    constexpr int64_t kGroup = 32;
    Tensor weights = job.random(kI8, {dtype == kI8 ? k * n : k * n / 2}, -128, 128);
    weights.dtype = dtype;
    weights.view = arrange({k, n}, kTransposed);
    const Tensor scales = matrix(job, kF16, {k / kGroup, n}, kTransposed, dtype == kI8 ? 0.01 : 0.1);
    job.call("WeightQuantBatchMatmulV2", {matrix(job, kF16, {m, k}, kDense), weights, scales, nullptr, nullptr, nullptr,
                                          nullptr, kGroup, job.output(kF16, {m, n})});
    job.yardsticks = {.tolerance = 0.02, .timesPyTorch = false};
    if (m > 1) job.yardsticks.operations = 2.0 * static_cast<double>(m * k * n);
  };
  return {nameWith("WeightQuantBatchMatmulV2", {m, k, n}) + (dtype == kI8 ? " I8" : " INT4"), build};
}

Group products() {
  std::vector<Case> cases;
  for (const int64_t side : {256, 512, 2048}) cases.push_back(product(kF32, {side, side, side}));
  for (const aclDataType dtype : {kF32, kBF16}) {
    const Shape cube{1024, 1024, 1024};
    cases.insert(cases.end(),
                 {product(dtype, cube), product(dtype, cube, kTransposed), product(dtype, cube, kDense, kTransposed),
                  product(dtype, {512, 768, 3072}, kDense, kTransposed), product(dtype, {512, 3072, 768}),
                  product(dtype, {32, 576, 1536}), product(dtype, {32, 576, 1536}, kDense, kTransposed),
                  product(dtype, {16, 4096, 4096}), product(dtype, {16, 4096, 4096}, kDense, kTransposed),
                  product(dtype, {6, 576, 1536}), product(dtype, {6, 576, 1536}, kDense, kTransposed),
                  product(dtype, {48, 128, 64, 128}, kDense, kTransposed), product(dtype, {48, 128, 128, 64}),
                  product(dtype, {256, 32, 32, 32})});
  }
  cases.insert(cases.end(), {product(kF16, {1024, 1024, 1024}), quantised(ACL_INT4, 4, 576, 1536),
                             quantised(ACL_INT4, 512, 576, 1536), quantised(kI8, 512, 576, 1536)});
  return {"products", "Matrix products, [m,k,n] or [batch,m,k,n]; the limit is F32's, and oneDNN's F16 is F32",
          std::move(cases)};
}

Group rows() {
  std::vector<Case> cases;
  for (const auto& [k, n] : {std::pair{576, 1536}, std::pair{4096, 8192}}) {
    cases.insert(cases.end(), {product(kF32, {1, k, n}), product(kF32, {1, k, n}, kDense, kTransposed),
                               product(kF16, {1, k, n}, kDense, kTransposed), product(kBF16, {1, k, n}),
                               product(kBF16, {1, k, n}, kDense, kTransposed), quantised(kI8, 1, k, n),
                               quantised(ACL_INT4, 1, k, n)});
  }
  return {"rows", "One row times a matrix, [m,k,n]", std::move(cases)};
}

// A case of one F32 matrix, whose result is a sum or a function.
Case onMatrix(const std::string& name, const Shape& shape, const std::function<void(Job&, const Tensor&)>& call) {
  return {nameWith(name, shape), [=](Job& job) {
            call(job, job.random(kF32, shape));
            job.yardsticks.tolerance = name.starts_with("ReduceSum") ? kSumTolerance : 1e-5;
          }};
}

Tensor like(Job& job, const Tensor& x) { return job.output(kF32, x.view.shape); }
Tensor perRow(Job& job, const Tensor& x) { return job.output(kF32, {x.view.shape[0], 1}); }
Tensor perColumn(Job& job, const Tensor& x) { return job.random(kF32, {x.view.shape[1]}); }

Group layers() {
  const auto softmax = [](Job& job, const Tensor& x) { job.call("Softmax", {x, -1, like(job, x)}); };
  const auto layerNorm = [](Job& job, const Tensor& x) {
    job.call("LayerNorm", {x, IntArray{{x.view.shape[1]}}, perColumn(job, x), perColumn(job, x), 1e-5, like(job, x),
                           perRow(job, x), perRow(job, x)});
  };
  const auto rmsNorm = [](Job& job, const Tensor& x) {
    job.call("RmsNorm", {x, perColumn(job, x), 1e-6, like(job, x), perRow(job, x)});
    job.ignoreLastOutput();
  };
  const auto variance = [](Job& job, const Tensor& x) {
    job.call("Var", {x, IntArray{{1}}, true, true, perRow(job, x)});
  };
  const auto unary = [](const char* name) {
    return [=](Job& job, const Tensor& x) { job.call(name, {x, like(job, x)}); };
  };
  const auto sum = [](int64_t axis) {
    return [=](Job& job, const Tensor& x) {
      job.call("ReduceSum",
               {x, IntArray{{axis}}, false, static_cast<int>(kF32), job.output(kF32, {x.view.shape[1 - axis]})});
    };
  };
  const auto cat = [](Job& job, const Tensor& x) {
    const Shape& shape = x.view.shape;
    job.call("Cat", {TensorList{{x, job.random(kF32, shape)}}, 1, job.output(kF32, {shape[0], 2 * shape[1]})});
  };
  const auto top = [](int64_t k) {
    return [=](Job& job, const Tensor& x) {
      const Shape best{x.view.shape[0], k};
      job.call("Topk", {x, k, -1, true, true, job.output(kF32, best), job.output(kI64, best)});
    };
  };
  std::vector<Case> cases;
  for (const Shape& shape : {Shape{128, 768}, Shape{2048, 2048}}) {
    cases.insert(cases.end(), {onMatrix("Softmax", shape, softmax), onMatrix("LayerNorm", shape, layerNorm),
                               onMatrix("RmsNorm", shape, rmsNorm), onMatrix("Gelu", shape, unary("Gelu")),
                               onMatrix("Silu", shape, unary("Silu")), onMatrix("ReduceSum, last axis", shape, sum(1)),
                               onMatrix("ReduceSum, first axis", shape, sum(0)),
                               onMatrix("Var, last axis", shape, variance), onMatrix("Cat of two", shape, cat)});
  }
  cases.push_back(onMatrix("Topk 40", {8, 49152}, top(40)));
  cases.push_back(onMatrix("Topk 8", {2048, 128}, top(8)));
  return {"layers", "Normalisations, activations, sums, Cat and Topk", std::move(cases)};
}

// SmolLM2's heads, in F16 as llama.cpp gives them. A prompt is causal.
Case attention(int64_t queries, int64_t keys) {
  const auto build = [=](Job& job) {
    constexpr int64_t kHeads = 9;
    constexpr int64_t kKeyHeads = 3;
    constexpr int64_t kWidth = 64;
    constexpr int64_t kNoLimit = 65535;
    const auto heads = [&](int64_t count, int64_t length) {
      return job.random(kF16, {1, count, length, kWidth}, -1, 1);
    };
    std::vector<Argument> arguments{heads(kHeads, queries), TensorList{{heads(kKeyHeads, keys)}},
                                    TensorList{{heads(kKeyHeads, keys)}}};
    arguments.resize(24, nullptr);
    if (queries > 1) {
      HostTensor hidden = blank(kBool, {queries, keys});
      for (int64_t i = 0; i < queries * keys; ++i) hidden.set(static_cast<size_t>(i), i % keys > i / keys);
      arguments[4] = job.holding(hidden);
    }
    arguments.insert(arguments.end(),
                     {kHeads, 1 / std::sqrt(kWidth), kNoLimit, queries > 1 ? 0 : kNoLimit, "BNSD", kKeyHeads, 0, 0, 0,
                      0, false, 0, 0, job.output(kF16, {1, kHeads, queries, kWidth}), nullptr});
    job.call("FusedInferAttentionScoreV2", arguments);
    job.yardsticks.tolerance = kSumTolerance;
    // Two products, over the half of the square that a causal mask leaves.
    if (queries > 1) job.yardsticks.operations = 2.0 * static_cast<double>(kHeads * queries * keys * kWidth);
  };
  return {(queries > 1 ? "Attention, a prompt of " : "Attention, one token after ") + std::to_string(keys), build};
}

Tensor nchw(Tensor tensor) {
  tensor.format = ACL_FORMAT_NCHW;
  return tensor;
}

// One token for each of eight sequences, with Llama 3's heads. As vLLM has them, the keys lie in shuffled pages of 128.
Build decoding(int64_t keys, bool paged) {
  return [=](Job& job) {
    constexpr int64_t kSequences = 8;
    constexpr int64_t kHeads = 32;
    constexpr int64_t kKeyHeads = 8;
    constexpr int64_t kWidth = 128;
    constexpr int64_t kPage = 128;
    const int64_t pages = kSequences * keys / kPage;
    const auto cache = [&] {
      return TensorList{
          {job.random(kF16, {paged ? pages : kSequences, paged ? kPage : keys, kKeyHeads * kWidth}, -1, 1)}};
    };
    const Shape tokens{kSequences, 1, kHeads * kWidth};
    std::vector<Argument> arguments{job.random(kF16, tokens, -1, 1), cache(), cache()};
    arguments.resize(15, nullptr);
    if (paged) {
      HostTensor table = blank(kI32, {kSequences, keys / kPage});
      for (int64_t i = 0; i < pages; ++i) table.set(static_cast<size_t>(i), i * 37 % pages);
      arguments[5] = IntArray{{keys}};
      arguments[13] = job.holding(table);
    }
    arguments.insert(arguments.end(),
                     {kHeads, 1 / std::sqrt(kWidth), "BSH", kKeyHeads, kPage, 0, job.output(kF16, tokens)});
    job.call("IncreFlashAttentionV4", arguments);
    job.yardsticks.tolerance = kSumTolerance;
  };
}

Case pagedDecoding(int64_t keys) {
  return {"Attention, 8 tokens after " + std::to_string(keys) + " in pages",
          decoding(keys, true),
          {"dense", decoding(keys, false)}};
}

// A layer of ResNet-18.
Case convolution(const Shape& image) {
  const auto build = [=](Job& job) {
    const IntArray ones{{1, 1}};
    job.call("Convolution", {nchw(job.random(kF32, image, -1, 1)),
                             nchw(job.random(kF32, {image[1], image[1], 3, 3}, -1, 1)), job.random(kF32, {image[1]}),
                             ones, ones, ones, false, IntArray{{0, 0}}, 1, nchw(job.output(kF32, image)), kKeepDType});
    job.yardsticks = {.operations = 2.0 * static_cast<double>(elementCount(image) * image[1] * 9),
                      .tolerance = kSumTolerance};
  };
  return {nameWith("Convolution 3 x 3 of", image), build};
}

// The gradient for the input of a 3 x 3 layer, as a transposed convolution. Only the products that count are counted.
Case transposedConvolution(const Shape& features, int64_t channels, int64_t stride, int64_t groups = 1) {
  const auto build = [=](Job& job) {
    const Shape image{features[0], channels, features[2] * stride, features[3] * stride};
    const IntArray ones{{1, 1}};
    job.call("Convolution", {nchw(job.random(kF32, features, -1, 1)),
                             nchw(job.random(kF32, {features[1], channels / groups, 3, 3}, -1, 1)),
                             job.random(kF32, {channels}), IntArray{{stride, stride}}, ones, ones, true,
                             IntArray{{stride - 1, stride - 1}}, groups, nchw(job.output(kF32, image)), kKeepDType});
    job.yardsticks = {
        .operations = 2.0 * static_cast<double>(elementCount(features) * channels * 9) / static_cast<double>(groups),
        .tolerance = kSumTolerance};
  };
  return {nameWith(std::string(groups > 1 ? "Depthwise transposed" : "Transposed") + " 3 x 3, stride " +
                       std::to_string(stride) + ", of",
                   features),
          build};
}

Group attentionAndConvolution() {
  return {
      "attention",
      "Attention and convolution",
      {attention(512, 512), attention(2048, 2048), attention(1, 512), attention(1, 4096), pagedDecoding(256),
       pagedDecoding(2048), convolution({1, 64, 56, 56}), convolution({8, 128, 28, 28}), convolution({1, 512, 7, 7}),
       transposedConvolution({8, 128, 28, 28}, 64, 2), transposedConvolution({8, 64, 56, 56}, 64, 1),
       transposedConvolution({8, 512, 7, 7}, 512, 1), transposedConvolution({8, 96, 56, 56}, 96, 2, 96),
       transposedConvolution({8, 384, 14, 14}, 384, 1, 384), transposedConvolution({8, 144, 56, 56}, 144, 1, 144)}};
}

Build smallMul(const Shape& shape, const Shape& other, Layout layout = kDense) {
  return [=](Job& job) {
    job.call("Mul", {job.random(kF32, shape), matrix(job, kF32, other, layout), job.output(kF32, shape)});
  };
}

Build listCall(const std::string& name, int64_t count) {
  return [=](Job& job) {
    const auto list = [&] {
      TensorList tensors;
      for (int64_t i = 0; i < count; ++i) tensors.members.push_back(job.random(kF32, {64}));
      return tensors;
    };
    if (name == "Cat") return job.call(name, {list(), 0, job.output(kF32, {64 * count})});
    job.call(name, {list(), list(), job.holding(f32({0.5})), list()});
  };
}

Group calls() {
  const Baseline row{"[64]", smallMul({64}, {64})};
  std::vector<Case> cases{{"Mul [64]", row.build}};
  for (const Shape& shape : {Shape{8, 8}, Shape{1, 8, 8}, Shape{2, 2, 4, 4}, Shape{64, 1}}) {
    cases.push_back({nameWith("Mul", shape), smallMul(shape, shape), row});
  }
  cases.push_back({"Mul [8,8] by a row", smallMul({8, 8}, {8}), row});
  cases.push_back({"Mul [8,8] by a transpose", smallMul({8, 8}, {8, 8}, kTransposed), row});
  for (const std::string name : {"Cat", "ForeachAddList"}) {
    cases.push_back({name + " of 200 rows of 64", listCall(name, 200)});
    cases.push_back({name + " of 2000 rows of 64", listCall(name, 2000), {"200", listCall(name, 200)}});
  }
  return {"calls", "Small calls and long lists", std::move(cases)};
}

}  // namespace

std::vector<Group> layerGroups() { return {products(), rows(), layers(), attentionAndConvolution(), calls()}; }

}  // namespace foothill::bench
