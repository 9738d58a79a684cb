// The arguments of aclopCompileAndExecute. Clients build them before they name the operator, so these calls must
// succeed for the refusal to name it. What only a compiler would read is checked, and not kept.
#include <acl/acl_op.h>

#include <vector>

#include "abi/ascendcl/entry.h"
#include "base/handle_table.h"

using namespace foothill;
using abi::runtimeCall;

namespace {

struct TensorDescription {
  aclDataType dtype;
  aclFormat format;
  std::vector<int64_t> dims;
};
struct OperatorAttributes {};
constinit HandleTable<TensorDescription, 40> tensorDescriptions;
constinit HandleTable<OperatorAttributes, 41> operatorAttributes;

auto findDescription(const aclTensorDesc* desc) {
  return runtime::findLive(tensorDescriptions, "a tensor description", "desc", desc, ACL_ERROR_INVALID_PARAM);
}

auto findAttributes(const aclopAttr* attr) {
  return runtime::findLive(operatorAttributes, "a set of attributes", "attr", attr, ACL_ERROR_INVALID_PARAM);
}

void requireList(const char* name, int count, const void* values) {
  if (count < 0) fail(ACL_ERROR_INVALID_PARAM, "the length of {} is {}, but must not be negative", name, count);
  if (count > 0) runtime::requireGiven(name, values);
}

aclError checkAttribute(const char* call, const aclopAttr* attr, const char* name, int count = 0,
                        const void* values = nullptr) {
  return runtimeCall(call, [&] {
    findAttributes(attr);
    runtime::requireGiven("attrName", name);
    requireList("the value", count, values);
  });
}

}  // namespace

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format) {
  void* handle = nullptr;
  runtimeCall(__func__, [&] {
    requireList("dims", numDims, dims);
    handle = tensorDescriptions.create(TensorDescription{dataType, format, {dims, dims + numDims}}).open();
  });
  return static_cast<aclTensorDesc*>(handle);
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) {
  if (desc != nullptr) runtimeCall(__func__, [&] { findDescription(desc).close(); });
}

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  aclDataType dtype = ACL_DT_UNDEFINED;
  runtimeCall(__func__, [&] { dtype = findDescription(desc)->dtype; });
  return dtype;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  aclFormat label = ACL_FORMAT_UNDEFINED;
  runtimeCall(__func__, [&] { label = findDescription(desc)->format; });
  return label;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) {
  size_t rank = 0;
  runtimeCall(__func__, [&] { rank = findDescription(desc)->dims.size(); });
  return rank;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  return abi::runtimeQuery(__func__, "dimSize", dimSize, [&] {
    const auto found = findDescription(desc);
    if (index >= found->dims.size()) {
      fail(ACL_ERROR_INVALID_PARAM, "index is {}, but desc has {} axes", index, found->dims.size());
    }
    return found->dims[index];
  });
}

void aclSetTensorDescName(aclTensorDesc* desc, const char* /*name*/) {
  runtimeCall(__func__, [&] { findDescription(desc); });
}

aclError aclSetTensorFormat(aclTensorDesc* desc, aclFormat /*format*/) {
  return runtimeCall(__func__, [&] { findDescription(desc); });
}

aclError aclSetTensorShape(aclTensorDesc* desc, int numDims, const int64_t* dims) {
  return runtimeCall(__func__, [&] {
    findDescription(desc);
    requireList("dims", numDims, dims);
  });
}

aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType /*memType*/) {
  return runtimeCall(__func__, [&] { findDescription(desc); });
}

aclopAttr* aclopCreateAttr() {
  void* handle = nullptr;
  runtimeCall(__func__, [&] { handle = operatorAttributes.create().open(); });
  return static_cast<aclopAttr*>(handle);
}

void aclopDestroyAttr(const aclopAttr* attr) {
  if (attr != nullptr) runtimeCall(__func__, [&] { findAttributes(attr).close(); });
}

aclError aclopSetAttrBool(aclopAttr* attr, const char* attrName, uint8_t /*attrValue*/) {
  return checkAttribute(__func__, attr, attrName);
}

aclError aclopSetAttrInt(aclopAttr* attr, const char* attrName, int64_t /*attrValue*/) {
  return checkAttribute(__func__, attr, attrName);
}

aclError aclopSetAttrFloat(aclopAttr* attr, const char* attrName, float /*attrValue*/) {
  return checkAttribute(__func__, attr, attrName);
}

aclError aclopSetAttrDataType(aclopAttr* attr, const char* attrName, aclDataType /*attrValue*/) {
  return checkAttribute(__func__, attr, attrName);
}

aclError aclopSetAttrString(aclopAttr* attr, const char* attrName, const char* attrValue) {
  return checkAttribute(__func__, attr, attrName, 1, attrValue);
}

aclError aclopSetAttrListBool(aclopAttr* attr, const char* attrName, int numValues, const uint8_t* values) {
  return checkAttribute(__func__, attr, attrName, numValues, values);
}

aclError aclopSetAttrListInt(aclopAttr* attr, const char* attrName, int numValues, const int64_t* values) {
  return checkAttribute(__func__, attr, attrName, numValues, values);
}

aclError aclopSetAttrListFloat(aclopAttr* attr, const char* attrName, int numValues, const float* values) {
  return checkAttribute(__func__, attr, attrName, numValues, values);
}

aclError aclopSetAttrListListInt(aclopAttr* attr, const char* attrName, int numLists, const int* /*numValues*/,
                                 const int64_t* const* values) {
  return checkAttribute(__func__, attr, attrName, numLists, values);
}
