#include "tests/support/arg.h"

#include <sstream>
#include <variant>

namespace foothill::test {

struct Arg::Value {
  std::variant<const void*, Upload, DeviceTensor, Descriptor, HostScalar, Array, std::string, Args> held;
};

Arg::Arg(std::nullptr_t) : value_(new Value{static_cast<const void*>(nullptr)}) {}
Arg::Arg(const HostTensor& tensor) : Arg(Upload{tensor}) {}
Arg::Arg(Upload tensor) : value_(new Value{std::move(tensor)}) {}
Arg::Arg(DeviceTensor tensor) : value_(new Value{std::move(tensor)}) {}
Arg::Arg(Descriptor descriptor) : value_(new Value{std::move(descriptor)}) {}
Arg::Arg(HostScalar scalar) : value_(new Value{std::move(scalar)}) {}
Arg::Arg(Array array) : value_(new Value{std::move(array)}) {}
Arg::Arg(aclDataType dtype) : Arg(static_cast<int>(dtype)) {}
Arg::Arg(const char* text)
    : value_(text == nullptr ? Arg(nullptr).value_ : std::make_shared<Value>(Value{std::string(text)})) {}
Arg::Arg(const aclTensor* tensor) : value_(new Value{static_cast<const void*>(tensor)}) {}
Arg::Arg(const aclScalar* scalar) : value_(new Value{static_cast<const void*>(scalar)}) {}
Arg::Arg(const Arg& other) = default;
Arg& Arg::operator=(const Arg& other) = default;
Arg::~Arg() = default;

const HostTensor* Arg::hostTensor() const { return upload() != nullptr ? &upload()->values : nullptr; }
const Upload* Arg::upload() const { return std::get_if<Upload>(&value_->held); }
const DeviceTensor* Arg::deviceTensor() const { return std::get_if<DeviceTensor>(&value_->held); }
const Descriptor* Arg::descriptor() const { return std::get_if<Descriptor>(&value_->held); }
const HostScalar* Arg::hostScalar() const { return std::get_if<HostScalar>(&value_->held); }
const Array* Arg::array() const { return std::get_if<Array>(&value_->held); }
const std::string* Arg::text() const { return std::get_if<std::string>(&value_->held); }
const Args* Arg::members() const { return std::get_if<Args>(&value_->held); }
const void* const* Arg::pointer() const { return std::get_if<const void*>(&value_->held); }
std::span<const Arg> Arg::flattened() const {
  return members() != nullptr ? std::span(*members()) : std::span(this, 1);
}

Arg ints(const std::vector<int64_t>& values) { return Array{fromBits(kI64, values)}; }
Arg reals(const std::vector<float>& values) { return Array{fromBits(kF32, values)}; }
Arg flags(const std::vector<bool>& values) {
  return Array{fromBits(kBool, std::vector<uint8_t>(values.begin(), values.end()))};
}

Arg listOf(const Args& members) {
  Arg list(nullptr);
  list.value_ = std::make_shared<Arg::Value>(Arg::Value{members});
  return list;
}

Arg labelled(aclFormat format, const Arg& tensor) {
  if (tensor.upload() == nullptr) throw std::invalid_argument("labelled() takes a host tensor");
  Upload copy = *tensor.upload();
  copy.format = format;
  return copy;
}

Arg nibbles(aclDataType dtype, const std::vector<int>& codes, const Shape& shape) {
  std::vector<uint8_t> bytes((codes.size() + 1) / 2);
  for (size_t i = 0; i < codes.size(); ++i) bytes[i / 2] |= static_cast<uint8_t>((codes[i] & 15) << i % 2 * 4);
  const DeviceTensor packed = upload(fromBits(kU8, bytes));
  return packed.describedBy({dtype, shape, arrange(shape, kDense).strides, 0, shape, ACL_FORMAT_ND, packed.data()});
}

namespace {

std::ostream& printEach(std::ostream& stream, const Args& args) {
  constexpr size_t kMostPrinted = 48;
  for (size_t i = 0; i < std::min(args.size(), kMostPrinted); ++i) stream << (i > 0 ? ", " : "") << args[i];
  return stream << (args.size() > kMostPrinted ? ", ..." : "");
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Arg& arg) {
  if (const auto* tensor = arg.hostTensor()) return stream << *tensor;
  if (const auto* scalar = arg.hostScalar()) return stream << *scalar;
  if (const auto* array = arg.array()) return stream << "array " << array->elements;
  if (const auto* text = arg.text()) return stream << '"' << *text << '"';
  if (const auto* members = arg.members()) return printEach(stream << '[', *members) << ']';
  if (const auto* pointer = arg.pointer()) return stream << *pointer;
  const Descriptor& descriptor = arg.deviceTensor() != nullptr ? arg.deviceTensor()->descriptor() : *arg.descriptor();
  return stream << nameOf(descriptor.dtype) << View{descriptor.shape, descriptor.strides, descriptor.offset};
}

std::string toString(const Op& op, const Args& args) {
  std::ostringstream text;
  printEach(text << op.name << '(', args) << ')';
  return text.str();
}

}  // namespace foothill::test
