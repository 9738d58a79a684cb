#pragma once

#include <aclnn/acl_meta.h>

#include <tuple>

#include "abi/handles.h"
#include "base/float_mode.h"
#include "ops/operand.h"
#include "runtime/executor.h"

// All that an operator's two entry points do besides its definition in src/ops.
namespace foothill::abi {

// A pointer parameter and its name. A definition receives a tensor as Input or Output, a scalar as ScalarInput, and
// text as const char*. Parameters of other types are passed to `prepare` as they are.
template <class T>
struct In {
  const char* name;
  const T* pointer;
};
template <class T>
In(const char*, const T*) -> In<T>;

using Out = In<aclTensor>;

// A tensor that may be null. Its Input then converts to false.
struct Optional {
  const char* name;
  const aclTensor* pointer;
};

// The operators of one header. Any of them can launch another's executor.
class OperatorFamily {
 public:
  constexpr explicit OperatorFamily(const char* name, PerChip<bool> exists = {true, true, true})
      : name_(name), exists_(exists) {}

  // Phase one of `call`, such as "aclnnMul": refuses nulls, runs define(graph, parameters...) and plans the graph.
  template <class Define, class... Parameters>
  aclnnStatus prepare(const char* call, uint64_t* workspaceSize, aclOpExecutor** executor, Define define,
                      const Parameters&... parameters) const noexcept {
    static_assert((std::is_class_v<Parameters> + ...) <= kMaxArguments);
    try {
      const runtime::ExecutorTable::Ref built = begin(call, workspaceSize, executor);
      (requirePresent(parameters), ...);
      const StandardFloatMode mode;
      // Braces keep the order of the parameters.
      const std::tuple resolved{resolve(*built, parameters)...};
      std::apply([&](const auto&... arguments) { define(built->builder(), arguments...); }, resolved);
      finish(built, workspaceSize, executor);
      return 0;
    } catch (...) {
      return reportRefusal(call);
    }
  }

  // Phase two.
  aclnnStatus launch(const char* call, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                     aclrtStream stream) const noexcept;

 private:
  runtime::ExecutorTable::Ref begin(const char* call, uint64_t* workspaceSize, aclOpExecutor** executor) const;
  static void finish(const runtime::ExecutorTable::Ref& built, uint64_t* workspaceSize, aclOpExecutor** executor);
  static aclnnStatus reportRefusal(const char* call) noexcept;

  template <class T>
  static void requirePresent(const In<T>& parameter) {
    requireNonNull(parameter.name, parameter.pointer);
  }
  static void requirePresent(const auto& /*parameter*/) {}

  static Operand resolve(runtime::Executor& built, const In<aclTensor>& tensor);
  static Operand resolve(runtime::Executor& built, const Optional& tensor);
  static ops::NamedScalar resolve(runtime::Executor& built, const In<aclScalar>& scalar);
  static const char* resolve(runtime::Executor& /*built*/, const In<char>& text) { return text.pointer; }
  template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  static T resolve(runtime::Executor& /*built*/, T number) { return number; }

  const char* name_;
  PerChip<bool> exists_;
};

}  // namespace foothill::abi
