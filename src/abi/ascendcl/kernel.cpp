// Kernels that were compiled with Foothill as the toolkit.
#include "triton/run/kernel.h"

#include "abi/ascendcl/entry.h"
#include "base/handle_table.h"

using namespace foothill;
using namespace foothill::abi;
using namespace foothill::runtime;

namespace {

using KernelFunctionTable = HandleTable<std::shared_ptr<const triton::LoadedKernel>, 50>;
constinit KernelFunctionTable kernelFunctions;
// A binary has one function.
constinit HandleTable<KernelFunctionTable::Ref, 51> kernelBinaries;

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
    const auto function = kernelFunctions.create(triton::loadKernel({static_cast<const char*>(data), length}));
    requireGiven("binHandle", binHandle);
    *binHandle = kernelBinaries.create(function).open();
    function.open();
  });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
  return runtimeCall(__func__, [&] {
    const auto binary = findLive(kernelBinaries, "a binary", "binHandle", binHandle);
    binary->close();
    binary.close();
  });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName, aclrtFuncHandle* funcHandle) {
  return runtimeQuery(__func__, "funcHandle", funcHandle, [&] {
    requireGiven("kernelName", kernelName);
    const KernelFunctionTable::Ref function = *findLive(kernelBinaries, "a binary", "binHandle", binHandle);
    const std::string& name = (*function)->program.name;
    if (name != kernelName) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "kernelName is {}, but the binary holds only {}", quoted(kernelName),
           quoted(name));
    }
    return function.handle();
  });
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg* cfg, void* hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo* /*placeHolderArray*/, size_t placeHolderNum) {
  return enqueuingCall(__func__, [&] {
    const auto function = findLive(kernelFunctions, "a function", "funcHandle", funcHandle);
    requireGiven("hostArgs", hostArgs);
    requireZero("placeHolderNum", placeHolderNum, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    requireKnown(cfg);
    triton::launchKernel(*function, numBlocks, {static_cast<const std::byte*>(hostArgs), argsSize}, stream);
  });
}

aclError aclrtGetHardwareSyncAddr(void** addr) {
  return runtimeQuery(__func__, "addr", addr, [] { return toPointer(0x1000); });
}
