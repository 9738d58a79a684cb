#pragma once

#include <acl/acl_rt.h>

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "runtime/calls/executor.h"
#include "runtime/state/compiled_kernel.h"
#include "runtime/state/lock.h"
#include "runtime/state/recording.h"

namespace foothill::runtime {

// A point in a stream's order. Events and synchronise calls are made of these.
struct Mark {
  aclrtStream stream = nullptr;  // null until a Record of it is enqueued
  bool reached = false;
  bool followsFault = false;
  Clock::time_point time;
  std::vector<aclrtStream> waiters;    // whose queues hold a Wait for it
  std::shared_ptr<void> notes;         // the observer's
  std::shared_ptr<void> untilReached;  // dropping it tells other processes
};

// A FoothillCopy kind that never reaches a backend.
inline constexpr int32_t kCopyWithinHost = 0;

struct Fill {
  FoothillAddress address;
  uint64_t count;
  uint8_t byte;
  bool pinned;
};

struct Record {
  std::shared_ptr<Mark> mark;
};

struct WordWrite {
  FoothillAddress address;
  uint64_t value;
};

struct WordCondition {
  FoothillAddress address;
  uint64_t value;
  uint32_t comparison;  // ACL_STREAM_WAIT_VALUE_GEQ or one of its kin
  // In place of the address, for a word that other processes keep. It may throw a fault.
  std::function<uint64_t()> read = {};

  bool holdsFor(uint64_t word) const {
    if (comparison == ACL_STREAM_WAIT_VALUE_GEQ) return static_cast<int64_t>(word - value) >= 0;
    if (comparison == ACL_STREAM_WAIT_VALUE_EQ) return word == value;
    return (comparison == ACL_STREAM_WAIT_VALUE_AND ? word & value : ~(word | value)) != 0;
  }
};

struct Wait {
  std::shared_ptr<Mark> mark;              // null once the stream has given up
  std::shared_ptr<Mark> waitsOver = {};    // an event's, which counts as reached while no Wait holds it
  uint32_t seconds = 0;                    // after which it faults; 0 for never
  std::optional<WordCondition> word = {};  // if there is one, the waiting stream reaches the mark when this holds
};

// Runs on the stream's worker.
struct HostFunction {
  aclrtHostFunc function;
  void* argument;
};

// Runs on the thread that subscribed to the stream.
struct Callback {
  aclrtCallback function;
  void* argument;
  bool blocks;
};

// Work with other processes or threads, such as a collective. It runs on the stream's worker, and may block there.
struct Exchange {
  struct Span {
    const char* name;
    FoothillAddress address;
    uint64_t bytes;
    bool writes;
  };

  std::vector<Span> spans;    // the device memory that it uses; none is empty
  std::string details;        // for the trace
  std::function<void()> run;  // what it throws becomes the stream's fault
  // In place of `run`, for work that never blocks. It is told how long it has waited, and gives a pause or 0 once done.
  std::function<Clock::duration(Clock::duration)> attempt = {};
};

using Leases = std::vector<std::shared_ptr<void>>;

struct Revision;

// Whether a replay takes a branch, or an errand succeeded, once its stream has come to that.
struct Decision {
  std::shared_ptr<Decision> outer;  // of the branch around it, if any
  bool holds = false;

  bool isTaken() const { return holds && (!outer || outer->isTaken()); }
};

struct Task {
  const char* call;
  std::variant<Launch, FoothillCopy, Fill, WordWrite, Record, Wait, HostFunction, Callback, Exchange, CompiledKernel>
      work;
  Leases leases = {};
  std::vector<std::pair<FoothillAddress, FoothillAddress>> inReservations = {};  // the spans that must be mapped
  uint64_t position = 0;                       // among the tasks of its stream, from 1
  std::shared_ptr<Revision> revision = {};     // for a captured task that may be replaced
  std::shared_ptr<Decision> onlyIf = {};       // for one in a branch, or after an errand
  std::optional<recording::Label> label = {};  // for one whose time a profiler wants

  template <class Work>
  const Work* as() const {
    return std::get_if<Work>(&work);
  }

  bool isReady() const { return as<Wait>() == nullptr || !as<Wait>()->mark || as<Wait>()->mark->reached; }
  bool isBackendWork() const {
    return as<Launch>() != nullptr || as<FoothillCopy>() != nullptr || as<Fill>() != nullptr ||
           as<WordWrite>() != nullptr;
  }
  bool holdsUpForHost() const {
    return as<HostFunction>() != nullptr || (as<Callback>() != nullptr && as<Callback>()->blocks);
  }

  // Has the time of an operator or a collective noted when it runs.
  void record(const recording::Label& given);

  // The backend's share of the task. Any task that the host can observe first waits for the backend's queue.
  FoothillStatus runOnBackend(FoothillQueue queue, FoothillReport* report) const noexcept;
};

// Shared by a captured task and its copies in the queues, so that an update reaches a replay that has not come to it
// yet.
struct Revision {
  std::optional<Task> replacement;
};

}  // namespace foothill::runtime
