#include "check/handles.h"

#include <algorithm>

namespace foothill::check {
namespace {

constexpr size_t kMostClosedRemembered = 32768;

}  // namespace

void Handles::close(const void* handle, Site site) {
  closed_.push_back(handle);
  lives_[handle].closedAt = site;
  if (closed_.size() <= kMostClosedRemembered) return;
  lives_.erase(closed_.front());
  closed_.pop_front();
}

void Handles::noteLaunch(const void* executor) {
  if (const auto found = lives_.find(executor); found != lives_.end()) found->second.wasLaunched = true;
}

Site Handles::originOf(const void* handle) const {
  const auto found = lives_.find(handle);
  return found != lives_.end() ? found->second.madeAt : nullptr;
}

Earlier Handles::endOf(const void* handle) const {
  const auto found = lives_.find(handle);
  const Site site = found != lives_.end() ? found->second.closedAt : nullptr;
  return {site != nullptr && std::string_view(site->call).starts_with("aclnn") ? "used up by" : "destroyed by", site};
}

std::vector<std::pair<const void*, Handles::Life>> Handles::live() const {
  std::vector<std::pair<const void*, Life>> open;
  for (const auto& [handle, life] : lives_) {
    if (life.closedAt == nullptr) open.emplace_back(handle, life);
  }
  std::sort(open.begin(), open.end(), [](const auto& a, const auto& b) { return a.second.number < b.second.number; });
  return open;
}

}  // namespace foothill::check
