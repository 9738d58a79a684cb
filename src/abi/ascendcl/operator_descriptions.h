#pragma once

#include <acl/acl_op.h>

#include "base/handle_table.h"
#include "ops/older/attributes.h"
#include "runtime/state/lookup.h"

// What stands behind the arguments of aclopCompileAndExecute.
namespace foothill::abi {

using ops::older::Attributes;
using ops::older::Integers;

struct DataBuffer {
  void* data = nullptr;
  size_t size = 0;
};

struct TensorDescription {
  aclDataType dtype;
  aclFormat format;
  Integers dims;
  aclFormat storageFormat = format;
  bool onHost = false;
};

inline constinit HandleTable<DataBuffer, 21> dataBuffers;
inline constinit HandleTable<TensorDescription, 40> tensorDescriptions;
inline constinit HandleTable<Attributes, 41> operatorAttributes;

inline auto findDataBuffer(const aclDataBuffer* handle) {
  return runtime::findLive(dataBuffers, "a data buffer", "dataBuffer", handle, ACL_ERROR_INVALID_PARAM);
}

inline auto findDescription(const aclTensorDesc* desc) {
  return runtime::findLive(tensorDescriptions, "a tensor description", "desc", desc, ACL_ERROR_INVALID_PARAM);
}

inline auto findAttributes(const aclopAttr* attr) {
  return runtime::findLive(operatorAttributes, "a set of attributes", "attr", attr, ACL_ERROR_INVALID_PARAM);
}

inline void requireList(const char* name, int count, const void* values) {
  if (count < 0) fail(ACL_ERROR_INVALID_PARAM, "the length of {} is {}, but must not be negative", name, count);
  if (count > 0) runtime::requireGiven(name, values);
}

}  // namespace foothill::abi
