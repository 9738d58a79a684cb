#include "triton/wheel/cache.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "base/settings.h"

namespace foothill::triton {
namespace {

constexpr size_t kLongestFileStem = 150;

fs::path tritonFolder(const char* setting, const char* name) {
  if (const char* chosen = std::getenv(setting)) return fs::absolute(chosen);
  const char* home = std::getenv("TRITON_HOME");
  if (home == nullptr) home = std::getenv("HOME");
  const passwd* user = home == nullptr ? getpwuid(getuid()) : nullptr;
  return fs::absolute(home != nullptr ? home : user != nullptr ? user->pw_dir : ".") / ".triton" / name;
}

// One in each folder that has it.
std::vector<fs::path> filesUnder(const fs::path& parent, std::string_view kernel, std::string_view extension) {
  const std::string name = std::string(kernel.substr(0, kLongestFileStem)).append(extension);
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& folder : fs::directory_iterator(parent, absent)) {
    if (fs::exists(folder.path() / name, absent)) files.push_back(folder.path() / name);
  }
  return files;
}

}  // namespace

fs::path cacheFolder() { return tritonFolder("TRITON_CACHE_DIR", "cache"); }

fs::path findInCache(const fs::path& cache, std::string_view kernel, std::string_view extension,
                     std::string_view content) {
  std::vector<std::pair<fs::file_time_type, fs::path>> candidates;
  // Another process may move or remove any of these at any time.
  std::error_code gone;
  for (const fs::path& parent : {cache / ".block-staging", cache}) {
    for (const fs::path& file : filesUnder(parent, kernel, extension)) {
      if (fs::file_size(file, gone) == content.size()) candidates.emplace_back(fs::last_write_time(file, gone), file);
    }
  }
  std::ranges::sort(candidates, std::greater());
  for (const auto& [time, file] : candidates) {
    if (readFile(file) == content) return file;
  }
  return {};
}

bool isOverridden(std::string_view kernel, std::string_view extension) {
  const std::string_view setting = variable("TRITON_KERNEL_OVERRIDE");
  return !setting.empty() && setting != "0" &&
         !filesUnder(tritonFolder("TRITON_OVERRIDE_DIR", "override"), kernel, extension).empty();
}

}  // namespace foothill::triton
