#pragma once

#include <acl/acl.h>

#include <cstdint>

#include "svector.h"

namespace atb {

using Status = int32_t;

// Those that Foothill returns. aclGetRecentErrMsg has the cause.
enum ErrorType : int {
  NO_ERROR = 0,
  ERROR_INVALID_PARAM = 1,
  ERROR_INTERNAL_ERROR = 3,
  ERROR_RT_FAIL = 4,
  ERROR_OUT_OF_HOST_MEMORY = 27,
};

constexpr uint32_t MAX_DIM = 8;

struct Dims {
  int64_t dims[MAX_DIM] = {};
  uint64_t dimNum = 0;
};

struct TensorDesc {
  aclDataType dtype = ACL_DT_UNDEFINED;
  aclFormat format = ACL_FORMAT_UNDEFINED;
  Dims shape;
};

// Dense and row-major. Only the lengths of sequences are read from `hostData`.
struct Tensor {
  TensorDesc desc;
  void* deviceData = nullptr;
  void* hostData = nullptr;
  uint64_t dataSize = 0;
};

struct VariantPack {
  SVector<Tensor> inTensors;
  SVector<Tensor> outTensors;
};

}  // namespace atb
