#include "abi/ascendcl/entry.h"
#include "runtime/memory/registered_memory.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/streams/copy.h"
#include "runtime/streams/stream_calls.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;
using abi::toAddress;
using abi::toPointer;
using runtime::Block;
using runtime::Spare;

namespace {

aclError mallocDevice(const char* call, void** devPtr, size_t size, Spare spare) {
  return runtimeQuery(call, "devPtr", devPtr,
                      [&] { return toPointer(runtime::allocateDevice(runtime::currentDevice(), size, spare)); });
}

aclError freeAfterSynchronise(const char* call, Block::Kind kind, const char* name, void* pointer) {
  return runtimeCall(call, [&] {
    runtime::requireGiven(name, pointer);
    runtime::synchronizeContext(-1);
    runtime::freeBlock(kind, name, toAddress(pointer));
  });
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return mallocDevice(__func__, devPtr, size, Spare::k32Bytes);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return mallocDevice(__func__, devPtr, size, Spare::kNone);
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return mallocDevice(__func__, devPtr, size, Spare::k32Bytes);
}

aclError aclrtFree(void* devPtr) {
  return runtimeCall(__func__, [&] { runtime::freeBlock(Block::Kind::kDevice, "devPtr", toAddress(devPtr)); });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return runtimeQuery(__func__, "hostPtr", hostPtr,
                      [&] { return toPointer(runtime::allocatePinned(runtime::currentDevice(), size)); });
}

// None of the attributes can make a difference: the device and the host share all addresses and all pages.
aclError aclrtMallocHostWithCfg(void** ptr, uint64_t size, aclrtMallocConfig* cfg) {
  return runtimeQuery(__func__, "ptr", ptr, [&] {
    for (size_t index = 0; cfg != nullptr && index < cfg->numAttrs; ++index) {
      runtime::requireGiven("cfg->attrs", cfg->attrs);
      if (const int attr = cfg->attrs[index].attr; attr < ACL_RT_MEM_ATTR_RSV || attr > ACL_RT_MEM_ATTR_VA_FLAG) {
        fail(ACL_ERROR_INVALID_PARAM, "cfg->attrs[{}].attr is {}, but must be an aclrtMallocAttrType", index, attr);
      }
    }
    return toPointer(runtime::allocatePinned(runtime::currentDevice(), size));
  });
}

aclError aclrtFreeHost(void* hostPtr) {
  return runtimeCall(__func__, [&] { runtime::freeBlock(Block::Kind::kPinned, "hostPtr", toAddress(hostPtr)); });
}

aclError aclrtFreeWithDevSync(void* devPtr) {
  return freeAfterSynchronise(__func__, Block::Kind::kDevice, "devPtr", devPtr);
}

aclError aclrtFreeHostWithDevSync(void* hostPtr) {
  return freeAfterSynchronise(__func__, Block::Kind::kPinned, "hostPtr", hostPtr);
}

aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type, void** devPtr) {
  return runtimeQuery(__func__, "devPtr", devPtr, [&] {
    runtime::requireGiven("ptr", ptr);
    if ((type & ~(ACL_HOST_REGISTER_IOMEMORY | ACL_HOST_REGISTER_READONLY)) != 0) {
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "type is {}, but must be an aclrtHostRegisterType",
           static_cast<int>(type));
    }
    runtime::currentDevice();
    runtime::registerHostMemory(toAddress(ptr), size, true);
    return ptr;
  });
}

aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t flag) {
  return runtimeCall(__func__, [&] {
    constexpr uint64_t kMapping = ACL_HOST_REG_MAPPED | ACL_HOST_REG_IOMEMORY | ACL_HOST_REG_READONLY;
    runtime::requireGiven("ptr", ptr);
    if (flag == 0 || (flag & ~(kMapping | ACL_HOST_REG_PINNED)) != 0) {
      fail(ACL_ERROR_RT_PARAM_INVALID,
           "flag is {:#x}, but must combine ACL_HOST_REG_PINNED, _MAPPED, _IOMEMORY and _READONLY", flag);
    }
    runtime::currentDevice();
    runtime::registerHostMemory(toAddress(ptr), size, (flag & kMapping) != 0);
  });
}

aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t flag) {
  return runtimeQuery(__func__, "pDevice", pDevice, [&] {
    runtime::requireGiven("pHost", pHost);
    abi::requireZero("flag", flag);
    runtime::currentDevice();
    return toPointer(runtime::deviceAddressOf(toAddress(pHost)));
  });
}

aclError aclrtHostUnregister(void* ptr) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("ptr", ptr);
    runtime::currentDevice();
    runtime::unregisterHostMemory(toAddress(ptr));
  });
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("free", free);
    runtime::requireGiven("total", total);
    if (attr < ACL_DDR_MEM || attr > ACL_MEM_P2P_HUGE1G) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "attr is {}, but must be an aclrtMemAttr, from 0 to 17", static_cast<int>(attr));
    }
    const runtime::MemoryInfo info = runtime::memoryInfoOf(runtime::currentDevice());
    *free = runtime::isDdr(attr) ? 0 : info.free;
    *total = runtime::isDdr(attr) ? 0 : info.total;
  });
}

aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes) {
  return runtimeQuery(__func__, "attributes", attributes, [&] {
    runtime::requireGiven("ptr", ptr);
    return runtime::attributesOf(ptr);
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return runtimeCall(__func__, [&] {
    runtime::late::repeatIfUnread();
    runtime::copyBytes(dst, destMax, src, count, kind, std::nullopt);
  });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] { runtime::copyBytes(dst, destMax, src, count, kind, stream); });
}

aclError aclrtMemcpyAsyncWithCondition(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                                       aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] { runtime::copyBytes(dst, destMax, src, count, kind, stream); });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return runtimeCall(__func__, [&] {
    runtime::copyRows({0, toAddress(dst), toAddress(src), dpitch, spitch, width, height}, kind, std::nullopt);
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] {
    runtime::copyRows({0, toAddress(dst), toAddress(src), dpitch, spitch, width, height}, kind, stream);
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return runtimeCall(__func__,
                     [&] { runtime::fillBytes(devPtr, maxCount, static_cast<uint8_t>(value), count, std::nullopt); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return abi::enqueuingCall(__func__,
                            [&] { runtime::fillBytes(devPtr, maxCount, static_cast<uint8_t>(value), count, stream); });
}

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop, aclrtMemGranularityOptions option,
                                          size_t* granularity) {
  return runtimeQuery(__func__, "granularity", granularity, [&] {
    runtime::requireGiven("prop", prop);
    if (option != ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM && option != ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED) {
      fail(ACL_ERROR_INVALID_PARAM, "option is {}, but must be 0 (MINIMUM) or 1 (RECOMMENDED)",
           static_cast<int>(option));
    }
    return runtime::allocationGranularity(*prop);
  });
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr, uint64_t flags) {
  return runtimeQuery(__func__, "virPtr", virPtr, [&] {
    abi::requireZero("alignment", alignment);
    if (flags > 1) fail(ACL_ERROR_INVALID_PARAM, "flags is {}, but must be 0 or 1", flags);
    if (expectPtr != nullptr) {
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "expectPtr is {}, but must be null: the address cannot be chosen",
           expectPtr);
    }
    return toPointer(runtime::reserveAddresses(size));
  });
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("virPtr", virPtr);
    runtime::releaseAddresses(toAddress(virPtr));
  });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size, const aclrtPhysicalMemProp* prop, uint64_t flags) {
  return runtimeQuery(__func__, "handle", handle, [&] {
    runtime::requireGiven("prop", prop);
    abi::requireZero("flags", flags);
    return runtime::createPhysical(size, *prop);
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return runtimeCall(__func__, [&] { runtime::freePhysical(handle); });
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle, uint64_t flags) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("virPtr", virPtr);
    abi::requireZero("offset", offset);
    abi::requireZero("flags", flags);
    runtime::mapPhysical(toAddress(virPtr), size, handle);
  });
}

aclError aclrtUnmapMem(void* virPtr) {
  return runtimeCall(__func__, [&] { runtime::unmap(toAddress(virPtr)); });
}
