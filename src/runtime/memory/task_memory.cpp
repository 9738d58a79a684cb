#include "runtime/memory/task_memory.h"

#include "ir/overlap.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

// Calls visit(address, measure) for each piece of memory that the task names. measure() returns its ByteSpan.
template <class Visit>
void forEachPlace(const Task& task, Visit visit) {
  const auto run = [&](FoothillAddress address, uint64_t bytes) {
    visit(address, [&] { return ByteSpan{address, address + bytes}; });
  };
  if (const auto* launch = task.as<Launch>()) {
    run(launch->workspace, launch->executor->workspaceBytes());
    const FoothillGraph& graph = launch->executor->graph();
    for (int index = 0; index < graph.argumentCount; ++index) {
      const FoothillValue& view = graph.values[graph.arguments[index].value];
      const FoothillAddress address = launch->addresses[index];
      if (!isEmpty(shapeOf(view))) visit(address, [&] { return spanOf({view, address}); });
    }
  } else if (const auto* copy = task.as<FoothillCopy>()) {
    run(copy->to, copy->toPitch * (copy->height - 1) + copy->width);
    run(copy->from, copy->fromPitch * (copy->height - 1) + copy->width);
  } else if (const auto* fill = task.as<Fill>()) {
    run(fill->address, fill->count);
  } else if (const auto* write = task.as<WordWrite>()) {
    run(write->address, sizeof write->value);
  } else if (const auto* wait = task.as<Wait>(); wait != nullptr && wait->word) {
    run(wait->word->address, sizeof wait->word->value);
  } else if (const auto* exchange = task.as<Exchange>()) {
    for (const Exchange::Span& span : exchange->spans) run(span.address, span.bytes);
  } else if (const auto* kernel = task.as<CompiledKernel>()) {
    for (const FoothillAddress pointer : kernel->pointers) run(pointer, 0);
  }
}

}  // namespace

void leaseMemory(const Lock& lock, Task& task) {
  if (!task.leases.empty() || !task.inReservations.empty()) return;  // a captured task has done so
  forEachPlace(task, [&](FoothillAddress address, auto measure) {
    if (const Block* block = blockAt(lock, address); block != nullptr && block->kind != Block::Kind::kMapping) {
      task.leases.push_back(block->lease);
    } else if (isReserved(lock, address)) {
      const ByteSpan span = measure();
      task.inReservations.emplace_back(span.begin, span.end);
    }
  });
}

Leases holdMappings(const Lock& lock, const Task& task) {
  Leases held;
  for (const auto& [begin, end] : task.inReservations) {
    for (FoothillAddress address = begin; address < end;) {
      const Block* block = blockAt(lock, address);
      if (block == nullptr) {
        fail(FOOTHILL_FAULT, "it uses {}, which is no longer mapped; synchronise before aclrtUnmapMem",
             asPointer(address));
      }
      held.push_back(block->lease);
      address = block->address + block->paddedBytes;
    }
  }
  return held;
}

}  // namespace foothill::runtime
