#include "abi/atb/calls.h"

#include "abi/atb/binding.h"
#include "abi/atb/forms/forms.h"
#include "abi/atb/operation.h"
#include "runtime/memory/memory.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/late_refusals.h"

namespace foothill::abi::forms {
namespace {

using Handles = std::initializer_list<const aclTensor*>;

bool isOnDevice(FoothillAddress address) {
  const runtime::Lock lock;
  const runtime::Block* const block = runtime::blockAt(lock, address);
  return block != nullptr && block->kind == runtime::Block::Kind::kDevice;
}

atb::Tensor tensorOf(const Port& port, const aclTensor* handle) {
  if (handle == nullptr || port.kind == Port::kUnread) return {};
  const auto found = lookUp(runtime::tensors, port.name, handle);
  const TensorView& view = found->view();
  const Operand operand(port.name, &view, -1);
  operand.checkRank();
  operand.checkAddressable();
  ops::require::dtypeIn(kNumbers, operand);
  if (!operand.contiguous() && !operand.empty())
    refuse("{} has strides {}, but must be dense", port.name, view.strides);
  atb::Tensor tensor;
  std::memcpy(&tensor.desc.format, &view.format, sizeof view.format);
  tensor.desc.dtype = static_cast<aclDataType>(view.dtype);
  tensor.desc.shape.dimNum = view.shape.size();
  std::ranges::copy(view.shape, tensor.desc.shape.dims);
  tensor.dataSize = bytesOf(tensor.desc);
  const FoothillAddress address = found->address() == 0 ? 0 : found->address() + view.offset * sizeOf(view.dtype);
  const bool isOnHost = port.kind == Port::kLengths && !isOnDevice(address);
  (isOnHost ? tensor.hostData : tensor.deviceData) = std::bit_cast<void*>(address);
  return tensor;
}

atb::SVector<atb::Tensor> tensorsOf(const std::vector<Port>& ports, Handles handles) {
  atb::SVector<atb::Tensor> tensors;
  for (const aclTensor* handle : handles) tensors.push_back(tensorOf(ports.at(tensors.size()), handle));
  return tensors;
}

// It keeps the tensors of the first phase for the second.
class PreparedOperation final : public FormOperation {
 public:
  using FormOperation::become;
  using FormOperation::FormOperation;

