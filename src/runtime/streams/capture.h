#pragma once

#include <deque>
#include <functional>
#include <thread>

#include "runtime/streams/stream.h"

namespace foothill::runtime {

// A call whose task depends on the state of an event or a notify, and so is made again at each replay.
using StoredCall = std::function<void(Lock& lock, Stream& stream)>;

// A model within another, which runs if the word is not 0.
struct Branch {
  FoothillAddress word;
  aclmdlRI model;
};

// An aclmdlRI. Tasks are kept in the order of their calls, which keeps the order of every stream and event in it.
struct Model {
  aclrtContext context;
  uint32_t id;
  bool isBranch = false;
  bool complete = false;
  bool holdsStream = false;
  std::deque<std::variant<Task, StoredCall, Branch>> steps = {};
  Leases groups = {};                       // the handles of its task groups and conditions end with it
  std::vector<FoothillAddress> words = {};  // the memory of those conditions
  std::shared_ptr<Mark> replayed = {};      // after their latest use
};

using ModelTable = HandleTable<Model, 19>;
inline constinit ModelTable models;

// A capture under way: the stream that began it, and those that events have drawn in.
class Capture : public std::enable_shared_from_this<Capture> {
 public:
  // For each member, how many of its steps lie before some point.
  using Progress = std::vector<uint64_t>;

  Capture(const Stream& origin, aclmdlRICaptureMode mode, ModelTable::Ref model);

  void store(const Lock& lock, const Stream& stream, Task task);
  void store(const Stream& stream, StoredCall call);
  void store(const Stream& stream, Branch branch);
  Progress record(const Stream& stream);
  // Orders `stream` after a recorded point, drawing it in if need be.
  void wait(const Lock& lock, Stream& stream, const Progress& recorded);
  // Lets every member go, and closes the model.
  void end(const Lock& lock);
  // Ends the capture, and returns its model or says why there is none.
  aclmdlRI finish(const Lock& lock);
  void spoil(const char* reason) { spoiledBy_ = spoiledBy_ != nullptr ? spoiledBy_ : reason; }
  bool isSpoiled() const { return spoiledBy_ != nullptr; }

  const aclrtStream origin;
  const aclmdlRICaptureMode mode;
  const std::thread::id thread = std::this_thread::get_id();
  const ModelTable::Ref model;

 private:
  struct Member {
    aclrtStream stream;
    int32_t id;
    Progress seen;
  };

  size_t indexOf(const Stream& stream) const;
  void requireUnspoiled() const;

  std::vector<Member> members_;
  std::shared_ptr<void> notes_;  // the observer's
  const char* spoiledBy_ = nullptr;
};

struct CaptureInfo {
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  aclmdlRI model = nullptr;
};

// Of a new model, or of a branch.
void beginCapture(aclrtStream stream, aclmdlRICaptureMode mode, std::optional<aclmdlRI> branch = {});
aclmdlRI endCapture(aclrtStream stream);
CaptureInfo captureInfo(aclrtStream stream);
uint32_t modelId(aclmdlRI model);
void executeModel(aclmdlRI model, aclrtStream stream);
void destroyModel(aclmdlRI model);

// Returns the calling thread's mode from before.
aclmdlRICaptureMode exchangeCaptureMode(aclmdlRICaptureMode mode);

// Makes the call now, or at each replay if the stream is being captured.
void callOrStore(Lock& lock, Stream& stream, StoredCall call);
// For a member whose context is ending.
void abandonCapture(const Lock& lock, Stream& stream);
// Refuses a blocking copy or fill in `context` where a capture's mode and the thread's forbid it.
void requireBlockingAllowed(const Lock& lock, aclrtContext context);

}  // namespace foothill::runtime
