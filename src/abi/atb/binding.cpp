#include "abi/atb/binding.h"

#include "abi/handles.h"

namespace foothill::abi::forms {
namespace {

Dims shapeOf(const atb::TensorDesc& desc) { return {desc.shape.dims, static_cast<int>(desc.shape.dimNum)}; }

// bit_cast reads the enums because a caller may pass any number in them.
DType dtypeOf(const atb::TensorDesc& desc) { return std::bit_cast<DType>(desc.dtype); }

bool isLeftOut(const Port& port, const atb::TensorDesc& desc) {
  if (port.kind == Port::kUnread) return true;
  if (dtypeOf(desc) != DType::kUndefined) return false;
  if (port.kind != Port::kOptional) refuse("{} is not given, but these parameters need it", port.name);
  return true;
}

TensorView viewOf(const Port& port, const atb::TensorDesc& desc) {
  if (desc.shape.dimNum > atb::MAX_DIM) {
    refuse("{} has rank {}, but the most is {}", port.name, desc.shape.dimNum, atb::MAX_DIM);
  }
  if (!kNumbers.contains(dtypeOf(desc))) ops::require::refuseDType(port.name, dtypeOf(desc), kNumbers);
  return {.dtype = dtypeOf(desc),
          .format = std::bit_cast<int32_t>(desc.format),
          .shape = shapeOf(desc),
          .storageShape = shapeOf(desc)};
}

void requireRoom(const Port& port, const atb::Tensor& tensor) {
  if (tensor.dataSize >= bytesOf(tensor.desc)) return;
  refuse("{} has a dataSize of {}, but its shape {} takes {}", port.name, tensor.dataSize, shapeOf(tensor.desc),
         bytesOf(tensor.desc));
}

void requireCount(const char* list, size_t count, const std::vector<Port>& ports) {
  if (count == ports.size()) return;
  std::string names;
  for (const Port& port : ports) names += format("{}{}", names.empty() ? "" : ", ", port.name);
  refuse("{} has {} members, but with these parameters must have {}: {}", list, count, ports.size(), names);
}

Lengths readLengths(Parameters& given, const Port& port, const atb::Tensor& tensor) {
  const TensorView view = viewOf(port, tensor.desc);
  if (!kIndices.contains(view.dtype)) ops::require::refuseDType(port.name, view.dtype, kIndices);
  requireRoom(port, tensor);
  const size_t count = bytesOf(tensor.desc) / sizeOf(view.dtype);
  if (count == 0 && !isEmpty(view.shape)) refuse("{} has shape {}, which no tensor can have", port.name, view.shape);
  if (count > 0 && tensor.hostData == nullptr) refuse("{} must be on the host, but its hostData is null", port.name);
  const auto read = [&](const auto* values) { return std::vector<int64_t>(values, values + count); };
  Lengths lengths{port.name, Shape(view.shape),
                  view.dtype == DType::kI32 ? read(static_cast<const int32_t*>(tensor.hostData))
                                            : read(static_cast<const int64_t*>(tensor.hostData))};
  given.number(view.shape.size());
  for (const int64_t extent : view.shape) given.number(extent);
  // Two in a word, so that a large batch still has a key.
  uint64_t pair = 0;
  for (size_t place = 0; place < count; ++place) {
    ops::require::within(port.name, lengths.values[place], 0, INT32_MAX);
    pair = pair << 32 | static_cast<uint64_t>(lengths.values[place]);
    if (place % 2 == 1 || place + 1 == count) given.number(pair);
  }
  return lengths;
}

// A kernel sees only a tensor's elements, so callers give heads an axis of their own or not, as they like.
void requireDescribed(ops::Output out, const Described& wanted) {
  ops::require::dtypeIn({wanted.dtype}, out);
  const bool isRegrouped = out.rank() != wanted.shape.size() && out.count() == elementCount(wanted.shape);
  if (!isRegrouped) ops::require::shapeIs(out, wanted.shape);
}

}  // namespace

uint64_t bytesOf(const atb::TensorDesc& desc) {
  if (desc.shape.dimNum > atb::MAX_DIM || !kNumbers.contains(dtypeOf(desc))) return 0;
  int64_t bytes = sizeOf(dtypeOf(desc));
  for (const int64_t extent : shapeOf(desc)) {
    if (extent < 0 || __builtin_mul_overflow(bytes, extent, &bytes)) return 0;
  }
  return bytes;
}

Operand Binding::bind(Parameters& given, const Port& port, const atb::Tensor& tensor) {
  if (isLeftOut(port, tensor.desc)) return given.tensor(port.name, nullptr);
  TensorView view = viewOf(port, tensor.desc);
  requireRoom(port, tensor);
  if (tensor.deviceData == nullptr && tensor.hostData != nullptr) {
    refuse("{} is on the host, but must be on the device", port.name);
  }
  // ATB has no offsets, so a slice comes as an address inside its tensor. A descriptor has the two apart.
  constexpr uint64_t kAlignment = 32;
  const auto address = std::bit_cast<FoothillAddress>(tensor.deviceData);
  const uint64_t size = sizeOf(view.dtype), before = address % kAlignment / size;
  view.offset = static_cast<int64_t>(before);
  const auto& descriptor = descriptors_.at(count_) = runtime::tensors.create(view, nullptr, address - before * size);
  ++count_;
  const Operand operand = given.tensor(port.name, static_cast<const aclTensor*>(descriptor.open()));
  operand.checkAddressable();
  return operand;
}

void Binding::close() {
  for (; count_ > 0; --count_) std::exchange(descriptors_[count_ - 1], {}).close();
}

void Binding::define(Parameters& given) {
  close();
  const atb::SVector<atb::Tensor>&inputs = pack_.inTensors, &outputs = pack_.outTensors;
  requireCount("inTensors", inputs.size(), form_.inputs);
  requireCount("outTensors", outputs.size(), form_.outputs);
  for (const uint64_t word : form_.key) given.number(word);
  Tensors tensors;
  std::vector<Lengths> lengths;
  const auto take = [&](const Port& port, const atb::Tensor& tensor) {
    given.number(port.name);
    if (port.kind == Port::kLengths && !isLeftOut(port, tensor.desc)) {
      lengths.push_back(readLengths(given, port, tensor));
    } else if (port.kind != Port::kInPlace) {
      tensors.add(bind(given, port, tensor));
    } else if (tensor.deviceData != inputs[port.twin].deviceData) {
      refuse("{} must be {}, which is written in place", port.name, form_.inputs[port.twin].name);
    }
  };
  for (size_t place = 0; place < form_.inputs.size(); ++place) take(form_.inputs[place], inputs[place]);
  for (size_t place = 0; place < form_.outputs.size(); ++place) take(form_.outputs[place], outputs[place]);
  Graph* const graph = given.graphToBuild();
  if (graph == nullptr) return;
  const Descriptions wanted = form_.describe(tensors);
  for (size_t place = 0; place < form_.outputs.size(); ++place) {
    if (ops::Output out = tensors[form_.outputs[place].name]) requireDescribed(out, wanted[place]);
  }
  form_.define({*graph, tensors, lengths});
}

void inferShapes(const Form& form, const atb::SVector<atb::TensorDesc>& inputs,
                 atb::SVector<atb::TensorDesc>& outputs) {
  requireCount("inTensorDescs", inputs.size(), form.inputs);
  std::vector<runtime::TensorTable::Ref> descriptors;
  Tensors tensors;
  for (size_t place = 0; place < form.inputs.size(); ++place) {
    const Port& port = form.inputs[place];
    if (isLeftOut(port, inputs[place])) continue;
    descriptors.push_back(runtime::tensors.create(viewOf(port, inputs[place]), nullptr, 0));
    const Operand operand(port.name, &descriptors.back()->view(), -1);
    operand.checkAddressable();
    tensors.add(operand);
  }
  const Descriptions results = form.describe(tensors);
  outputs.clear();
  for (const Described& result : std::span(results).first(form.outputs.size())) {
    atb::TensorDesc desc{.dtype = static_cast<aclDataType>(result.dtype), .format = ACL_FORMAT_ND, .shape = {}};
    desc.shape.dimNum = result.shape.size();
    std::ranges::copy(Dims(result.shape), desc.shape.dims);
    outputs.push_back(desc);
  }
}

}  // namespace foothill::abi::forms