  atb::VariantPack pack;
};

PreparedOperation& preparedIn(atb::Operation* operation) {
  requireNonNull("op", operation);
  auto* const prepared = dynamic_cast<PreparedOperation*>(operation);
  if (prepared == nullptr) refuse("op comes from CreateOperation, but must come from a first phase");
  return *prepared;
}

// The last parameters of every first phase.
struct Results {
  uint64_t* workspaceSize;
  atb::Operation** op;
  atb::Context* context;
};

template <class Param>
atb::Status prepare(const char* call, const Param& param, Handles inputs, Handles outputs, const Results& results) {
  PreparedOperation* prepared = nullptr;
  const aclnnStatus status = enter(call, kAclnnFallback, [&] {
    requireNonNull("workspaceSize", results.workspaceSize);
    requireNonNull("op", results.op);
    *results.workspaceSize = 0;
    Form form = formOf(param);
    const atb::VariantPack pack{tensorsOf(form.inputs, inputs), tensorsOf(form.outputs, outputs)};
    if (*results.op == nullptr) {
      *results.op = prepared = new PreparedOperation(std::move(form));
    } else {
      prepared = &preparedIn(*results.op);
      prepared->become(std::move(form));
    }
    prepared->pack = pack;
  });
  if (status == 0) return prepared->Setup(prepared->pack, *results.workspaceSize, results.context);
  if (runtime::late::unlessKept(status) != 0) return statusOf(status);
  runtime::thisThread.phaseOneWasKept = true;
  return atb::NO_ERROR;
}

}  // namespace

atb::Status launchPrepared(void* workspace, uint64_t workspaceSize, atb::Operation* op, atb::Context* context) {
  if (takeKeptRefusal()) return atb::NO_ERROR;
  PreparedOperation* prepared = nullptr;
  const atb::Status status = enterAtb("the second phase of an ATB call", [&] { prepared = &preparedIn(op); });
  if (status != atb::NO_ERROR) return status;
  return prepared->Execute(prepared->pack, static_cast<uint8_t*>(workspace), workspaceSize, context);
}

atb::Status preparePagedCacheLoad(const aclTensor* keyCache, const aclTensor* valueCache, const aclTensor* blockTables,
                                  const aclTensor* contextLens, aclTensor* key, aclTensor* value,
                                  const aclTensor* seqStarts, int8_t kvCacheCfg, bool isSeqLensCumsumMode,
                                  bool hasSeqStarts, uint64_t* workspaceSize, atb::Operation** op,
                                  atb::Context* context) {
  return prepare("AtbPagedCacheLoad", CacheLoadParam{kvCacheCfg, isSeqLensCumsumMode, hasSeqStarts},
                 {keyCache, valueCache, blockTables, contextLens, seqStarts}, {key, value},
                 {workspaceSize, op, context});
}

atb::Status prepareFusedAddTopkDiv(const aclTensor* x, const aclTensor* addNum, const aclTensor* mappingNum,
                                   const aclTensor* mappingTable, uint32_t groupNum, uint32_t groupTopk, uint32_t n,
                                   uint32_t k, int activationType, bool isNorm, float scale, bool enableExpertMapping,
                                   aclTensor* y, aclTensor* indices, uint64_t* workspaceSize, atb::Operation** op,
                                   atb::Context* context) {
  return prepare("AtbFusedAddTopkDiv",
                 GatingParam{groupNum, groupTopk, n, k, activationType, isNorm, scale, enableExpertMapping},
                 {x, addNum, mappingNum, mappingTable}, {y, indices}, {workspaceSize, op, context});
}

atb::Status preparePrefixEncoder(const aclTensor* query, const aclTensor* key, const aclTensor* value,
                                 const aclTensor* blockTables, const aclTensor* mask, const aclTensor* seqLen,
                                 const aclTensor* kvSeqLen, const aclTensor* slopes, int maskType, int32_t headNum,
                                 int32_t kvHeadNum, float qkScale, aclTensor* out, uint64_t* workspaceSize,
                                 atb::Operation** op, atb::Context* context) {
  return prepare("AtbSelfAttentionPrefixEncoder", PrefixEncoderParam{maskType, headNum, kvHeadNum, qkScale},
                 {query, key, value, blockTables, mask, seqLen, kvSeqLen, slopes}, {out}, {workspaceSize, op, context});
}

atb::Status prepareLatentAttention(const aclTensor* qNope, const aclTensor* qRope, const aclTensor* ctKV,
                                   const aclTensor* kRope, const aclTensor* blockTables, const aclTensor* contextLens,
                                   const aclTensor* mask, const aclTensor* qSeqLen, const aclTensor* qkDescale,
                                   const aclTensor* pvDescale, int32_t headNum, float qkScale, int32_t kvHeadNum,
                                   int maskType, int calcType, uint8_t cacheMode, aclTensor* out, aclTensor* lse,
                                   uint64_t* workspaceSize, atb::Operation** op, atb::Context* context) {
  return prepare("AtbMLA", LatentAttentionParam{headNum, qkScale, kvHeadNum, maskType, calcType, cacheMode},
                 {qNope, qRope, ctKV, kRope, blockTables, contextLens, mask, qSeqLen, qkDescale, pvDescale}, {out, lse},
                 {workspaceSize, op, context});
}

atb::Status prepareRingAttention(const aclTensor* qNope, const aclTensor* qRope, const aclTensor* kNope,
                                 const aclTensor* kRope, const aclTensor* value, const aclTensor* mask,
                                 const aclTensor* seqLen, const aclTensor* prevOut, const aclTensor* prevLse,
                                 int32_t headNum, int32_t kvHeadNum, float qkScale, int kernelType, int maskType,
                                 int inputLayout, int calcType, aclTensor* out, aclTensor* lse, uint64_t* workspaceSize,
                                 atb::Operation** op, atb::Context* context) {
  return prepare(
      "AtbRingMLA", RingAttentionParam{headNum, kvHeadNum, qkScale, kernelType, maskType, inputLayout, calcType},
      {qNope, qRope, kNope, kRope, value, mask, seqLen, prevOut, prevLse}, {out, lse}, {workspaceSize, op, context});
}

atb::Status prepareLatentProlog(const aclTensor* input, const aclTensor* gamma0, const aclTensor* beta0,
                                const aclTensor* quantScale0, const aclTensor* quantOffset0, const aclTensor* wdqkv,
                                const aclTensor* deScale0, const aclTensor* bias0, const aclTensor* gamma1,
                                const aclTensor* beta1, const aclTensor* quantScale1, const aclTensor* quantOffset1,
                                const aclTensor* wuq, const aclTensor* deScale1, const aclTensor* bias1,
                                const aclTensor* gamma2, const aclTensor* cos, const aclTensor* sin,
                                const aclTensor* wuk, const aclTensor* kvCache, const aclTensor* kvCacheRope,
                                const aclTensor* slotMapping, const aclTensor* ctkvScale, const aclTensor* qNopeScale,
                                uint32_t wdqDim, uint32_t qRopeDim, uint32_t kRopeDim, float epsilon,
                                uint32_t qRotaryCoeff, uint32_t kRotaryCoeff, bool transposeWdq, bool transposeWuq,
                                bool transposeWuk, uint8_t cacheMode, uint16_t quantMode, aclTensor* qOut0,
                                aclTensor* kvCacheOut0, aclTensor* qOut1, aclTensor* kvCacheOut1,
                                uint64_t* workspaceSize, atb::Operation** op, atb::Context* context) {
  return prepare("AtbMLAPreprocess",
                 LatentPrologParam{wdqDim, qRopeDim, kRopeDim, epsilon, qRotaryCoeff, kRotaryCoeff, transposeWdq,
                                   transposeWuq, transposeWuk, cacheMode, quantMode},
                 {input,  gamma0, beta0,       quantScale0,  quantOffset0, wdqkv,       deScale0,  bias0,
                  gamma1, beta1,  quantScale1, quantOffset1, wuq,          deScale1,    bias1,     gamma2,
                  cos,    sin,    wuk,         kvCache,      kvCacheRope,  slotMapping, ctkvScale, qNopeScale},
                 {qOut0, kvCacheOut0, qOut1, kvCacheOut1}, {workspaceSize, op, context});
}

}  // namespace foothill::abi::forms
