#include "abi/atb/binding.h"

#include "abi/handles.h"

namespace foothill::abi::forms {
namespace {

Dims shapeOf(const atb::TensorDesc& desc) { return {desc.shape.dims, static_cast<int>(desc.shape.dimNum)}; }

bool isLeftOut(const Port& port, const atb::TensorDesc& desc) {
  if (port.kind == Port::kUnread) return true;
  if (desc.dtype != ACL_DT_UNDEFINED) return false;
  if (port.kind != Port::kOptional) refuse("{} has no dtype, but must be given", port.name);
  return true;
}

// bit_cast reads the enums because a caller may pass any number in them.
TensorView viewOf(const Port& port, const atb::TensorDesc& desc) {
  if (desc.shape.dimNum > atb::MAX_DIM) {
    refuse("{} has rank {}, but the most is {}", port.name, desc.shape.dimNum, atb::MAX_DIM);
  }
  const auto dtype = std::bit_cast<DType>(desc.dtype);
  if (!kNumbers.contains(dtype)) ops::require::refuseDType(port.name, dtype, kNumbers);
  return {.dtype = dtype,
          .format = std::bit_cast<int32_t>(desc.format),
          .shape = shapeOf(desc),
          .storageShape = shapeOf(desc)};
}

void requireCount(const char* list, size_t count, const std::vector<Port>& ports) {
  if (count == ports.size()) return;
  std::string names;
  for (const Port& port : ports) names += format("{}{}", names.empty() ? "" : ", ", port.name);
  refuse("{} has {} members, but with these parameters must have {}: {}", list, count, ports.size(), names);
}

// A kernel sees only a tensor's elements, so callers give heads an axis of their own or not, as they like.
void requireDescribed(ops::Output out, const Described& wanted) {
  ops::require::dtypeIn({wanted.dtype}, out);
  const bool isRegrouped = out.rank() != wanted.shape.size() && out.count() == elementCount(wanted.shape);
  if (!isRegrouped) ops::require::shapeIs(out, wanted.shape);
}

}  // namespace

uint64_t bytesOf(const atb::TensorDesc& desc) {
  if (desc.shape.dimNum > atb::MAX_DIM || !kNumbers.contains(std::bit_cast<DType>(desc.dtype))) return 0;
  int64_t bytes = sizeOf(std::bit_cast<DType>(desc.dtype));
  for (const int64_t extent : shapeOf(desc)) {
    if (extent < 0 || __builtin_mul_overflow(bytes, extent, &bytes)) return 0;
  }
  return bytes;
}

Operand Binding::bind(Parameters& given, const Port& port, const atb::Tensor& tensor) {
  if (isLeftOut(port, tensor.desc)) return given.tensor(port.name, nullptr);
  TensorView view = viewOf(port, tensor.desc);
  if (tensor.dataSize < bytesOf(tensor.desc)) {
    refuse("{} has a dataSize of {}, but its shape {} takes {}", port.name, tensor.dataSize, view.shape,
           bytesOf(tensor.desc));
  }
  if (tensor.deviceData == nullptr && tensor.hostData != nullptr) {
    refuse("{} is on the host, but must be on the device", port.name);
  }
  // ATB has no offsets, so a slice comes as an address inside its tensor. A descriptor has the two apart.
  constexpr uint64_t kAlignment = 32;
  const auto address = std::bit_cast<FoothillAddress>(tensor.deviceData);
  const uint64_t size = sizeOf(view.dtype), before = address % kAlignment / size;
  view.offset = static_cast<int64_t>(before);
  const auto& descriptor = descriptors_.at(count_++) = runtime::tensors.create(view, nullptr, address - before * size);
  const Operand operand = given.tensor(port.name, static_cast<const aclTensor*>(descriptor.open()));
  operand.checkAddressable();
  return operand;
}

void Binding::close() {
  for (; count_ > 0; --count_) std::exchange(descriptors_[count_ - 1], {}).close();
}

void Binding::define(Parameters& given) {
  close();
  requireCount("inTensors", pack_.inTensors.size(), form_.inputs);
  requireCount("outTensors", pack_.outTensors.size(), form_.outputs);
  for (const uint64_t word : form_.key) given.number(word);
  Tensors tensors;
  HostLengths lengths;
  for (size_t place = 0; place < form_.inputs.size(); ++place) {
    tensors.add(bind(given, form_.inputs[place], pack_.inTensors[place]));
  }
  for (size_t place = 0; place < form_.outputs.size(); ++place) {
    tensors.add(bind(given, form_.outputs[place], pack_.outTensors[place]));
  }
  Graph* const graph = given.graphToBuild();
  if (graph == nullptr) return;
  const Descriptions wanted = form_.describe(tensors);
  const auto outputs = tensors.last(form_.outputs.size());
  for (size_t place = 0; place < outputs.size(); ++place) {
    if (outputs[place]) requireDescribed(outputs[place], wanted[place]);
  }
  form_.define({*graph, tensors, lengths});
}

void inferShapes(const Form& form, const atb::SVector<atb::TensorDesc>& inputs,
                 atb::SVector<atb::TensorDesc>& outputs) {
  requireCount("inTensorDescs", inputs.size(), form.inputs);
  std::vector<runtime::TensorTable::Ref> descriptors;
  Tensors tensors;
  for (size_t place = 0; place < inputs.size(); ++place) {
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
