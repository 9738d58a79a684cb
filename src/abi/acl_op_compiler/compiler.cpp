#include <acl/acl_op_compiler.h>

#include <algorithm>

#include "abi/acl_op_compiler/older_operators.h"
#include "abi/ascendcl/entry.h"
#include "base/shape.h"
#include "check/journal.h"

using namespace foothill;
using namespace foothill::abi;

namespace {

struct TensorArguments {
  int count;
  const aclTensorDesc* const* descriptions;
  const aclDataBuffer* const* buffers;

  std::vector<OlderTensor> read(const char* name, int least, int most) const {
    requireList(name, count, descriptions);
    requireList(name, count, buffers);
    // An optional tensor is left out by a description without a dtype.
    int given = count;
    while (given > least && findDescription(descriptions[given - 1])->dtype == ACL_DT_UNDEFINED) --given;
    if (given < least || given > most) {
      fail(ACL_ERROR_INVALID_PARAM, "it has {} {}, but takes from {} to {}", given, name, least, most);
    }
    std::vector<OlderTensor> tensors;
    tensors.reserve(given);
    for (int index = 0; index < given; ++index) {
      const bool isLeftOut = index >= least && findDescription(descriptions[index])->dtype == ACL_DT_UNDEFINED;
      tensors.push_back(isLeftOut ? OlderTensor() : OlderTensor::of(descriptions[index], buffers[index]));
    }
    return tensors;
  }
};

struct OlderArguments {
  const char* opType;
  TensorArguments inputs;
  TensorArguments outputs;
  const aclopAttr* attr;
  aclopEngineType engineType;
  aclopCompileType compileFlag;
  aclrtStream stream;
  bool mayResize = false;
};

void runOlderOperator(const OlderArguments& given) {
  const OlderOperator* known = findOlderOperator(given.opType);
  if (known == nullptr || given.compileFlag != ACL_COMPILE_SYS) {
    fail(ACL_ERROR_API_NOT_SUPPORT,
         "Foothill has no operator compiler, and nothing to put in this one's place. PyTorch comes here when "
         "it finds no aclnn operator, or when jit_compile or allow_internal_format is on");
  }
  if (given.engineType < ACL_ENGINE_SYS || given.engineType > ACL_ENGINE_VECTOR) {
    fail(ACL_ERROR_INVALID_PARAM, "engineType is {}, but must be an aclopEngineType",
         static_cast<int>(given.engineType));
  }
  requireThat(given.mayResize || !known->resizes,
              "aclopCompileAndExecuteV2, since its outputs' shapes follow from the data");
  OlderCall call(known->name, given.inputs.read("inputs", known->leastInputs, known->mostInputs),
                 given.outputs.read("outputs", known->outputs, known->outputs),
                 given.attr != nullptr ? *findAttributes(given.attr) : Attributes(), given.stream);
  if (std::ranges::any_of(call.outputs, &OlderTensor::onHost)) {
    fail(ACL_ERROR_INVALID_PARAM, "an output is placed on the host, but must be on the device");
  }
  for (const auto& [name, value] : call.attributes) {
    // Those with an underscore choose among a chip's engines.
    if (name.starts_with('_') || known->attributes.find(" " + name + " ") != std::string_view::npos) continue;
    fail(ACL_ERROR_API_NOT_SUPPORT, "the attribute {} is not supported", quoted(name));
  }
  known->run(call);
  check::journal::noteOperator(known->name);
  for (size_t place = 0; known->resizes && place < call.resultShapes.size(); ++place) {
    findDescription(given.outputs.descriptions[place])->dims = call.resultShapes[place];
  }
}

// The program goes on after a refusal that was kept. All bits set is a NaN, so it cannot take old bytes for a result.
void spoilOutputs(const OlderArguments& given) {
  const auto bufferAt = [](const TensorArguments& list, int index) {
    const auto found = dataBuffers.find(list.buffers != nullptr ? list.buffers[index] : nullptr);
    return found ? *found : DataBuffer();
  };
  for (int index = 0; index < given.outputs.count; ++index) {
    const DataBuffer output = bufferAt(given.outputs, index);
    const auto described =
        tensorDescriptions.find(given.outputs.descriptions != nullptr ? given.outputs.descriptions[index] : nullptr);
    bool keeps = !described;
    for (int input = 0; input < given.inputs.count; ++input) keeps |= bufferAt(given.inputs, input).data == output.data;
    if (keeps) continue;
    const auto count =
        static_cast<size_t>(elementCount({described->dims.data(), static_cast<int>(described->dims.size())}));
    aclrtMemsetAsync(output.data, output.size, 0xFF, std::min(output.size, count * aclDataTypeSize(described->dtype)),
                     given.stream);
  }
}

// Not a runtimeCall, since it makes calls of its own.
aclError executeByName(const char* call, const OlderArguments& given) {
  const aclError status = enter(call, {ACL_ERROR_BAD_ALLOC, ACL_ERROR_INTERNAL_ERROR}, [&] {
    runtime::requireGiven("opType", given.opType);
    runtime::thisThread.call = call;
    try {
      runOlderOperator(given);
    } catch (const Error& error) {
      // torch_npu would report an older status of the runtime's in place of this one.
      runtime::thisThread.lastError = 0;
      fail(error.status() == kStatusInvalid ? Status(ACL_ERROR_INVALID_PARAM) : error.status(),
           "the operator {} cannot run: {}", quoted(given.opType), error.what());
    }
  });
  if (runtime::late::unlessKept(status) == status) return status;
  spoilOutputs(given);
  return ACL_SUCCESS;
}

}  // namespace

aclError aclSetCompileopt(aclCompileOpt opt, const char* value) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("value", value);
    if (opt < ACL_PRECISION_MODE || opt > ACL_OP_DEBUG_OPTION) {
      fail(ACL_ERROR_INTERNAL_ERROR, "opt is {}, but must be an aclCompileOpt", static_cast<int>(opt));
    }
  });
}

// opPath counts only with ACL_COMPILE_UNREGISTERED, which is refused.
aclError aclopCompileAndExecute(const char* opType, int numInputs, const aclTensorDesc* const* inputDesc,
                                const aclDataBuffer* const* inputs, int numOutputs,
                                const aclTensorDesc* const* outputDesc, aclDataBuffer* const* outputs,
                                const aclopAttr* attr, aclopEngineType engineType, aclopCompileType compileFlag,
                                const char* /*opPath*/, aclrtStream stream) {
  return executeByName(__func__, {opType,
                                  {numInputs, inputDesc, inputs},
                                  {numOutputs, outputDesc, outputs},
                                  attr,
                                  engineType,
                                  compileFlag,
                                  stream});
}

// This one may set its outputs' shapes.
aclError aclopCompileAndExecuteV2(const char* opType, int numInputs, aclTensorDesc** inputDesc, aclDataBuffer** inputs,
                                  int numOutputs, aclTensorDesc** outputDesc, aclDataBuffer** outputs, aclopAttr* attr,
                                  aclopEngineType engineType, aclopCompileType compileFlag, const char* /*opPath*/,
                                  aclrtStream stream) {
  return executeByName(__func__, {opType,
                                  {numInputs, inputDesc, inputs},
                                  {numOutputs, outputDesc, outputs},
                                  attr,
                                  engineType,
                                  compileFlag,
                                  stream,
                                  true});
}
