// The projections before latent attention, which give its queries and write its caches.
#include <string_view>

#include "math/bytes.h"
#include "math/indexed.h"
#include "math/norms.h"
#include "math/rope.h"
#include "ops/attention/latent_prolog_call.h"
#include "ops/attention/slots.h"
#include "ops/common/heads.h"
#include "ops/common/images.h"
#include "ops/common/lengths.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/row_codes.h"
#include "ops/common/scaled_blocks.h"

namespace foothill::ops {
namespace {

enum PrologWeights : uint8_t {
  kFloatWeights,
  kOneInt8Weight,
  kInt8Weights,
  kMxWeights,
  kE4M3Weights,
  kHiFloat8Weights
};
enum PrologCache : uint8_t { kFloatCache, kCacheByTensor, kCacheByChannel, kCacheByTile };

bool holdsBytes(Input x) { return sizeOf(x.dtype()) == 1; }

// Refuses an operand that is given without being needed, or the reverse.
void requireGivenIf(bool needed, OptionalInput x, const char* condition) {
  if (isFilled(x) != needed) refuse("{} must be given if {}, and only then", x.name(), condition);
}

// A chip holds the queries as BF16 between its steps. Without a profile, only codes and outputs round.
Value heldBetweenSteps(Value x) { return x.graph->chip() == Chip::kAny ? x : wide(cast(x, DType::kBF16)); }

// Rows [T, K]. Codes have an F32 scale for each row, but those of an MX format come decoded.
struct ScaledRows {
  Value codes;
  Value scales = {};
};

class Prolog {
 public:
  // Only the third version names its modes. The dtypes tell those of the others.
  Prolog(Graph& g, const LatentProlog& call, bool namesModes)
      : g_(g), call_(call), tokenAxes_(call.tokenX.shape().part(0, call.tokenX.rank() - 1)) {
    if (!holdsBytes(call.kvCacheRef)) {
      cache_ = kFloatCache;
    } else if (namesModes && call.kvCacheQuantMode == kCacheByTile) {
      cache_ = kCacheByTile;
    } else {
      cache_ = holdsBytes(call.tokenX) ? kCacheByTensor : kCacheByChannel;
    }
    requireScales();
    if (namesModes) requireModes();
    require::shapeIs(call.ropeSin, forTokens(Shape{rotary_}));
    require::sameShape(call.ropeCos, call.ropeSin);
  }

  void store() const {
    const ScaledRows x = loadTokens();
    // A bad slot is then found before any query is written.
    storeKeys(x);
    storeQueries(x);
  }

 private:
  ScaledRows loadTokens() const {
    const Value given = g_.strided(call_.tokenX);
    const Value rows = flatten(kFloat8.contains(given.dtype()) ? asFloatFactor(given) : given, 0, -2);
    if (!isFilled(call_.dequantScaleX)) return {rows};
    if (isMx_) return {withBlockScales(rows, call_.dequantScaleX, -1, {})};
    return {rows, loadFactors(call_.dequantScaleX, Shape{tokens_, 1})};
  }

  Shape forTokens(Dims rest) const { return joined(tokenAxes_, rest); }
  Value loadFactors(Input x, Dims shape) const {
    require::countIs(x, elementCount(shape));
    return reshape(g_.load(x), shape);
  }
  void storeForTokens(Value x, Output out) const {
    require::shapeIs(out, forTokens(x.shape().part(1, x.rank())));
    storeValues(reshape(x, out.shape()), out);
  }
  void storeValues(Value x, Output out) const { g_.store(holdsBytes(out) ? quantized(x, out.dtype()) : x, out); }
  void storeScales(Value scales, OptionalOutput out) const {
    require::shapeIs(outputIf(true, out), scales.shape());
    g_.store(scales, out);
  }

