#include "tests/support/call.h"

#include <gtest/gtest.h>

#include <sstream>
#include <variant>

namespace foothill::test {

struct Arg::Value {
  std::variant<const void*, HostTensor, DeviceTensor, Descriptor, HostScalar, std::string> held;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&held);
  }
};

Arg::Arg(std::nullptr_t) : value_(new Value{static_cast<const void*>(nullptr)}) {}
Arg::Arg(HostTensor tensor) : value_(new Value{std::move(tensor)}) {}
Arg::Arg(DeviceTensor tensor) : value_(new Value{std::move(tensor)}) {}
Arg::Arg(Descriptor descriptor) : value_(new Value{std::move(descriptor)}) {}
Arg::Arg(HostScalar scalar) : value_(new Value{std::move(scalar)}) {}
Arg::Arg(aclDataType dtype) : Arg(static_cast<int>(dtype)) {}
Arg::Arg(const char* text)
    : value_(text == nullptr ? Arg(nullptr).value_ : std::make_shared<Value>(Value{std::string(text)})) {}
Arg::Arg(const aclTensor* tensor) : value_(new Value{static_cast<const void*>(tensor)}) {}
Arg::Arg(const aclScalar* scalar) : value_(new Value{static_cast<const void*>(scalar)}) {}
Arg::Arg(const Arg& other) = default;
Arg& Arg::operator=(const Arg& other) = default;
Arg::~Arg() = default;

const HostTensor* Arg::hostTensor() const { return value_->as<HostTensor>(); }
const HostScalar* Arg::hostScalar() const { return value_->as<HostScalar>(); }

std::ostream& operator<<(std::ostream& stream, const Arg& arg) {
  const Arg::Value& value = *arg.value_;
  if (const auto* tensor = value.as<HostTensor>()) return stream << *tensor;
  if (const auto* scalar = value.as<HostScalar>()) return stream << *scalar;
  if (const auto* text = value.as<std::string>()) return stream << '"' << *text << '"';
  if (const auto* pointer = value.as<const void*>()) return stream << *pointer;
  const auto* uploaded = value.as<DeviceTensor>();
  const Descriptor& descriptor = uploaded != nullptr ? uploaded->descriptor() : std::get<Descriptor>(value.held);
  return stream << nameOf(descriptor.dtype) << View{descriptor.shape, descriptor.strides, descriptor.offset};
}

std::string toString(const Op& op, const Args& args) {
  std::ostringstream text;
  text << op.name << '(';
  for (size_t i = 0; i < args.size(); ++i) text << (i > 0 ? ", " : "") << args[i];
  text << ')';
  return text.str();
}

Call::Call(const Op& op, const Args& args, const std::vector<Layout>& layouts)
    : op_(op), args_(args), tensors_(args.size()) {
  if (args.size() != op.parameters.size()) failTest("Wrong number of arguments in " + toString(op, args));
  size_t uploads = 0;
  for (size_t position = 0; position < args.size(); ++position) {
    rawArgs_.push_back(bind(position, layouts[uploads % layouts.size()]));
    if (args[position].hostTensor() != nullptr) ++uploads;
  }
}

RawArg Call::bind(size_t position, Layout layout) {
  const Arg::Value& value = *args_[position].value_;
  const char parameter = op_.parameters[position];
  if (const auto* pointer = value.as<const void*>()) return {*pointer};
  if (const auto* text = value.as<std::string>(); text != nullptr && parameter == 'P') return {text->c_str()};
  if (const auto* scalar = value.as<HostScalar>()) {
    if (parameter == 'I') return {nullptr, static_cast<int64_t>(scalar->element.get(0).re)};
    if (parameter == 'S') return {descriptors_.emplace_back(createScalar(*scalar)).get()};
  }
  if (parameter == 'T') {
    if (const auto* tensor = value.as<HostTensor>()) return {tensors_[position].emplace(upload(*tensor, layout)).get()};
    if (const auto* tensor = value.as<DeviceTensor>()) return {tensors_[position].emplace(*tensor).get()};
    if (const auto* tensor = value.as<Descriptor>()) return {descriptors_.emplace_back(createTensor(*tensor)).get()};
  }
  failTest("Argument " + std::to_string(position) + " is of the wrong kind in " + toString(op_, args_));
}

Call::~Call() {
  if (executor_ != nullptr) aclDestroyAclOpExecutor(executor_);
}

aclnnStatus Call::prepare() {
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = op_.phaseOne(rawArgs_.data(), &workspaceSize_, &executor);
  if (status == ACLNN_ERR_INNER_FIND_KERNEL_ERROR && isPlugInBackend()) skipTest(recentError());
  if (status == ACLNN_SUCCESS) executor_ = executor;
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
}

const DeviceTensor& Call::tensor(size_t position) const {
  const std::optional<DeviceTensor>& tensor = tensors_.at(position);
  if (!tensor) failTest("Argument " + std::to_string(position) + " has no memory in " + toString(op_, args_));
  return *tensor;
}

HostTensor Call::result() const {
  for (size_t position = 0; position < args_.size(); ++position) {
    const HostTensor* input = args_[position].hostTensor();
    if (input == nullptr || position == op_.outputPosition()) continue;
    if (tensor(position).download().bytes != input->bytes) ADD_FAILURE() << "Input " << position << " was written";
  }
  if (workspace_) static_cast<void>(workspace_->download());
  return tensor(op_.outputPosition()).download();
}

}  // namespace foothill::test
