// Two products with an activation between them, for one expert or for several.
#include <algorithm>
#include <string_view>
#include <vector>

#include "math/quantize.h"
#include "ops/common/codes.h"
#include "ops/common/elements.h"
#include "ops/moe/calls.h"
#include "ops/moe/tokens.h"

namespace foothill::ops {
namespace {

bool isGated(std::string_view activation) { return activation.ends_with("glu"); }

Value activated(std::string_view activation, Value x) {
  if (isGated(activation)) {
    const int64_t half = x.extent(1) / 2;
    const std::string_view ofGate = activation == "geglu" ? "gelu" : activation == "reglu" ? "relu" : "silu";
    return activated(ofGate, slice(x, 1, 0, half)) * slice(x, 1, half, half);
  }
  if (activation == "fastgelu") return x * sigmoid(x * kFastGeluSlope);
  if (activation == "gelu") return gelu(x);
  return activation == "relu" ? relu(x) : silu(x);
}

// The number of rows of each expert. A call without experts has one.
std::vector<int64_t> rowsOfEachExpert(const FeedForward& call, int64_t rowCount) {
  if (call.expertTokens.empty()) return {rowCount};
  std::vector<int64_t> counts;
  int64_t done = 0;
  for (const int64_t entry : call.expertTokens) {
    const int64_t count = call.tokensIndexFlag ? entry - done : entry;
    if (count < 0 || count > rowCount - done) break;
    done += counts.emplace_back(count);
  }
  if (counts.size() != call.expertTokens.size() || done != rowCount) {
    refuse("expertTokens is {}, but its {} must share out exactly the {} rows of x", call.expertTokens.dims(),
           call.tokensIndexFlag ? "running totals" : "counts", rowCount);
  }
  return counts;
}

// An input of this shape for each expert, with a first axis of experts even in a call that has none.
Value loadForExperts(Graph& g, const FeedForward& call, OptionalInput input, Dims shape) {
  if (!input) return {};
  const bool hasExperts = !call.expertTokens.empty();
  Shape stacked{hasExperts ? call.expertTokens.count() : 1};
  for (const int64_t extent : shape) stacked.push(extent);
  require::shapeIs(input, hasExperts ? Dims(stacked) : shape);
  return reshape(g.strided(input), stacked);
}

// One number for each expert.
Value loadNumberForExperts(Graph& g, const FeedForward& call, Input input) {
  require::shapeIs(input, Shape{std::max(call.expertTokens.count(), 1)});
  return unsqueeze(g.load(input), 1);
}

Value ofExpert(Value stacked, int64_t expert) { return stacked ? slice(stacked, 0, expert, 1) : stacked; }

// One of the two products, for all experts.
class ExpertLayer {
 public:
  ExpertLayer(Graph& g, const FeedForward& call, Input weight, Dims matrix, OptionalInput bias, OptionalInput deqScale,
              OptionalInput antiquantScale, OptionalInput antiquantOffset)
      : weights_(loadForExperts(g, call, weight, matrix)),
        bias_(loadForExperts(g, call, bias, matrix.part(1, 2))),
        deqScale_(loadForExperts(g, call, deqScale, matrix.part(1, 2))),
        weightScale_(loadForExperts(g, call, antiquantScale, matrix.part(1, 2))),
        weightOffset_(loadForExperts(g, call, antiquantOffset, matrix.part(1, 2))) {
    const bool integers = call.x.dtype() == DType::kI8;
    require::dtypeBeside(weight, {call.x.dtype(), DType::kI8}, call.x);
    require::dtypeBeside(bias, integers ? DTypeSet{DType::kI32} : kSingleOrHalf, call.x);
    (integers ? require::given : require::notGiven)(deqScale, integers ? "x is INT8" : "x is not INT8");
    if (!integers && weight.dtype() == DType::kI8) {
      require::given(antiquantScale, "the weights are INT8 and x is not");
      return;
    }
    require::notGiven(antiquantScale, "the weights have the dtype of x");
    require::notGiven(antiquantOffset, "the weights have the dtype of x");
  }

  Value operator()(Value x, int64_t expert, DType result) const {
    QuantizedMatrix matrix{.codes = pick(weights_, 0, expert),
                           .scale = ofExpert(weightScale_, expert),
                           .offset = ofExpert(weightOffset_, expert),
                           .group = std::max<int64_t>(x.extent(1), 1)};
    if (matrix.scale && matrix.scale.dtype() == DType::kF16 && x.graph->chip() != Chip::kAny) {
      // A chip rounds each step to F16, and the wheel's tests depend on it.
      const Value codes = cast(matrix.codes, DType::kF16);
      matrix = {(matrix.offset ? codes + cast(matrix.offset, DType::kF16) : codes) * matrix.scale};
    }
    return scaledMatmul(x, matrix, scalingOf(ofExpert(deqScale_, expert), {}, {}, ofExpert(bias_, expert)), result);
  }

