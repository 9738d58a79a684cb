#pragma once

#include "abi/atb/form.h"
#include "math/attention.h"

// The one definition of ATB's five operations of attention. Their ports have these names:
//   query, queryRope, key, keyRope, value   without a value, the keys' first elements serve
//   blockTables                             with it, the keys and values are pages
//   qSeqLens, contextLens                   without the first, each sequence has one query
//   seqLens                                 [B] for both, or [2, B]
//   mask, slopes
//   kDescale, kOffset, vDescale, vOffset    for each head if the query is INT8, and else for each channel
//   prevOut, prevLse                        the results over other keys
//   out, lse
namespace foothill::abi::forms {

enum class Masking : int64_t {
  kNone,
  kBySequence,  // added, and of rank 3 as [B, S, T]
  kByHead,      // added, and of rank 3 as [H, S, T]
  kByToken,     // added, with a row for each query of all the sequences
  kAddedOrSet,  // as kBySequence, but one of BF16 hides where it is not 0
  kTriangle,    // only stands for the band
  kDistances,   // stands for ALiBi
  kRootsOfDistances,
};

enum class Causal : int64_t { kNo, kFromFirst, kFromLast };

struct AttentionOptions {
  int64_t heads;
  int64_t groups;  // 0 means heads
  double scale;
  Masking masking = Masking::kNone;
  Causal causal = Causal::kNo;
  int64_t window = 0;     // if positive, how many keys a query sees
  int64_t valueSize = 0;  // for keys that are the values too. 0 means all of each
  int64_t inPieces = 0;   // whatever the caches' labels say
  int64_t resultOfCodes = static_cast<int64_t>(DType::kUndefined);
  int64_t lseByHead = 0;  // [H, T], and not [T, H, 1]
  int64_t isUpdated = 0;  // callers capture it, and then give the task other lengths
};

// It has no ports yet.
Form attentionForm(const char* name, AttentionOptions options);

// Adds the band, and the bias or the hidden scores of any masking but kByToken.
void applyMask(const Call& call, const AttentionOptions& options, AttentionTerms& terms);

}  // namespace foothill::abi::forms
