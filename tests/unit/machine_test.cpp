#include "base/machine.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace foothill {
namespace {

ContainerLimits limitsGiven(const std::map<std::string, std::string>& files) {
  const std::string root = testing::TempDir() + "container" + std::to_string(getpid());
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text << '\n';
  }
  const ContainerLimits limits = readContainerLimits(root);
  std::filesystem::remove_all(root);
  return limits;
}

TEST(Container, TheTightestLimitOfTheGroupsAboveTheProcessCounts) {
  constexpr uint64_t kNone = UINT64_MAX;
  const std::string unified = "30 24 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate";
  const struct {
    const char* why;
    std::map<std::string, std::string> files;
    uint64_t bytes;
    uint64_t cores;
  } cases[] = {
      {"no control groups", {}, kNone, kNone},
      {"version 2 without limits",
       {{"/proc/self/mountinfo", unified},
        {"/proc/self/cgroup", "0::/"},
        {"/cg/memory.max", "max"},
        {"/cg/cpu.max", "max 100000"}},
       kNone,
       kNone},
      {"version 2 in a namespace of its own, with a core and a half",
       {{"/proc/self/mountinfo", unified},
        {"/proc/self/cgroup", "0::/"},
        {"/cg/memory.max", "4000"},
        {"/cg/cpu.max", "150000 100000"}},
       4000,
       2},
      {"version 2 under a tighter parent, beside a tighter sibling",
       {{"/proc/self/mountinfo", unified},
        {"/proc/self/cgroup", "0::/pod/a:b"},
        {"/cg/pod/a:b/memory.max", "9000"},
        {"/cg/pod/memory.high", "5000"},
        {"/cg/pod/c/memory.max", "10"},
        {"/cg/pod/a:b/cpu.max", "10000 100000"}},
       5000,
       1},
      {"version 1, where the mount begins at the container's group",
       {{"/proc/self/mountinfo",
         "1 0 0:1 /docker/x /m ro - cgroup cgroup rw,memory\n2 0 0:2 /docker/x /c ro - cgroup cgroup rw,cpu,cpuacct"},
        {"/proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/x/job\n3:cpu,cpuacct:/docker/x"},
        {"/m/memory.limit_in_bytes", "9223372036854771712"},
        {"/m/job/memory.limit_in_bytes", "7000"},
        {"/c/cpu.cfs_quota_us", "300000"},
        {"/c/cpu.cfs_period_us", "100000"}},
       7000,
       3},
      {"version 1 without a quota",
       {{"/proc/self/mountinfo", "2 0 0:2 / /c rw - cgroup cgroup rw,cpu"},
        {"/proc/self/cgroup", "1:cpu:/"},
        {"/c/cpu.cfs_quota_us", "-1"},
        {"/c/cpu.cfs_period_us", "100000"}},
       kNone,
       kNone},
  };
  for (const auto& c : cases) {
    const ContainerLimits limits = limitsGiven(c.files);
    EXPECT_EQ(limits.bytes, c.bytes) << c.why;
    EXPECT_EQ(limits.cores, c.cores) << c.why;
  }
}

}  // namespace
}  // namespace foothill
