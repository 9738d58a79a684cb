#include "check/leaks.h"

#include <algorithm>

namespace foothill::check {
namespace {

constexpr size_t kMostPlacesShown = 10;

// Gathers the leaks of one kind by the place that made them.
class Leaks {
 public:
  explicit Leaks(Warning kind) : kind_(kind) {}

  // `what` is such as "aclTensor never destroyed".
  void add(Site site, const std::string& what, uint64_t bytes = 0) {
    if (isSuppressed(kind_, site)) return;
    const auto [entry, isNew] = positions_.try_emplace({site, what}, groups_.size());
    if (isNew) groups_.push_back({site, what});
    ++groups_[entry->second].count;
    groups_[entry->second].bytes += bytes;
  }

  void show() {
    std::stable_sort(groups_.begin(), groups_.end(), [](const Group& a, const Group& b) {
      return std::pair(a.bytes, a.count) > std::pair(b.bytes, b.count);
    });
    std::vector<std::pair<Site, std::string>> places;
    uint64_t unshown = 0;
    for (const Group& group : groups_) {
      const std::string size = group.bytes > 0 ? format(", with {} bytes in all", group.bytes) : "";
      if (places.size() < kMostPlacesShown) {
        places.emplace_back(group.site, format("{} x {}{}", group.count, group.what, size));
      } else {
        unshown += group.count;
      }
    }
    if (unshown > 0) places.emplace_back(thisCall("elsewhere"), format("{} more", unshown));
    warn(kind_, places);
  }

 private:
  struct Group {
    Site site;
    std::string what;
    uint64_t count = 0;
    uint64_t bytes = 0;
  };

  Warning kind_;
  std::vector<Group> groups_;
  std::map<std::pair<Site, std::string>, size_t> positions_;
};

// aclCreateTensor makes an aclTensor, and so on.
std::string typeMadeBy(std::string_view call) { return format("acl{}", call.substr(std::size("aclCreate") - 1)); }

}  // namespace

void warnOfLeaks(const runtime::Lock& lock, const Allocations& allocations, const Handles& handles) {
  Leaks memory(Warning::kLeakedMemory);
  Leaks descriptors(Warning::kLeakedDescriptor);
  Leaks executors(Warning::kLeakedExecutor);
  for (const Allocation* allocation : allocations.live()) {
    memory.add(allocation->madeAt, format("{} never freed", allocation->kindName()), allocation->bytes);
  }
  for (const auto& [handle, life] : handles.live()) {
    const char* const call = life.madeAt->call;
    if (isExecutor(handle)) {
      executors.add(life.madeAt, format("aclOpExecutor from {}GetWorkspaceSize {}", call,
                                        life.wasLaunched ? "never destroyed" : "neither launched nor destroyed"));
    } else {
      descriptors.add(life.madeAt, format("{} never destroyed", typeMadeBy(call)));
    }
  }
  for (Leaks* leaks : {&memory, &descriptors, &executors}) leaks->show();

  std::vector<std::pair<Site, std::string>> faults;
  const Site atExit = thisCall("at exit");
  for (const auto& [stream, text] : runtime::inquiry::uncollectedFaults(lock)) {
    faults.emplace_back(atExit, format("no synchronise of stream {} collected this: {}", stream, text));
  }
  if (!isSuppressed(Warning::kLostFault, atExit)) warn(Warning::kLostFault, faults);
}

}  // namespace foothill::check
