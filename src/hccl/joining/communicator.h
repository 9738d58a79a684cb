#pragma once

#include <sys/types.h>

#include <atomic>
#include <map>

#include "hccl/call.h"
#include "hccl/environment.h"
#include "hccl/joining/membership.h"
#include "hccl/turns.h"

namespace foothill::hccl {

// Memory of a rank's that others write to without its taking part, as this process sees it.
struct Window {
  FoothillAddress address;
  uint64_t bytes;
  std::string importedBy = {};  // the key, if it is another process's
};

// One rank's end of a communicator.
class Communicator {
 public:
  struct Options {
    int rank = 0;
    int size = 1;
    int32_t device = 0;
    std::string name = {};  // made up if empty
    Duration timeout = execTimeout();
    Duration connectLimit = connectTimeout();
    std::string host = ownHost();
    std::string machine = isLoopback(host) ? "" : host;  // the same for ranks that share one
  };

  // Blocks until all ranks are connected. Call it on a thread of the library's own.
  static std::shared_ptr<Communicator> join(const Call& call, const Invitation& invitation, Options options);

  Communicator(const Call& call, const Invitation& invitation, Options options);

  int rank() const { return options_.rank; }
  int size() const { return options_.size; }
  int32_t device() const { return options_.device; }
  const std::string& machine() const { return options_.machine; }
  const std::string& name() const { return options_.name; }
  Duration timeout() const { return options_.timeout; }
  // A forked child has none of its threads, and must leave its connections alone.
  bool isInherited() const;
  Turns& turns() const { return *turns_; }

  // By rank.
  std::map<int, Window> windows() const;
  std::map<int, Window> replaceWindows(std::map<int, Window> windows);

  // Why it is of no more use, if so.
  std::optional<Failure> failure() const;
  void requireUsable() const;

  // Runs `work` on a thread of the library's own. If it fails, so does the communicator, on every rank, and this throws
  // an Error that names the rank at fault.
  void perform(const Call& call, const std::function<void(Mesh&)>& work);

  // Tells the others by which call this rank leaves. `close` also waits for its calls, and ends the connections.
  void leave(const Call& call);
  void close(const Call& call);

 private:
  struct Running {
    const Call* call;
    Clock::time_point since;
  };

  void watch();
  void warnOfLongWaits();
  Failure explain(const Call& call, const Stalled& stalled) const;
  Failure attempt(const Call& call, const std::function<void(Mesh&)>& work);
  std::shared_ptr<Mesh> mesh() const;

  Options options_;
  const pid_t process_;
  const std::shared_ptr<Turns> turns_ = std::make_shared<Turns>();
  Membership membership_;
  std::atomic<bool> hasReported_ = false;

  mutable std::mutex mutex_;    // over what follows
  std::shared_ptr<Mesh> mesh_;  // null once closed
  std::list<Running> running_;
  std::map<int, Window> windows_;
};

}  // namespace foothill::hccl