  void requireScales() const {
    const LatentProlog& c = call_;
    const bool allCodes = holdsBytes(c.tokenX);
    if (allCodes || !holdsBytes(c.weightUqQr)) {
      require::sameDType(c.weightUqQr, c.tokenX);
    } else {
      require::dtypeBeside(c.weightUqQr, {DType::kI8}, c.tokenX);
    }
    requireGivenIf(allCodes && tokens_ > 0, c.dequantScaleX, "tokenX holds codes");
    requireGivenIf(allCodes, c.dequantScaleWDq, "tokenX holds codes");
    requireGivenIf(allCodes, c.dequantScaleWDkvKr, "tokenX holds codes");
    requireGivenIf(holdsBytes(c.weightUqQr), c.dequantScaleWUqQr, "weightUqQr holds codes");
    requireOnlyWith(c.smoothScalesCq, c.dequantScaleWUqQr);
    if (isMx_) require::dtypeBeside(c.tokenX, {DType::kE4M3}, c.dequantScaleWUqQr);
    if (isMx_ && isFilled(c.smoothScalesCq)) refuse("{} is given, but the scales are E8M0", c.smoothScalesCq.name());
    if (cache_ != kFloatCache) require::sameDType(c.kvCacheRef, c.weightUqQr);
    requireGivenIf(cache_ == kCacheByTensor || cache_ == kCacheByChannel, c.quantScaleCkv,
                   "kvCacheRef holds codes without their scales");
    requireGivenIf(cache_ == kCacheByChannel, c.quantScaleCkr, "the caches are quantised by channel");
    require::dtypeIn(cache_ == kCacheByChannel ? DTypeSet{DType::kI8} : kSingleOrHalf, c.krCacheRef);
    require::dtypeIn(cache_ == kCacheByTensor ? DTypeSet{c.tokenX.dtype()} : kSingleOrHalf, c.queryOut);
    if (cache_ != kCacheByTile && isFilled(c.kNopeClipAlpha)) {
      refuse("{} is given, but kvCacheQuantMode is not 3", c.kNopeClipAlpha.name());
    }
  }

  void requireModes() const {
    PrologWeights weights = holdsBytes(call_.weightUqQr) ? kOneInt8Weight : kFloatWeights;
    if (call_.tokenX.dtype() == DType::kI8) weights = kInt8Weights;
    if (call_.tokenX.dtype() == DType::kE4M3) weights = isMx_ ? kMxWeights : kE4M3Weights;
    if (call_.tokenX.dtype() == DType::kHiFloat8) weights = kHiFloat8Weights;
    const auto requireMode = [](const char* name, int64_t given, int64_t wanted) {
      if (given != wanted) refuse("{} is {}, but with these dtypes and modes must be {}", name, given, wanted);
    };
    requireMode("weightQuantMode", call_.weightQuantMode, weights);
    requireMode("kvCacheQuantMode", call_.kvCacheQuantMode, cache_);
    requireMode("queryQuantMode", call_.queryQuantMode, cache_ == kCacheByTensor ? 1 : 0);
    requireMode("ckvkrRepoMode", call_.ckvkrRepoMode, cache_ == kCacheByTile ? 1 : 0);
    requireMode("quantScaleRepoMode", call_.quantScaleRepoMode, cache_ == kCacheByTile ? 1 : 0);
  }

  Value projected(const ScaledRows& x, Input weight, OptionalInput weightScale) const {
    const QuantizedMatrix weights = loadWeights(g_, weight, x.codes.extent(1));
    if (isMx_)
      return matmul(x.codes, transpose(withBlockScales(transpose(weights.codes), weightScale, -1, {})), DType::kF32);
    Scaling scaling{.rowScale = x.scales};
    if (isFilled(weightScale)) scaling.columnScale = loadFactors(weightScale, Shape{weights.columns()});
    return scaledMatmul(x.codes, weights, scaling, DType::kF32);
  }

  Value projectedQueries(const ScaledRows& x, Input weight, OptionalInput weightScale) const {
    const Value product = projected(x, weight, weightScale);
    return holdsBytes(weight) ? product : heldBetweenSteps(product);
  }

  Value normalised(Value x, Input gamma, double epsilon, double factor) const {
    require::shapeIs(gamma, Shape{x.extent(1)});
    return rmsNorm(x, 1, g_.load(gamma), epsilon).values * factor;
  }

  // x is [T, N, rotary].
  Value rotated(Value x) const {
    const auto angles = [&](Input given) { return reshape(g_.load(given), Shape{tokens_, 1, rotary_}); };
    return rope(evensFirst(x), angles(call_.ropeCos), angles(call_.ropeSin), rotary_ / 2);
  }

