// Memory and events that several processes use.
#include <cstring>

#include "abi/ascendcl/entry.h"
#include "runtime/memory/shared_memory.h"
#include "runtime/streams/context.h"
#include "runtime/streams/event.h"
#include "runtime/streams/standstill.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;

namespace {

std::string sharingKey(const char* key) {
  runtime::requireGiven("key", key);
  return {key, strnlen(key, runtime::kKeyLength + 1)};
}

void requireFlagsWithin(uint64_t flags, uint64_t known) {
  if ((flags & ~known) != 0) fail(ACL_ERROR_RT_PARAM_INVALID, "flags is {:#x}, but must be 0 or {:#x}", flags, known);
}

}  // namespace

aclError aclrtIpcMemGetExportKey(void* devPtr, size_t size, char* key, size_t len, uint64_t flags) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("devPtr", devPtr);
    runtime::requireGiven("key", key);
    requireFlagsWithin(flags, ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION);
    if (len <= runtime::kKeyLength) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "len is {}, but must be above {}", len, runtime::kKeyLength);
    }
    const FoothillAddress address = abi::toAddress(devPtr);
    runtime::Lock lock;
    runtime::currentContext(lock);
    const runtime::Standstill still(lock, address, runtime::blockToExport(lock, address, size).paddedBytes);
    const std::string made = runtime::exportMemory(lock, runtime::blockToExport(lock, address, size), flags != 0);
    // torch_npu compares whole buffers.
    std::strncpy(key, made.c_str(), len);
  });
}

aclError aclrtIpcMemSetImportPid(const char* key, int32_t* pid, size_t num) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("pid", pid);
    runtime::admitImporters(sharingKey(key), {pid, num});
  });
}

aclError aclrtIpcMemImportByKey(void** devPtr, const char* key, uint64_t flags) {
  return runtimeQuery(__func__, "devPtr", devPtr, [&] {
    requireFlagsWithin(flags, ACL_RT_IPC_MEM_IMPORT_FLAG_ENABLE_PEER_ACCESS);
    const std::string given = sharingKey(key);
    return abi::toPointer(runtime::importMemory(runtime::currentDevice(), given));
  });
}

aclError aclrtIpcMemClose(const char* key) {
  return runtimeCall(__func__, [&] { runtime::closeKey(sharingKey(key)); });
}

aclError aclrtIpcGetEventHandle(aclrtEvent event, aclrtIpcEventHandle* handle) {
  return runtimeQuery(__func__, "handle", handle, [&] { return runtime::shareEvent(event); });
}

aclError aclrtIpcOpenEventHandle(aclrtIpcEventHandle handle, aclrtEvent* event) {
  return runtimeQuery(__func__, "event", event, [&] { return runtime::openSharedEvent(handle); });
}
