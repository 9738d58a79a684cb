#include "runtime/task.h"

#include <cstring>

#include "backends/select.h"
#include "runtime/memory.h"

namespace foothill::runtime {

void Task::leaseMemory(const Lock& lock) {
  const auto lease = [&](FoothillAddress address) {
    const Block* block = blockAt(lock, address);
    // A late unmap would take away whatever had been mapped there since.
    if (block != nullptr && block->kind != Block::Kind::kMapping) leases.push_back(block->lease);
  };
  if (const auto* launch = as<Launch>()) {
    lease(launch->workspace);
    for (const FoothillAddress address : launch->addresses) lease(address);
  } else if (const auto* copy = as<FoothillCopy>()) {
    lease(copy->to);
    lease(copy->from);
  } else if (const auto* fill = as<Fill>()) {
    lease(fill->address);
  } else if (const auto* exchange = as<Exchange>()) {
    for (const Exchange::Span& span : exchange->spans) lease(span.address);
  }
}

FoothillStatus Task::runOnBackend(FoothillQueue queue, FoothillReport* report) const noexcept {
  const FoothillBackend& backend = backends::active();
  if (const auto* launch = as<Launch>()) return launch->run(queue, report);
  if (const auto* copy = as<FoothillCopy>()) {
    if (copy->kind != kCopyWithinHost) return backend.copy(backend.self, queue, copy, report);
    std::memmove(std::bit_cast<void*>(copy->to), asPointer(copy->from), copy->width);
    return FOOTHILL_OK;
  }
  const auto* fill = as<Fill>();
  if (fill != nullptr && !fill->pinned) {
    return backend.fill(backend.self, queue, fill->address, fill->byte, fill->count, report);
  }
  const bool finishes = queue != nullptr && as<Wait>() == nullptr;
  const FoothillStatus status = finishes ? backend.finish(backend.self, queue, report) : FOOTHILL_OK;
  if (fill != nullptr) std::memset(std::bit_cast<void*>(fill->address), fill->byte, fill->count);
  return status;
}

}  // namespace foothill::runtime
