#include "runtime/streams/errands.h"

#include "backends/report.h"
#include "backends/select.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

class ErrandAttempt final : public Attempt {
 public:
  ErrandAttempt(std::span<const FoothillAddress> tensors, DeviceBytes deliveries, Clock::duration waited)
      : tensors_(tensors), deliveries_(deliveries), waited_(waited) {}

  std::chrono::nanoseconds waited() const override { return waited_; }
  FoothillAddress addressOf(int slot) const override { return tensors_[slot]; }
  DeviceBytes workspace() override { return hold(deliveries_.name, deliveries_.address, deliveries_.size); }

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
    const FoothillCopy row{kind, to, from, bytes, bytes, bytes, 1};
    backends::Report report;
    const FoothillStatus status = backends::active().copy(backends::active().self, nullptr, &row, &report);
    if (status != FOOTHILL_OK) fail(status, "{}", report.text());
  }

 private:
  std::span<const FoothillAddress> tensors_;
  DeviceBytes deliveries_;
  Clock::duration waited_;
  Leases held_;
};

}  // namespace

Task errandOf(const Launch& launch, const std::shared_ptr<Decision>& done) {
  const PlannedCall& planned = launch.executor->planned();
  const DeviceBytes deliveries{"workspace", planned.addressIn(launch.workspace, Errand::kSlot),
                               planned.errand()->deliveredBytes()};
  std::vector<FoothillAddress> tensors;
  for (const Executor::Bound& bound : launch.executor->bound()) tensors.push_back(bound.tensor->address());

  Exchange exchange;
  if (deliveries.size > 0) exchange.spans.push_back({deliveries.name, deliveries.address, deliveries.size, true});
  exchange.attempt = [executor = launch.executor, tensors, deliveries, done](Clock::duration waited) {
    done->holds = false;  // a replay finds it as the one before left it
    ErrandAttempt attempt(tensors, deliveries, waited);
    const std::chrono::nanoseconds pause = executor->planned().errand()->attempt(attempt);
    done->holds = pause == Errand::kDone;
    return pause;
  };
  return {launch.executor->graph().name, std::move(exchange)};
}

void setErrandTimeout(uint32_t seconds) { Lock().state().errandSeconds = seconds; }

}  // namespace foothill::runtime
