#pragma once

#include <pthread.h>

#include <bitset>
#include <list>
#include <map>
#include <set>

#include "base/settings.h"
#include "runtime/state/block.h"
#include "runtime/state/options.h"
#include "runtime/state/task.h"

namespace foothill::runtime {

class Capture;
struct EventSheet;
struct Export;

// All that the runtime knows, apart from the objects behind handles. Only the holder of a Lock can reach it.
struct State {
  struct Session {
    uint64_t references = 0;  // aclInit's
    bool finalised = false;
    std::optional<std::string> firstConfigText;
    std::optional<int32_t> implicitDevice;  // which a thread without a context is given
    Options options = Options::ofProcess();
  };
  struct Device {
    aclrtContext defaultContext = nullptr;
    uint64_t references = 0;  // aclrtSetDevice's
    int streamsInUse = 0;
    std::bitset<kMaxDevices> peers;
  };
  struct Reservation {
    uint64_t bytes;
    std::shared_ptr<void> lease;
  };
  struct Registration {
    uint64_t bytes;
    bool mapped;  // operators may use it too
  };
  struct Import {
    FoothillAddress address;
    uint64_t count;
  };
  struct DueCallback {
    uint64_t thread;
    aclrtStream stream;
    Callback callback;
    std::shared_ptr<void> token;  // its stream moves on when this is dropped
  };
  struct Workers {
    int usingBackend = 0;
    int forksUnderWay = 0;
    int standstills = 0;
    int blockingTasks = 0;  // the copies and fills that are running on no stream
    bool dormant = false;
    std::optional<pthread_t> exitingThread;  // the only one that may end the pause, since it runs the destructors
  };
  struct LateRefusals {
    uint64_t count = 0;
    uint64_t heardByAny = 0;  // the count when a thread last heard of them
    uint64_t heardByAutograd = 0;
    int queuesGivenUp = 0;
    aclError status = 0;
    char text[2048] = {};  // keeping one needs no memory
  };

  Session session;
  Device devices[kMaxDevices];
  uint32_t streamsMade = 0;
  uint32_t modelsMade = 0;
  uint32_t waitSeconds = 0;    // how long a stream waits for an event; 0 for ever
  uint32_t errandSeconds = 0;  // and how long an errand waits
  bool forkedAfterStart = false;
  const Clock::time_point start = Clock::now();

  std::map<FoothillAddress, Block> blocks;
  std::map<FoothillAddress, Reservation> reservations;
  std::map<FoothillAddress, FoothillAddress> mappedRuns;  // where each run of adjacent mappings begins and ends
  std::map<FoothillAddress, Registration> registrations;
  std::map<FoothillAddress, std::shared_ptr<Export>> exports;
  std::map<std::string, Import> imports;   // by key
  std::shared_ptr<EventSheet> eventSheet;  // where the next shared event goes

  std::vector<Capture*> captures;
  std::set<aclrtStream> wordWaiters;  // the live streams that have ever waited for a word
  std::list<DueCallback> dueCallbacks;
  std::list<aclrtEvent> lingeringEvents;  // destroyed by torch_npu's queues, oldest first
  Workers workers;
  LateRefusals lateRefusals;
};

// The entry of a table by address whose `bytes` hold the address, or the table's end.
template <class Table>
auto entryAt(Table& table, FoothillAddress address) {
  const auto after = table.upper_bound(address);
  if (after == table.begin()) return table.end();
  const auto entry = std::prev(after);
  return address - entry->first < entry->second.bytes ? entry : table.end();
}

}  // namespace foothill::runtime