  ScaledRows latentQueries(const ScaledRows& x) const {
    Value latent = normalised(projectedQueries(x, call_.weightDq, call_.dequantScaleWDq), call_.rmsnormGammaCq,
                              call_.rmsnormEpsilonCq, call_.qcQrScale);
    if (isFilled(call_.queryNormOut)) require::sameDType(call_.queryNormOut, call_.weightUqQr);
    if (isMx_) return inMxBlocks(heldBetweenSteps(latent));
    const DType codes = call_.weightUqQr.dtype();
    Value scales;
    if (holdsBytes(call_.weightUqQr)) {
      if (isFilled(call_.smoothScalesCq)) latent = latent * loadFactors(call_.smoothScalesCq, Shape{latent.extent(1)});
      scales = rowPeaks(latent) / largestCode(codes);
      latent = latent / scales;
    }
    if (isFilled(call_.queryNormOut)) {
      storeForTokens(latent, call_.queryNormOut);
      if (scales) storeScales(scales, call_.dequantScaleQNormOut);
    }
    return {scales ? quantized(latent, codes) : heldBetweenSteps(latent), scales};
  }

  ScaledRows inMxBlocks(Value latent) const {
    const AxisBlocks blocks = mxBlocks(latent, -1);
    const Value exponents = exponentsOf(powerBelow(blocks.peaks(latent), DType::kE4M3));
    const Value scaled = blocks.divided(latent, powersOf(exponents));
    if (isFilled(call_.queryNormOut)) {
      storeForTokens(scaled, call_.queryNormOut);
      storeElements(g_, exponents, outputIf(true, call_.dequantScaleQNormOut));
    }
    return {blocks.multiplied(quantized(scaled, DType::kE4M3), powersOf(exponents))};
  }

  void storeQueries(const ScaledRows& x) const {
    const int64_t heads = call_.weightUk.shape()[0];
    const int64_t size = call_.weightUk.shape()[1];
    require::shapeIs(call_.weightUqQr, Shape{call_.weightDq.shape()[1], elementCount(Shape{heads, size + rotary_})});
    const Value both = splitAxis(projectedQueries(latentQueries(x), call_.weightUqQr, call_.dequantScaleWUqQr), 1,
                                 Shape{heads, size + rotary_});
    const Value plain = transpose(heldBetweenSteps(slice(both, 2, 0, size)), 0, 1);
    Value absorbed = heldBetweenSteps(transpose(matmul(plain, g_.strided(call_.weightUk), DType::kF32), 0, 1));
    Value turned = heldBetweenSteps(rotated(slice(both, 2, size, rotary_)));
    if (cache_ == kCacheByTensor) {
      const Value scales = rowPeaks(absorbed) / largestCode(call_.queryOut.dtype());
      storeScales(scales, call_.dequantScaleQNopeOut);
      absorbed = absorbed / scales;
      // Attention applies the scales of the query and the cache to the rotary products too.
      turned = turned * scaleOfCache() / scales;
    }
    storeForTokens(absorbed, call_.queryOut);
    storeForTokens(turned, call_.queryRopeOut);
  }

  // The second version has room for each channel, and reads the first.
  Value scaleOfCache() const {
    if (call_.quantScaleCkv.count() != latent_) require::oneElement(call_.quantScaleCkv);
    return slice(flatten(g_.load(call_.quantScaleCkv)), 0, 0, 1);
  }

  void storeKeys(const ScaledRows& x) const {
    require::shapeIs(call_.weightDkvKr, Shape{x.codes.extent(1), latent_ + rotary_});
    const Value both = projected(x, call_.weightDkvKr, call_.dequantScaleWDkvKr);
    Value latent =
        normalised(slice(both, 1, 0, latent_), call_.rmsnormGammaCkv, call_.rmsnormEpsilonCkv, call_.kcScale);
    Value turned = pick(rotated(unsqueeze(slice(both, 1, latent_, rotary_), 1)), 1, 0);
    if (cache_ == kCacheByTile) return write(tiledRows(latent, turned), call_.kvCacheRef);
    if (cache_ == kCacheByTensor) latent = latent * scaleOfCache();
    if (cache_ == kCacheByChannel) {
      latent = latent * loadFactors(call_.quantScaleCkv, Shape{latent_});
      turned = turned * loadFactors(call_.quantScaleCkr, Shape{rotary_});
    }
    if (call_.krCacheRef.rank() != call_.kvCacheRef.rank() ||
        call_.krCacheRef.shape().part(0, 2) != call_.kvCacheRef.shape().part(0, 2)) {
      refuse("krCacheRef has shape {}, but must have the slots of kvCacheRef, {}", call_.krCacheRef.shape(),
             call_.kvCacheRef.shape());
    }
    const auto writeValues = [&](Value rows, Output cache) {
      write(holdsBytes(cache) ? bitcast(quantized(rows, cache.dtype()), DType::kI8) : cast(rows, cache.dtype()), cache);
    };
    writeValues(latent, call_.kvCacheRef);
    writeValues(turned, call_.krCacheRef);
  }

