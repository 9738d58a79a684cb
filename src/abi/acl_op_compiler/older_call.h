#pragma once

#include <aclnn/acl_meta.h>

#include <memory>
#include <span>

#include "abi/ascendcl/operator_descriptions.h"

namespace foothill::abi {

// A tensor of such a call, or a view of one.
struct OlderTensor {
  aclDataType dtype;
  Integers dims;
  void* data;
  bool onHost = false;
  Integers strides = {};  // empty while it is dense
  int64_t offset = 0;
  int64_t stored = 0;  // how many elements lie at `data`

  // Refuses a description that does not fit its buffer.
  static OlderTensor of(const aclTensorDesc* desc, const aclDataBuffer* buffer);

  uint64_t bytes() const { return static_cast<uint64_t>(stored) * aclDataTypeSize(dtype); }
  // For a dense tensor.
  OlderTensor reshaped(const Integers& shape) const;
  OlderTensor permuted(const Integers& order) const;
  OlderTensor sliced(size_t axis, int64_t first, int64_t count, int64_t step) const;
};

// One call of aclopCompileAndExecute, and what it needs in order to become aclnn calls. It owns all that it makes.
class OlderCall {
 public:
  OlderCall(std::vector<OlderTensor> inputs, std::vector<OlderTensor> outputs, Attributes attributes,
            aclrtStream stream)
      : inputs(std::move(inputs)), outputs(std::move(outputs)), attributes(std::move(attributes)), stream(stream) {}

  template <class T>
  T attribute(const char* name, std::optional<T> usual = {}) const {
    const auto found = attributes.find(name);
    if (found == attributes.end() && usual) return *usual;
    if (found != attributes.end() && std::holds_alternative<T>(found->second)) return std::get<T>(found->second);
    fail(ACL_ERROR_INVALID_PARAM, "the attribute {} is missing, or of another type", name);
  }
  // The values of an input that the host holds.
  Integers integersIn(size_t input) const;

  aclTensor* tensor(const OlderTensor& view, aclFormat label = ACL_FORMAT_ND);
  aclIntArray* array(const Integers& values);
  aclBoolArray* flags(std::span<const bool> values);
  aclScalar* scalar(float value);

  // Both phases of an operator.
  template <class Prepare, class... Arguments>
  void run(Prepare prepare, aclnnStatus (*launch)(void*, uint64_t, aclOpExecutor*, aclrtStream),
           Arguments... arguments) {
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    requireSuccess(prepare(arguments..., &bytes, &executor));
    requireSuccess(launch(bytes > 0 ? temporary(bytes) : nullptr, bytes, executor, stream));
  }
  static void requireSuccess(int status);

  const std::vector<OlderTensor> inputs;
  const std::vector<OlderTensor> outputs;
  const Attributes attributes;
  const aclrtStream stream;

 private:
  // Device memory. The call waits for its stream before it lets go of any.
  void* temporary(uint64_t bytes);
  template <class Handle>
  Handle* owned(Handle* handle, aclnnStatus (*destroy)(const Handle*));

  std::vector<std::shared_ptr<void>> owned_;
};

}  // namespace foothill::abi
