#include "abi/ascendcl/entry.h"
#include "runtime/streams/callbacks.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/conditions.h"
#include "runtime/streams/model_listing.h"
#include "runtime/streams/stream_calls.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;

namespace {

using Traits = runtime::Stream::Traits;

constexpr uint32_t kKnownStreamFlags = ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_PERSISTENT |
                                       ACL_STREAM_HUGE | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY;

Traits traitsOf(aclrtStream stream) {
  runtime::Lock lock;
  return runtime::anyStream(lock, stream)->traits;
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  return runtimeQuery(__func__, "stream", stream, [] { return runtime::createStream({}); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  return runtimeQuery(__func__, "stream", stream, [&] {
    return runtime::createStream({Traits::clamped(priority), flag & kKnownStreamFlags});
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return runtimeCall(__func__, [&] { runtime::destroyStream(stream, false); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return runtimeCall(__func__, [&] { runtime::destroyStream(stream, true); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return abi::awaitingCall(__func__, [&] { runtime::synchronizeStream(stream, -1); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return abi::awaitingCall(__func__, [&] { runtime::synchronizeStream(stream, timeout); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return abi::awaitingQuery(__func__, "status", status, [&] {
    return runtime::isStreamDone(stream) ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  return runtimeQuery(__func__, "streamId", streamId, [&] {
    runtime::Lock lock;
    return runtime::streamToRead(lock, stream)->id;
  });
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return runtimeQuery(__func__, "flags", flags, [&] { return traitsOf(stream).flags; });
}

aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority) {
  return runtimeQuery(__func__, "priority", priority, [&] { return traitsOf(stream).priority; });
}

aclError aclrtDeviceGetStreamPriorityRange(int32_t* leastPriority, int32_t* greatestPriority) {
  if (leastPriority != nullptr) *leastPriority = Traits::kLeastPriority;
  if (greatestPriority != nullptr) *greatestPriority = Traits::kGreatestPriority;
  return ACL_SUCCESS;
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return runtimeCall(__func__, [&] { runtime::setFailureMode(stream, mode); });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("fn", reinterpret_cast<const void*>(fn));
    runtime::launchHostFunction(stream, {fn, args});
  });
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return runtimeCall(__func__, [&] { runtime::subscribe(threadId, stream); });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return runtimeCall(__func__, [&] { runtime::unsubscribe(threadId, stream); });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType, aclrtStream stream) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("fn", reinterpret_cast<const void*>(fn));
    if (blockType != ACL_CALLBACK_BLOCK && blockType != ACL_CALLBACK_NO_BLOCK) {
      fail(ACL_ERROR_INVALID_PARAM, "blockType is {}, but must be ACL_CALLBACK_NO_BLOCK or ACL_CALLBACK_BLOCK",
           static_cast<int>(blockType));
    }
    runtime::launchCallback(stream, {fn, userData, blockType == ACL_CALLBACK_BLOCK});
  });
}

aclError aclrtProcessReport(int32_t timeout) {
  return runtimeCall(__func__, [&] { runtime::processReport(timeout); });
}

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return runtimeCall(__func__, [&] { runtime::beginCapture(stream, mode); });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return abi::awaitingQuery(__func__, "modelRI", modelRI, [&] { return runtime::endCapture(stream); });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
  return runtimeCall(__func__, [&] {
    if (modelRI == nullptr) runtime::requireGiven("status", status);
    const runtime::CaptureInfo info = runtime::captureInfo(stream);
    if (status != nullptr) *status = info.status;
    if (modelRI != nullptr) *modelRI = info.model;
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return runtimeQuery(__func__, "mode", mode, [&] { return runtime::exchangeCaptureMode(*mode); });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] { runtime::executeModel(modelRI, stream); });
}

aclError aclmdlRICaptureTaskGrpBegin(aclrtStream stream) {
  return runtimeCall(__func__, [&] { runtime::beginTaskGroup(stream); });
}

aclError aclmdlRICaptureTaskGrpEnd(aclrtStream stream, aclrtTaskGrp* handle) {
  return runtimeQuery(__func__, "handle", handle, [&] { return runtime::endTaskGroup(stream); });
}

aclError aclmdlRICaptureTaskUpdateBegin(aclrtStream stream, aclrtTaskGrp handle) {
  return runtimeCall(__func__, [&] { runtime::beginTaskUpdate(stream, handle); });
}

aclError aclmdlRICaptureTaskUpdateEnd(aclrtStream stream) {
  return abi::awaitingCall(__func__, [&] { runtime::endTaskUpdate(stream); });
}

aclError aclmdlRICondHandleCreate(aclmdlRI modelRI, unsigned int defaultLaunchValue, uint32_t flag,
                                  aclmdlRICondHandle* handle) {
  return runtimeQuery(__func__, "handle", handle, [&] {
    if (flag > ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "flag is {}, but must be 0 or ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT", flag);
    }
    return runtime::createCondition(modelRI, flag != 0 ? std::optional<uint64_t>(defaultLaunchValue) : std::nullopt);
  });
}

aclError aclmdlRICondHandleGetCondPtr(aclmdlRICondHandle handle, uint64_t** ptr) {
  return runtimeQuery(__func__, "ptr", ptr, [&] { return std::bit_cast<uint64_t*>(runtime::wordOfCondition(handle)); });
}

aclError aclmdlRIAddCondTask(aclmdlRICondTaskParams params, aclrtStream stream, uint32_t flags) {
  return runtimeQuery(__func__, "params.modelRIArray", params.modelRIArray, [&] {
    abi::requireZero("flags", flags);
    if (params.type != ACL_MODEL_RI_COND_TYPE_IF || params.size != 1) {
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
           "params has type {} and size {}, but must have ACL_MODEL_RI_COND_TYPE_IF and 1",
           static_cast<int>(params.type), params.size);
    }
    return runtime::addBranch(params.handle, stream);
  });
}

aclError aclmdlRICaptureToModelRIBegin(aclrtStream stream, aclmdlRI modelRI, aclmdlRICaptureMode mode) {
  return runtimeCall(__func__, [&] { runtime::beginCapture(stream, mode, modelRI); });
}

aclError aclmdlRIGetId(aclmdlRI modelRI, uint32_t* modelRIId) {
  return runtimeQuery(__func__, "modelRIId", modelRIId, [&] { return runtime::modelId(modelRI); });
}

aclError aclmdlRIDebugPrint(aclmdlRI modelRI) {
  return runtimeCall(__func__, [&] { runtime::logModel(modelRI); });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("path", path);
    if (flags > 1) fail(ACL_ERROR_RT_PARAM_INVALID, "flags is {}, but must be 0 or 1", flags);
    runtime::writeModelAsJson(modelRI, path);
  });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return runtimeCall(__func__, [&] { runtime::destroyModel(modelRI); });
}
