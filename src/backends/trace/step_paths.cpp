#include "backends/trace/step_paths.h"

#include <cstring>

#include "base/format.h"

namespace foothill::backends {

void StepPaths::add(const char* path) {
  if (path == nullptr) return;
  if (outer_ != nullptr) outer_->add(path);
  if (runs_.empty() || std::strcmp(runs_.back().path, path) != 0) runs_.push_back({path, 0});
  ++runs_.back().count;
}

std::string StepPaths::text(const char* reported) const {
  if (runs_.empty()) return reported != nullptr ? reported : "";
  std::string text;
  for (const auto& [path, count] : runs_) {
    text.append(text.empty() ? "" : "; ").append(path).append(count > 1 ? format(" x {}", count) : "");
  }
  return text;
}

}  // namespace foothill::backends
