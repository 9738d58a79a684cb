#include "check/timeline.h"

#include <algorithm>

namespace foothill::check {
namespace {

constexpr std::chrono::milliseconds kCallbackPatience{500};
// So few are quicker to search than to choose among.
constexpr size_t kFewLanes = 4;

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
  Step step{stream, task.position, site, accessesOf(task)};
  if (const auto* record = task.as<runtime::Record>()) step.records = record->mark;
  if (const auto* wait = task.as<runtime::Wait>()) {
    step.awaits = wait->mark;
    step.records = wait->waitsOver;
    step.endsByItself = wait->seconds > 0 || wait->word.has_value();
  }
  step.isKernel = task.as<runtime::CompiledKernel>() != nullptr;
  step.holdsUpForHost = task.holdsUpForHost();
  step.callsHost = step.holdsUpForHost || task.as<runtime::Callback>() != nullptr;
  return step;
}

template <class Search>
const Use* Timeline::searchLanes(const Access& access, Search search) {
  if (const auto near = busyLanes_.size() > kFewLanes ? finder_.near(access, busyLanes_.size()) : std::nullopt) {
    for (const int32_t stream : *near) {
      if (const Use* use = search(stream, lanes_.at(stream))) return use;
    }
    return nullptr;
  }
  for (const auto& [stream, lane] : busyLanes_) {
    if (const Use* use = search(stream, *lane)) return use;
  }
  return nullptr;
}

template <class Found>
void Timeline::findConflict(const Step& step, const Uses::Filter& filter, Found found) {
  const auto own = step.stream ? lanes_.find(*step.stream) : lanes_.end();
  for (const Access& access : step.accesses) {
    const Use* use = searchLanes(access, [&](int32_t stream, const Lane& lane) {
      const uint64_t ordered = own != lanes_.end() ? positionIn(*own->second.after, stream) : 0;
      return stream == step.stream ? nullptr : lane.conflictWith(access, std::max(ordered, lane.known), filter);
    });
    if (use != nullptr) return found(access, *use);
  }
}

template <class Visit>
void Timeline::forEachGateBefore(const Use& use, Visit visit) {
  for (auto& [stream, lane] : gatedLanes_) {
    const uint64_t last = stream == use.stream ? use.position : positionIn(*use.after, stream);
    for (Gate& gate : lane->gates) {
      if (gate.position > last) break;
      visit(gate, gate.position <= lane->ended);
    }
  }
}

void Timeline::outwaitCallbacks(runtime::Lock& lock, const Step& step) {
  if (!hasPendingCallback()) return;
  const auto forEachOpenQuestion = [&](auto visit) {
    const auto visitGates = [&](const Use& use) {
      forEachGateBefore(use, [&](Gate& gate, bool returned) {
        if (!returned && !gate.waitsForHost) visit(gate);
      });
      return false;
    };
    findConflict(step, visitGates, [](const Access& /*access*/, const Use& /*use*/) {});
  };
  const auto allReturned = [&] {
    bool open = false;
    forEachOpenQuestion([&](const Gate& /*gate*/) { open = true; });
    return !open;
  };
  if (lock.waitUntil(allReturned, runtime::Clock::now() + kCallbackPatience)) return;
  forEachOpenQuestion([](Gate& gate) { gate.waitsForHost = true; });
}

bool Timeline::hasExcuse(const Use& use) {
  bool excused = false;
  forEachGateBefore(use, [&](const Gate& gate, bool returned) { excused = excused || gate.waitsForHost || !returned; });
  return excused;
}

void Timeline::judge(const Step& step) {
  const auto hasNoExcuse = [&](const Use& use) { return !hasExcuse(use); };
  findConflict(step, std::cref(hasNoExcuse),
               [&](const Access& access, const Use& use) { onConflict_(step, access, use); });
}

// Streams that are closed or idle are left out, so that clocks do not grow for ever.
void Timeline::mergeInto(VectorClock& clock, const runtime::Mark& mark) const {
  if (const VectorClock* other = clockOf(mark)) {
    for (const auto& [stream, position] : *other) clock[stream] = std::max(clock[stream], position);
  }
  std::erase_if(clock, [&](const auto& entry) { return !busyLanes_.contains(entry.first); });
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
  if (step.isKernel) awaitKernel(lane, step);
  if (step.holdsUpForHost) {
    gatedLanes_[stream] = &lane;
    lane.gates.push_back({step.position});
  }
  if (!step.records && !step.callsHost) return;

  auto now = std::make_shared<VectorClock>(*lane.after);
  (*now)[stream] = step.position;
  // A callback may tell any thread that the work before it is over. Counting from now keeps timing out of it.
  if (step.callsHost) learn(*now);
  if (step.records) {
    mergeInto(*now, *step.records);
    step.records->notes = std::move(now);
    wakeHoldersOf(*step.records);
  }
}

void Timeline::add(Step step) {
  releaseHeld();
  if (!step.stream) return judge(step);
  Lane& lane = lanes_[*step.stream];
  lane.added = step.position;
  busyLanes_[*step.stream] = &lane;
  for (const Access& access : step.accesses) finder_.add(access, *step.stream, step.position);
  if (lane.held.empty() && isReady(step)) {
    apply(lane, step);
    releaseHeld();
  } else {
    for (const Access& access : step.accesses) lane.heldUses.add({access, step.site, *step.stream, step.position});
    if (lane.held.empty()) woken_.insert(*step.stream);
    lane.held.push_back(std::move(step));
    ++heldSteps_;
  }
}

void Timeline::wakeHoldersOf(const runtime::Mark& mark) noexcept {
  if (const auto holders = holders_.extract(&mark)) woken_.merge(holders.mapped());
}

void Timeline::stopHolding(int32_t stream, const Lane& lane) {
  const auto holders = lane.held.empty() ? holders_.end() : holders_.find(lane.held.front().awaits.get());
  if (holders == holders_.end()) return;
  holders->second.erase(stream);
  if (holders->second.empty()) holders_.erase(holders);
}

void Timeline::releaseHeld() {
  while (!woken_.empty()) {
    const int32_t stream = *woken_.begin();
    Lane& lane = lanes_.at(stream);
    stopHolding(stream, lane);
    // A wait that has ended without its mark has timed out.
    while (!lane.held.empty() && (isReady(lane.held.front()) || lane.held.front().position <= lane.ended)) {
      apply(lane, lane.held.front());
      lane.heldUses.forgetUpTo(lane.held.front().position);
      lane.held.pop_front();
      --heldSteps_;
    }
    if (!lane.held.empty()) holders_[lane.held.front().awaits.get()].insert(stream);
    woken_.erase(stream);
  }
}

void Timeline::awaitKernel(const Lane& lane, const Step& step) {
  auto after = std::make_shared<VectorClock>(*lane.after);
  for (const auto& [stream, other] : lanes_) (*after)[stream] = std::max((*after)[stream], other.known);
  const int32_t stream = step.stream.value_or(0);
  kernels_.emplace(std::pair(stream, step.position), Use{{}, step.site, stream, step.position, after});
}

void Timeline::endKernels(int32_t stream, uint64_t upTo) {
  if (kernels_.empty()) return;
  kernels_.erase(kernels_.lower_bound({stream, 0}), kernels_.upper_bound({stream, upTo}));
  if (!kernels_.empty()) return;
  for (auto& [number, lane] : lanes_) lane.forgetKnown();
}

Site Timeline::siteOfKernel(const runtime::KernelTurn& turn) {
  releaseHeld();
  return kernels_.at({turn.stream, turn.position}).site;
}

void Timeline::addToKernel(const runtime::KernelTurn& turn, const std::vector<Access>& accesses) {
  releaseHeld();
  if (isKnownOver(turn.stream, turn.position)) return;
  Use kernel = kernels_.at({turn.stream, turn.position});
  const Uses::Filter isUnordered = [&](const Use& use) {
    return positionIn(*use.after, turn.stream) < turn.position && !hasExcuse(use) && !hasExcuse(kernel);
  };
  const Use* conflict = nullptr;
  for (const Access& access : accesses) {
    for (auto lane = lanes_.begin(); lane != lanes_.end() && conflict == nullptr; ++lane) {
      if (lane->first == turn.stream) continue;
      conflict = lane->second.conflictWith(access, positionIn(*kernel.after, lane->first), isUnordered);
      if (conflict != nullptr) onConflict_({turn.stream, turn.position, kernel.site}, access, *conflict);
    }
  }
  for (const Access& access : accesses) {
    kernel.access = access;
    lanes_.at(turn.stream).kernelUses.add(kernel);
    finder_.add(access, turn.stream, turn.position);
  }
}

void Timeline::retireIfIdle(int32_t stream) {
  const auto found = busyLanes_.find(stream);
  if (found == busyLanes_.end()) return;
  if (found->second->gates.empty()) gatedLanes_.erase(stream);
  if (found->second->isIdle()) busyLanes_.erase(found);
}

void Timeline::learn(const VectorClock& clock) {
  for (const auto& [stream, position] : clock) {
    const auto found = lanes_.find(stream);
    if (found == lanes_.end() || found->second.known >= position) continue;
    found->second.known = position;
    if (kernels_.empty()) found->second.forgetKnown();
    onKnown_(stream, position);
  }
}

void Timeline::ended(int32_t stream, uint64_t position) {
  const auto found = lanes_.find(stream);
  if (found != lanes_.end()) found->second.ended = position;
  if (found != lanes_.end() && !found->second.held.empty()) woken_.insert(stream);
  releaseHeld();
  if (found == lanes_.end()) return;
  endKernels(stream, position);
  std::deque<Gate>& gates = found->second.gates;
  const auto gate =
      std::partition_point(gates.begin(), gates.end(), [&](const Gate& g) { return g.position < position; });
  if (gate != gates.end() && gate->position == position && !gate->waitsForHost) gates.erase(gate);
  retireIfIdle(stream);
}

void Timeline::followAllThatBegan(runtime::Mark& mark) {
  auto clock = std::make_shared<VectorClock>();
  for (const auto& [stream, lane] : busyLanes_) {
    const uint64_t applied = lane->held.empty() ? lane->added : lane->held.front().position - 1;
    (*clock)[stream] = std::min(lane->ended + 1, applied);
  }
  mark.notes = std::move(clock);
  wakeHoldersOf(mark);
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
    retireIfIdle(stream);
  }
}

