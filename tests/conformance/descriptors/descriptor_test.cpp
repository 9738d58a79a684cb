#include <aclnnop/aclnn_mul.h>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

using DimsGetter = aclnnStatus (*)(const aclTensor*, int64_t**, uint64_t*);

Shape dimsFrom(DimsGetter getter, const aclTensor* tensor) {
  int64_t* values = nullptr;
  uint64_t count = 99;
  require(getter(tensor, &values, &count), "The getter");
  EXPECT_NE(values, nullptr);
  Shape dims(values, values + count);
  delete[] values;
  return dims;
}

template <class Value>
Value valueFrom(aclnnStatus (*getter)(const aclTensor*, Value*), const aclTensor* tensor) {
  Value value{};
  require(getter(tensor, &value), "The getter");
  return value;
}

void expectDescribes(const aclTensor* tensor, const Descriptor& want) {
  EXPECT_EQ(valueFrom(aclGetDataType, tensor), want.dtype);
  EXPECT_EQ(dimsFrom(aclGetViewShape, tensor), want.shape);
  EXPECT_EQ(dimsFrom(aclGetViewStrides, tensor), want.strides);
  EXPECT_EQ(valueFrom(aclGetViewOffset, tensor), want.offset);
  EXPECT_EQ(dimsFrom(aclGetStorageShape, tensor), want.storage);
  EXPECT_EQ(valueFrom(aclGetFormat, tensor), want.format);
  EXPECT_EQ(valueFrom(aclGetRawTensorAddr, tensor), want.data);
}

// Never dereferenced.
void* const kSomeAddress = reinterpret_cast<void*>(0x1000);

TEST(TensorDescriptor, KeepsCopiesOfWhatItWasGiven) {
  const Descriptor given{kBF16, {2, -3}, {-7, 0}, -5, {4, 5, 6}, ACL_FORMAT_NCL, kSomeAddress};
  Descriptor overwritten = given;
  const auto tensor = createTensor(overwritten);
  overwritten.shape[0] = overwritten.strides[0] = overwritten.storage[0] = 77;
  expectDescribes(tensor.get(), given);
}

TEST(TensorDescriptor, IsDenseWithoutStrides) {
  expectDescribes(createTensor({.shape = {2, 3, 4}}).get(), {.shape = {2, 3, 4}, .strides = {12, 4, 1}});
  expectDescribes(createTensor({.shape = {2, 0, 4}}).get(), {.shape = {2, 0, 4}, .strides = {0, 4, 1}});
  expectDescribes(createTensor({}).get(), {});
  expectDescribes(createTensor({.shape = Shape(25, 1)}).get(), {.shape = Shape(25, 1), .strides = Shape(25, 1)});
}

TEST(TensorDescriptor, ReadsUnknownLabelsBackAsUndefined) {
  // 5 and 20 lie in gaps of the two enums.
  const auto tensor = createTensor({.dtype = static_cast<aclDataType>(5), .format = static_cast<aclFormat>(20)});
  expectDescribes(tensor.get(), {.dtype = ACL_DT_UNDEFINED, .format = ACL_FORMAT_UNDEFINED});
  expectRefusal(OP(InplaceMuls), {tensor.get(), 2}, kInvalid, {"selfRef", "dtype"});
}

TEST(TensorDescriptor, NeedsTheDimsItCounts) {
  const int64_t two = 2;
  EXPECT_EQ(aclCreateTensor(nullptr, 1, kF32, nullptr, 0, ACL_FORMAT_ND, &two, 1, nullptr), nullptr);
  expectMentions(recentError(), {"aclCreateTensor", "viewDims"});
  EXPECT_EQ(aclCreateTensor(&two, 1, kF32, nullptr, 0, ACL_FORMAT_ND, nullptr, 1, nullptr), nullptr);
  expectMentions(recentError(), {"aclCreateTensor", "storageDims"});
  EXPECT_EQ(aclCreateTensor(&two, UINT64_MAX, kF32, nullptr, 0, ACL_FORMAT_ND, &two, 1, nullptr), nullptr);
  expectMentions(recentError(), {"aclCreateTensor", "viewDims", std::to_string(UINT64_MAX)});
}

