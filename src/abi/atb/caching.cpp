#include "abi/atb/forms.h"
#include "ops/attention/slots.h"

namespace foothill::abi::forms {
namespace {

struct CachingOptions {
  int64_t inPieces;
};

Descriptions describeCaching(const Tensors& t, const CachingOptions& /*options*/) {
  ops::require::dtypeIn(kIndices, t["slotMapping"]);
  Descriptions caches;
  const auto add = [&](ops::Input tokens, ops::Input cache) {
    ops::require::dtypeIn(kSingleOrHalf | DTypeSet{DType::kI8}, tokens);
    ops::require::sameDType(cache, tokens);
    ops::require::rankIs(tokens, 3);
    ops::require::rankIs(cache, 4);
    ops::require::shapeIs(t["slotMapping"], tokens.shape().part(0, 1));
    caches.push_back(Described::like(cache));
  };
  add(t["key"], t["keyCache"]);
  if (t["value"]) add(t["value"], t["valueCache"]);
  return caches;
}

void defineCaching(const Call& call, const CachingOptions& options) {
  Graph& g = call.g;
  const Value places = g.load(call["slotMapping"], DType::kI64);
  const auto write = [&](ops::Input tokens, ops::Output cache) {
    const ops::Slots slots(g, cache, options.inPieces != 0 ? ops::SlotOrder::kHeadsFirst : ops::SlotOrder::kSlotsFirst);
    if (options.inPieces == 0 && tokens.shape().part(1, 3) != slots.shape()) {
      slots.refuseTokens(tokens.name(), tokens.shape());
    }
    slots.write(g.load(tokens), tokens.name(), places);
  };
  write(call["key"], call["keyCache"]);
  if (call["value"]) write(call["value"], call["valueCache"]);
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
    form.outputs = {{"keyCacheOut", Port::kUnread}};
  } else {
    form.inputs = {"key", "value", "keyCache", "valueCache", "slotMapping"};
    form.outputs = {{"keyCacheOut", Port::kUnread}, {"valueCacheOut", Port::kUnread}};
  }
  return form;
}

}  // namespace foothill::abi::forms
