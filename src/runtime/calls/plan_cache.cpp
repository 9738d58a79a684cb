#include "runtime/calls/plan_cache.h"

#include <algorithm>

#include "base/log.h"
#include "base/settings.h"

namespace foothill::runtime {
namespace {

constexpr size_t kMostPlansKept = 1024;
constexpr int kMostValuesKept = 128;
// Calls on long lists, such as an optimiser's, have larger plans and so fewer places.
constexpr size_t kLongKeyWords = 128;
constexpr size_t kPlacesForEachLong = 8;
constexpr int kMostValuesOfLong = 512;

// Each key has one place, and takes it from whatever was there. A thread that looks at an entry takes it out
// meanwhile, so that no other can free it; one that finds the place empty just plans again.
constinit std::atomic<PlannedCall*> keptPlans[kMostPlansKept];

// Outside backends are promised a plan for each call, and the debug log a graph.
size_t placesInUse() {
  static const size_t kPlaces = settings().backend == BackendKind::kCpu && !logs(LogLevel::kDebug)
                                    ? std::min(settings().cacheLimit, kMostPlansKept)
                                    : 0;
  return kPlaces;
}

bool isLong(const CallKey& key) { return key.words().size() > kLongKeyWords; }

// Null if the call is not to be kept.
std::atomic<PlannedCall*>* placeOf(const CallKey& key) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const size_t places = isLong(key) ? placesInUse() / kPlacesForEachLong : placesInUse();
  return places == 0 || !key.isWhole() ? nullptr : &keptPlans[(key.hash() * kGoldenRatio >> 32) * places >> 32];
}

void put(std::atomic<PlannedCall*>& place, PlannedCall::Ref call) {
  const PlannedCall::Ref displaced(place.exchange(call.release(), std::memory_order_acq_rel));
}

}  // namespace

PlannedCall::Ref findPlanned(const CallKey& key) {
  std::atomic<PlannedCall*>* const place = placeOf(key);
  PlannedCall::Ref kept(place == nullptr ? nullptr : place->exchange(nullptr, std::memory_order_acq_rel));
  if (!kept) return nullptr;
  const std::span<const uint64_t> words = key.words();
  if (!std::equal(words.begin(), words.end(), kept->key().begin(), kept->key().end())) return nullptr;
  put(*place, kept->share());
  return kept;
}

void keepPlanned(const CallKey& key, PlannedCall& call) {
  std::atomic<PlannedCall*>* const place = placeOf(key);
  if (place == nullptr || call.graph().data().valueCount > (isLong(key) ? kMostValuesOfLong : kMostValuesKept)) return;
  call.setKey(key.words());
  put(*place, call.share());
}

}  // namespace foothill::runtime
