#include "backends/trace/backend.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <list>
#include <memory>
#include <nlohmann/json.hpp>

#include "backends/report.h"
#include "backends/trace/step_paths.h"
#include "backends/trace/trace_file.h"
#include "backends/trace/traffic.h"
#include "base/float_mode.h"
#include "base/fork.h"
#include "base/recent_errors.h"
#include "ir/values.h"

namespace foothill::backends {
namespace {

using Json = nlohmann::json;
using TraceClock = std::chrono::steady_clock;

// The wrapper always offers queues, since that is how it tells streams apart.
struct Track {
  FoothillQueue innerQueue = nullptr;
  int id = 0;
  std::string name;
  std::atomic<pid_t> namedIn = 0;  // a forked child names its tracks again
  std::atomic<bool> inUse = false;
};

// The wrapper keeps the inner table's `self`, so that whatever it does not trace needs no forwarding.
struct Tracer {
  FoothillBackend inner;
  TraceFile file;
  std::atomic<int> streams = 0;
  std::list<Track> blockingCalls = {};
  std::atomic<bool> failed = false;
};
Tracer* tracer = nullptr;

// Viewers drop slices that cross, so a blocking call takes the first track that no other thread is using.
Track& claimTrackForBlockingCall() {
  constexpr int kAfterStreams = 1'000'000'000;
  const PartLock lock(Part::kTrace);
  for (Track& track : tracer->blockingCalls) {
    if (!track.inUse.exchange(true)) return track;
  }
  const auto number = static_cast<int>(tracer->blockingCalls.size()) + 1;
  std::string name = number == 1 ? "blocking calls" : format("blocking calls {}", number);
  Track& track = tracer->blockingCalls.emplace_back();
  track.id = number == 1 ? 1 : kAfterStreams + number;
  track.name = std::move(name);
  track.inUse = true;
  return track;
}

void writeEvent(const Track& track, Json event) {
  event["pid"] = getpid();
  event["tid"] = track.id;
  tracer->file.append(event.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void nameTrack(Track& track) {
  if (track.namedIn.exchange(getpid()) == getpid()) return;
  writeEvent(track, {{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", track.name}}}});
}

double microseconds(TraceClock::duration time) { return std::chrono::duration<double, std::micro>(time).count(); }

// Runs `work` on the inner queue and writes it as a slice, with what `details` returns.
template <class Work, class Details>
FoothillStatus traced(FoothillQueue queue, const char* name, FoothillReport* report, Work work, Details details) {
  auto* chosen = static_cast<Track*>(queue);
  if (queue == nullptr && reported(report, [&] { chosen = &claimTrackForBlockingCall(); }) != FOOTHILL_OK) {
    return work(nullptr);
  }
  Track& track = *chosen;
  StepPaths steps;
  const auto start = TraceClock::now();
  const FoothillStatus status = work(track.innerQueue);
  const auto duration = TraceClock::now() - start;
  track.inUse = false;
  if (tracer->failed) return status;
  try {
    const StandardFloatMode noTraps;
    Json args = details();
    if (report->path != nullptr) args["path"] = steps.text(report->path);
    if (status != FOOTHILL_OK) args["error"] = messageOf(*report);
    nameTrack(track);
    writeEvent(track, {{"ph", "X"},
                       {"name", name},
                       {"cat", tracer->inner.name},
                       {"ts", microseconds(start.time_since_epoch())},
                       {"dur", microseconds(duration)},
                       {"args", std::move(args)}});
  } catch (const std::exception& error) {
    // The program's own work went well, so it is not failed for the sake of the trace.
    if (!tracer->failed.exchange(true)) recordFailure("FOOTHILL_TRACE ends early", error.what());
  }
  return status;
}

Json launchDetails(const FoothillLaunch& launch) {
  const FoothillGraph& graph = *launch.graph;
  Json details = {{"bytes", bytesMoved(launch)}, {"workspace", launch.workspaceBytes}};
  for (const FoothillArgument& argument : argumentsOf(graph)) {
    const FoothillValue& view = graph.values[argument.value];
    const Dims shape = shapeOf(view);
    const Dims strides = stridesOf(view);
    details[argument.name] =
        format("{} {}{}", dtypeOf(view), shape, isContiguous(shape, strides) ? "" : format(" strides {}", strides));
  }
  return details;
}

FoothillStatus tracedRun(void* self, FoothillQueue queue, const FoothillLaunch* launch, FoothillReport* report) {
  return traced(
      queue, launch->graph->name, report,
      [&](FoothillQueue inner) { return tracer->inner.run(self, inner, launch, report); },
      [&] { return launchDetails(*launch); });
}

FoothillStatus tracedCopy(void* self, FoothillQueue queue, const FoothillCopy* copy, FoothillReport* report) {
  const char* name = copy->kind == FOOTHILL_COPY_HOST_TO_DEVICE   ? "copy to device"
                     : copy->kind == FOOTHILL_COPY_DEVICE_TO_HOST ? "copy to host"
                                                                  : "copy on device";
  return traced(
      queue, name, report, [&](FoothillQueue inner) { return tracer->inner.copy(self, inner, copy, report); },
      [&] {
        return Json{{"bytes", copy->width * copy->height}};
      });
}

FoothillStatus tracedFill(void* self, FoothillQueue queue, FoothillAddress address, uint8_t byte, uint64_t count,
                          FoothillReport* report) {
  return traced(
      queue, "fill", report,
      [&](FoothillQueue inner) { return tracer->inner.fill(self, inner, address, byte, count, report); },
      [&] {
        return Json{{"bytes", count}};
      });
}

// A backend that defers its work spends its time here.
FoothillStatus tracedFinish(void* self, FoothillQueue queue, FoothillReport* report) {
  if (tracer->inner.finish == nullptr) return FOOTHILL_OK;
  return traced(
      queue, "finish", report, [&](FoothillQueue inner) { return tracer->inner.finish(self, inner, report); },
      [] { return Json::object(); });
}

FoothillStatus createTrack(void* self, int32_t device, FoothillQueue* queue, FoothillReport* report) {
  std::unique_ptr<Track> track;
  FoothillStatus status = reported(report, [&] {
    track = std::make_unique<Track>();
    const int number = ++tracer->streams;
    track->id = number + 1;
    track->name = format("stream {} on device {}", number, device);
  });
  if (status == FOOTHILL_OK && tracer->inner.createQueue != nullptr) {
    status = tracer->inner.createQueue(self, device, &track->innerQueue, report);
  }
  if (status != FOOTHILL_OK) return status;
  *queue = track.release();
  return FOOTHILL_OK;
}

void destroyTrack(void* self, FoothillQueue queue) {
  const std::unique_ptr<Track> track(static_cast<Track*>(queue));
  if (tracer->inner.destroyQueue != nullptr) tracer->inner.destroyQueue(self, track->innerQueue);
}

}  // namespace

FoothillStatus traceBeside(FoothillQueue queue, const char* name, const std::string& details, FoothillReport* report,
                           const std::function<void()>& work) noexcept {
  const auto run = [&](FoothillQueue /*inner*/) { return reported(report, work); };
  if (tracer == nullptr) return run(queue);
  return traced(queue, name, report, run, [&] { return Json{{"call", details}}; });
}

FoothillBackend withTracing(const FoothillBackend& inner, const std::string& path) {
  tracer = new Tracer{inner, TraceFile(path)};
  FoothillBackend table = inner;
  table.copy = tracedCopy;
  table.fill = tracedFill;
  table.run = tracedRun;
  table.createQueue = createTrack;
  table.destroyQueue = destroyTrack;
  table.finish = tracedFinish;
  return table;
}

}  // namespace foothill::backends
