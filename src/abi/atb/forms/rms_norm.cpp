#include "abi/atb/forms/forms.h"
#include "abi/atb/forms/steps.h"
#include "math/norms.h"
#include "ops/common/elements.h"

namespace foothill::abi::forms {
namespace {

using RmsNorm = infer::RmsNormParam;

struct NormOptions {
  double epsilon;
  int64_t quantises;
  int64_t addsOneToGamma = 0;
};

Descriptions describeNorm(const Tensors& t, const NormOptions& options) {
  ops::Input x = t["x"];
  ops::require::dtypeIn(kSingleOrHalf, x, t["gamma"]);
  ops::require::rankIn(x, 1);
  ops::require::countIs(t["gamma"], x.shape()[x.rank() - 1]);
  const Described out{options.quantises != 0 ? DType::kI8 : x.dtype(), Shape(x.shape())};
  if (t["residual"]) {
    ops::require::sameDType(t["residual"], x);
    ops::require::sameShape(t["residual"], x);
    if (t["bias"]) ops::require::sameDType(t["bias"], x);
    return {out, Described::like(x)};
  }
  const Shape rows =
      options.quantises != 0 ? Shape(x.shape().part(0, x.rank() - 1)) : ops::withExtent(x.shape(), x.rank() - 1, 1);
  return {out, {DType::kF32, rows}};
}

void defineNorm(const Call& call, const NormOptions& options) {
  Graph& g = call.g;
  Value x = g.load(call["x"]);
  if (call["residual"]) {
    x = wide(x) + g.loadWide(call["residual"]);
    if (call["bias"]) x = x + wide(loadVector(g, call["bias"], x.extent(-1)));
    call.give("residualOut", x);
  }
  if (options.quantises == 0) {
    const Value gamma = loadVector(g, call["gamma"], x.extent(-1));
    const Normalised result = rmsNorm(x, 1, options.addsOneToGamma != 0 ? wide(gamma) + 1 : gamma, options.epsilon);
    call.give("out", result.values);
    return call.give("rstd", result.reciprocalDeviation);
  }
  const Value result = normalised(x, call["gamma"], call["beta"], options.epsilon);
  if (call["scale"]) return call.give("out", quantisedPerTensor(result, call["scale"], call["offset"]));
  const RowCodes rows = quantisedPerRow(result);
  call.give("out", rows.codes);
  call.give("scaleOut", rows.scales);
}

Form normForm(const NormOptions& options) {
  if (!(options.epsilon >= 0)) refuse("epsilon is {}, but must not be negative", options.epsilon);
  Form form("RmsNormOperation", options, describeNorm, defineNorm);
  form.inputs = {"x"};
  form.outputs = {"out"};
  return form;
}

// Either precisionMode computes in F32. ATB itself does not read layerNormEps.
Form plainNormForm(const RmsNorm::NormParam& param) {
  requireZeros("normParam.rsv", param.rsv);
  requireField("quantType", param.quantType, {infer::QUANT_UNDEFINED, infer::QUANT_INT8});
  requireField("precisionMode", param.precisionMode, {RmsNorm::HIGH_PRECISION_MODE, RmsNorm::HIGH_PERFORMANCE_MODE});
  requireField("modelType", param.modelType, {RmsNorm::LLAMA_MODEL, RmsNorm::GEMMA_MODEL});
  requireField("dynamicQuantType", param.dynamicQuantType,
               {infer::DYNAMIC_QUANT_UNDEFINED, infer::DYNAMIC_QUANT_SYMMETRIC});
  const bool quantises = param.quantType == infer::QUANT_INT8;
  if (quantises) {
    requireField("rstd", param.rstd, {0});
    requireField("modelType", param.modelType, {RmsNorm::LLAMA_MODEL});
  } else {
    requireField("dynamicQuantType", param.dynamicQuantType, {infer::DYNAMIC_QUANT_UNDEFINED});
  }
  const bool byRow = param.dynamicQuantType == infer::DYNAMIC_QUANT_SYMMETRIC;
  Form form = normForm({param.epsilon, quantises, param.modelType == RmsNorm::GEMMA_MODEL});
  form.inputs.emplace_back("gamma");
  form.takeIf(quantises, {"beta"});
  form.takeIf(quantises && !byRow, {"scale", "offset"});
  if (byRow || param.rstd) form.outputs.emplace_back(byRow ? "scaleOut" : "rstd");
  return form;
}

Form residualNormForm(const RmsNorm::PreNormParam& param, bool givesSum) {
  requireZeros(givesSum ? "preNormParam.rsv" : "postNormParam.rsv", param.rsv);
  requireField("quantType", param.quantType, {infer::QUANT_UNDEFINED, infer::QUANT_INT8});
  if (!givesSum || param.hasBias) requireField("quantType", param.quantType, {infer::QUANT_UNDEFINED});
  const bool quantises = param.quantType == infer::QUANT_INT8;
  Form form = normForm({param.epsilon, quantises});
  form.takeIf(param.hasBias, {"bias"});
  form.inputs.insert(form.inputs.end(), {"residual", "gamma"});
  form.takeIf(quantises, {"beta", "scale", "offset"});
  if (givesSum) form.outputs.emplace_back("residualOut");
  return form;
}

}  // namespace

Form formOf(const RmsNorm& param) {
  requireZeros("rsv", param.rsv);
  requireField("layerType", param.layerType,
               {RmsNorm::RMS_NORM_NORM, RmsNorm::RMS_NORM_PRENORM, RmsNorm::RMS_NORM_POSTNORM});
  if (param.layerType == RmsNorm::RMS_NORM_NORM) return plainNormForm(param.normParam);
  const bool givesSum = param.layerType == RmsNorm::RMS_NORM_PRENORM;
  return residualNormForm(givesSum ? param.preNormParam : param.postNormParam, givesSum);
}

}  // namespace foothill::abi::forms
