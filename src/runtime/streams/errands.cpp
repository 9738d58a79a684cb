#include "runtime/streams/errands.h"

#include "backends/report.h"
#include "backends/select.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

// The addresses that phase two saw.
struct ErrandPlaces {
  std::vector<FoothillAddress> tensors;
  std::vector<DeviceBytes> windows;
  DeviceBytes deliveries{};
};

class ErrandAttempt final : public Attempt {
 public:
  ErrandAttempt(const ErrandPlaces& places, Clock::duration waited) : places_(places), waited_(waited) {}

  std::chrono::nanoseconds waited() const override { return waited_; }
  FoothillAddress addressOf(int slot) const override { return places_.tensors[slot]; }
  DeviceBytes workspace() override { return hold("workspace", places_.deliveries.address, places_.deliveries.size); }

  DeviceBytes windowOf(int64_t rank) override {
    if (rank < 0 || rank >= std::ssize(places_.windows) || places_.windows[rank].size == 0) {
      fail(FOOTHILL_FAULT, "rank {} has no window here; HcclCommRegister and HcclCommExchangeMem come first", rank);
    }
    const DeviceBytes& window = places_.windows[rank];
    return hold(window.name, window.address, window.size);
  }

  DeviceBytes hold(const char* name, FoothillAddress address, uint64_t size) override {
    const Lock lock;
    // Adjacent mappings are a block each.
    for (FoothillAddress next = address; next - address < size;) {
      const Block* block = blockAt(lock, next);
      if (block == nullptr || block->onHost || (next == address && size > roomFrom(lock, *block, address))) {
        fail(FOOTHILL_FAULT, "{} is {} bytes at {}, but must lie within live device memory", name, size,
             asPointer(address));
      }
      held_.push_back(block->lease);
      next = block->address + block->paddedBytes;
    }
    return {name, address, size};
  }

  void transfer(int32_t kind, uint64_t to, uint64_t from, uint64_t bytes) override {
    if (bytes == 0) return;
    std::atomic_thread_fence(std::memory_order_seq_cst);  // another process must not see a flag before its data
    const FoothillCopy row{kind, to, from, bytes, bytes, bytes, 1};
    backends::Report report;
    const FoothillStatus status = backends::active().copy(backends::active().self, nullptr, &row, &report);
    if (status != FOOTHILL_OK) fail(status, "{}", report.text());
  }

 private:
  const ErrandPlaces& places_;
  Clock::duration waited_;
  Leases held_;
};

}  // namespace

Task errandOf(const Launch& launch, const std::shared_ptr<Decision>& done) {
  const PlannedCall& planned = launch.executor->planned();
  const Errand& errand = *planned.errand();
  const DeviceBytes deliveries{"workspace", planned.addressIn(launch.workspace, Errand::kSlot),
                               errand.deliveredBytes()};
  ErrandPlaces places{{}, errand.findWindows ? errand.findWindows() : std::vector<DeviceBytes>(), deliveries};
  for (const Executor::Bound& bound : launch.executor->bound()) places.tensors.push_back(bound.tensor->address());

  Exchange exchange;
  if (deliveries.size > 0) exchange.spans.push_back({deliveries.name, deliveries.address, deliveries.size, true});
  exchange.attempt = [executor = launch.executor, places = std::move(places), done](Clock::duration waited) {
    done->holds = false;  // a replay finds it as the one before left it
    ErrandAttempt attempt(places, waited);
    const std::chrono::nanoseconds pause = executor->planned().errand()->attempt(attempt);
    done->holds = pause == Errand::kDone;
    return pause;
  };
  return {launch.executor->graph().name, std::move(exchange)};
}

void setErrandTimeout(uint32_t seconds) { Lock().state().errandSeconds = seconds; }

}  // namespace foothill::runtime