void Timeline::close(int32_t stream) {
  const auto found = lanes_.find(stream);
  if (found == lanes_.end()) return;
  heldSteps_ -= found->second.held.size();
  stopHolding(stream, found->second);
  woken_.erase(stream);
  gatedLanes_.erase(stream);
  busyLanes_.erase(stream);
  lanes_.erase(found);
  endKernels(stream, UINT64_MAX);
  onKnown_(stream, UINT64_MAX);
}

bool Timeline::isKnownOver(int32_t stream, uint64_t position) const {
  const auto found = lanes_.find(stream);
  return found == lanes_.end() || found->second.known >= position;
}

const Use* Timeline::anyUseOf(const Footprint& bytes) {
  const Access access{"", bytes.begin, bytes, true, false};
  return searchLanes(access, [&](int32_t /*stream*/, const Lane& lane) {
    const Use* use = lane.conflictWith(access, lane.known);
    return use != nullptr ? use : lane.heldUses.conflictWith(access, 0);
  });
}

const Timeline::Step* Timeline::obstacleTo(const runtime::Mark& mark) {
  releaseHeld();
  const runtime::Mark* wanted = &mark;
  const Step* obstacle = nullptr;
  // Streams that wait for each other would lead round in a circle.
  for (size_t hops = 0; heldSteps_ > 0 && hops <= busyLanes_.size() && !isDecided(*wanted); ++hops) {
    const auto holder = std::find_if(busyLanes_.begin(), busyLanes_.end(), [&](const auto& entry) {
      const std::deque<Step>& held = entry.second->held;
      return std::any_of(held.rbegin(), held.rend(), [&](const Step& step) { return step.records.get() == wanted; });
    });
    if (holder == busyLanes_.end()) break;
    obstacle = &holder->second->held.front();
    if (obstacle->endsByItself) return nullptr;
    wanted = obstacle->awaits.get();
  }
  return obstacle;
}

bool Timeline::hasPendingCallback() const {
  return std::any_of(gatedLanes_.begin(), gatedLanes_.end(), [](const auto& entry) {
    return !entry.second->gates.empty() && entry.second->gates.back().position > entry.second->ended;
  });
}

}  // namespace foothill::check
