#include "abi/ascendcl/operator_descriptions.h"

#include "abi/ascendcl/entry.h"

using namespace foothill;
using namespace foothill::abi;

namespace {

template <class Make>
aclError setAttribute(const char* call, const aclopAttr* attr, const char* name, Make make) {
  return runtimeCall(call, [&] {
    const auto found = findAttributes(attr);
    runtime::requireGiven("attrName", name);
    found->insert_or_assign(name, make());
  });
}

template <class Kept, class Given>
std::vector<Kept> listOf(int count, const Given* values) {
  requireList("the value", count, values);
  return std::vector<Kept>(values, values + count);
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

// Operators take their tensors by position.
void aclSetTensorDescName(aclTensorDesc* desc, const char* /*name*/) {
  runtimeCall(__func__, [&] { findDescription(desc); });
}

aclError aclSetTensorFormat(aclTensorDesc* desc, aclFormat format) {
  return runtimeCall(__func__, [&] { findDescription(desc)->storageFormat = format; });
}

// Whatever blocks a chip would pad it to, the data lies row by row at the start of its buffer.
aclError aclSetTensorShape(aclTensorDesc* desc, int numDims, const int64_t* dims) {
  return runtimeCall(__func__, [&] {
    findDescription(desc);
    requireList("dims", numDims, dims);
  });
}

aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType memType) {
  return runtimeCall(__func__, [&] {
    if (memType < ACL_MEMTYPE_DEVICE || memType > ACL_MEMTYPE_HOST_COMPILE_INDEPENDENT) {
      fail(ACL_ERROR_INVALID_PARAM, "memType is {}, but must be an aclMemType", static_cast<int>(memType));
    }
    findDescription(desc)->onHost = memType != ACL_MEMTYPE_DEVICE;
  });
}

aclopAttr* aclopCreateAttr() {
  void* handle = nullptr;
  runtimeCall(__func__, [&] { handle = operatorAttributes.create().open(); });
  return static_cast<aclopAttr*>(handle);
}

void aclopDestroyAttr(const aclopAttr* attr) {
  if (attr != nullptr) runtimeCall(__func__, [&] { findAttributes(attr).close(); });
}

aclError aclopSetAttrBool(aclopAttr* attr, const char* attrName, uint8_t attrValue) {
  return setAttribute(__func__, attr, attrName, [&] { return int64_t{attrValue}; });
}

aclError aclopSetAttrInt(aclopAttr* attr, const char* attrName, int64_t attrValue) {
  return setAttribute(__func__, attr, attrName, [&] { return attrValue; });
}

aclError aclopSetAttrFloat(aclopAttr* attr, const char* attrName, float attrValue) {
  return setAttribute(__func__, attr, attrName, [&] { return attrValue; });
}

aclError aclopSetAttrDataType(aclopAttr* attr, const char* attrName, aclDataType attrValue) {
  return setAttribute(__func__, attr, attrName, [&] { return int64_t{attrValue}; });
}

aclError aclopSetAttrString(aclopAttr* attr, const char* attrName, const char* attrValue) {
  return setAttribute(__func__, attr, attrName, [&] {
    runtime::requireGiven("attrValue", attrValue);
    return std::string(attrValue);
  });
}

aclError aclopSetAttrListBool(aclopAttr* attr, const char* attrName, int numValues, const uint8_t* values) {
  return setAttribute(__func__, attr, attrName, [&] { return listOf<int64_t>(numValues, values); });
}

aclError aclopSetAttrListInt(aclopAttr* attr, const char* attrName, int numValues, const int64_t* values) {
  return setAttribute(__func__, attr, attrName, [&] { return listOf<int64_t>(numValues, values); });
}

aclError aclopSetAttrListFloat(aclopAttr* attr, const char* attrName, int numValues, const float* values) {
  return setAttribute(__func__, attr, attrName, [&] { return listOf<float>(numValues, values); });
}

aclError aclopSetAttrListListInt(aclopAttr* attr, const char* attrName, int numLists, const int* numValues,
                                 const int64_t* const* values) {
  return setAttribute(__func__, attr, attrName, [&] {
    requireList("values", numLists, values);
    std::vector<Integers> lists;
    for (const int count : listOf<int>(numLists, numValues))
      lists.push_back(listOf<int64_t>(count, values[lists.size()]));
    return lists;
  });
}