TEST(TensorDescriptor, IsRewrittenByInit) {
  const auto tensor = createTensor({kI8, {2, 3}, {1, 2}, 4, {10}, ACL_FORMAT_NC, kSomeAddress});
  ASSERT_EQ(aclInitTensor(tensor.get(), nullptr, 0, kF64, nullptr, 1, ACL_FORMAT_ND, nullptr, 0, nullptr), 0);
  expectDescribes(tensor.get(), {kF64, {2, 3}, {3, 1}, 1, {10}, ACL_FORMAT_ND, kSomeAddress});

  int other = 0;
  const Descriptor next{kI32, {4, 5, 6}, {1, 4, 20}, 2, {11, 12}, ACL_FORMAT_NCL, &other};
  ASSERT_EQ(aclInitTensor(tensor.get(), next.shape.data(), 3, next.dtype, next.strides.data(), next.offset, next.format,
                          next.storage.data(), 2, next.data),
            0);
  expectDescribes(tensor.get(), next);
  EXPECT_FAILS(aclInitTensor(nullptr, nullptr, 0, kF32, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr), kNull,
               "tensor");
}

TEST(TensorDescriptor, TakesAnyNewAddress) {
  const auto tensor = createTensor({.offset = 8});
  for (void* address : {kSomeAddress, static_cast<void*>(nullptr)}) {
    EXPECT_EQ(aclSetRawTensorAddr(tensor.get(), address), 0);
    EXPECT_EQ(valueFrom(aclGetRawTensorAddr, tensor.get()), address);
  }
  EXPECT_FAILS(aclSetRawTensorAddr(nullptr, kSomeAddress), kNull, "tensor");
}

template <class Handle, class Value>
void expectNullsRefused(aclnnStatus (*getter)(const Handle*, Value*), const Handle* handle, const char* call) {
  Value value{};
  expectFailure(getter(nullptr, &value), kNull, call, {"null"});
  expectFailure(getter(handle, nullptr), kNull, call, {"null"});
}

TEST(TensorDescriptor, GettersRefuseNulls) {
  const auto tensor = createTensor({.shape = {2}});
  for (const auto& [getter, call] :
       {std::pair{&aclGetViewShape, "aclGetViewShape"}, std::pair{&aclGetStorageShape, "aclGetStorageShape"},
        std::pair{&aclGetViewStrides, "aclGetViewStrides"}}) {
    int64_t* values = nullptr;
    uint64_t count = 0;
    expectFailure(getter(nullptr, &values, &count), kNull, call, {"null"});
    expectFailure(getter(tensor.get(), nullptr, &count), kNull, call, {"null"});
    expectFailure(getter(tensor.get(), &values, nullptr), kNull, call, {"null"});
  }
  expectNullsRefused(aclGetViewOffset, tensor.get(), "aclGetViewOffset");
  expectNullsRefused(aclGetFormat, tensor.get(), "aclGetFormat");
  expectNullsRefused(aclGetDataType, tensor.get(), "aclGetDataType");
  expectNullsRefused(aclGetRawTensorAddr, tensor.get(), "aclGetRawTensorAddr");
}

TEST(ScalarDescriptor, CopiesItsValue) {
  float value = 3;
  const std::shared_ptr<aclScalar> scalar(aclCreateScalar(&value, kF32), aclDestroyScalar);
  value = 100;
  expectResult(OP(InplaceMuls), {f32({2}), scalar.get()}, f32({6}));
}

TEST(ScalarDescriptor, ExistsForTypesWithAValue) {
  std::array<uint8_t, 16> bytes{};
  for (const aclDataType dtype :
       {ACL_DT_UNDEFINED, ACL_STRING, ACL_INT4, ACL_UINT1, kC32, static_cast<aclDataType>(5)}) {
    EXPECT_EQ(aclCreateScalar(bytes.data(), dtype), nullptr) << dtype;
    expectMentions(recentError(), {"aclCreateScalar"});
  }
  EXPECT_EQ(aclCreateScalar(nullptr, kF32), nullptr);
  expectMentions(recentError(), {"aclCreateScalar", "value"});
  for (const aclDataType dtype :
       {kE4M3, kE5M2, kHiF8, ACL_FLOAT8_E8M0, ACL_FLOAT6_E3M2, ACL_FLOAT6_E2M3, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}) {
    expectRefusal(OP(InplaceMuls), {f32({1}), HostScalar(dtype, 0)}, kInvalid, {"other", "FLOAT"});
  }
}

