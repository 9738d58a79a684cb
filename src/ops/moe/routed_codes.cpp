// Quantising tokens on their way to the experts.
#include "ops/moe/routed_codes.h"

#include <algorithm>

#include "math/block_scales.h"
#include "math/quantize.h"
#include "ops/common/elements.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/row_codes.h"
#include "ops/moe/tokens.h"

namespace foothill::ops {
namespace {

enum class ScaleSource : uint8_t {
  kNone,
  kGiven,
  kRow,         // from the greatest magnitude of the row
  kBlock,       // of each block of the row
  kPowerAbove,  // that, raised to a power of two
  kPowerBelow,  // the greatest power of two that gives the magnitude the codes' greatest exponent
};

struct QuantMode {
  int64_t number;
  DType codes;
  ScaleSource source;
  int64_t block = 0;
  double leastPeak = 0;
};

constexpr double kLeastPeak = 1e-4;
constexpr QuantMode kQuantModes[] = {
    {0, DType::kI8, ScaleSource::kGiven},
    {1, DType::kI8, ScaleSource::kRow},
    {2, DType::kE5M2, ScaleSource::kPowerAbove, kMxBlock},
    {3, DType::kE4M3, ScaleSource::kPowerAbove, kMxBlock},
    {4, DType::kE5M2, ScaleSource::kPowerAbove, kWideBlock},
    {5, DType::kE4M3, ScaleSource::kPowerAbove, kWideBlock},
    {6, DType::kHiFloat8, ScaleSource::kNone},
    {7, DType::kHiFloat8, ScaleSource::kGiven},
    {8, DType::kHiFloat8, ScaleSource::kRow},
    {9, DType::kE2M1, ScaleSource::kPowerBelow, kMxBlock},
    {11, DType::kE5M2, ScaleSource::kBlock, kWideBlock},
    {12, DType::kE4M3, ScaleSource::kBlock, kWideBlock},
    {13, DType::kI4, ScaleSource::kRow},
    {14, DType::kE5M2, ScaleSource::kPowerAbove, kWideBlock, kLeastPeak},
    {15, DType::kE4M3, ScaleSource::kPowerAbove, kWideBlock, kLeastPeak},
    {16, DType::kE5M2, ScaleSource::kPowerAbove, kMxBlock, kLeastPeak},
    {17, DType::kE4M3, ScaleSource::kPowerAbove, kMxBlock, kLeastPeak},
};

struct CodesAndScales {
  Value codes;
  Value scales;  // may be absent
};

const QuantMode& quantModeOf(const InitRouting& call) {
  const auto* mode = std::ranges::find(kQuantModes, call.quantMode, &QuantMode::number);
  if (mode == std::end(kQuantModes)) refuse("quantMode is {}, which names no mode", call.quantMode);
  require::dtypeIn(kSingleOrHalf, call.x);
  require::dtypeIn({mode->codes}, call.expandedXOut);
  if (call.scale) require::dtypeIn({DType::kF32}, call.scale);
  if (mode->number != 0) require::notGiven(call.offset, "quantMode is not 0");
  if (mode->source == ScaleSource::kGiven) {
    require::given(call.scale, "this quantMode finds no scale itself");
  } else if (kFloat8.contains(mode->codes) || mode->block != 0) {
    require::notGiven(call.scale, "this quantMode takes none");
  }
  if (kPacked.contains(mode->codes) && call.x.shape()[1] % 2 != 0) {
    refuse("x has shape {}, but must have an even last extent for codes of {}", call.x.shape(), mode->codes);
  }
  return *mode;
}

Value scaleOfBlocks(Value peaks, DType source, const QuantMode& mode) {
  if (mode.source == ScaleSource::kPowerBelow) return powerBelow(peaks, mode.codes);
  // A chip compares F16 magnitudes as BF16, cut short.
  if (mode.block == kMxBlock && source == DType::kF16) {
    peaks = bitcast(bitcast(peaks, DType::kI32) & -(1 << 16), DType::kF32);
  }
  const Value scales = maximum(peaks, mode.leastPeak) / largestCode(mode.codes);
  return mode.source == ScaleSource::kBlock ? scales : powerAbove(scales);
}

// The scales have the shape and the bits that the output takes.
CodesAndScales quantizedInBlocks(Value x, const QuantMode& mode) {
  const AxisBlocks blocks(x, 1, mode.block);
  Value scales = scaleOfBlocks(blocks.peaks(x), x.dtype(), mode);
  const Value codes = quantized(blocks.divided(x, maximum(scales, kLeastOfE8M0)), mode.codes);
  if (mode.block == kMxBlock) scales = exponentsOf(scales);
  if (mode.source != ScaleSource::kPowerAbove) return {codes, pairedAlong(scales, 1)};
  return {codes, mode.block == kMxBlock ? flatten(pairedAlong(scales, 1), 1) : scales};
}

CodesAndScales quantizedAs(Graph& g, const QuantMode& mode, const InitRouting& call, Value x) {
  if (mode.block != 0) return quantizedInBlocks(x, mode);
  if (mode.source == ScaleSource::kNone) return {cast(x, mode.codes)};
  if (mode.source == ScaleSource::kRow) {
    const Value scales = rowPeaks(wide(x)) / largestCode(mode.codes);
    return {quantized(x, scales, {}, mode.codes), pick(scales, 1, 0)};
  }
  const auto number = [&](Input parameter) {
    require::oneElement(parameter);
    return reshape(g.load(parameter), {});
  };
  const Value scaled = wide(x) * number(call.scale);
  return {quantized(call.offset ? scaled + number(call.offset) : scaled, mode.codes)};
}

void storeQuantizedTokens(Graph& g, const InitRouting& call, const RoutedRows& rows) {
  const QuantMode& mode = quantModeOf(call);
  Value x = g.load(call.x);
  const bool smooths = mode.source == ScaleSource::kRow && call.scale;
  const bool smoothsByExpert = smooths && call.scale.rank() == 2 && call.scale.shape()[0] != 1;
  // Where it can, it quantises each token once, and not each of its copies.
  const bool routesFirst = smoothsByExpert || kFloat8.contains(mode.codes);
  if (routesFirst) x = rowsOrZeros(x, rows.tokens);
  if (smooths) {
    require::shapeIs(call.scale, Shape{smoothsByExpert ? rows.expertCount : 1, x.extent(1)});
    x = wide(x) * (smoothsByExpert ? rowsOrZeros(g.load(call.scale), rows.experts) : g.load(call.scale));
  }
  const auto routed = [&](Value value) { return routesFirst ? value : rowsOrZeros(value, rows.tokens); };
  const auto [codes, scales] = quantizedAs(g, mode, call, x);
  if (kPacked.contains(mode.codes)) {
    storeMoved(g, splitAxis(routed(packedInPairs(codes, mode.codes)), 0, rows.shape), call.expandedXOut);
  } else {
    storeResult(g, splitAxis(routed(codes), 0, rows.shape), call.expandedXOut);
  }
  if (!scales) return;
  require::dtypeIn({mode.block == kMxBlock ? DType::kE8M0 : DType::kF32}, outputIf(true, call.expandedScaleOut));
  storeMoved(g, routed(scales), call.expandedScaleOut);
}

}  // namespace

void storeRoutedTokens(Graph& g, const InitRouting& call, const RoutedRows& rows) {
  if (call.quantMode != -1) return storeQuantizedTokens(g, call, rows);
  require::notGiven(call.offset, "quantMode is not 0");
  require::sameDType(call.expandedXOut, call.x);
  storeMoved(g, splitAxis(rowsOrZeros(loadMoved(g, call.x), rows.tokens), 0, rows.shape), call.expandedXOut);
  if (!call.scale) return;
  require::rankIn(call.scale, 1);
  require::shapeIs(call.scale, withExtent(call.scale.shape(), 0, call.x.shape()[0]));
  require::sameDType(outputIf(true, call.expandedScaleOut), call.scale);
  storeMoved(g, rowsOrZeros(loadMoved(g, call.scale), rows.tokens), call.expandedScaleOut);
}

}  // namespace foothill::ops