 private:
  Value weights_;
  Value bias_;
  Value deqScale_;
  Value weightScale_;
  Value weightOffset_;
};

void requireChipTakes(const FeedForward& call) {
  const bool plain = call.weight1.dtype() != DType::kI8;
  if (isGated(call.activation) &&
      (!plain || call.x.dtype() != DType::kF16 || call.innerPrecise != 1 || !call.expertTokens.empty())) {
    refuse("activation is {}, which a chip takes only in FLOAT16, with innerPrecise 1 and without experts",
           call.activation);
  }
  if (plain && call.x.dtype() == DType::kBF16 && call.innerPrecise != 0) {
    refuse("innerPrecise is {}, but a chip needs 0 for BF16", call.innerPrecise);
  }
  require::sameShape(call.y, call.x);
  if (!call.deqScale1) return;
  require::dtypeBeside(call.deqScale1,
                       call.y.dtype() == DType::kBF16 ? DTypeSet{DType::kBF16} : kPackedScales | DTypeSet{DType::kF32},
                       call.y);
}

}  // namespace

constexpr DTypeSet kFeedForwardFactors = kHalves | DTypeSet{DType::kI8};
extern constexpr Rules aclnnFFNV2Rules{
    kAccumulated,
    {rule::dtypes("x weight1 weight2",
                  {.any = kFeedForwardFactors | DTypeSet{DType::kF32}, .chips = kFeedForwardFactors}),
     rule::sameDType("weight1 weight2"), rule::dtypes("y", {.any = kSingleOrHalf, .chips = kHalves}),
     rule::dtypes("bias1 bias2",
                  {.any = kSingleOrHalf | DTypeSet{DType::kI32}, .chips = {DType::kF16, DType::kF32, DType::kI32}}),
     rule::dtypes("scale offset", {DType::kF32}),
     rule::dtypes("deqScale1 deqScale2", kPackedScales | DTypeSet{DType::kF32, DType::kBF16}),
     rule::sameDType("deqScale1 deqScale2"),
     rule::dtypes("antiquantScale1 antiquantScale2 antiquantOffset1 antiquantOffset2",
                  {.any = kSingleOrHalf, .chips = kHalves}),
     rule::ranks("x", 2, kMaxRank), rule::ranks("weight1 weight2", 2, 3),
     rule::extent("weight1 weight2", -2, 1, 65535).on(kChips), rule::range("expertTokens", 0),
     rule::length("expertTokens", 0, 256).on(kChips),
     rule::words("activation", "fastgelu gelu relu silu geglu swiglu reglu"), rule::oneOf("innerPrecise", {0, 1})}};

void aclnnFFNV2(Graph& g, const FeedForward& call) {
  if (*call.activation == '\0') refuse("activation is empty, but must name one");
  if (g.chip() != Chip::kAny) requireChipTakes(call);
  const Value x = flatten(g.load(call.x), 0, -2);
  const Dims second = call.weight2.shape().part(call.weight2.rank() - 2, call.weight2.rank());
  const int64_t hidden = second[0];
  const ExpertLayer down(g, call, call.weight2, second, call.bias2, call.deqScale2, call.antiquantScale2,
                         call.antiquantOffset2);
  const ExpertLayer up(g, call, call.weight1,
                       Shape{x.extent(1), extentProduct("weight2", hidden, isGated(call.activation) ? 2 : 1)},
                       call.bias1, call.deqScale1, call.antiquantScale1, call.antiquantOffset1);
  require::shapeIs(call.y, withExtent(call.x.shape(), call.x.rank() - 1, second[1]));

  const bool integers = x.dtype() == DType::kI8;
  Value scale;
  Value offset;
  if (integers) {
    require::given(call.scale, "x is INT8");
    const bool perColumn = call.scale.rank() == 2 || (call.expertTokens.empty() && call.scale.count() != 1);
    scale = perColumn ? loadForExperts(g, call, call.scale, Shape{hidden}) : loadNumberForExperts(g, call, call.scale);
    if (call.offset) offset = loadNumberForExperts(g, call, call.offset);
  } else {
    require::sameDType(call.y, call.x);
    require::notGiven(call.scale, "x is not INT8");
    require::notGiven(call.offset, "x is not INT8");
  }
  // A chip finds the codes in F16, and some would differ in F32.
  const DType between = integers && call.y.dtype() == DType::kF16 ? DType::kF16 : DType::kF32;

  std::vector<Value> results;
  int64_t done = 0;
  for (const int64_t count : rowsOfEachExpert(call, x.extent(0))) {
    const int64_t expert = std::ssize(results);
    Value inner = cast(activated(call.activation, wide(up(slice(x, 0, done, count), expert, between))), between);
    if (integers) {
      inner = inner * cast(ofExpert(scale, expert), between);
      inner = quantized(wide(offset ? inner + cast(ofExpert(offset, expert), between) : inner), DType::kI8);
    }
    results.push_back(down(cast(inner, x.dtype()), expert, call.y.dtype()));
    done += count;
  }
  g.store(reshape(concat(results, 0), call.y.shape()), call.y);
}

}  // namespace foothill::ops
