#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <vector>

#include "ops/common/definition.h"

// An ATB operation with its parameters read: which tensors it takes, and its definition.
namespace foothill::abi::forms {

struct Port {
  enum Kind : uint8_t {
    kTensor,
    kOptional,  // may be left without a dtype
    kLengths,   // integers on the host
    kUnread,    // of no use with these parameters, or says nothing that the others do not
    kInPlace,   // an output that must be the input `twin`
  };

  Port(const char* name, Kind kind = kTensor, size_t twin = 0)  // NOLINT(google-explicit-constructor)
      : name(name), kind(kind), twin(twin) {}

  const char* name;
  Kind kind;
  size_t twin;
};

// The tensors of one call, by their ports' names. One that is not read, or has no port, is absent.
class Tensors {
 public:
  static constexpr size_t kMost = 28;

  void add(const Operand& operand) { operands_.at(count_++) = operand; }
  ops::Input operator[](const char* name) const;

 private:
  std::array<Operand, kMost> operands_;
  size_t count_ = 0;
};

struct Described {
  static Described like(ops::Input model) { return {model.dtype(), Shape(model.shape())}; }

  DType dtype;
  Shape shape;
};
using Descriptions = std::vector<Described>;

// What a port of the kind kLengths holds.
struct Lengths {
  const char* name;
  Shape shape;
  std::vector<int64_t> values;
};

struct Call {
  ops::Input operator[](const char* name) const { return tensors[name]; }
  // Null if there is no such port.
  const Lengths* lengths(const char* name) const;
  // In the shape that the caller gave the output. An absent one takes nothing.
  void give(const char* output, Value result) const;

  Graph& g;
  const Tensors& tensors;
  const std::vector<Lengths>& hostLengths;
};

struct Form {
  // `Options` has all that the parameters tell the two functions, and is part of a planned call's key. Its members are
  // of eight bytes, so that it has no padding.
  template <class Options>
  Form(const char* name, const Options& options, Descriptions (*describe)(const Tensors&, const Options&),
       void (*define)(const Call&, const Options&))
      : name(name),
        describe([=](const Tensors& tensors) { return describe(tensors, options); }),
        define([=](const Call& call) { define(call, options); }) {
    const auto words = std::bit_cast<std::array<uint64_t, sizeof options / sizeof(uint64_t)>>(options);
    key.assign(words.begin(), words.end());
  }

  void takeIf(bool isTaken, std::initializer_list<Port> ports) {
    if (isTaken) inputs.insert(inputs.end(), ports);
  }

  const char* name;  // lasts for ever
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  // Checks the inputs, and tells what the outputs must be.
  std::function<Descriptions(const Tensors&)> describe;
  std::function<void(const Call&)> define;
  std::vector<uint64_t> key;
  // Callers ask once for the workspace, and then use it with other lengths.
  bool keepsWorkspaceForAnyLengths = false;
};

// For a port whose place in a list of parameters is fixed.
inline Port readIf(bool isRead, const char* name, Port::Kind kind = Port::kTensor) {
  return {name, isRead ? kind : Port::kUnread};
}

[[noreturn]] void refuseField(const char* name, int64_t value, std::span<const int64_t> served);

// For an integer or an enum of which Foothill serves only some values. A caller may have put any number in an enum.
template <class Field>
void requireField(const char* name, const Field& field, std::initializer_list<int64_t> served) {
  using Number =
      typename std::conditional_t<std::is_enum_v<Field>, std::underlying_type<Field>, std::type_identity<Field>>::type;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8_t here is a number
  const auto value = static_cast<int64_t>(std::bit_cast<Number>(field));
  if (std::ranges::find(served, value) == served.end()) refuseField(name, value, served);
}

// Later versions of ATB keep more options in these bytes.
void requireZeros(const char* name, std::span<const uint8_t> reserved);

}  // namespace foothill::abi::forms
