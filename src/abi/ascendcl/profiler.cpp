// The toolkit's profiler, as torch_npu.profiler drives it. Foothill's trace takes the place of the chip's data.
#include <acl/acl_loader.h>
#include <acl/acl_tools.h>

#include <algorithm>
#include <list>

#include "abi/ascendcl/entry.h"
#include "base/immortal.h"
#include "base/log.h"
#include "runtime/device/device.h"
#include "runtime/state/recording.h"

using namespace foothill;
using namespace foothill::abi;

struct aclprofConfig {
  std::vector<int32_t> devices;
};

namespace {

constexpr auto kAclprof = runtime::recording::Profiler::kAclprof;

// Under the runtime's lock.
struct ProfilerSession {
  std::string folder;  // empty unless it is initialised
  std::list<aclprofConfig> configs;
  std::vector<backends::Activity> activities;  // of earlier stops
  bool hasSaidWhere = false;

  auto find(const aclprofConfig* config) {
    const auto found = std::find_if(configs.begin(), configs.end(), [&](const auto& own) { return &own == config; });
    if (found == configs.end()) fail(ACL_ERROR_INVALID_PARAM, "config must come from aclprofCreateConfig, and be live");
    return found;
  }
  void requireInitialised() const {
    if (folder.empty()) fail(ACL_ERROR_UNINITIALIZE, "aclprofInit must come first");
  }
};

template <class Body>
aclError profilerCall(const char* call, Body&& body) noexcept {
  return runtimeCall(call, [&] {
    const runtime::Lock lock;
    body(immortal<ProfilerSession>());
  });
}

void saveProfile(ProfilerSession& session) {
  // A memory snapshot starts and stops the profiler around nothing.
  if (session.activities.empty()) return;
  const std::string path = session.folder + "/foothill_trace.json";
  backends::writeActivities(path, session.activities);
  if (std::exchange(session.hasSaidWhere, true)) return;
  writeNotice(
      format("the toolkit's trace and hardware counters need a chip, so the operators' times are in {}, and "
             "likewise in each later profile's folder; `foothill top` sums them",
             path));
}

}  // namespace

aclError aclprofInit(const char* folder, size_t length) {
  return profilerCall(__func__, [&](ProfilerSession& session) {
    runtime::requireGiven("folder", folder);
    if (length == 0) fail(ACL_ERROR_INVALID_PARAM, "length is 0, but must be that of the folder's path");
    if (!session.folder.empty()) fail(ACL_ERROR_REPEAT_INITIALIZE, "aclprofFinalize must come before a second call");
    session.folder.assign(folder, length);
  });
}

aclprofConfig* aclprofCreateConfig(const uint32_t* devices, uint32_t deviceCount, int32_t /*metrics*/,
                                   const void* /*events*/, uint64_t /*dataTypes*/) {
  aclprofConfig* config = nullptr;
  profilerCall(__func__, [&](ProfilerSession& session) {
    runtime::requireGiven("devices", devices);
    if (deviceCount < 1 || deviceCount > kMaxDevices) {
      fail(ACL_ERROR_INVALID_PARAM, "deviceCount is {}, but must be from 1 to {}", deviceCount, kMaxDevices);
    }
    std::vector<int32_t> chosen(devices, devices + deviceCount);
    for (const int32_t device : chosen) runtime::requireDevice("a device", device);
    config = &session.configs.emplace_back(aclprofConfig{std::move(chosen)});
  });
  return config;
}

aclError aclprofStart(const aclprofConfig* config) {
  return profilerCall(__func__, [&](ProfilerSession& session) {
    session.requireInitialised();
    session.find(config);
    if (runtime::recording::isOn(kAclprof)) fail(ACL_ERROR_REPEAT_INITIALIZE, "the profiler is already running");
    runtime::recording::turn(kAclprof, true);
  });
}

aclError aclprofStop(const aclprofConfig* config) {
  return profilerCall(__func__, [&](ProfilerSession& session) {
    session.requireInitialised();
    const std::vector<int32_t>& devices = session.find(config)->devices;
    runtime::recording::turn(kAclprof, false);
    for (backends::Activity& work : runtime::recording::take(kAclprof)) {
      if (std::count(devices.begin(), devices.end(), work.device) > 0) session.activities.push_back(std::move(work));
    }
    saveProfile(session);
  });
}

aclError aclprofDestroyConfig(const aclprofConfig* config) {
  return profilerCall(__func__, [&](ProfilerSession& session) { session.configs.erase(session.find(config)); });
}

aclError aclprofFinalize() {
  return profilerCall(__func__, [&](ProfilerSession& session) {
    session.requireInitialised();
    runtime::recording::turn(kAclprof, false);
    runtime::recording::take(kAclprof);
    session.folder.clear();
    session.activities = std::vector<backends::Activity>();
  });
}

int32_t MsprofRegisterCallback(uint32_t /*moduleId*/, void* /*handle*/) { return ACL_SUCCESS; }
