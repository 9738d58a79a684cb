// Nodes' numbers, their optional inputs, and the forms in which a graph is offered to a backend.
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "ir/layout.h"
#include "ir/offers.h"
#include "math/norms.h"
#include "math/pointwise.h"

namespace foothill::test {
namespace {

TEST(Nodes, KeepTheirReleasedNumbers) {
  std::istringstream released(
      "Contiguous Reshape Cast ViewCopy ScatterElements GatherElements ScatterRanges Quantize Mul Add Addcmul "
      "LessEqual UnpackInt4 Sub Div Neg Sqrt Axpy Addcdiv Lerp Less Equal NotEqual Select PackInt4 Abs Floor Ceil "
      "Trunc Round Maximum Minimum BitAnd BitOr BitXor ShiftLeft ShiftRight Fmod IntegerPow Gcd Bitcast MakeComplex "
      "RealPart ImaginaryPart Exp Tanh Expm1 Log Log1p Log2 Log10 Sin Cos Tan Asin Acos Erf Pow Atan2 Erfc Lgamma View "
      "Pad Concat Iota RandomBits Reduce ArgReduce Scan Sort Compact Matmul SolveLower Lu Cholesky Qr Svd Convolution "
      "Sigmoid Silu NormalCdf Gelu GeluTanh Softmax RmsNorm LayerNorm TopK QuantMatmul Rope Attention GatherNd "
      "ScatterNd");
  int number = 0;
  for (std::string name; released >> name; ++number) EXPECT_EQ(opName(number), name);
  EXPECT_EQ(number, 92);
}

// A graph that stores one number.
struct SmallGraph {
  explicit SmallGraph(const NodeKinds& expanded = {}) : g(arena, "test", Chip::kAny, expanded) { view.examine(); }
  const FoothillGraph& finish(Value result) {
    g.store(result, Operand("out", &view, 0));
    g.finish();
    return g.data();
  }

  alignas(16) std::byte room[64];
  Arena arena{room};
  Graph g;
  TensorView view{DType::kF32, 0, {}, {}, 0, {}};
};

TEST(Nodes, FindEachOptionalInputByName) {
  for (const int given : {0, 1, 2, 3}) {
    SmallGraph small;
    const Value x = small.g.constant(1, DType::kF32);
    const Value offset = given % 2 == 1 ? small.g.constant(2, DType::kF32) : Value();
    const Value bias = given / 2 == 1 ? small.g.constant(3, DType::kF32) : Value();
    const Value result = small.g.node(FOOTHILL_OP_QUANT_MATMUL, {x, x, x, offset, bias}, DType::kF32, {}, {0, 0});
    const FoothillNode& made = *small.g.producer(result);
    const NodeOperands<int32_t> operands{inputsOf(made), outputsOf(made), attributesOf(made)};
    const auto idOf = [&](auto name) { return operands.optional(name) ? *operands.optional(name) : -1; };
    EXPECT_EQ(idOf(node::QuantMatmul::offset), offset.id);
    EXPECT_EQ(idOf(node::QuantMatmul::bias), bias.id);
    EXPECT_EQ(made.inputCount, 3 + given % 2 + given / 2);
    EXPECT_EQ(operands.attributes[node::QuantMatmul::present], given % 2);
  }
}

using Composites = std::set<int32_t>;

// Those of the first graph that has none of `declined`.
Composites acceptedWithout(const Composites& declined) {
  for (Offers offers;;) {
    SmallGraph small(offers.expanded());
    const Value x = full(small.g, Shape{2}, 1, DType::kF32);
    const Value chain = geluTanh(sigmoid(silu(gelu(softmax(x, 0)))));
    const FoothillGraph& graph = small.finish(pick(chain, 0, 0));
    Composites offered;
    for (const FoothillNode& made : nodesOf(graph)) {
      if (kNodeKinds[made.op].isComposite) offered.insert(made.op);
    }
    if (std::ranges::none_of(offered, [&](int32_t op) { return declined.contains(op); })) return offered;
    if (!offers.followDeclined(graph)) return {-1};
  }
}

TEST(Nodes, AreDeclinedKindByKind) {
  constexpr int32_t kSoftmax = FOOTHILL_OP_SOFTMAX;
  constexpr int32_t kGelu = FOOTHILL_OP_GELU;
  constexpr int32_t kCdf = FOOTHILL_OP_NORMAL_CDF;
  constexpr int32_t kSilu = FOOTHILL_OP_SILU;
  constexpr int32_t kSigmoid = FOOTHILL_OP_SIGMOID;
  constexpr int32_t kTanh = FOOTHILL_OP_GELU_TANH;
  EXPECT_EQ(acceptedWithout({}), (Composites{kSoftmax, kGelu, kSilu, kSigmoid, kTanh}));
  EXPECT_EQ(acceptedWithout({kSilu}), (Composites{kSoftmax, kGelu, kSigmoid, kTanh}));
  EXPECT_EQ(acceptedWithout({kGelu}), (Composites{kSoftmax, kCdf, kSilu, kSigmoid, kTanh}));
  EXPECT_EQ(acceptedWithout({kSoftmax, kSilu}), (Composites{kGelu, kSigmoid, kTanh}));
  EXPECT_EQ(acceptedWithout({kSoftmax, kGelu, kCdf, kSilu, kSigmoid, kTanh}), Composites{});
}

}  // namespace
}  // namespace foothill::test
