#include "runtime/state/task.h"

#include <cstring>

#include "backends/select.h"
#include "backends/trace/step_paths.h"
#include "runtime/state/block.h"

namespace foothill::runtime {
namespace {

FoothillStatus runRecorded(const char* call, const recording::Label& label, const Launch& launch, FoothillQueue queue,
                           FoothillReport* report) noexcept {
  backends::StepPaths steps;
  const auto start = backends::Activity::Clock::now();
  const FoothillStatus status = launch.run(queue, report);
  recording::note(call, label, start, [&] { return steps.text(report->path); });
  return status;
}

template <class... Parameters>
void addTiming(std::function<void(Parameters...)>& work, const char* call, const recording::Label& label) {
  work = [call, label, run = std::move(work)](Parameters... arguments) {
    const auto start = backends::Activity::Clock::now();
    run(arguments...);
    recording::note(call, label, start, [] { return std::string(); });
  };
}

}  // namespace

void Task::record(const recording::Label& given) {
  label = given;
  if (auto* kernel = std::get_if<CompiledKernel>(&work)) addTiming(kernel->run, call, given);
  if (auto* exchange = std::get_if<Exchange>(&work); exchange != nullptr && exchange->run) {
    addTiming(exchange->run, call, given);
  }
}

FoothillStatus Task::runOnBackend(FoothillQueue queue, FoothillReport* report) const noexcept {
  const FoothillBackend& backend = backends::active();
  if (const auto* launch = as<Launch>()) {
    return label ? runRecorded(call, *label, *launch, queue, report) : launch->run(queue, report);
  }
  const auto* copy = as<FoothillCopy>();
  if (copy != nullptr && copy->kind != kCopyWithinHost) return backend.copy(backend.self, queue, copy, report);
  const auto* fill = as<Fill>();
  if (fill != nullptr && !fill->pinned) {
    return backend.fill(backend.self, queue, fill->address, fill->byte, fill->count, report);
  }
  const bool finishes = queue != nullptr && as<Wait>() == nullptr;
  const FoothillStatus status = finishes ? backend.finish(backend.self, queue, report) : FOOTHILL_OK;
  if (fill != nullptr) std::memset(std::bit_cast<void*>(fill->address), fill->byte, fill->count);
  for (uint64_t row = 0; copy != nullptr && row < copy->height; ++row) {
    std::memmove(std::bit_cast<void*>(copy->to + row * copy->toPitch), asPointer(copy->from + row * copy->fromPitch),
                 copy->width);
  }
  const auto* write = as<WordWrite>();
  if (write == nullptr || status != FOOTHILL_OK) return status;
  // Not on the queue, which might read the value after this task is gone.
  const FoothillCopy word{
      FOOTHILL_COPY_HOST_TO_DEVICE, write->address, std::bit_cast<uint64_t>(&write->value), 8, 8, 8, 1};
  return backend.copy(backend.self, nullptr, &word, report);
}

}  // namespace foothill::runtime
