#pragma once

#include <span>

#include "ir/graph.h"

// The types of a definition's parameters. The generator of entry points reads these names: a null pointer is refused
// unless the name begins with Optional, and then gives a parameter that converts to false.
namespace foothill::ops {

inline constexpr size_t kMaxListSize = 1 << 16;

class NamedScalar : public Scalar {
 public:
  explicit NamedScalar(const char* name) : Scalar(Scalar::ofInteger(0)), name_(name), present_(false) {}
  NamedScalar(const char* name, const Scalar& value) : Scalar(value), name_(name), present_(true) {}

  explicit operator bool() const { return present_; }
  const char* name() const { return name_; }

 private:
  const char* name_;
  bool present_;
};

// An absent one is empty.
template <class T>
class NamedArray : public std::span<const T> {
 public:
  explicit NamedArray(const char* name) : name_(name), present_(false) {}
  NamedArray(const char* name, std::span<const T> items) : std::span<const T>(items), name_(name), present_(true) {}

  explicit operator bool() const { return present_; }
  const char* name() const { return name_; }
  int count() const { return static_cast<int>(this->size()); }
  Dims dims() const { return {this->data(), count()}; }

 private:
  const char* name_;
  bool present_;
};

using Input = const Operand&;
using Output = const Operand&;  // also a tensor that is updated in place
using OptionalInput = Input;
using OptionalOutput = Output;

// Members are named as in "x[2]". Only those of an OptionalInputList may be absent.
using InputList = const NamedArray<Operand>&;
using OutputList = InputList;
using OptionalInputList = InputList;
using OptionalOutputList = OutputList;

using ScalarInput = const NamedScalar&;
using OptionalScalar = ScalarInput;
using ScalarList = const NamedArray<NamedScalar>&;

using IntArray = const NamedArray<int64_t>&;
using FloatArray = const NamedArray<float>&;
using BoolArray = const NamedArray<uint8_t>&;
using OptionalIntArray = IntArray;
using OptionalFloatArray = FloatArray;
using OptionalBoolArray = BoolArray;

using Text = const char*;
using OptionalText = Text;

}  // namespace foothill::ops
