// Tokens on their way to and from paged caches.
#include "abi/atb/forms/forms.h"
#include "ops/common/signature.h"

// The definitions, which only the generated entry points declare.
namespace foothill::ops {
void aclnnScatterPaKvCache(Graph&, Input, Output, Input, Input, Output, OptionalInput, OptionalInput, OptionalInput,
                           OptionalText, OptionalText, OptionalIntArray, OptionalIntArray);
void aclnnScatterPaCache(Graph&, Input, Output, Input, OptionalInput, OptionalInput, OptionalInput, OptionalText);
void aclnnGatherPaKvCache(Graph&, Input, Input, Input, Input, Output, Output, OptionalInput, OptionalText, bool);
extern const Signature aclnnGatherPaKvCacheSignature;
}  // namespace foothill::ops

namespace foothill::abi::forms {
namespace {

struct CachingOptions {
  const char* cacheMode() const { return inPieces != 0 ? "PA_NZ" : "Norm"; }

  int64_t inPieces;
  int64_t lengthsAreTotals = 0;
};

// Unlike aclnnScatterPaKvCache, this takes keys and values of different dtypes.
Descriptions describeCaching(const Tensors& t, const CachingOptions& /*options*/) {
  ops::require::dtypeIn(kIndices, t["slotMapping"]);
  Descriptions caches;
  const auto add = [&](ops::Input tokens, ops::Input cache) {
    ops::require::dtypeIn(kSingleOrHalf | DTypeSet{DType::kI8}, tokens);
    ops::require::sameDType(cache, tokens);
    ops::require::rankIs(tokens, 3);
    ops::require::rankIs(cache, 4);
    caches.push_back(Described::like(cache));
  };
  add(t["key"], t["keyCache"]);
  if (t["value"]) add(t["value"], t["valueCache"]);
  return caches;
}

void defineCaching(const Call& call, const CachingOptions& options) {
  if (!call["value"]) {
    return ops::aclnnScatterPaCache(call.g, call["key"], call["keyCache"], call["slotMapping"], {}, {}, {}, nullptr);
  }
  const ops::NamedArray<int64_t> none("");
  ops::aclnnScatterPaKvCache(call.g, call["key"], call["keyCache"], call["slotMapping"], call["value"],
                             call["valueCache"], {}, {}, {}, options.cacheMode(), nullptr, none, none);
}

// The lengths lie on the device, so only the caller knows how many tokens there are.
Descriptions describeCacheLoad(const Tensors& t, const CachingOptions& /*options*/) {
  if (!t["key"]) refuse("the outputs' shapes follow from the data of contextLens");
  return {Described::like(t["key"]), Described::like(t["value"])};
}

void defineCacheLoad(const Call& call, const CachingOptions& options) {
  const Operand &keyCache = call["keyCache"], &valueCache = call["valueCache"], &table = call["blockTables"],
                &lengths = call["contextLens"], &key = call["key"], &value = call["value"], &starts = call["seqStarts"];
  ops::checkRules(ops::aclnnGatherPaKvCacheSignature,
                  {&keyCache, &valueCache, &table, &lengths, &key, &value, &starts, options.cacheMode(),
                   static_cast<double>(options.lengthsAreTotals)},
                  call.g.chip());
  ops::aclnnGatherPaKvCache(call.g, keyCache, valueCache, table, lengths, key, value, starts, options.cacheMode(),
                            options.lengthsAreTotals != 0);
}

}  // namespace

Form formOf(const infer::ReshapeAndCacheParam& param) {
  using Param = infer::ReshapeAndCacheParam;
  requireZeros("rsv", param.rsv);
  requireField("compressType", param.compressType, {Param::COMPRESS_TYPE_UNDEFINED});
  requireField("kvCacheCfg", param.kvCacheCfg,
               {Param::K_CACHE_V_CACHE, Param::K_CACHE_V_BYPASS, Param::K_CACHE_V_CACHE_NZ});
  Form form("ReshapeAndCacheOperation", CachingOptions{param.kvCacheCfg == Param::K_CACHE_V_CACHE_NZ}, describeCaching,
            defineCaching);
  if (param.kvCacheCfg == Param::K_CACHE_V_BYPASS) {
    form.inputs = {"key", "keyCache", "slotMapping"};
    form.outputs = {{"keyCacheOut", Port::kInPlace, 1}};
  } else {
    form.inputs = {"key", "value", "keyCache", "valueCache", "slotMapping"};
    form.outputs = {{"keyCacheOut", Port::kInPlace, 2}, {"valueCacheOut", Port::kInPlace, 3}};
  }
  return form;
}

Form formOf(const CacheLoadParam& param) {
  requireField("kvCacheCfg", param.kvCacheCfg, {0, 1});
  Form form("AtbPagedCacheLoad", CachingOptions{param.kvCacheCfg == 0, param.isSeqLensCumsumMode}, describeCacheLoad,
            defineCacheLoad);
  form.inputs = {"keyCache", "valueCache", "blockTables", "contextLens", readIf(param.hasSeqStarts, "seqStarts")};
  form.outputs = {"key", "value"};
  return form;
}

}  // namespace foothill::abi::forms
