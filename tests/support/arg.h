// The arguments of phase one, as tests write them.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "tests/support/device_tensor.h"
#include "tests/support/op.h"

namespace foothill::test {

// A tensor that the call uploads.
struct Upload {
  HostTensor values;
  // For an output of a row: what it should hold afterwards, if not `values`, which it then starts with.
  std::optional<HostTensor> after = {};
  bool isUnchecked = false;
  aclFormat format = ACL_FORMAT_ND;
};

// The elements of an aclIntArray, an aclFloatArray or an aclBoolArray.
struct Array {
  HostTensor elements;
};

// A number serves as an aclScalar or as a C number, whichever the parameter is.
class Arg {
 public:
  // Implicit, so that argument lists are written as plain values.
  Arg(std::nullptr_t);
  Arg(const HostTensor& tensor);
  Arg(Upload tensor);
  Arg(DeviceTensor tensor);
  Arg(Descriptor descriptor);
  Arg(HostScalar scalar);
  Arg(Array array);
  Arg(aclDataType dtype);
  Arg(const char* text);
  Arg(const aclTensor* tensor);
  Arg(const aclScalar* scalar);
  template <class T>
  requires std::is_arithmetic_v<T> Arg(T number) : Arg(HostScalar(number)) {}

  // Out of line: tables hold thousands of these, and inlining them would dominate the compile time.
  Arg(const Arg& other);
  Arg& operator=(const Arg& other);
  ~Arg();

  // Null unless the argument was given as that.
  [[nodiscard]] const HostTensor* hostTensor() const;
  [[nodiscard]] const Upload* upload() const;
  [[nodiscard]] const DeviceTensor* deviceTensor() const;
  [[nodiscard]] const Descriptor* descriptor() const;
  [[nodiscard]] const HostScalar* hostScalar() const;
  [[nodiscard]] const Array* array() const;
  [[nodiscard]] const std::string* text() const;
  [[nodiscard]] const std::vector<Arg>* members() const;
  [[nodiscard]] const void* const* pointer() const;
  // The members of a list; any other argument is its own only member.
  [[nodiscard]] std::span<const Arg> flattened() const;

 private:
  friend Arg listOf(const std::vector<Arg>& members);

  struct Value;
  std::shared_ptr<const Value> value_;
};

using Args = std::vector<Arg>;

// An aclIntArray, an aclFloatArray and an aclBoolArray.
Arg ints(const std::vector<int64_t>& values);
Arg reals(const std::vector<float>& values);
Arg flags(const std::vector<bool>& values);
// An aclTensorList or an aclScalarList.
Arg listOf(const Args& members);
// The host tensor with a format other than ND.
Arg labelled(aclFormat format, const Arg& tensor);
// A dense 4-bit input: each code is the low four bits of a number.
Arg nibbles(aclDataType dtype, const std::vector<int>& codes, const Shape& shape);

std::ostream& operator<<(std::ostream& stream, const Arg& arg);
// As the call would be written, for failure messages.
std::string toString(const Op& op, const Args& args);

}  // namespace foothill::test
