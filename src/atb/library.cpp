// All of libatb.so.

#include "abi/atb/entry_points.h"

namespace atb {

Status CreateContext(Context** context) { return foothillAtbEntryPoints.createContext(context); }
Status DestroyContext(Context* context) { return foothillAtbEntryPoints.destroyContext(context); }
Status DestroyOperation(Operation* operation) { return foothillAtbEntryPoints.destroyOperation(operation); }
uint64_t Utils::GetTensorSize(const TensorDesc& tensorDesc) { return foothillAtbEntryPoints.tensorSize(tensorDesc); }
uint64_t Utils::GetTensorSize(const Tensor& tensor) { return foothillAtbEntryPoints.tensorSize(tensor.desc); }

template <class Param>
Status CreateOperation(const Param& opParam, Operation** operation) {
  return std::get<FoothillAtbEntryPoints::Create<Param>>(foothillAtbEntryPoints.create)(opParam, operation);
}

template Status CreateOperation(const infer::LinearParam&, Operation**);
template Status CreateOperation(const infer::ElewiseParam&, Operation**);
template Status CreateOperation(const infer::RmsNormParam&, Operation**);
template Status CreateOperation(const infer::GroupTopkParam&, Operation**);
template Status CreateOperation(const infer::RopeParam&, Operation**);
template Status CreateOperation(const infer::ReshapeAndCacheParam&, Operation**);
template Status CreateOperation(const infer::PagedAttentionParam&, Operation**);
template Status CreateOperation(const infer::SelfAttentionParam&, Operation**);

}  // namespace atb

atb::Status AtbPagedCacheLoadGetWorkspaceSize(const aclTensor* keyCache, const aclTensor* valueCache,
                                              const aclTensor* blockTables, const aclTensor* contextLens,
                                              aclTensor* key, aclTensor* value, const aclTensor* seqStarts,
                                              int8_t kvCacheCfg, bool isSeqLensCumsumMode, bool hasSeqStarts,
                                              uint64_t* workspaceSize, atb::Operation** op, atb::Context* context) {
  return foothillAtbEntryPoints.preparePagedCacheLoad(keyCache, valueCache, blockTables, contextLens, key, value,
                                                      seqStarts, kvCacheCfg, isSeqLensCumsumMode, hasSeqStarts,
                                                      workspaceSize, op, context);
}
atb::Status AtbPagedCacheLoad(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context) {
  return foothillAtbEntryPoints.launch(workspace, workspaceSize, op, context);
}

atb::Status AtbFusedAddTopkDivGetWorkspaceSize(const aclTensor* x, const aclTensor* addNum, const aclTensor* mappingNum,
                                               const aclTensor* mappingTable, uint32_t groupNum, uint32_t groupTopk,
                                               uint32_t n, uint32_t k, int activationType, bool isNorm, float scale,
                                               bool enableExpertMapping, aclTensor* y, aclTensor* indices,
                                               uint64_t* workspaceSize, atb::Operation** op, atb::Context* context) {
  return foothillAtbEntryPoints.prepareFusedAddTopkDiv(x, addNum, mappingNum, mappingTable, groupNum, groupTopk, n, k,
                                                       activationType, isNorm, scale, enableExpertMapping, y, indices,
                                                       workspaceSize, op, context);
}
atb::Status AtbFusedAddTopkDiv(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context) {
  return foothillAtbEntryPoints.launch(workspace, workspaceSize, op, context);
}

atb::Status AtbSelfAttentionPrefixEncoderGetWorkspaceSize(const aclTensor* query, const aclTensor* key,
                                                          const aclTensor* value, const aclTensor* blockTables,
                                                          const aclTensor* mask, const aclTensor* seqLen,
                                                          const aclTensor* kvSeqLen, const aclTensor* slopes,
                                                          int maskType, int32_t headNum, int32_t kvHeadNum,
                                                          float qkScale, aclTensor* out, uint64_t* workspaceSize,
                                                          atb::Operation** op, atb::Context* context) {
  return foothillAtbEntryPoints.preparePrefixEncoder(query, key, value, blockTables, mask, seqLen, kvSeqLen, slopes,
                                                     maskType, headNum, kvHeadNum, qkScale, out, workspaceSize, op,
                                                     context);
}
atb::Status AtbSelfAttentionPrefixEncoder(void* workspace, uint64_t workspaceSize, atb::Operation* op,
                                          atb::Context* context) {
  return foothillAtbEntryPoints.launch(workspace, workspaceSize, op, context);
}

atb::Status AtbMLAGetWorkspaceSize(const aclTensor* qNope, const aclTensor* qRope, const aclTensor* ctKV,
                                   const aclTensor* kRope, const aclTensor* blockTables, const aclTensor* contextLens,
                                   const aclTensor* mask, const aclTensor* qSeqLen, const aclTensor* qkDescale,
                                   const aclTensor* pvDescale, int32_t headNum, float qkScale, int32_t kvHeadNum,
                                   int maskType, int calcType, uint8_t cacheMode, aclTensor* out, aclTensor* lse,
                                   uint64_t* workspaceSize, atb::Operation** op, atb::Context* context) {
  return foothillAtbEntryPoints.prepareLatentAttention(
      qNope, qRope, ctKV, kRope, blockTables, contextLens, mask, qSeqLen, qkDescale, pvDescale, headNum, qkScale,
      kvHeadNum, maskType, calcType, cacheMode, out, lse, workspaceSize, op, context);
}
atb::Status AtbMLA(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context) {
  return foothillAtbEntryPoints.launch(workspace, workspaceSize, op, context);
}

atb::Status AtbRingMLAGetWorkspaceSize(const aclTensor* qNope, const aclTensor* qRope, const aclTensor* kNope,
                                       const aclTensor* kRope, const aclTensor* value, const aclTensor* mask,
                                       const aclTensor* seqLen, const aclTensor* prevOut, const aclTensor* prevLse,
                                       int32_t headNum, int32_t kvHeadNum, float qkScale, int kernelType, int maskType,
                                       int inputLayout, int calcType, aclTensor* out, aclTensor* lse,
                                       uint64_t* workspaceSize, atb::Operation** op, atb::Context* context) {
  return foothillAtbEntryPoints.prepareRingAttention(qNope, qRope, kNope, kRope, value, mask, seqLen, prevOut, prevLse,
                                                     headNum, kvHeadNum, qkScale, kernelType, maskType, inputLayout,
                                                     calcType, out, lse, workspaceSize, op, context);
}
atb::Status AtbRingMLA(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context) {
  return foothillAtbEntryPoints.launch(workspace, workspaceSize, op, context);
}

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
    atb::Context* context) {
  return foothillAtbEntryPoints.prepareLatentProlog(
      input, gamma0, beta0, quantScale0, quantOffset0, wdqkv, deScale0, bias0, gamma1, beta1, quantScale1, quantOffset1,
      wuq, deScale1, bias1, gamma2, cos, sin, wuk, kvCache, kvCacheRope, slotMapping, ctkvScale, qNopeScale, wdqDim,
      qRopeDim, kRopeDim, epsilon, qRotaryCoeff, kRotaryCoeff, transposeWdq, transposeWuq, transposeWuk, cacheMode,
      quantMode, qOut0, kvCacheOut0, qOut1, kvCacheOut1, workspaceSize, op, context);
}
atb::Status AtbMLAPreprocess(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context) {
  return foothillAtbEntryPoints.launch(workspace, workspaceSize, op, context);
}
