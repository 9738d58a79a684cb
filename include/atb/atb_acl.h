// The operations that have C names. The first phase makes *op if it is null, and else uses it again. The caller
// destroys it. Tensors are dense, and the lengths of attention's sequences lie on the host.
#pragma once

#include <aclnn/acl_meta.h>

#include "atb_infer.h"

extern "C" {

// Gathers sequences from paged caches. kvCacheCfg is 1, or 0 for caches in pieces.
atb::Status AtbPagedCacheLoadGetWorkspaceSize(const aclTensor* keyCache, const aclTensor* valueCache,
                                              const aclTensor* blockTables, const aclTensor* contextLens,
                                              aclTensor* key, aclTensor* value, const aclTensor* seqStarts,
                                              int8_t kvCacheCfg, bool isSeqLensCumsumMode, bool hasSeqStarts,
                                              uint64_t* workspaceSize, atb::Operation** op, atb::Context* context);
atb::Status AtbPagedCacheLoad(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context);

// Chooses each token's k experts within its best groups, by sigmoid(x) + addNum.
atb::Status AtbFusedAddTopkDivGetWorkspaceSize(const aclTensor* x, const aclTensor* addNum, const aclTensor* mappingNum,
                                               const aclTensor* mappingTable, uint32_t groupNum, uint32_t groupTopk,
                                               uint32_t n, uint32_t k, int activationType, bool isNorm, float scale,
                                               bool enableExpertMapping, aclTensor* y, aclTensor* indices,
                                               uint64_t* workspaceSize, atb::Operation** op, atb::Context* context);
atb::Status AtbFusedAddTopkDiv(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context);

// SelfAttention under PREFIX_ENCODER. maskType 9 is causal, with no mask.
atb::Status AtbSelfAttentionPrefixEncoderGetWorkspaceSize(const aclTensor* query, const aclTensor* key,
                                                          const aclTensor* value, const aclTensor* blockTables,
                                                          const aclTensor* mask, const aclTensor* seqLen,
                                                          const aclTensor* kvSeqLen, const aclTensor* slopes,
                                                          int maskType, int32_t headNum, int32_t kvHeadNum,
                                                          float qkScale, aclTensor* out, uint64_t* workspaceSize,
                                                          atb::Operation** op, atb::Context* context);
atb::Status AtbSelfAttentionPrefixEncoder(void* workspace, uint64_t workspaceSize, atb::Operation* op,
                                          atb::Context* context);

// Paged attention in which ctKV is the values, and with kRope the keys.
atb::Status AtbMLAGetWorkspaceSize(const aclTensor* qNope, const aclTensor* qRope, const aclTensor* ctKV,
                                   const aclTensor* kRope, const aclTensor* blockTables, const aclTensor* contextLens,
                                   const aclTensor* mask, const aclTensor* qSeqLen, const aclTensor* qkDescale,
                                   const aclTensor* pvDescale, int32_t headNum, float qkScale, int32_t kvHeadNum,
                                   int maskType, int calcType, uint8_t cacheMode, aclTensor* out, aclTensor* lse,
                                   uint64_t* workspaceSize, atb::Operation** op, atb::Context* context);
atb::Status AtbMLA(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context);

// Attention over one part of the keys. calcType 0 merges it with that over the earlier parts.
atb::Status AtbRingMLAGetWorkspaceSize(const aclTensor* qNope, const aclTensor* qRope, const aclTensor* kNope,
                                       const aclTensor* kRope, const aclTensor* value, const aclTensor* mask,
                                       const aclTensor* seqLen, const aclTensor* prevOut, const aclTensor* prevLse,
                                       int32_t headNum, int32_t kvHeadNum, float qkScale, int kernelType, int maskType,
                                       int inputLayout, int calcType, aclTensor* out, aclTensor* lse,
                                       uint64_t* workspaceSize, atb::Operation** op, atb::Context* context);
atb::Status AtbRingMLA(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context);

// From hidden states to AtbMLA's queries and caches.
atb::Status AtbMLAPreprocessGetWorkspaceSize(
    const aclTensor* input, const aclTensor* gamma0, const aclTensor* beta0, const aclTensor* quantScale0,
    const aclTensor* quantOffset0, const aclTensor* wdqkv, const aclTensor* deScale0, const aclTensor* bias0,
    const aclTensor* gamma1, const aclTensor* beta1, const aclTensor* quantScale1, const aclTensor* quantOffset1,
    const aclTensor* wuq, const aclTensor* deScale1, const aclTensor* bias1, const aclTensor* gamma2,
    const aclTensor* cos, const aclTensor* sin, const aclTensor* wuk, const aclTensor* kvCache,
    const aclTensor* kvCacheRope, const aclTensor* slotMapping, const aclTensor* ctkvScale, const aclTensor* qNopeScale,
    uint32_t wdqDim, uint32_t qRopeDim, uint32_t kRopeDim, float epsilon, uint32_t qRotaryCoeff, uint32_t kRotaryCoeff,
    bool transposeWdq, bool transposeWuq, bool transposeWuk, uint8_t cacheMode, uint16_t quantMode, aclTensor* qOut0,
    aclTensor* kvCacheOut0, aclTensor* qOut1, aclTensor* kvCacheOut1, uint64_t* workspaceSize, atb::Operation** op,
    atb::Context* context);
atb::Status AtbMLAPreprocess(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context);
}
