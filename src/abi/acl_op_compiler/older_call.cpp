#include "abi/acl_op_compiler/older_call.h"

#include <algorithm>
#include <bit>

#include "abi/ascendcl/entry.h"
#include "abi/opapi/two_phase.h"
#include "base/recent_errors.h"
#include "base/shape.h"
#include "runtime/memory/memory.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::abi {
namespace {

Dims asDims(const Integers& values) { return {values.data(), static_cast<int>(values.size())}; }

Integers stridesOfView(const OlderTensor& view) {
  if (!view.strides.empty()) return view.strides;
  Integers strides(view.dims.size(), 1);
  for (size_t axis = strides.size(); axis > 1 && view.stored > 0; --axis) {
    strides[axis - 2] = strides[axis - 1] * view.dims[axis - 1];
  }
  return strides;
}

int64_t countOf(const Integers& dims) {
  if (std::ranges::any_of(dims, [](int64_t extent) { return extent < 0; })) {
    fail(ACL_ERROR_INVALID_PARAM, "the shape {} has a negative extent", asDims(dims));
  }
  return elementCount(asDims(dims));
}

// Such as "input 3". A plan keeps these names.
constexpr size_t kMostOlderTensors = 24;
constexpr auto numberedNames(std::string_view word) {
  std::array<std::array<char, sizeof "output 23">, kMostOlderTensors> names{};
  for (size_t place = 0; place < names.size(); ++place) {
    char* end = std::copy(word.begin(), word.end(), names[place].data());
    if (place >= 10) *end++ = static_cast<char>('0' + place / 10);
    *end = static_cast<char>('0' + place % 10);
  }
  return names;
}
constexpr auto kInputNames = numberedNames("input "), kOutputNames = numberedNames("output ");

template <class T>
void addToKey(Parameters& given, const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    given.number(value);
  } else {
    given.number(value.size());
    for (const auto& member : value) addToKey(given, member);
  }
}

}  // namespace

void requireThat(bool holds, const char* what) {
  if (!holds) fail(ACL_ERROR_API_NOT_SUPPORT, "it needs {}", what);
}

OlderTensor OlderTensor::of(const aclTensorDesc* desc, const aclDataBuffer* buffer) {
  const auto described = findDescription(desc);
  const auto memory = findDataBuffer(buffer);
  const int64_t count = countOf(described->dims);
  const size_t size = aclDataTypeSize(described->dtype);
  if (size == 0 || described->dtype == ACL_INT4 || described->dtype == ACL_UINT1 ||
      static_cast<uint64_t>(count) > memory->size / size || (count > 0 && memory->data == nullptr)) {
    fail(ACL_ERROR_INVALID_PARAM, "a tensor of shape {} and dtype {} must be of whole bytes, and fit its buffer of {}",
         asDims(described->dims), static_cast<int>(described->dtype), memory->size);
  }
  // Only a chip reads its blocked formats, so those can stay labels. These are there for a program to read.
  const aclFormat stored = described->storageFormat;
  if (stored != described->format &&
      (stored == ACL_FORMAT_NHWC || stored == ACL_FORMAT_NDHWC || stored == ACL_FORMAT_HWCN)) {
    fail(ACL_ERROR_API_NOT_SUPPORT, "a tensor of format {} is stored as {}, which would reorder its axes",
         static_cast<int>(described->format), static_cast<int>(stored));
  }
  return {.dtype = described->dtype,
          .dims = described->dims,
          .data = memory->data,
          .onHost = described->onHost,
          .stored = count};
}

OlderTensor OlderTensor::reshaped(const Integers& shape) const {
  if (countOf(shape) != stored) {
    fail(ACL_ERROR_INVALID_PARAM, "a tensor has shape {}, but needs as many elements as {}", asDims(dims),
         asDims(shape));
  }
  OlderTensor view = *this;
  view.dims = shape;
  return view;
}

OlderTensor OlderTensor::permuted(const Integers& order) const {
  const auto rank = static_cast<int64_t>(dims.size());
  const Integers steps = stridesOfView(*this);
  OlderTensor view = *this;
  view.dims = view.strides = {};
  std::vector<bool> taken(dims.size());
  for (const int64_t given : order) {
    const int64_t axis = given < 0 ? given + rank : given;
    if (axis < 0 || axis >= rank || taken[axis]) break;
    taken[axis] = true;
    view.dims.push_back(dims[axis]);
    view.strides.push_back(steps[axis]);
  }
  if (order.size() != dims.size() || view.dims.size() != dims.size()) {
    fail(ACL_ERROR_INVALID_PARAM, "{} is no order of the axes of {}", asDims(order), asDims(dims));
  }
  return view;
}

OlderTensor OlderTensor::sliced(size_t axis, int64_t first, int64_t count, int64_t step) const {
  const int64_t extent = dims[axis];
  if (count < 0 || count > extent ||
      (count > 0 && (first < 0 || first >= extent || first + (count - 1) * step >= extent))) {
    fail(ACL_ERROR_INVALID_PARAM, "{} elements from {} on do not lie in axis {} of {}", count, first, axis,
         asDims(dims));
  }
  OlderTensor view = *this;
  view.strides = stridesOfView(*this);
  if (count > 0) view.offset += first * view.strides[axis];
  if (count > 1) view.strides[axis] *= step;
  view.dims[axis] = count;
  return view;
}

OlderTensor OlderTensor::without(size_t axis) const {
  OlderTensor view = sliced(axis, 0, 1, 1);
  view.dims.erase(view.dims.begin() + static_cast<ptrdiff_t>(axis));
  view.strides.erase(view.strides.begin() + static_cast<ptrdiff_t>(axis));
  return view;
}

