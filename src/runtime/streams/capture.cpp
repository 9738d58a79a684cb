#include "runtime/streams/capture.h"

#include <algorithm>

#include "base/heap.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/task_memory.h"
#include "runtime/state/lookup.h"
#include "runtime/state/observer.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/conditions.h"
#include "runtime/streams/stream_calls.h"

namespace foothill::runtime {
namespace {

void refuseNullStreamOnChip(aclrtStream stream) {
  if (stream == nullptr) refuseOnChip(ACL_ERROR_INVALID_PARAM, "stream is null, but a capture call must name one");
}

StreamRef namedStream(Lock& lock, aclrtStream stream) {
  refuseNullStreamOnChip(stream);
  if (stream == nullptr) fail(ACL_ERROR_RT_PARAM_INVALID, "stream is null, but the default stream cannot be captured");
  StreamRef found = ownStream(lock, stream);
  if (stream == found->context->defaultStream) {
    refuseOnChip(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "stream is {}, a default stream, which cannot be captured", stream);
  }
  return found;
}

void requireMode(aclmdlRICaptureMode mode) {
  if (mode < ACL_MODEL_RI_CAPTURE_MODE_GLOBAL || mode > ACL_MODEL_RI_CAPTURE_MODE_RELAXED) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "mode is {}, but must be an aclmdlRICaptureMode, from 0 to 2",
         static_cast<int>(mode));
  }
}

// On a chip, a model's tasks stay in a stream of their own.
void holdStreamFor(const Lock& lock, Model& model, bool holds) {
  const ContextRef context = contexts.find(model.context);
  if (!context || settings().chip == Chip::kAny || std::exchange(model.holdsStream, holds) == holds) return;
  context->streamsOfModels += holds ? 1 : -1;
  lock.state().devices[context->device].streamsInUse += holds ? 1 : -1;
}

ModelTable::Ref findCompleteModel(aclmdlRI model) {
  ModelTable::Ref found = findLive(models, "a model", "modelRI", model);
  if (!found->complete) {
    fail(ACL_ERROR_RT_STREAM_CAPTURED, "modelRI is {}, which is still being captured; aclmdlRICaptureEnd comes first",
         model);
  }
  if (found->isBranch) fail(ACL_ERROR_RT_PARAM_INVALID, "modelRI is {}, which is a branch of another model", model);
  return found;
}

ModelTable::Ref modelToCapture(const Lock& lock, const Stream& stream, std::optional<aclmdlRI> branch) {
  if (!branch) return models.create(Model{stream.contextHandle, ++lock.state().modelsMade});
  ModelTable::Ref found = findLive(models, "a model", "modelRI", *branch);
  const auto capturesIt = [&](const Capture* capture) { return capture->model.get() == found.get(); };
  if (!found->isBranch || found->complete || found->context != stream.contextHandle ||
      std::ranges::any_of(lock.state().captures, capturesIt)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "modelRI is {}, but must be a branch of this context's that is yet to be captured",
         *branch);
  }
  return found;
}

// With its branches.
void retireModel(const Lock& lock, const ModelTable::Ref& model) {
  model.close();
  holdStreamFor(lock, *model, false);
  for (const FoothillAddress word : std::exchange(model->words, {})) {
    if (blockAt(lock, word) != nullptr) removeBlock(lock, Block::Kind::kDevice, "a condition", word);
  }
  for (const auto& step : model->steps) {
    const Branch* branch = std::get_if<Branch>(&step);
    if (const ModelTable::Ref inner = models.find(branch != nullptr ? branch->model : nullptr))
      retireModel(lock, inner);
  }
}

void replayModel(Lock& lock, const Model& model, Stream& stream, const std::shared_ptr<Decision>& onlyIf) {
  const auto dispatchIf = [&](Task task, std::shared_ptr<Decision> decision) {
    task.onlyIf = std::move(decision);
    dispatch(lock, stream, std::move(task));
  };
  for (const auto& step : model.steps) {
    // A fault is for the next synchronise to report, even one that stops the context.
    if (stream.context->stoppedBy) break;
    if (const Task* task = std::get_if<Task>(&step)) {
      dispatchIf(replacementOf(*task).value_or(*task), onlyIf ? onlyIf : task->onlyIf);
    } else if (const Branch* branch = std::get_if<Branch>(&step)) {
      const ModelTable::Ref inner = models.find(branch->model);
      if (!inner || !inner->complete)
        fail(ACL_ERROR_RT_PARAM_INVALID, "a branch of modelRI was never captured in full");
      const auto decision = std::make_shared<Decision>(Decision{onlyIf});
      dispatchIf(decidingTask(*branch, decision), onlyIf);
      replayModel(lock, *inner, stream, decision);
    } else {
      callOrStore(lock, stream, std::get<StoredCall>(step));
    }
  }
}

}  // namespace

