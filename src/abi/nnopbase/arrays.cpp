#include "abi/nnopbase/lifetime.h"
#include "runtime/calls/descriptors.h"

using namespace foothill;
using namespace foothill::abi;

namespace {

template <class Handle, class Table, class Element>
Handle* createArray(const char* call, Table& table, const Element* values, uint64_t size) {
  return createDescriptor<Handle>(call, [&] {
    constexpr uint64_t kMostElements = uint64_t{1} << 28;
    if (values == nullptr) return table.create();
    if (size > kMostElements) refuse("size is {}, but the most is {}", size, kMostElements);
    return table.create(values, values + size);
  });
}

template <class Table>
aclnnStatus readSize(const char* call, Table& table, const char* name, const void* handle, uint64_t* size) {
  return readDescriptor(call, table, name, handle, size, [](const auto& elements) { return elements.size(); });
}

// Goes on past a member that is gone already, and then reports it.
template <class Lists, class Members>
aclnnStatus destroyList(const char* call, Lists& lists, Members& members, const void* handle) {
  if (handle == nullptr) return 0;
  aclnnStatus memberStatus = 0;
  const aclnnStatus status = enter(call, kAclnnFallback, [&] {
    const auto list = closeDescriptor(call, lists, "array", handle);
    for (const void* member : *list) {
      if (const aclnnStatus failed = destroyDescriptor(call, members, "a member of array", member))
        memberStatus = failed;
    }
  });
  return status != 0 ? status : memberStatus;
}

}  // namespace

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return createArray<aclIntArray>("aclCreateIntArray", runtime::intArrays, value, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return createArray<aclFloatArray>("aclCreateFloatArray", runtime::floatArrays, value, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return createArray<aclBoolArray>("aclCreateBoolArray", runtime::boolArrays, reinterpret_cast<const uint8_t*>(value),
                                   size);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return createArray<aclTensorList>("aclCreateTensorList", runtime::tensorLists, value, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return createArray<aclScalarList>("aclCreateScalarList", runtime::scalarLists, value, size);
}

aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return destroyDescriptor("aclDestroyIntArray", runtime::intArrays, "array", array);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return destroyDescriptor("aclDestroyFloatArray", runtime::floatArrays, "array", array);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return destroyDescriptor("aclDestroyBoolArray", runtime::boolArrays, "array", array);
}

aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return destroyList("aclDestroyTensorList", runtime::tensorLists, runtime::tensors, array);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return destroyList("aclDestroyScalarList", runtime::scalarLists, runtime::scalars, array);
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return readSize("aclGetIntArraySize", runtime::intArrays, "array", array, size);
}

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return readSize("aclGetFloatArraySize", runtime::floatArrays, "array", array, size);
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return readSize("aclGetBoolArraySize", runtime::boolArrays, "array", array, size);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return readSize("aclGetTensorListSize", runtime::tensorLists, "tensorList", tensorList, size);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return readSize("aclGetScalarListSize", runtime::scalarLists, "scalarList", scalarList, size);
}
