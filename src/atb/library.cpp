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
