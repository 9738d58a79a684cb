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
    kUnread,    // says nothing that the other tensors do not
  };

  Port(const char* name, Kind kind = kTensor) : name(name), kind(kind) {}  // NOLINT(google-explicit-constructor)

  const char* name;
  Kind kind;
};

// The tensors of one call, by their ports' names. One that the form has no port for is absent.
class Tensors {
 public:
  static constexpr size_t kMost = 28;

  void add(const Operand& operand) { operands_.at(count_++) = operand; }
  ops::Input operator[](const char* name) const;
  std::span<const Operand> last(size_t count) const { return std::span(operands_).subspan(count_ - count, count); }

 private:
  std::array<Operand, kMost> operands_;
  size_t count_ = 0;
};

struct Described {
  DType dtype;
  Shape shape;

  static Described like(ops::Input model) { return {model.dtype(), Shape(model.shape())}; }
};
using Descriptions = std::vector<Described>;

// The values of the ports that are kLengths, in their order.
using HostLengths = std::vector<std::vector<int64_t>>;

struct Call {
  ops::Input operator[](const char* name) const { return tensors[name]; }

  Graph& g;
  const Tensors& tensors;
  const HostLengths& lengths;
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

  const char* name;  // lasts for ever
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  // Checks the inputs, and tells what the outputs must be.
  std::function<Descriptions(const Tensors&)> describe;
  std::function<void(const Call&)> define;
  std::vector<uint64_t> key;
};

// For a field of which Foothill serves only some values.
template <class Field>
void requireField(const char* name, Field value, std::initializer_list<Field> served) {
  if (std::ranges::find(served, value) != served.end()) return;
  std::string choices;
  for (const Field choice : served) choices += format("{}{}", choices.empty() ? "" : " or ", +choice);
  refuse("{} is {}, but Foothill serves only {}", name, +value, choices);
}

// Later versions of ATB keep more options in these bytes.
void requireZeros(const char* name, std::span<const uint8_t> reserved);

}  // namespace foothill::abi::forms
