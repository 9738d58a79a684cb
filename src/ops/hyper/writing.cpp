// A layer's output, added to the residual streams as they are mixed.
#include "math/products.h"
#include "ops/hyper/token_axes.h"

namespace foothill::ops {
namespace {

constexpr Rules kWriting{
    kAccumulated, {rule::dtypes("x", kStreamTypes), rule::dtypes("hRes hPost", {DType::kF32}), rule::ranks("x", 3, 4)}};

}  // namespace

extern constexpr Rules aclnnMhcPostRules{kAccumulated, {rule::like(kWriting), rule::sameDType("x hOut out")}, k910B};
void aclnnMhcPost(Graph& g, Input x, OptionalInput hRes, Input hOut, Input hPost, Output out) {
  const TokenAxes tokens(g, x);
  const int64_t n = x.shape()[x.rank() - 2];
  const int64_t width = x.shape()[x.rank() - 1];
  const Value streams = tokens.load(x, {n, width});
  const Value kept = hRes ? matmul(transpose(tokens.load(hRes, {n, n})), streams, DType::kF32) : wide(streams);
  const Value weights = unsqueeze(tokens.load(hPost, {n}), 2);
  tokens.store(kept + weights * wide(unsqueeze(tokens.load(hOut, {width}), 1)), out, {n, width});
}

extern constexpr Rules aclnnMhcPostBackwardRules{
    kAccumulated,
    {rule::like(kWriting), rule::sameDType("x gradOutput hOut gradX gradHOut"),
     rule::dtypes("gradHRes gradHPost", {DType::kF32}), streamsOnA950("x")},
    k910B};
void aclnnMhcPostBackward(Graph& g, Input gradOutput, Input x, OptionalInput hRes, Input hOut, Input hPost,
                          Output gradX, OptionalOutput gradHRes, Output gradHOut, Output gradHPost) {
  const TokenAxes tokens(g, x);
  const int64_t n = x.shape()[x.rank() - 2];
  const int64_t width = x.shape()[x.rank() - 1];
  const Value grad = tokens.load(gradOutput, {n, width});
  tokens.store(hRes ? matmul(tokens.load(hRes, {n, n}), grad, x.dtype()) : grad, gradX, {n, width});
  tokens.store(matmul(tokens.load(x, {n, width}), transpose(grad), DType::kF32), gradHRes, {n, n});
  tokens.store(matmul(unsqueeze(tokens.load(hPost, {n}), 1), grad, x.dtype()), gradHOut, {width});
  tokens.store(matmul(grad, unsqueeze(tokens.load(hOut, {width}), 2), DType::kF32), gradHPost, {n});
}

}  // namespace foothill::ops
