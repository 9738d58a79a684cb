#pragma once

#include <aclnn/acl_meta.h>

#include <memory>
#include <span>

#include "abi/ascendcl/operator_descriptions.h"
#include "ops/older/call.h"

#define BOTH_PHASES(name) name##GetWorkspaceSize, name

namespace foothill::abi {

// A tensor of such a call, or a view of one.
struct OlderTensor {
  aclDataType dtype = ACL_DT_UNDEFINED;  // of one that is left out
  Integers dims = {};
  void* data = nullptr;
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
  // The first slice, without the axis.
  OlderTensor without(size_t axis) const;
};

// One call of aclopCompileAndExecute, and what it needs in order to run. It owns all that it makes.
class OlderCall {
 public:
  // `name` lasts for ever.
  OlderCall(const char* name, std::vector<OlderTensor> inputs, std::vector<OlderTensor> outputs, Attributes attributes,
            aclrtStream stream)
      : name(name),
        inputs(std::move(inputs)),
        outputs(std::move(outputs)),
        attributes(std::move(attributes)),
        stream(stream) {}

  template <class T>
  T attribute(const char* key, const std::optional<T>& usual = {}) const {
    return ops::older::attributeIn(attributes, key, usual);
  }
  bool flag(const char* key) const { return attribute<int64_t>(key, 0) != 0; }
  void requireUnset(const char* key) const;
  // The values of an input that the host holds.
  Integers integersIn(size_t input) const;

  // Null for one that is left out.
  aclTensor* tensor(const OlderTensor& view, aclFormat label = ACL_FORMAT_ND);
  aclTensor* input(size_t place) { return place < inputs.size() ? tensor(inputs[place]) : nullptr; }
  aclTensor* output(size_t place = 0) { return tensor(outputs[place]); }
  // Room for a result between two aclnn calls.
  OlderTensor scratch(aclDataType dtype, const Integers& dims);
  aclIntArray* array(const Integers& values);
  aclBoolArray* flags(std::span<const bool> values);
  aclScalar* scalar(void* value, aclDataType dtype);
  aclScalar* scalar(float value) { return scalar(&value, ACL_FLOAT); }

  // Both phases of an operator.
  template <class Prepare, class... Arguments>
  void run(Prepare prepare, aclnnStatus (*launch)(void*, uint64_t, aclOpExecutor*, aclrtStream),
           Arguments... arguments) {
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    requireSuccess(prepare(arguments..., &bytes, &executor));
    requireSuccess(launch(bytes > 0 ? temporary(bytes) : nullptr, bytes, executor, stream));
  }
  // The same for a definition that has no entry points.
  void run(ops::older::Definition* definition, int64_t draw = 0);
  static void requireSuccess(int status);

  const char* const name;
  const std::vector<OlderTensor> inputs;
  const std::vector<OlderTensor> outputs;
  const Attributes attributes;
  const aclrtStream stream;
  // After a definition has run, its outputs' shapes, which may have followed from the data.
  std::vector<Integers> resultShapes;

 private:
  // Device memory. The call waits for its stream before it lets go of any.
  void* temporary(uint64_t bytes);
  template <class Handle>
  Handle* owned(Handle* handle, aclnnStatus (*destroy)(const Handle*));

  std::vector<std::shared_ptr<void>> owned_;
};

// Refuses a call of which Foothill needs `what`.
void requireThat(bool holds, const char* what);

}  // namespace foothill::abi
