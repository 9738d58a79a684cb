#include "runtime/capture.h"

#include <algorithm>

#include "base/immortal.h"
#include "runtime/lookup.h"
#include "runtime/observer.h"
#include "runtime/stream_calls.h"

namespace foothill::runtime {
namespace {

struct ActiveCaptures : std::vector<Capture*> {};

StreamRef namedStream(Lock& lock, aclrtStream stream) {
  if (stream == nullptr) fail(ACL_ERROR_RT_PARAM_INVALID, "stream is null, but the default stream cannot be captured");
  return ownStream(lock, stream);
}

ModelTable::Ref findCompleteModel(aclmdlRI model) {
  ModelTable::Ref found = findLive(models, "a model", "modelRI", model);
  if (!found->complete) {
    fail(ACL_ERROR_RT_STREAM_CAPTURED, "modelRI is {}, which is still being captured; aclmdlRICaptureEnd comes first",
         model);
  }
  return found;
}

}  // namespace

Capture::Capture(const Stream& origin, aclmdlRICaptureMode mode)
    : origin(origin.handle),
      mode(mode),
      model(models.create(Model{origin.contextHandle})),
      members_{{origin.handle, origin.id, {0}}} {}

size_t Capture::indexOf(const Stream& stream) const {
  return std::find_if(members_.begin(), members_.end(), [&](const Member& m) { return m.stream == stream.handle; }) -
         members_.begin();
}

void Capture::requireUnspoiled() const {
  if (isSpoiled()) fail(ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED, "the capture is spoiled: {}", spoiledBy_);
}

void Capture::store(const Lock& lock, const Stream& stream, Task task) {
  requireUnspoiled();
  const size_t index = indexOf(stream);
  tell(&Observer::captured, lock, *this, stream, index, members_[index].seen, task);
  try {
    task.leaseMemory(lock);
    model->tasks.push_back(std::move(task));
  } catch (const std::bad_alloc&) {
    spoil("there was no memory to store one of its tasks");
    throw;
  }
  ++members_[index].seen[index];
}

Capture::Progress Capture::record(const Stream& stream) {
  requireUnspoiled();
  return members_[indexOf(stream)].seen;
}

void Capture::wait(const Lock& lock, Stream& stream, const Progress& recorded) {
  requireUnspoiled();
  const size_t index = indexOf(stream);
  if (index == members_.size()) {
    if (stream.handle == stream.context->defaultStream) {
      fail(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT, "event was recorded in a capture, which a default stream cannot join");
    }
    if (stream.capture() || stream.contextHandle != model->context) {
      spoil("a stream of another capture or context waited for one of its events");
      fail(ACL_ERROR_RT_EVENT_CAPTURED,
           "event was recorded in a capture that stream {} cannot join, being part of another capture or context",
           stream.id);
    }
    // Being drawn in is a step, so that even a stream without tasks must be joined back.
    Progress seen(index + 1);
    seen[index] = 1;
    members_.push_back({stream.handle, stream.id, std::move(seen)});
    stream.setCapture(lock, shared_from_this());
  }
  Progress& seen = members_[index].seen;
  seen.resize(members_.size());
  for (size_t member = 0; member < recorded.size(); ++member) seen[member] = std::max(seen[member], recorded[member]);
}

void Capture::end(const Lock& lock) {
  std::erase(immortal<ActiveCaptures>(), this);
  model.close();
  for (const Member& member : members_) {
    if (const StreamRef stream = streams.find(member.stream)) stream->setCapture(lock, nullptr);
  }
}

aclmdlRI Capture::finish(const Lock& lock) {
  end(lock);
  requireUnspoiled();
  const Progress& joined = members_[0].seen;
  for (size_t index = 1; index < members_.size(); ++index) {
    if (index >= joined.size() || joined[index] < members_[index].seen[index]) {
      fail(ACL_ERROR_RT_STREAM_UNJOINED,
           "stream {} was drawn into the capture, but stream {} must wait for an event recorded after its last task",
           members_[index].id, members_[0].id);
    }
  }
  model->complete = true;
  return model.open();
}

void beginCapture(aclrtStream stream, aclmdlRICaptureMode mode) {
  if (mode < ACL_MODEL_RI_CAPTURE_MODE_GLOBAL || mode > ACL_MODEL_RI_CAPTURE_MODE_RELAXED) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "mode is {}, but must be an aclmdlRICaptureMode, from 0 to 2",
         static_cast<int>(mode));
  }
  Lock lock;
  const StreamRef found = namedStream(lock, stream);
  if (found->capture()) fail(ACL_ERROR_RT_STREAM_CAPTURED, "stream {} is already being captured", found->id);
  auto capture = std::make_shared<Capture>(*found, mode);
  immortal<ActiveCaptures>().push_back(capture.get());
  capture->model.open();
  found->setCapture(lock, std::move(capture));
}

aclmdlRI endCapture(aclrtStream stream) {
  Lock lock;
  const StreamRef found = namedStream(lock, stream);
  const std::shared_ptr<Capture> capture = found->capture();
  if (!capture) {
    fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "stream {} is not being captured; aclmdlRICaptureBegin comes first",
         found->id);
  }
  if (capture->origin != stream) {
    fail(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "stream is {}, but must be {}, which began the capture", stream,
         capture->origin);
  }
  if (capture->mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && capture->thread != std::this_thread::get_id()) {
    fail(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD,
         "another thread began the capture, and only ACL_MODEL_RI_CAPTURE_MODE_RELAXED lets this one end it");
  }
  return capture->finish(lock);
}

CaptureInfo captureInfo(aclrtStream stream) {
  Lock lock;
  const std::shared_ptr<Capture> capture = anyStream(lock, stream)->capture();
  if (!capture) return {};
  return {capture->isSpoiled() ? ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE,
          capture->model.handle()};
}

void executeModel(aclmdlRI model, aclrtStream stream) {
  Lock lock;
  const ModelTable::Ref found = findCompleteModel(model);
  const StreamRef target = ownStream(lock, stream);
  if (found->context != target->contextHandle) {
    fail(ACL_ERROR_RT_STREAM_CONTEXT, "modelRI was captured in the context {}, but the current one is {}",
         found->context, target->contextHandle);
  }
  requireNotStopped(*target->context);
  for (const Task& task : found->tasks) {
    // A fault is for the next synchronise to report, even one that stops the context.
    if (!target->context->stoppedBy) dispatch(lock, *target, task);
  }
}

void destroyModel(aclmdlRI model) {
  const Lock lock;
  findCompleteModel(model).close();
}

void abandonCapture(const Lock& lock, Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture();
  capture->spoil("one of its streams was destroyed");
  stream.setCapture(lock, nullptr);
  if (capture->origin == stream.handle) capture->end(lock);
}

void requireBlockingAllowed(const Lock& /*lock*/) {
  for (const Capture* capture : immortal<ActiveCaptures>()) {
    const bool global = capture->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
    if (global ||
        (capture->mode == ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL && capture->thread == std::this_thread::get_id())) {
      fail(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
           "a capture in {} mode is under way, but a blocking copy or fill needs it to be RELAXED or over",
           global ? "GLOBAL" : "THREAD_LOCAL");
    }
  }
}

}  // namespace foothill::runtime
