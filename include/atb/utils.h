#pragma once

#include "types.h"

namespace atb {

class Utils {
 public:
  // In bytes, or 0 for a description that is not valid.
  static uint64_t GetTensorSize(const Tensor& tensor);
  static uint64_t GetTensorSize(const TensorDesc& tensorDesc);
};

}  // namespace atb
