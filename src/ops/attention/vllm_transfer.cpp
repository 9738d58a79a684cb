// For a cache that vLLM-Ascend has fetched from several ranks of another instance.
#include "math/indexed.h"
#include "ops/common/definition.h"

namespace foothill::ops {

extern constexpr Rules aclnnTransposeKvCacheByBlockRules{
    kExact,
    {rule::dtypes("kCacheRef vCacheRef", kSingleOrHalf | DTypeSet{DType::kI8}), rule::dtypes("blockIds", kIndices),
     rule::rank("kCacheRef vCacheRef", 4), rule::rank("blockIds", 1), rule::range("splitNum", 1)}};
void aclnnTransposeKvCacheByBlock(Graph& g, OutputList kCacheRef, OutputList vCacheRef, Input blockIds,
                                  int64_t blockSize, int64_t headNum, int64_t headDim, int64_t splitNum,
                                  int64_t layerNum) {
  require::sameSize(vCacheRef, kCacheRef);
  require::within("layerNum", layerNum, kCacheRef.count(), kCacheRef.count());
  if (headNum % splitNum != 0) refuse("headNum is {}, but must be a multiple of splitNum, {}", headNum, splitNum);
  const Value blocks = g.load(blockIds);
  for (const auto* caches : {&kCacheRef, &vCacheRef}) {
    for (Output cache : *caches) {
      require::shapeIs(cache, Shape{cache.shape()[0], blockSize, headNum, headDim});
      const Value all = g.load(cache), arrived = selectAlong(all, 0, blocks);
      const Value parts = reshape(arrived, Shape{blocks.count(), splitNum, blockSize, headNum / splitNum, headDim});
      g.store(updateAlong(all, 0, blocks, reshape(transpose(parts, 1, 2), arrived.shape()), FOOTHILL_REDUCE_REPLACE),
              cache);
    }
  }
}

}  // namespace foothill::ops