template <class Handle, class Value>
void expectArrayWorks(Handle* (*create)(const Value*, uint64_t), aclnnStatus (*getSize)(const Handle*, uint64_t*),
                      aclnnStatus (*destroy)(const Handle*), const char* sizeCall) {
  const Value values[3] = {};
  const std::tuple<const Value*, uint64_t, uint64_t> rows[] = {{values, 3, 3}, {values, 0, 0}, {nullptr, 3, 0}};
  for (const auto& [given, count, want] : rows) {
    const Handle* array = create(given, count);
    uint64_t size = 99;
    EXPECT_EQ(getSize(array, &size), 0) << sizeCall;
    EXPECT_EQ(size, want) << sizeCall;
    expectNullsRefused(getSize, array, sizeCall);
    EXPECT_EQ(destroy(array), 0);
  }
  EXPECT_EQ(destroy(nullptr), 0);
}

TEST(ArrayDescriptor, CountsItsElements) {
  expectArrayWorks(aclCreateIntArray, aclGetIntArraySize, aclDestroyIntArray, "aclGetIntArraySize");
  expectArrayWorks(aclCreateFloatArray, aclGetFloatArraySize, aclDestroyFloatArray, "aclGetFloatArraySize");
  expectArrayWorks(aclCreateBoolArray, aclGetBoolArraySize, aclDestroyBoolArray, "aclGetBoolArraySize");
  expectArrayWorks(aclCreateTensorList, aclGetTensorListSize, aclDestroyTensorList, "aclGetTensorListSize");
  expectArrayWorks(aclCreateScalarList, aclGetScalarListSize, aclDestroyScalarList, "aclGetScalarListSize");
}

TEST(ListDescriptor, DestroysItsMembers) {
  makesAMistake();
  float one = 1;
  const aclTensor* tensors[] = {nullptr,
                                aclCreateTensor(nullptr, 0, kF32, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr)};
  const aclScalar* scalars[] = {aclCreateScalar(&one, kF32), nullptr};
  const aclTensorList* tensorList = aclCreateTensorList(tensors, 2);
  const aclScalarList* scalarList = aclCreateScalarList(scalars, 2);
  expectAccepted(OP(InplaceMuls), {tensors[1], scalars[0]});
  EXPECT_EQ(aclDestroyTensorList(tensorList), 0);
  EXPECT_EQ(aclDestroyScalarList(scalarList), 0);
  expectRefusal(OP(InplaceMuls), {tensors[1], 1}, kInvalid, {"selfRef", "destroyed"});
  expectRefusal(OP(InplaceMuls), {f32({1}), scalars[0]}, kInvalid, {"other", "destroyed"});
}

TEST(Descriptors, MayBeNullWhenDestroyed) {
  EXPECT_EQ(aclDestroyTensor(nullptr), 0);
  EXPECT_EQ(aclDestroyScalar(nullptr), 0);
}

TEST(Descriptors, NeedNoDevice) {
  inChild({}, [] {
    const Descriptor given{.shape = {2}, .strides = {1}};
    expectDescribes(createTensor(given).get(), given);
    expectAccepted(OP(Muls), {given, 2, given});
  });
}

TEST(Descriptors, InitAndFinalizeAlwaysSucceed) {
  inChild({}, [] {
    for (const char* path : {static_cast<const char*>(nullptr), "", "no such file.json"}) EXPECT_EQ(aclnnInit(path), 0);
    EXPECT_EQ(aclnnFinalize(), 0);
    EXPECT_EQ(aclnnFinalize(), 0);
    expectResult(OP(InplaceMuls), {f32({2}), 3}, f32({6}));
  });
}

}  // namespace
}  // namespace foothill::test
