// Users' kernels: Triton's, which were compiled with Foothill as the toolkit, and those in Ascend C.
#include "triton/run/kernel.h"

#include <variant>

#include "abi/ascendcl/entry.h"
#include "ascend_c/launch.h"
#include "base/handle_table.h"

using namespace foothill;
using namespace foothill::abi;
using namespace foothill::runtime;

namespace {

using TritonKernel = std::shared_ptr<const triton::LoadedKernel>;
using KernelFunction = std::variant<TritonKernel, ascend_c::Kernel>;
using KernelFunctionTable = HandleTable<KernelFunction, 50>;
using KernelBinary = std::vector<KernelFunctionTable::Ref>;
constinit KernelFunctionTable kernelFunctions;
constinit HandleTable<KernelBinary, 51> kernelBinaries;

KernelBinary loadBinary(std::string_view bytes) {
  if (!ascend_c::isChipBinary(bytes)) return {kernelFunctions.create(triton::loadKernel(bytes))};
  KernelBinary binary;
  for (ascend_c::Kernel& kernel : ascend_c::kernelsIn(bytes))
    binary.push_back(kernelFunctions.create(std::move(kernel)));
  return binary;
}

// The launchers that Ascend C generates drop every status, so the next synchronise fails with the refusal too.
template <class Body>
auto keepingRefusal(const Body& body) {
  try {
    return body();
  } catch (const Error& refusal) {
    late::keep(refusal.status().code, format("{}: {}", thisThread.call, refusal.what()));
    throw;
  }
}

aclrtFuncHandle functionByEntry(aclrtBinHandle binHandle, uint64_t entry) {
  const auto binary = findLive(kernelBinaries, "a binary", "binHandle", binHandle);
  for (const auto& function : *binary) {
    const auto* kernel = std::get_if<ascend_c::Kernel>(function.get());
    if (kernel != nullptr && kernel->entry == entry) return function.handle();
  }
  fail(ACL_ERROR_RT_PARAM_INVALID, "funcEntry is {}, but the binary holds no Ascend C kernel of that number", entry);
}

// Neither option can matter: a binary is loaded at once, and any core is the host.
void requireKnown(const aclrtBinaryLoadOptions* options) {
  if (options == nullptr || options->numOpt == 0) return;
  requireGiven("options->options", options->options);
  for (const aclrtBinaryLoadOption& option : std::span(options->options, options->numOpt)) {
    if (option.type != ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD && option.type != ACL_RT_BINARY_LOAD_OPT_MAGIC) {
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Foothill does not support the option {} for custom kernels",
           static_cast<int>(option.type));
    }
  }
}

// A program has all the scratch memory that it needs.
void requireKnown(const aclrtLaunchKernelCfg* cfg) {
  if (cfg == nullptr || cfg->numAttrs == 0) return;
  requireGiven("cfg->attrs", cfg->attrs);
  for (const aclrtLaunchKernelAttr& attribute : std::span(cfg->attrs, cfg->numAttrs)) {
    if (attribute.id != ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE) {
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Foothill does not support the launch attribute {}",
           static_cast<int>(attribute.id));
    }
  }
}

}  // namespace

aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binHandle) {
  return runtimeCall(__func__, [&] {
    requireGiven("data", data);
    requireKnown(options);
    const auto binary = kernelBinaries.create(loadBinary({static_cast<const char*>(data), length}));
    requireGiven("binHandle", binHandle);
    for (const auto& function : *binary) function.open();
    *binHandle = binary.open();
  });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
  return runtimeCall(__func__, [&] {
    const auto binary = findLive(kernelBinaries, "a binary", "binHandle", binHandle);
    for (const auto& function : *binary) function.close();
    binary.close();
  });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName, aclrtFuncHandle* funcHandle) {
  return runtimeQuery(__func__, "funcHandle", funcHandle, [&] {
    requireGiven("kernelName", kernelName);
    const auto binary = findLive(kernelBinaries, "a binary", "binHandle", binHandle);
    for (const auto& function : *binary) {
      if (const auto* kernel = std::get_if<ascend_c::Kernel>(function.get())) {
        if (kernel->answersTo(kernelName)) return function.handle();
        continue;
      }
      const std::string& name = std::get<TritonKernel>(*function)->program.name;
      if (name == kernelName) return function.handle();
      fail(ACL_ERROR_RT_PARAM_INVALID, "kernelName is {}, but the binary holds only {}", quoted(kernelName),
           quoted(name));
    }
    fail(ACL_ERROR_RT_PARAM_INVALID, "kernelName is {}, but the binary holds no such kernel", quoted(kernelName));
  });
}

aclError aclrtBinaryGetFunctionByEntry(aclrtBinHandle binHandle, uint64_t funcEntry, aclrtFuncHandle* funcHandle) {
  return runtimeQuery(__func__, "funcHandle", funcHandle,
                      [&] { return keepingRefusal([&] { return functionByEntry(binHandle, funcEntry); }); });
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg* cfg, void* hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo* /*placeHolderArray*/, size_t placeHolderNum) {
  return enqueuingCall(__func__, [&] {
    const auto function = findLive(kernelFunctions, "a function", "funcHandle", funcHandle);
    const auto checkedArguments = [&] {
      requireGiven("hostArgs", hostArgs);
      requireZero("placeHolderNum", placeHolderNum, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
      requireKnown(cfg);
      return std::span(static_cast<const std::byte*>(hostArgs), argsSize);
    };
    if (const auto* kernel = std::get_if<TritonKernel>(function.get()))
      return triton::launchKernel(*kernel, numBlocks, checkedArguments(), stream);
    keepingRefusal([&] {
      const ascend_c::LoraKernel& served = ascend_c::servedAs(std::get<ascend_c::Kernel>(*function));
      ascend_c::launchKernel(served, numBlocks, checkedArguments(), stream);
    });
  });
}

aclError aclrtGetHardwareSyncAddr(void** addr) {
  return runtimeQuery(__func__, "addr", addr, [] { return toPointer(0x1000); });
}