Capture::Capture(const Stream& origin, aclmdlRICaptureMode mode, ModelTable::Ref model)
    : origin(origin.handle), mode(mode), model(std::move(model)), members_{{origin.handle, origin.id, {0}}} {}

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
  tell(&Observer::captured, lock, notes_, stream.id, index, members_[index].seen, task);
  try {
    leaseMemory(lock, task);
    model->steps.emplace_back(std::move(task));
  } catch (const std::bad_alloc&) {
    spoil("there was no memory to store one of its tasks");
    throw;
  }
  ++members_[index].seen[index];
}

void Capture::store(const Stream& stream, StoredCall call) {
  requireUnspoiled();
  if (model->isBranch) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a branch holds no external event, notify or wait for a value");
  }
  model->steps.emplace_back(std::move(call));
  const size_t index = indexOf(stream);
  ++members_[index].seen[index];
}

void Capture::store(const Stream& stream, Branch branch) {
  requireUnspoiled();
  model->steps.emplace_back(branch);
  const size_t index = indexOf(stream);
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
  std::erase(lock.state().captures, this);
  model.close();
  holdStreamFor(lock, *model, false);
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
  holdStreamFor(lock, *model, true);
  return model.open();
}

void beginCapture(aclrtStream stream, aclmdlRICaptureMode mode, std::optional<aclmdlRI> branch) {
  requireMode(mode);
  Lock lock;
  const StreamRef found = namedStream(lock, stream);
  if (found->capture()) fail(ACL_ERROR_RT_STREAM_CAPTURED, "stream {} is already being captured", found->id);
  if (found->groupEdit() != nullptr)
    fail(ACL_ERROR_RT_PARAM_INVALID, "stream {} has begun an update, which must end first", found->id);
  if (settings().chip != Chip::kAny) requireRoomForStream(lock, found->context->device);
  auto capture = std::make_shared<Capture>(*found, mode, modelToCapture(lock, *found, branch));
  lock.state().captures.push_back(capture.get());
  if (!branch) capture->model.open();
  holdStreamFor(lock, *capture->model, true);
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
  try {
    return capture->finish(lock);
  } catch (...) {
    retireModel(lock, capture->model);
    throw;
  }
}

CaptureInfo captureInfo(aclrtStream stream) {
  refuseNullStreamOnChip(stream);
  Lock lock;
  const std::shared_ptr<Capture> capture = streamToRead(lock, stream)->capture();
  if (!capture) return {};
  return {capture->isSpoiled() ? ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE,
          capture->model.handle()};
}

uint32_t modelId(aclmdlRI model) { return findLive(models, "a model", "modelRI", model)->id; }

void executeModel(aclmdlRI model, aclrtStream stream) {
  Lock lock;
  const ModelTable::Ref found = findCompleteModel(model);
  if (const ContextRef current = currentContext(lock); found->context != current.handle()) {
    fail(ACL_ERROR_RT_MODEL_CONTEXT, "modelRI was captured in the context {}, but the current one is {}",
         found->context, current.handle());
  }
  const StreamRef target = ownStream(lock, stream);
  if (target->capture()) {
    refuseOnChip(ACL_ERROR_RT_STREAM_CAPTURED, "stream {} is being captured, so no model can be replayed on it",
                 target->id);
  }
  requireNotStopped(*target->context);
  if (target->capture() && target->capture()->model->isBranch) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "stream {} is capturing a branch, so no model can be replayed on it",
         target->id);
  }
  replayModel(lock, *found, *target, nullptr);
  if (!found->words.empty() && !target->capture()) found->replayed = target->markEnd(lock);
}

void destroyModel(aclmdlRI model) {
  size_t steps = 0;
  {
    Lock lock;
    const ModelTable::Ref found = findCompleteModel(model);
    if (const std::shared_ptr<Mark> replayed = found->replayed) {
      lock.waitForMark(replayed->reached);
      tell(&Observer::witnessed, lock, *replayed);
    }
    retireModel(lock, found);
    steps = found->steps.size();
  }
  if (steps >= kLongQueue) returnFreeHeapToSystem();
}

aclmdlRICaptureMode exchangeCaptureMode(aclmdlRICaptureMode mode) {
  requireMode(mode);
  Lock lock;
  currentContext(lock);
  return std::exchange(thisThread.captureMode, mode);
}

void callOrStore(Lock& lock, Stream& stream, StoredCall call) {
  requireNotStopped(*stream.context);
  stream.capture() ? stream.capture()->store(stream, std::move(call)) : call(lock, stream);
}

void abandonCapture(const Lock& lock, Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture();
  capture->spoil("one of its streams was destroyed");
  stream.setCapture(lock, nullptr);
  if (capture->origin != stream.handle) return;
  capture->end(lock);
  retireModel(lock, capture->model);
}

void requireBlockingAllowed(const Lock& lock, aclrtContext context) {
  if (thisThread.captureMode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) return;
  for (const Capture* capture : lock.state().captures) {
    if (capture->model->context != context || capture->mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) continue;
    const bool global = capture->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
    if (capture->thread == std::this_thread::get_id() ||
        (global && thisThread.captureMode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL)) {
      fail(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
           "a capture in {} mode is under way, but a blocking copy or fill needs it to be RELAXED or over",
           global ? "GLOBAL" : "THREAD_LOCAL");
    }
  }
}

}  // namespace foothill::runtime
