// AtbMLAPreprocess. Only the quantisers and the last steps round.
#include "abi/atb/forms/forms.h"
#include "abi/atb/forms/steps.h"
#include "math/quantize.h"
#include "math/rope.h"
#include "ops/attention/slots.h"
#include "ops/common/codes.h"

namespace foothill::abi::forms {
namespace {

struct PrologOptions {
  double epsilon;
  int64_t queryParts;
  int64_t keyParts;
  int64_t cacheMode;
};

// The ports of a norm, a quantiser and a product that follow one another.
struct Projection {
  const char *gamma, *beta, *scale, *offset, *weight, *descale, *bias;
};
constexpr Projection kDown{"gamma0", "beta0", "quantScale0", "quantOffset0", "wdqkv", "deScale0", "bias0"};
constexpr Projection kUp{"gamma1", "beta1", "quantScale1", "quantOffset1", "wuq", "deScale1", "bias1"};

Descriptions describeProlog(const Tensors& t, const PrologOptions& options) {
  const Operand &input = t["input"], &cos = t["cos"], &wuk = t["wuk"];
  ops::require::dtypeIn(kSingleOrHalf, input);
  for (const Operand* each : {&cos, &t["sin"], &wuk}) ops::require::sameDType(*each, input);
  ops::require::dtypeIn(kIndices, t["slotMapping"]);
  ops::require::rankIs(input, 2);
  ops::require::rankIs(cos, 2);
  ops::require::rankIn(wuk, 3, 4);
  ops::require::notEmpty(wuk);
  const int64_t tokens = input.shape()[0], rotated = cos.shape()[1];
  ops::require::shapeIs(cos, Shape{tokens, rotated});
  ops::require::sameShape(t["sin"], cos);
  if (rotated == 0 || rotated % options.queryParts != 0 || rotated % options.keyParts != 0) {
    refuse("cos has shape {}, but its rows must be a positive multiple of each rotaryCoeff", cos.shape());
  }
  const Shape heads = matricesShapeOf(wuk);
  const DType latent = options.cacheMode == kLatentCodesInPieces ? DType::kI8 : input.dtype();
  return {{latent, Shape{tokens, heads[0], heads[2]}},
          {latent, Shape(t["kvCache"].shape())},
          {input.dtype(), Shape{tokens, heads[0], rotated}},
          {input.dtype(), Shape(t["kvCacheRope"].shape())}};
}

// As F32 [tokens, columns].
Value projected(const Call& call, Value x, const Projection& ports, int64_t columns, double epsilon) {
  Graph& g = call.g;
  const Value unit = normalised(x, call[ports.gamma], call[ports.beta], epsilon);
  const RowCodes rows = call[ports.scale]
                            ? RowCodes{quantisedPerTensor(unit, call[ports.scale], call[ports.offset]), {}}
                            : quantisedPerRow(unit);
  ops::Input weight = call[ports.weight];
  ops::require::dtypeIn({DType::kI8}, weight);
  const Shape matrix{columns, x.extent(1)};
  if (weight.rank() != 4 || Dims(matricesShapeOf(weight)) != Shape{1, columns, x.extent(1)}) {
    ops::require::shapeIs(weight, matrix);
  }
  ops::require::dtypeIn(ops::kPackedScales | DTypeSet{DType::kF32}, call[ports.descale]);
  if (call[ports.bias]) ops::require::dtypeIn({DType::kI32}, call[ports.bias]);
  const Value bias = call[ports.bias] ? loadVector(g, call[ports.bias], columns) : Value();
  return scaledMatmul(rows.codes, {.codes = transpose(reshape(loadMatrices(g, weight), matrix))},
                      ops::scalingOf(loadVector(g, call[ports.descale], columns), {}, rows.scales, bias), DType::kF32);
}

// A kernel finds a slot by its number alone, so callers' caches may have any shape with the right blocks in it.
void writeLatent(const Call& call, ops::Output cache, Value tokens, bool inPieces) {
  constexpr int64_t kPieceBytes = 32;
  ops::require::rankIn(cache, 3, 4);
  ops::require::notEmpty(cache);
  const int64_t width = tokens.extent(1), piece = inPieces ? kPieceBytes / sizeOf(cache.dtype()) : width;
  const bool hasAxisOfPieces = inPieces && cache.rank() == 4 && cache.shape()[3] == piece;
  const int64_t slots = cache.shape()[hasAxisOfPieces ? 2 : 1], perSlot = cache.count() / cache.shape()[0] / slots;
  if (width % piece != 0 || (hasAxisOfPieces ? perSlot % width != 0 : perSlot != width)) {
    refuse("{} has shape {}, but must have slots of {}", cache.name(), cache.shape(), width);
  }
  const Shape shape{cache.count() / slots / width, width / piece, slots, piece}, strides = denseStrides(shape);
  TensorView view = cache.view();
  view.shape = view.storageShape = shape;
  view.strides = strides;
  view.examine();
  ops::Slots(call.g, Operand(cache.name(), &view, cache.slot()), ops::SlotOrder::kHeadsFirst)
      .write(cast(tokens, cache.dtype()), "input",
             cast(loadVector(call.g, call["slotMapping"], tokens.extent(0)), DType::kI64));
}

void defineProlog(const Call& call, const PrologOptions& options) {
  Graph& g = call.g;
  const Value wuk = loadMatrices(g, call["wuk"]), cos = g.load(call["cos"]), sin = g.load(call["sin"]);
  const int64_t heads = wuk.extent(0), plain = wuk.extent(1), latent = wuk.extent(2), rotated = cos.extent(1);
  const int64_t queryRank = call["gamma1"].count();
  const Value down = projected(call, g.load(call["input"]), kDown, latent + rotated + queryRank, options.epsilon);
  const Value up =
      projected(call, slice(down, 1, latent + rotated, queryRank), kUp, heads * (plain + rotated), options.epsilon);
  const Value queries = splitAxis(up, 1, Shape{heads, plain + rotated});

  Value absorbed = transpose(matmul(transpose(slice(queries, 2, 0, plain), 0, 1), wuk, DType::kF32), 0, 1);
  Value cached = normalised(slice(down, 1, 0, latent), call["gamma2"], {}, options.epsilon);
  if (options.cacheMode == kLatentCodesInPieces) {
    ops::require::dtypeIn(kSingleOrHalf, call["qNopeScale"]);
    absorbed = quantized(absorbed * unsqueeze(wide(loadVector(g, call["qNopeScale"], heads)), 1), DType::kI8);
    cached = quantisedPerTensor(cached, call["ctkvScale"], {});
  }
  call.give("qOut0", absorbed);
  call.give("qOut1", rope(slice(queries, 2, plain, rotated), unsqueeze(cos, 1), unsqueeze(sin, 1),
                          rotated / options.queryParts));
  const bool inPieces = options.cacheMode != kLatentBySlot;
  writeLatent(call, call["kvCacheOut0"], cached, inPieces);
  writeLatent(call, call["kvCacheOut1"], rope(slice(down, 1, latent, rotated), cos, sin, rotated / options.keyParts),
              inPieces);
}

}  // namespace

Form formOf(const LatentPrologParam& param) {
  requireField("wdqDim", param.wdqDim, {0});
  requireField("qRopeDim", param.qRopeDim, {0});
  requireField("kRopeDim", param.kRopeDim, {0});
  requireField("transposeWdq", param.transposeWdq, {1});
  requireField("transposeWuq", param.transposeWuq, {1});
  requireField("transposeWuk", param.transposeWuk, {1});
  requireField("cacheMode", param.cacheMode, {kLatentBySlot, kLatentCodesInPieces, kLatentInPieces});
  requireField("quantMode", param.quantMode, {0, 1});
  requireRotaryParts("qRotaryCoeff", param.qRotaryCoeff);
  requireRotaryParts("kRotaryCoeff", param.kRotaryCoeff);
  Form form("AtbMLAPreprocess", PrologOptions{param.epsilon, param.qRotaryCoeff, param.kRotaryCoeff, param.cacheMode},
            describeProlog, defineProlog);
  const bool isStatic = param.quantMode == 0, hasCodes = param.cacheMode == kLatentCodesInPieces;
  form.inputs = {"input"};
  for (const Projection& ports : {kDown, kUp}) {
    form.inputs.insert(form.inputs.end(), {ports.gamma,
                                           ports.beta,
                                           readIf(isStatic, ports.scale),
                                           readIf(isStatic, ports.offset),
                                           ports.weight,
                                           ports.descale,
                                           {ports.bias, Port::kOptional}});
  }
  form.inputs.insert(form.inputs.end(), {"gamma2", "cos", "sin", "wuk", "kvCache", "kvCacheRope", "slotMapping",
                                         readIf(hasCodes, "ctkvScale"), readIf(hasCodes, "qNopeScale")});
  form.outputs = {"qOut0", "kvCacheOut0", "qOut1", "kvCacheOut1"};
  return form;
}

}  // namespace foothill::abi::forms