  // The bytes of the codes, of the rotary part, and of each tile's scale.
  Value tiledRows(Value latent, Value turned) const {
    if (call_.tileSize < 1 || latent_ % call_.tileSize != 0) {
      refuse("tileSize is {}, but must divide the {} numbers of a latent key", call_.tileSize, latent_);
    }
    const DType codes = call_.kvCacheRef.dtype();
    const Value tiles = splitAxis(latent, 1, Shape{latent_ / call_.tileSize, call_.tileSize});
    Value peaks = rowPeaks(tiles);
    if (isFilled(call_.kNopeClipAlpha)) peaks = peaks * loadFactors(call_.kNopeClipAlpha, Shape{1});
    const Value scales = peaks / largestCode(codes);
    const Value bytes = bitcast(quantized(clamp(tiles, -peaks, peaks) / scales, codes), DType::kI8);
    return concat({flatten(bytes, 1), asBytes(cast(turned, call_.krCacheRef.dtype())), asBytes(flatten(scales, 1))}, 1);
  }

  void write(Value rows, Output cache) const {
    const std::string_view mode = call_.cacheMode == nullptr || *call_.cacheMode == '\0' ? "PA_BSND" : call_.cacheMode;
    const bool needsTotals = mode.starts_with("PA_BLK") && tokenAxes_.size() == 1;
    requireGivenIf(needsTotals, call_.actualSeqLen, "packed tokens are cached by blocks");
    requireGivenIf(mode.starts_with("PA") && tokens_ > 0, call_.cacheIndex, "the caches are paged");
    if (!mode.starts_with("PA")) {
      require::rankIs(call_.tokenX, mode == "TND" ? 2 : 3);
      return storeElements(g_, reshape(rows, forTokens(Shape{1, rows.extent(1)})), cache);
    }
    require::rankIs(cache, 4);
    if (tokens_ == 0 || cache.empty()) return;
    const Slots slots(g_, cache, mode.ends_with("NZ") ? SlotOrder::kInPieces : SlotOrder::kSlotsFirst);
    if (!mode.starts_with("PA_BLK")) require::shapeIs(call_.cacheIndex, tokenAxes_);
    const Value index = flatten(g_.load(call_.cacheIndex));
    slots.write(rows, "the key", mode.starts_with("PA_BLK") ? slotsInBlocks(index, slots.blockSize()) : index);
  }

  // Each sequence fills blocks from their first slot, and `blocks` names those of one sequence after another.
  Value slotsInBlocks(Value blocks, int64_t blockSize) const {
    Value lengths;
    if (tokenAxes_.size() == 2) {
      require::shapeIs(call_.cacheIndex, Shape{tokenAxes_[0], (tokenAxes_[1] + blockSize - 1) / blockSize});
      lengths = broadcastTo(g_.constant(Scalar::ofInteger(tokenAxes_[1]), DType::kI64), Shape{tokenAxes_[0]});
    } else {
      lengths = loadLengths(g_, call_.actualSeqLen, true, tokens_);
    }
    const PlacesInSequences token = placesInSequences(lengths, tokens_);
    const Value isReal = token.place < selectAlong(lengths, 0, token.sequence);
    const Value before = selectAlong(beginningsOf((lengths + (blockSize - 1)) / blockSize), 0, token.sequence);
    const Value block = selectAlong(blocks, 0, where(isReal, before + token.place / blockSize, 0));
    return where(isReal & (block >= 0), block * blockSize + token.place % blockSize, -1);
  }

