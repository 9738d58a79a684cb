#include <algorithm>
#include <bit>

#include "abi/nnopbase/lifetime.h"
#include "runtime/calls/descriptors.h"

using namespace foothill;
using namespace foothill::abi;
using runtime::Tensor;
using runtime::tensors;

namespace {

Dims callerDims(const char* name, const int64_t* dims, uint64_t count) {
  if (dims == nullptr && count > 0) fail(kStatusNull, "{} is null, but its count is {}", name, count);
  if (count > Tensor::kMaxAxes) refuse("{} has {} entries, but the most is {}", name, count, Tensor::kMaxAxes);
  return {dims, static_cast<int>(count)};
}

aclFormat knownFormat(int32_t label) {
  constexpr aclFormat kFormats[] = {ACL_FORMAT_NCHW,
                                    ACL_FORMAT_NHWC,
                                    ACL_FORMAT_ND,
                                    ACL_FORMAT_NC1HWC0,
                                    ACL_FORMAT_FRACTAL_Z,
                                    ACL_FORMAT_NC1HWC0_C04,
                                    ACL_FORMAT_HWCN,
                                    ACL_FORMAT_NDHWC,
                                    ACL_FORMAT_FRACTAL_NZ,
                                    ACL_FORMAT_NCDHW,
                                    ACL_FORMAT_NDC1HWC0,
                                    ACL_FRACTAL_Z_3D,
                                    ACL_FORMAT_NC,
                                    ACL_FORMAT_NCL,
                                    ACL_FORMAT_FRACTAL_NZ_C0_16,
                                    ACL_FORMAT_FRACTAL_NZ_C0_32,
                                    ACL_FORMAT_FRACTAL_NZ_C0_2,
                                    ACL_FORMAT_FRACTAL_NZ_C0_4,
                                    ACL_FORMAT_FRACTAL_NZ_C0_8};
  const aclFormat* found = std::find(std::begin(kFormats), std::end(kFormats), label);
  return found != std::end(kFormats) ? *found : ACL_FORMAT_UNDEFINED;
}

aclnnStatus copyOutDims(const char* call, const aclTensor* tensor, Dims TensorView::*member, int64_t** values,
                        uint64_t* count) {
  return readDescriptor(call, tensors, "tensor", tensor, values, [&](const Tensor& object) {
    requireNonNull("the count pointer", count);
    const Dims dims = object.view().*member;
    auto* copy = new int64_t[static_cast<size_t>(dims.size())];
    std::copy(dims.begin(), dims.end(), copy);
    *count = static_cast<uint64_t>(dims.size());
    return copy;
  });
}

}  // namespace

// bit_cast reads the enums because a caller may pass any number in them.
aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData) {
  return createDescriptor<aclTensor>("aclCreateTensor", [&] {
    const TensorView view{.dtype = std::bit_cast<DType>(dataType),
                          .format = std::bit_cast<int32_t>(format),
                          .shape = callerDims("viewDims", viewDims, viewDimsNum),
                          .offset = offset,
                          .storageShape = callerDims("storageDims", storageDims, storageDimsNum)};
    return tensors.create(view, stride, std::bit_cast<FoothillAddress>(tensorData));
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                          const int64_t* stride, int64_t offset, aclFormat format, const int64_t* storageDims,
                          uint64_t storageDimsNum, void* tensorDataAddr) {
  return enter("aclInitTensor", kAclnnFallback, [&] {
    const auto object = lookUp(tensors, "tensor", tensor);
    TensorView view = object->view();
    view.dtype = std::bit_cast<DType>(dataType);
    view.format = std::bit_cast<int32_t>(format);
    view.offset = offset;
    if (viewDims != nullptr && viewDimsNum > 0) view.shape = callerDims("viewDims", viewDims, viewDimsNum);
    if (storageDims != nullptr && storageDimsNum > 0) {
      view.storageShape = callerDims("storageDims", storageDims, storageDimsNum);
    }
    // viewDimsNum is the length of `stride`, too.
    const bool hasStrides = viewDimsNum == static_cast<uint64_t>(view.shape.size());
    object->describeAs(view, hasStrides ? stride : nullptr);
    if (tensorDataAddr != nullptr) object->setAddress(std::bit_cast<FoothillAddress>(tensorDataAddr));
  });
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  return destroyDescriptor("aclDestroyTensor", tensors, "tensor", tensor);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return copyOutDims("aclGetViewShape", tensor, &TensorView::shape, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
  return copyOutDims("aclGetStorageShape", tensor, &TensorView::storageShape, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
  return copyOutDims("aclGetViewStrides", tensor, &TensorView::strides, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return readDescriptor("aclGetViewOffset", tensors, "tensor", tensor, offset,
                        [](const Tensor& object) { return object.view().offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return readDescriptor("aclGetFormat", tensors, "tensor", tensor, format,
                        [](const Tensor& object) { return knownFormat(object.view().format); });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return readDescriptor("aclGetDataType", tensors, "tensor", tensor, dataType, [](const Tensor& object) {
    return nameOf(object.view().dtype) != nullptr ? static_cast<aclDataType>(object.view().dtype) : ACL_DT_UNDEFINED;
  });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return enter("aclSetRawTensorAddr", kAclnnFallback,
               [&] { lookUp(tensors, "tensor", tensor)->setAddress(std::bit_cast<FoothillAddress>(addr)); });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return readDescriptor("aclGetRawTensorAddr", tensors, "tensor", tensor, addr,
                        [](const Tensor& object) { return std::bit_cast<void*>(object.address()); });
}
