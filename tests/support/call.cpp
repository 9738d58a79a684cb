#include "tests/support/call.h"

#include <gtest/gtest.h>

#include "tests/support/accepted.h"
#include "tests/support/coverage.h"

namespace foothill::test {
namespace {

using Type = Parameter::Type;

std::shared_ptr<const void> createArray(const HostTensor& elements, Type type) {
  const size_t count = elements.size();
  if (type == Type::kIntArray && elements.dtype == kI64) {
    return {aclCreateIntArray(elements.as<int64_t>().data(), count), aclDestroyIntArray};
  }
  if (type == Type::kFloatArray && elements.dtype == kF32) {
    return {aclCreateFloatArray(elements.as<float>().data(), count), aclDestroyFloatArray};
  }
  if (type == Type::kBoolArray && elements.dtype == kBool) {
    return {aclCreateBoolArray(reinterpret_cast<const bool*>(elements.bytes.data()), count), aclDestroyBoolArray};
  }
  return nullptr;
}

Shape readBack(aclnnStatus (*get)(const aclTensor*, int64_t**, uint64_t*), const aclTensor* tensor) {
  int64_t* values = nullptr;
  uint64_t count = 0;
  require(get(tensor, &values, &count), "Reading a descriptor back");
  Shape copy(values, values + count);
  delete[] values;
  return copy;
}

}  // namespace

Call::Call(const Op& op, const Args& args, const std::vector<Layout>& layouts, std::optional<Overlay> overlay)
    : op_(op), args_(args), slots_(args.size()) {
  if (op.phaseOneAddress == nullptr) failTest(std::string("The library does not export ") + op.name);
  if (args.size() != op.parameters().size()) failTest("Wrong number of arguments in " + toString(op, args));
  place(layouts);
  if (overlay) lay(*overlay);
  for (size_t position = 0; position < args.size(); ++position) rawArgs_.push_back(bind(position));
}

void Call::place(const std::vector<Layout>& layouts) {
  size_t uploads = 0;
  for (size_t position = 0; position < args_.size(); ++position) {
    for (const Arg& arg : args_[position].flattened()) {
      if (const DeviceTensor* tensor = arg.deviceTensor())
        slots_[position].push_back({*tensor, tensor->get(), nullptr});
      const Upload* given = arg.upload();
      if (given == nullptr) continue;
      const Layout layout = layouts[uploads++ % layouts.size()];
      // An output that phase two reshapes is only room for the result, so it has no gaps.
      const bool isRoom = given->after && given->after->shape != given->values.shape;
      DeviceTensor tensor = upload(given->values, isRoom && layout != kUnaligned ? kDense : layout);
      if (given->format != ACL_FORMAT_ND) tensor = tensor.labelled(given->format);
      slots_[position].push_back(
          {tensor, tensor.get(), op_.parameters()[position].isOutput ? nullptr : &given->values});
    }
  }
}

void Call::lay(Overlay overlay) {
  for (size_t member = 0; member < slots_[overlay.output].size(); ++member) {
    Slot& output = slots_[overlay.output][member];
    Slot& input = slots_[overlay.input].at(member);
    output.tensor = input.tensor.labelled(output.tensor.descriptor().format);
    output.handle = output.tensor.get();
    input.unchanged = nullptr;
  }
}

RawArg Call::bind(size_t position) {
  const Arg& arg = args_[position];
  const Type type = op_.parameters()[position].type;
  if (arg.pointer() != nullptr && op_.parameters()[position].isPointer()) return {*arg.pointer()};
  if (arg.text() != nullptr && type == Type::kText) return {arg.text()->c_str()};
  if (const HostScalar* scalar = arg.hostScalar()) {
    const long double number = scalar->element.get(0).re;
    if (type == Type::kScalar) return {keep(createScalar(*scalar))};
    if (type == Type::kReal) return {.real = static_cast<double>(number)};
    if (type == Type::kInteger && !isFloating(scalar->element.dtype))
      return {.integer = i64({number}).as<int64_t>()[0]};
  }
  if (arg.array() != nullptr) {
    if (auto array = createArray(arg.array()->elements, type)) return {keep(std::move(array))};
  }
  if (arg.members() != nullptr) {
    if (type == Type::kTensorList) return {bindTensorList(position)};
    if (type == Type::kScalarList) return {bindScalarList(position)};
  } else if (type == Type::kTensor) {
    if (arg.descriptor() != nullptr) return {keep(createTensor(*arg.descriptor()))};
    if (!slots_[position].empty()) return {slots_[position][0].handle};
  }
  failForKind(position);
}

// A list owns its members, so each gets a descriptor of its own.
const void* Call::bindTensorList(size_t position) {
  std::vector<const aclTensor*> handles;
  auto slot = slots_[position].begin();
  for (const Arg& member : *args_[position].members()) {
    if (member.upload() != nullptr || member.deviceTensor() != nullptr) {
      slot->handle = handles.emplace_back(createUnownedTensor(slot->tensor.descriptor()));
      ++slot;
    } else if (member.descriptor() != nullptr) {
      handles.push_back(createUnownedTensor(*member.descriptor()));
    } else if (member.pointer() != nullptr) {
      handles.push_back(static_cast<const aclTensor*>(*member.pointer()));
    } else {
      failForKind(position);
    }
  }
  return keep({aclCreateTensorList(handles.data(), handles.size()), aclDestroyTensorList});
}

const void* Call::bindScalarList(size_t position) {
  std::vector<const aclScalar*> handles;
  for (const Arg& member : *args_[position].members()) {
    if (member.hostScalar() == nullptr) failForKind(position);
    handles.push_back(createUnownedScalar(*member.hostScalar()));
  }
  return keep({aclCreateScalarList(handles.data(), handles.size()), aclDestroyScalarList});
}

const void* Call::keep(std::shared_ptr<const void> descriptor) {
  if (descriptor == nullptr) failTest("A descriptor could not be created: " + recentError());
  return descriptors_.emplace_back(std::move(descriptor)).get();
}

void Call::failForKind(size_t position) const {
  const Parameter& parameter = op_.parameters()[position];
  failTest(parameter.name + " must be given as " + parameter.cType + " in " + toString(op_, args_));
}

Call::~Call() {
  if (executor_ != nullptr) aclDestroyAclOpExecutor(executor_);
}

aclnnStatus Call::prepare() {
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = op_.phaseOne(rawArgs_.data(), &workspaceSize_, &executor);
  if (status == ACLNN_ERR_INNER_FIND_KERNEL_ERROR) leaveDeclined(op_, args_, recentError());
  if (status != ACLNN_SUCCESS) return status;
  executor_ = executor;
  noteAccepted(op_, args_);
  return status;
}

void Call::makeRepeatable() {
  require(aclSetAclOpExecutorRepeatable(executor_), "aclSetAclOpExecutorRepeatable");
  repeatable_ = true;
}

void* Call::workspace() {
  if (workspaceSize_ == 0) return nullptr;
  if (!workspace_) workspace_ = upload(blank(kU8, {static_cast<int64_t>(workspaceSize_)}));
  return workspace_->data();
}

aclOpExecutor* Call::releaseExecutor() { return std::exchange(executor_, nullptr); }

aclnnStatus Call::launch(aclrtStream stream) {
  void* const memory = workspace();
  return op_.phaseTwo(memory, workspaceSize_, repeatable_ ? executor_ : releaseExecutor(), stream);
}

void Call::run() {
  require(prepare(), "Phase one");
  require(launch(), "Phase two");
  require(aclrtSynchronizeStream(testStream()), "aclrtSynchronizeStream");
  noteRun(op_, args_);
}

const DeviceTensor& Call::tensor(size_t position) const {
  if (slots_.at(position).empty()) {
    failTest("Argument " + std::to_string(position) + " has no memory in " + toString(op_, args_));
  }
  return slots_[position][0].tensor;
}

void Call::expectInputsIntact() const {
  for (size_t position = 0; position < args_.size(); ++position) {
    for (const Slot& slot : slots_[position]) {
      if (slot.unchanged == nullptr || slot.tensor.download().bytes == slot.unchanged->bytes) continue;
      ADD_FAILURE() << "The input " << op_.parameters()[position].name << " was written";
    }
  }
  if (workspace_) static_cast<void>(workspace_->download());
}

HostTensor Call::download(const Slot& slot) {
  const Descriptor& given = slot.tensor.descriptor();
  const Shape shape = readBack(aclGetViewShape, slot.handle);
  if (shape == given.shape) return slot.tensor.download();
  if (elementCount(shape) > elementCount(given.shape)) failTest("An output grew to " + toString(shape));
  return slot.tensor.view({shape, readBack(aclGetViewStrides, slot.handle), given.offset}).download();
}

HostTensor Call::result() const {
  expectInputsIntact();
  static_cast<void>(tensor(op_.outputPosition()));
  return download(slots_[op_.outputPosition()][0]);
}

std::vector<HostTensor> Call::results() const {
  expectInputsIntact();
  std::vector<HostTensor> outputs;
  for (size_t position = 0; position < args_.size(); ++position) {
    if (!op_.parameters()[position].isOutput) continue;
    for (const Slot& slot : slots_[position]) outputs.push_back(download(slot));
  }
  return outputs;
}

}  // namespace foothill::test