  Graph& g_;
  const LatentProlog& call_;
  Shape tokenAxes_;
  int64_t tokens_ = elementCount(tokenAxes_);
  int64_t rotary_ = call_.ropeSin.shape()[call_.ropeSin.rank() - 1];
  int64_t latent_ = call_.weightUk.shape()[2];
  bool isMx_ = isMxScale(call_.dequantScaleWUqQr);
  PrologCache cache_ = kFloatCache;
};

constexpr ChipDTypes kPrologFloats{.any = kSingleOrHalf, .chips = {DType::kBF16}};
constexpr ChipDTypes kPrologFloatsOrInt8{.any = kSingleOrHalf | DTypeSet{DType::kI8},
                                         .chips = {DType::kBF16, DType::kI8}};
constexpr DTypeSet kPrologFloat8{DType::kE4M3, DType::kHiFloat8};
constexpr ChipDTypes kPrologFloatsOrCodes{.any = kPrologFloatsOrInt8.any | kPrologFloat8,
                                          .ascend910B = kPrologFloatsOrInt8.chips,
                                          .ascend950 = kPrologFloatsOrInt8.chips | kPrologFloat8};

constexpr Rules kProlog{
    kAccumulated,
    {rule::sameDType("tokenX weightDq weightDkvKr"),
     rule::dtypes("weightUk rmsnormGammaCq rmsnormGammaCkv ropeSin ropeCos queryRopeOut", kPrologFloats),
     rule::dtypes("krCacheRef", kPrologFloatsOrInt8),
     rule::dtypes("cacheIndex", {DType::kI64}),
     rule::dtypes("actualSeqLen", {DType::kI32}),
     rule::sameDType("dequantScaleWUqQr dequantScaleX dequantScaleWDq dequantScaleWDkvKr dequantScaleQNormOut"),
     rule::dtypes("quantScaleCkv quantScaleCkr smoothScalesCq kNopeClipAlpha dequantScaleQNopeOut", {DType::kF32}),
     rule::ranks("tokenX ropeSin", 2, 3),
     rule::rank("weightDq", 2),
     rule::rank("weightUk", 3),
     rule::ranks("kvCacheRef", 3, 4),
     rule::rank("actualSeqLen", 1),
     rule::notEmpty("weightDq weightUk"),
     rule::extent("ropeSin", -1, 2, 65536, 2),
     rule::extent("ropeSin", -1, 64, 64).on(kChips),
     rule::extent("weightUk", 2, 512, 512).on(kChips),
     rule::extent("weightUk", 1, 128, 192, 64).on(kChips),
     rule::extent("weightUk", 0, 1, 128).on(kChips),
     rule::extent("weightDq", 1, 1536, 2048, 512).on(kChips),
     rule::extent("weightDq", 0, 1024, 8192, 512).on(kChips)}};

constexpr Rules kEarlierProlog{
    kAccumulated,
    {rule::dtypes("dequantScaleWUqQr", {DType::kF32}), rule::like(kProlog), rule::words("cacheMode", "PA_BSND PA_NZ")}};

}  // namespace

extern constexpr Rules aclnnMlaPrologRules{
    kAccumulated,
    {rule::dtypes("tokenX queryOut", kPrologFloats), rule::dtypes("weightUqQr kvCacheRef", kPrologFloatsOrInt8),
     rule::absent("dequantScaleX dequantScaleWDq dequantScaleWDkvKr"), rule::like(kEarlierProlog)},
    k950};
void aclnnMlaProlog(Graph& g, const LatentProlog& call) { Prolog(g, call, false).store(); }

extern constexpr Rules aclnnMlaPrologV2WeightNzRules{
    kAccumulated,
    {rule::dtypes("tokenX weightUqQr kvCacheRef queryOut", kPrologFloatsOrInt8), rule::like(kEarlierProlog)},
    k950};
void aclnnMlaPrologV2WeightNz(Graph& g, const LatentProlog& call) { Prolog(g, call, false).store(); }

extern constexpr Rules aclnnMlaPrologV3WeightNzRules{
    kAccumulated,
    {rule::dtypes("tokenX weightUqQr kvCacheRef queryOut queryNormOut", kPrologFloatsOrCodes),
     rule::dtypes("dequantScaleWUqQr", {.any = {DType::kF32, DType::kE8M0}, .ascend910B = {DType::kF32}}),
     rule::like(kProlog), rule::words("cacheMode", "PA_BSND PA_NZ PA_BLK_BSND PA_BLK_NZ BSND TND"),
     rule::range("weightQuantMode", kFloatWeights, kHiFloat8Weights)}};
void aclnnMlaPrologV3WeightNz(Graph& g, const LatentProlog& call) { Prolog(g, call, true).store(); }

}  // namespace foothill::ops
