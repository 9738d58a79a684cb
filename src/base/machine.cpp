#include "base/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>

namespace foothill {
namespace {

bool listsWord(const std::string& commaList, const std::string& word) {
  return ("," + commaList + ",").find("," + word + ",") != std::string::npos;
}

// 0 for a file that is absent, or that says "max" or -1.
uint64_t positiveNumberIn(std::istream&& file) {
  int64_t number = 0;
  return file >> number && number > 0 ? number : 0;
}

void tightenBy(const std::string& folder, ContainerLimits& limits) {
  for (const char* name : {"/memory.max", "/memory.high", "/memory.limit_in_bytes"}) {
    if (const uint64_t bytes = positiveNumberIn(std::ifstream(folder + name)))
      limits.bytes = std::min(limits.bytes, bytes);
  }
  const auto share = [&](uint64_t quota, uint64_t period) {
    if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, (quota + period - 1) / period);
  };
  share(positiveNumberIn(std::ifstream(folder + "/cpu.cfs_quota_us")),
        positiveNumberIn(std::ifstream(folder + "/cpu.cfs_period_us")));
  uint64_t quota = 0;
  uint64_t period = 0;
  if (std::ifstream(folder + "/cpu.max") >> quota >> period) share(quota, period);
}

// The process's group in the hierarchy of that controller, or in the unified one if it is empty.
std::string groupOf(const std::string& root, const std::string& controller) {
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (listsWord(controllers, controller)) return path;
  }
  return "";
}

const ContainerLimits& ownLimits() {
  static const ContainerLimits kLimits = readContainerLimits();
  return kLimits;
}

}  // namespace

ContainerLimits readContainerLimits(const std::string& root) {
  ContainerLimits limits;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    std::string skipped;
    std::string shown;  // the group that the mount begins at
    std::string place;
    std::string type;
    std::string options;
    std::istringstream(line) >> skipped >> skipped >> skipped >> shown >> place;
    std::istringstream(line.substr(std::min(line.find(" - "), line.size()))) >> skipped >> type >> skipped >> options;
    const std::string top = root + place;
    const std::string belowShown = shown + "/";
    for (const std::string controller : {"", "memory", "cpu"}) {
      if (controller.empty() ? type != "cgroup2" : type != "cgroup" || !listsWord(options, controller)) continue;
      std::string path = groupOf(root, controller);
      if (shown != "/") path = path.starts_with(belowShown) ? path.substr(shown.size()) : "";
      for (; path.starts_with('/'); path.erase(path.rfind('/'))) tightenBy(top + path, limits);
      tightenBy(top, limits);
    }
  }
  return limits;
}

uint64_t usableMemory() {
  static const uint64_t kBytes = std::min<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), ownLimits().bytes);
  return kBytes;
}

int usableCores() {
  static const int kCores = [] {
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const uint64_t cores = known ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
    return static_cast<int>(std::clamp<uint64_t>(cores, 1, ownLimits().cores));
  }();
  return kCores;
}

}  // namespace foothill
