#include "check/timeline.h"

#include <algorithm>

namespace foothill::check {
namespace {

constexpr std::chrono::milliseconds kCallbackPatience{500};

// A mark's notes are its clock, from when its Record is no longer held.
const VectorClock* clockOf(const runtime::Mark& mark) { return static_cast<const VectorClock*>(mark.notes.get()); }

// A mark can be reached without a record, as when its event is destroyed.
bool isDecided(const runtime::Mark& mark) { return mark.notes || mark.reached; }

bool isReady(const Timeline::Step& step) { return !step.awaits || isDecided(*step.awaits); }

uint64_t positionIn(const VectorClock& clock, int32_t stream) {
  const auto found = clock.find(stream);
  return found != clock.end() ? found->second : 0;
}

}  // namespace

Timeline::Step Timeline::stepOf(std::optional<int32_t> stream, const runtime::Task& task, Site site) {
  Step step{stream, task.position, std::move(site), accessesOf(task)};
  if (const auto* record = task.as<runtime::Record>()) step.records = record->mark;
  if (const auto* wait = task.as<runtime::Wait>()) {
    step.awaits = wait->mark;
    step.records = wait->waitsOver;
  }
  step.holdsUpForHost = task.holdsUpForHost();
  step.callsHost = step.holdsUpForHost || task.as<runtime::Callback>() != nullptr;
  return step;
}

template <class Visit>
void Timeline::forEachConflict(const Step& step, Visit visit) {
  const auto own = step.stream ? lanes_.find(*step.stream) : lanes_.end();
  for (const Access& access : step.accesses) {
    for (const auto& [stream, lane] : lanes_) {
      if (stream == step.stream) continue;
      const uint64_t ordered = own != lanes_.end() ? positionIn(*own->second.after, stream) : 0;
      for (const Use* use : lane.uses.conflictsWith(access, ordered)) visit(access, *use);
    }
  }
}

template <class Visit>
void Timeline::forEachGateBefore(const Use& use, Visit visit) {
  for (auto& [stream, lane] : lanes_) {
    const uint64_t last = stream == use.stream ? use.position : positionIn(*use.after, stream);
    for (Gate& gate : lane.gates) {
      if (gate.position <= last) visit(gate, gate.position <= lane.ended);
    }
  }
}

void Timeline::outwaitCallbacks(runtime::Lock& lock, const Step& step) {
  if (!hasPendingCallback()) return;
  const auto forEachOpenQuestion = [&](auto visit) {
    forEachConflict(step, [&](const Access& /*access*/, const Use& use) {
      forEachGateBefore(use, [&](Gate& gate, bool returned) {
        if (!returned && !gate.waitsForHost) visit(gate);
      });
    });
  };
  const auto allReturned = [&] {
    bool open = false;
    forEachOpenQuestion([&](const Gate& /*gate*/) { open = true; });
    return !open;
  };
  if (lock.waitUntil(allReturned, runtime::Clock::now() + kCallbackPatience)) return;
  forEachOpenQuestion([](Gate& gate) { gate.waitsForHost = true; });
}

void Timeline::judge(const Step& step) {
  bool reported = false;
  forEachConflict(step, [&](const Access& access, const Use& use) {
    bool excused = reported;
    forEachGateBefore(use,
                      [&](const Gate& gate, bool returned) { excused = excused || gate.waitsForHost || !returned; });
    if (excused) return;
    reported = true;
    onConflict_(step, access, use);
  });
}

// Closed streams are left out, so that clocks do not grow for ever.
void Timeline::mergeInto(VectorClock& clock, const runtime::Mark& mark) const {
  if (const VectorClock* other = clockOf(mark)) {
    for (const auto& [stream, position] : *other) clock[stream] = std::max(clock[stream], position);
  }
  std::erase_if(clock, [&](const auto& entry) { return !lanes_.contains(entry.first); });
}

void Timeline::apply(Lane& lane, const Step& step) {
  const int32_t stream = step.stream.value_or(0);
  if (step.awaits) {
    VectorClock after = *lane.after;
    mergeInto(after, *step.awaits);
    lane.after = std::make_shared<VectorClock>(std::move(after));
  }
  judge(step);
  for (const Access& access : step.accesses) lane.uses.add({access, step.site, stream, step.position, lane.after});
  if (step.holdsUpForHost) lane.gates.push_back({step.position});
  if (!step.records && !step.callsHost) return;

  auto now = std::make_shared<VectorClock>(*lane.after);
  (*now)[stream] = step.position;
  // A callback may tell any thread that the work before it is over. Counting from now keeps timing out of it.
  if (step.callsHost) learn(*now);
  if (step.records) {
    mergeInto(*now, *step.records);
    step.records->notes = std::move(now);
  }
}

void Timeline::add(Step step) {
  releaseHeld();
  if (!step.stream) return judge(step);
  Lane& lane = lanes_[*step.stream];
  if (lane.held.empty() && isReady(step)) {
    apply(lane, step);
    releaseHeld();
  } else {
    lane.held.push_back(std::move(step));
    ++heldSteps_;
  }
}

void Timeline::releaseHeld() {
  for (size_t before = 0; heldSteps_ != 0 && heldSteps_ != before;) {
    before = heldSteps_;
    for (auto& [stream, lane] : lanes_) {
      while (!lane.held.empty() && isReady(lane.held.front())) {
        apply(lane, lane.held.front());
        lane.held.pop_front();
        --heldSteps_;
      }
    }
  }
}

void Timeline::learn(const VectorClock& clock) {
  for (const auto& [stream, position] : clock) {
    const auto found = lanes_.find(stream);
    if (found == lanes_.end() || found->second.known >= position) continue;
    found->second.known = position;
    found->second.uses.forgetUpTo(position);
    onKnown_(stream, position);
  }
}

void Timeline::ended(int32_t stream, uint64_t position) {
  releaseHeld();
  const auto found = lanes_.find(stream);
  if (found == lanes_.end()) return;
  found->second.ended = position;
  std::deque<Gate>& gates = found->second.gates;
  const auto gate =
      std::partition_point(gates.begin(), gates.end(), [&](const Gate& g) { return g.position < position; });
  if (gate != gates.end() && gate->position == position && !gate->waitsForHost) gates.erase(gate);
}

void Timeline::witness(const runtime::Mark& mark) {
  releaseHeld();
  const VectorClock* clock = clockOf(mark);
  if (clock == nullptr) return;
  learn(*clock);
  for (const auto& [stream, position] : *clock) {
    const auto found = lanes_.find(stream);
    if (found == lanes_.end()) continue;
    std::deque<Gate>& gates = found->second.gates;
    while (!gates.empty() && gates.front().position <= position) gates.pop_front();
  }
}

void Timeline::close(int32_t stream) {
  const auto found = lanes_.find(stream);
  if (found == lanes_.end()) return;
  heldSteps_ -= found->second.held.size();
  lanes_.erase(found);
  onKnown_(stream, UINT64_MAX);
}

bool Timeline::isKnownOver(int32_t stream, uint64_t position) const {
  const auto found = lanes_.find(stream);
  return found == lanes_.end() || found->second.known >= position;
}

std::optional<Use> Timeline::anyUseOf(const Footprint& bytes) const {
  for (const auto& [stream, lane] : lanes_) {
    const std::vector<const Use*> found = lane.uses.conflictsWith({"", bytes.begin, bytes, true, false}, 0);
    if (!found.empty()) return *found.front();
    for (const Step& step : lane.held) {
      for (const Access& access : step.accesses) {
        if (intersect(access.bytes, bytes)) return Use{access, step.site, stream, step.position};
      }
    }
  }
  return {};
}

const Timeline::Step* Timeline::obstacleTo(const runtime::Mark& mark) {
  releaseHeld();
  const runtime::Mark* wanted = &mark;
  const Step* obstacle = nullptr;
  // Streams that wait for each other would lead round in a circle.
  for (size_t hops = 0; hops <= lanes_.size() && !isDecided(*wanted); ++hops) {
    const auto holder = std::find_if(lanes_.begin(), lanes_.end(), [&](const auto& entry) {
      const std::deque<Step>& held = entry.second.held;
      return std::any_of(held.begin(), held.end(), [&](const Step& step) { return step.records.get() == wanted; });
    });
    if (holder == lanes_.end()) break;
    obstacle = &holder->second.held.front();
    wanted = obstacle->awaits.get();
  }
  return obstacle;
}

bool Timeline::hasPendingCallback() const {
  return std::any_of(lanes_.begin(), lanes_.end(), [](const auto& entry) {
    return !entry.second.gates.empty() && entry.second.gates.back().position > entry.second.ended;
  });
}

}  // namespace foothill::check
