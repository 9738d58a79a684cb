#include "abi/atb/forms/forms.h"
#include "abi/atb/forms/steps.h"
#include "math/quantize.h"

namespace foothill::abi::forms {
namespace {

using Elewise = infer::ElewiseParam;

struct ElewiseOptions {
  int64_t type;
  int64_t castTo;  // a DType
  double factor;
};

constexpr DTypeSet kElewiseNumbers = kSingleOrHalf | kIndices;
constexpr DTypeSet kTruths{DType::kI8, DType::kBool};

// An operation on one or two tensors of one dtype.
struct Formula {
  Elewise::ElewiseType type;
  DTypeSet dtypes;
  Value (*ofOne)(Value) = nullptr;
  Value (*ofTwo)(Value, Value) = nullptr;
  bool givesTruths = false;  // as INT8
};

Value truthOf(Value x) { return cast(x, DType::kBool); }

constexpr Formula kFormulas[] = {
    {Elewise::ELEWISE_COS, kSingleOrHalf, cos},
    {Elewise::ELEWISE_SIN, kSingleOrHalf, sin},
    {Elewise::ELEWISE_TANH, kSingleOrHalf, tanh},
    {Elewise::ELEWISE_NEG, kElewiseNumbers, [](Value x) { return -x; }},
    {Elewise::ELEWISE_LOGICAL_NOT, kTruths, [](Value x) { return ~truthOf(x); }, nullptr, true},
    {Elewise::ELEWISE_ADD, kElewiseNumbers, nullptr, [](Value x, Value y) { return x + y; }},
    {Elewise::ELEWISE_SUB, kElewiseNumbers, nullptr, [](Value x, Value y) { return x - y; }},
    {Elewise::ELEWISE_MUL, kElewiseNumbers, nullptr, [](Value x, Value y) { return x * y; }},
    {Elewise::ELEWISE_REALDIV, kSingleOrHalf, nullptr, [](Value x, Value y) { return x / y; }},
    {Elewise::ELEWISE_LOGICAL_AND, kTruths, nullptr, [](Value x, Value y) { return truthOf(x) & truthOf(y); }, true},
    {Elewise::ELEWISE_LOGICAL_OR, kTruths, nullptr, [](Value x, Value y) { return truthOf(x) | truthOf(y); }, true},
    {Elewise::ELEWISE_LESS, kElewiseNumbers, nullptr, [](Value x, Value y) { return x < y; }, true},
    {Elewise::ELEWISE_GREATER, kElewiseNumbers, nullptr, [](Value x, Value y) { return x > y; }, true},
    {Elewise::ELEWISE_EQUAL, kElewiseNumbers, nullptr, [](Value x, Value y) { return equal(x, y); }, true},
};

const Formula& formulaOf(int64_t type) {
  const auto* const found = std::ranges::find(kFormulas, type, &Formula::type);
  if (found == std::end(kFormulas)) refuse("elewiseType is {}, which Foothill does not serve", type);
  return *found;
}

// A channel's factors have the last extents of x, or one element. Only an offset may be empty.
void requireChannelFactors(const Tensors& t) {
  ops::require::dtypeIn(kSingleOrHalf, t["scale"]);
  ops::require::broadcastable(t["scale"], t["x"].shape());
  if (!t["offset"] || t["offset"].empty()) return;
  ops::require::dtypeIn({DType::kI8}, t["offset"]);
  ops::require::broadcastable(t["offset"], t["x"].shape());
}

Descriptions describeElewise(const Tensors& t, const ElewiseOptions& options) {
  ops::Input x = t["x"];
  Shape shape(x.shape());
  switch (options.type) {
    case Elewise::ELEWISE_CAST:
      ops::require::dtypeIn(kElewiseNumbers, x);
      return {{static_cast<DType>(options.castTo), shape}};
    case Elewise::ELEWISE_MULS:
      ops::require::dtypeIn(kSingleOrHalf, x);
      return {Described::like(x)};
    case Elewise::ELEWISE_QUANT_PER_CHANNEL:
      ops::require::dtypeIn(kSingleOrHalf, x);
      requireChannelFactors(t);
      return {{DType::kI8, shape}};
    case Elewise::ELEWISE_DEQUANT_PER_CHANNEL:
      ops::require::dtypeIn({DType::kI8}, x);
      requireChannelFactors(t);
      return {{t["scale"].dtype(), shape}};
    case Elewise::ELEWISE_DYNAMIC_QUANT: {
      ops::require::dtypeIn(kSingleOrHalf, x);
      ops::require::rankIn(x, 2);
      const Described ofRows{DType::kF32, Shape(x.shape().part(0, x.rank() - 1))};
      return {{DType::kI8, shape}, ofRows, ofRows};
    }
    default:
      break;
  }
  const Formula& formula = formulaOf(options.type);
  ops::require::dtypeIn(formula.dtypes, x);
  if (ops::Input y = t["y"]) {
    ops::require::sameDType(y, x);
    if (!broadcastInto(shape, y.shape()))
      refuse("x has shape {} and y {}, which do not broadcast", x.shape(), y.shape());
  }
  return {{formula.givesTruths ? DType::kI8 : x.dtype(), shape}};
}

void defineElewise(const Call& call, const ElewiseOptions& options) {
  Graph& g = call.g;
  const Value x = g.load(call["x"]);
  const auto offset = [&] {
    return call["offset"] && !call["offset"].empty() ? Term(g.load(call["offset"], DType::kF32)) : Term(0);
  };
  switch (options.type) {
    case Elewise::ELEWISE_CAST:
      return call.give("out", x);
    case Elewise::ELEWISE_MULS:
      return call.give("out", wide(x) * options.factor);
    case Elewise::ELEWISE_QUANT_PER_CHANNEL:
      return call.give("out", quantized(round(wide(x) / g.loadWide(call["scale"])) + offset(), DType::kI8));
    case Elewise::ELEWISE_DEQUANT_PER_CHANNEL:
      return call.give("out", (cast(x, DType::kF32) - offset()) * g.loadWide(call["scale"]));
    case Elewise::ELEWISE_DYNAMIC_QUANT: {
      const RowCodes rows = quantisedPerRow(wide(x));
      call.give("out", rows.codes);
      call.give("scaleOut", rows.scales);
      return call.give("offsetOut", full(g, rows.scales.shape(), 0, DType::kF32));
    }
    default:
      const Formula& formula = formulaOf(options.type);
      call.give("out", formula.ofOne != nullptr ? formula.ofOne(x) : formula.ofTwo(x, g.load(call["y"])));
  }
}

}  // namespace

Form formOf(const Elewise& param) {
  requireZeros("rsv", param.rsv);
  requireZeros("quantParam.rsv", param.quantParam.rsv);
  requireZeros("mulsParam.rsv", param.mulsParam.rsv);
  requireField("quantParam.asymmetric", param.quantParam.asymmetric, {0});
  requireField("quantParam.inputOffset", param.quantParam.inputOffset, {0});
  if (param.quantParam.inputScale != 1) {
    refuse("quantParam.inputScale is {}, but Foothill serves only 1", param.quantParam.inputScale);
  }
  const auto type = std::bit_cast<int32_t>(param.elewiseType);
  if (type == Elewise::ELEWISE_CAST) {
    requireField("outTensorType", param.outTensorType, {ACL_FLOAT, ACL_FLOAT16, ACL_INT32, ACL_INT64, ACL_BF16});
  } else {
    requireField("outTensorType", param.outTensorType, {ACL_DT_UNDEFINED});
  }
  Form form("ElewiseOperation", ElewiseOptions{type, param.outTensorType, param.mulsParam.varAttr}, describeElewise,
            defineElewise);
  form.inputs = {"x"};
  form.outputs = {"out"};
  if (type == Elewise::ELEWISE_QUANT_PER_CHANNEL || type == Elewise::ELEWISE_DEQUANT_PER_CHANNEL) {
    form.inputs = {"x", "scale", {"offset", Port::kOptional}};
  } else if (type == Elewise::ELEWISE_DYNAMIC_QUANT) {
    form.outputs = {"out", "scaleOut", {"offsetOut", Port::kOptional}};
  } else if (type != Elewise::ELEWISE_CAST && type != Elewise::ELEWISE_MULS) {
    form.takeIf(formulaOf(type).ofTwo != nullptr, {"y"});
  }
  return form;
}

}  // namespace foothill::abi::forms
