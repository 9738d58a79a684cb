#pragma once

#include "runtime/streams/copy.h"

namespace foothill::runtime {

// The parameters of aclrtMemcpyBatch and its kin.
struct CopyBatch {
  void* const* dsts;
  const size_t* destMaxs;
  void* const* srcs;
  const size_t* sizes;
  size_t numBatches;
  const aclrtMemcpyBatchAttr* attrs;
  const size_t* attrsIndexes;
  size_t numAttrs;
};

// Examines every copy before it makes any. `failIndex` becomes the position of the one at fault, or SIZE_MAX.
void copyBatch(const CopyBatch& batch, OnStream stream, size_t& failIndex);

}  // namespace foothill::runtime
