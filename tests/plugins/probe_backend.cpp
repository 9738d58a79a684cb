// The toy backend, changed in the way that the environment variable PROBE names.
#include <dlfcn.h>
#include <foothill/backend.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace {

FoothillBackend toy;

FoothillStatus answer(FoothillReport* report, FoothillStatus status, const char* reason) {
  std::snprintf(report->message, sizeof report->message, "%s", reason);
  return status;
}

// As on a GPU, work given to a queue has not happened until `finish`.
using Pending = std::vector<std::function<FoothillStatus(FoothillReport*)>>;

FoothillStatus createQueue(void* /*self*/, int32_t /*device*/, FoothillQueue* queue, FoothillReport* /*report*/) {
  *queue = new Pending;
  return FOOTHILL_OK;
}

void destroyQueue(void* /*self*/, FoothillQueue queue) { delete static_cast<Pending*>(queue); }

FoothillStatus finish(void* /*self*/, FoothillQueue queue, FoothillReport* report) {
  FoothillStatus first = FOOTHILL_OK;
  for (const auto& work : std::exchange(*static_cast<Pending*>(queue), {})) {
    FoothillReport later{};
    const FoothillStatus status = work(first == FOOTHILL_OK ? report : &later);
    if (first == FOOTHILL_OK) first = status;
  }
  return first;
}

FoothillStatus defer(FoothillQueue queue, FoothillReport* report, Pending::value_type work) {
  if (queue == nullptr) return work(report);
  static_cast<Pending*>(queue)->push_back(std::move(work));
  return FOOTHILL_OK;
}

FoothillStatus deferredCopy(void* self, FoothillQueue queue, const FoothillCopy* copy, FoothillReport* report) {
  return defer(queue, report, [self, rows = *copy](FoothillReport* to) { return toy.copy(self, nullptr, &rows, to); });
}

FoothillStatus deferredFill(void* self, FoothillQueue queue, FoothillAddress address, uint8_t byte, uint64_t count,
                            FoothillReport* report) {
  return defer(queue, report, [=](FoothillReport* to) { return toy.fill(self, nullptr, address, byte, count, to); });
}

// A launch lives only for the call, so it runs at once, behind what was waiting.
FoothillStatus runInOrder(void* self, FoothillQueue queue, const FoothillLaunch* launch, FoothillReport* report) {
  const FoothillStatus status = finish(self, queue, report);
  return status != FOOTHILL_OK ? status : toy.run(self, nullptr, launch, report);
}

FoothillStatus faultLater(void* /*self*/, FoothillQueue queue, const FoothillLaunch* /*launch*/,
                          FoothillReport* report) {
  return defer(queue, report, [](FoothillReport* to) { return answer(to, FOOTHILL_FAULT, "found at the end"); });
}

FoothillStatus failWithOddText(void* /*self*/, FoothillQueue /*queue*/, const FoothillLaunch* /*launch*/,
                               FoothillReport* report) {
  constexpr std::string_view kOdd = "\"\\\n\xFF]";
  report->path = "a \"path\"\t";
  std::fill(std::begin(report->message), std::end(report->message), 'x');  // and no NUL
  kOdd.copy(report->message, kOdd.size());
  return FOOTHILL_FAILED;
}

FoothillStatus declineAll(void* /*self*/, const FoothillGraph* /*graph*/, const FoothillAddress* /*addresses*/,
                          FoothillPlan* /*plan*/, uint64_t* /*workspaceBytes*/, FoothillReport* report) {
  return answer(report, FOOTHILL_DECLINED, "it does nothing");
}

}  // namespace

const FoothillBackend* foothillGetBackend(FoothillReport* report) {
  const auto getToy = reinterpret_cast<decltype(&foothillGetBackend)>(
      dlsym(dlopen(TOY_BACKEND, RTLD_NOW | RTLD_LOCAL), "foothillGetBackend"));
  toy = *getToy(report);

  static struct {
    FoothillBackend table;
    void* futureMembers[4];
  } probe;
  FoothillBackend& table = probe.table = toy;
  const std::string_view change = std::getenv("PROBE");
  if (change == "no-start") {
    answer(report, FOOTHILL_FAILED, "no card was found");
    return nullptr;
  }
  if (change == "other-version") table.version = 99;
  if (change == "tiny-table") table.size = offsetof(FoothillBackend, allocate);
  if (change == "no-run") table.run = nullptr;
  if (change == "half-a-group") table.createQueue = createQueue;
  if (change == "newer-table") table.size = sizeof probe;
  if (change == "older-table") {
    table.size = offsetof(FoothillBackend, releasePlan);
    std::memset(&table.releasePlan, 0xFF, sizeof table - table.size);
  }
  if (change == "declining") table.plan = declineAll;
  if (change == "one-device") table.maxDevices = 1;
  if (change == "odd-text") {
    table.name = "na\"me\n";
    table.run = failWithOddText;
  }
  if (change.starts_with("deferring")) {
    table.createQueue = createQueue;
    table.destroyQueue = destroyQueue;
    table.finish = finish;
    table.copy = deferredCopy;
    table.fill = deferredFill;
    table.run = change == "deferring-a-fault" ? faultLater : runInOrder;
  }
  return &table;
}
