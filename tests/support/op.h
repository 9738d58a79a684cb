// Any two-phase pair behind one type, so that tables can list operators and the helpers need no templates.
#pragma once

#include <aclnn/aclnn_base.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

// OP(Mul) stands for aclnnMulGetWorkspaceSize and aclnnMul.
#define OP(name) ::foothill::test::makeOp<aclnn##name##GetWorkspaceSize>("aclnn" #name, aclnn##name)

namespace foothill::test {

// A parameter of phase one. Its type decides which member is read.
struct RawArg {
  const void* pointer = nullptr;
  int64_t integer = 0;
};

using PhaseTwo = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

struct Op {
  const char* name;
  // A letter for each parameter before workspaceSize: Tensor, Scalar, Integer (or enum or bool), other Pointer.
  std::string_view parameters;
  aclnnStatus (*phaseOne)(const RawArg* args, uint64_t* workspaceSize, aclOpExecutor** executor);
  PhaseTwo phaseTwo;

  [[nodiscard]] constexpr bool isInPlace() const { return std::string_view(name).starts_with("aclnnInplace"); }
  [[nodiscard]] constexpr size_t outputPosition() const { return isInPlace() ? 0 : parameters.rfind('T'); }
};

template <class Function>
struct PhaseOneSignature;

template <class... Parameters>
struct PhaseOneSignature<aclnnStatus (*)(Parameters...)> {
  static constexpr size_t kCount = sizeof...(Parameters) - 2;
  static constexpr char kLetters[] = {(!std::is_pointer_v<Parameters>                        ? 'I'
                                       : std::is_convertible_v<Parameters, const aclTensor*> ? 'T'
                                       : std::is_convertible_v<Parameters, const aclScalar*> ? 'S'
                                                                                             : 'P')...};

  template <size_t Position>
  static auto unpack(const RawArg* args) {
    using Parameter = std::tuple_element_t<Position, std::tuple<Parameters...>>;
    if constexpr (std::is_pointer_v<Parameter>) {
      return static_cast<Parameter>(const_cast<void*>(args[Position].pointer));
    } else {
      return static_cast<Parameter>(args[Position].integer);
    }
  }
};

template <auto PhaseOne>
aclnnStatus callPhaseOne(const RawArg* args, uint64_t* workspaceSize, aclOpExecutor** executor) {
  using Signature = PhaseOneSignature<decltype(PhaseOne)>;
  return [&]<size_t... Positions>(std::index_sequence<Positions...>) {
    return PhaseOne(Signature::template unpack<Positions>(args)..., workspaceSize, executor);
  }
  (std::make_index_sequence<Signature::kCount>());
}

template <auto PhaseOne>
constexpr Op makeOp(const char* name, PhaseTwo phaseTwo) {
  using Signature = PhaseOneSignature<decltype(PhaseOne)>;
  return {name, {Signature::kLetters, Signature::kCount}, callPhaseOne<PhaseOne>, phaseTwo};
}

}  // namespace foothill::test
