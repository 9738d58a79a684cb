#pragma once

#include <string>

#include "context.h"

namespace atb {

class Operation {
 public:
  virtual ~Operation() = default;
  virtual std::string GetName() const = 0;
  virtual Status InferShape(const SVector<TensorDesc>& inTensorDescs, SVector<TensorDesc>& outTensorDescs) const = 0;
  virtual uint32_t GetInputNum() const = 0;
  virtual uint32_t GetOutputNum() const = 0;
  // Checks the tensors, and tells how much workspace they take.
  virtual Status Setup(const VariantPack& variantPack, uint64_t& workspaceSize, Context* context) = 0;
  // Hands the work to the context's stream. The operation and the host's data may be gone before it runs.
  virtual Status Execute(const VariantPack& variantPack, uint8_t* workspace, uint64_t workspaceSize,
                         Context* context) = 0;
};

// For the structs of infer_op_params.h.
template <class Param>
Status CreateOperation(const Param& opParam, Operation** operation);
Status DestroyOperation(Operation* operation);

}  // namespace atb