void OlderCall::requireUnset(const char* key) const {
  if (flag(key)) fail(ACL_ERROR_API_NOT_SUPPORT, "the attribute {} must be 0", key);
}

void OlderCall::run(ops::older::Definition* definition, int64_t draw) {
  std::vector<aclTensor*> handles;
  handles.reserve(inputs.size() + outputs.size());
  for (const OlderTensor& view : inputs) handles.push_back(tensor(view));
  for (const OlderTensor& view : outputs) handles.push_back(tensor(view));
  const auto define = [&](Parameters& given) {
    std::vector<Operand> operands;
    operands.reserve(handles.size());
    given.number(inputs.size());
    for (size_t place = 0; place < handles.size(); ++place) {
      const auto& label = place < inputs.size() ? kInputNames.at(place) : kOutputNames.at(place - inputs.size());
      if (operands.emplace_back(given.tensor(label.data(), handles[place]))) operands.back().checkRank();
    }
    given.number(draw);
    for (const auto& entry : attributes) {
      addToKey(given, entry.first);
      given.number(entry.second.index());
      std::visit([&](const auto& value) { addToKey(given, value); }, entry.second);
    }
    if (Graph* const graph = given.graphToBuild()) {
      const std::span<const Operand> all(operands);
      definition({*graph, all.first(inputs.size()), all.subspan(inputs.size()), attributes, draw});
    }
  };

  static constexpr OperatorFamily kFamily{"older"};
  static constexpr ops::Rules kNoRules{ops::kAccumulated, {}};
  static constexpr ops::Signature kSignature{{}, &kNoRules};
  const Operator entry{name, kFamily, kSignature};
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  requireSuccess(entry.prepare(&bytes, &executor, define));
  requireSuccess(entry.launch(bytes > 0 ? temporary(bytes) : nullptr, bytes, executor, stream));
  for (const aclTensor* handle : std::span(handles).subspan(inputs.size())) {
    const auto result = lookUp(runtime::tensors, "output", handle);
    resultShapes.emplace_back(result->view().shape.begin(), result->view().shape.end());
  }
}

Integers OlderCall::integersIn(size_t input) const {
  const OlderTensor& list = inputs[input];
  if (!list.onHost || (list.dtype != ACL_INT32 && list.dtype != ACL_INT64)) {
    fail(ACL_ERROR_API_NOT_SUPPORT, "input {} must be INT32 or INT64, and placed on the host", input);
  }
  const auto read = [&](const auto* values) { return Integers(values, values + list.stored); };
  return list.dtype == ACL_INT32 ? read(static_cast<const int32_t*>(list.data))
                                 : read(static_cast<const int64_t*>(list.data));
}

void OlderCall::requireSuccess(int status) {
  if (status == 0) return;
  const char* const cause = takeRecentErrors();
  fail(ACL_ERROR_INVALID_PARAM, "{}", cause != nullptr ? cause : "an aclnn call failed");
}

template <class Handle>
Handle* OlderCall::owned(Handle* handle, aclnnStatus (*destroy)(const Handle*)) {
  requireSuccess(handle != nullptr ? 0 : ACL_ERROR_FAILURE);
  owned_.push_back(runtime::leaseOf([=] { destroy(handle); }));
  return handle;
}

void* OlderCall::temporary(uint64_t bytes) {
  const FoothillAddress address = runtime::allocateDevice(runtime::currentDevice(), bytes, runtime::Spare::k32Bytes);
  owned_.push_back(runtime::leaseOf([address, stream = stream] {
    guarded("aclopCompileAndExecute", [&] { runtime::awaitStream(stream); });
    aclrtFree(toPointer(address));
  }));
  return toPointer(address);
}

aclTensor* OlderCall::tensor(const OlderTensor& view, aclFormat label) {
  if (view.dtype == ACL_DT_UNDEFINED) return nullptr;
  void* data = view.data;
  if (view.onHost && view.stored > 0) {
    data = temporary(view.bytes());
    requireSuccess(aclrtMemcpy(data, view.bytes(), view.data, view.bytes(), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  // This interface has no offsets, so a slice comes as an address inside its tensor. aclnn wants the two apart.
  constexpr size_t kAlignment = 32;
  const size_t size = aclDataTypeSize(view.dtype), before = std::bit_cast<uintptr_t>(data) % kAlignment / size;
  const auto skipped = static_cast<int64_t>(before);
  const int64_t stored = view.stored + skipped, offset = view.offset + skipped;
  return owned(aclCreateTensor(view.dims.data(), view.dims.size(), view.dtype, stridesOfView(view).data(), offset,
                               label, &stored, 1, static_cast<char*>(data) - before * size),
               aclDestroyTensor);
}

OlderTensor OlderCall::scratch(aclDataType dtype, const Integers& dims) {
  OlderTensor room{.dtype = dtype, .dims = dims, .stored = countOf(dims)};
  if (room.stored > 0) room.data = temporary(room.bytes());
  return room;
}

aclIntArray* OlderCall::array(const Integers& values) {
  return owned(aclCreateIntArray(values.data(), values.size()), aclDestroyIntArray);
}

aclBoolArray* OlderCall::flags(std::span<const bool> values) {
  return owned(aclCreateBoolArray(values.data(), values.size()), aclDestroyBoolArray);
}

aclScalar* OlderCall::scalar(void* value, aclDataType dtype) {
  return owned(aclCreateScalar(value, dtype), aclDestroyScalar);
}

}  // namespace foothill::abi
