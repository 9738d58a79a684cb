#include "runtime/device/device.h"

#include <algorithm>
#include <charconv>

#include "backends/select.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/text.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

struct VisibleDevices {
  uint32_t count = 0;
  int32_t ids[kMaxDevices] = {};
};

VisibleDevices parseVisible(std::string_view list, int present) {
  VisibleDevices visible;
  for (std::string_view rest = list; !rest.empty();) {
    const size_t length = std::min(rest.find(','), rest.size());
    const std::string_view token = trimmed(rest.substr(0, length));
    rest.remove_prefix(std::min(rest.size(), length + 1));
    int32_t id = -1;
    const char* const end = token.data() + token.size();
    if (std::from_chars(token.data(), end, id).ptr != end || id < 0 || id >= present) {
      // The vendor stops here too, but without a word.
      if (visible.count > 0) {
        writeLog(LogLevel::kError,
                 format("ASCEND_RT_VISIBLE_DEVICES is read only as far as {}, which is no id from 0 to {}",
                        quoted(token), present - 1));
      }
      break;
    }
    if (visible.count > 0 && id <= visible.ids[visible.count - 1]) {
      fail(ACL_ERROR_RT_NO_DEVICE, "ASCEND_RT_VISIBLE_DEVICES is {}, but its ids must ascend, each given once",
           quoted(list));
    }
    visible.ids[visible.count++] = id;
  }
  if (visible.count == 0) {
    fail(ACL_ERROR_RT_NO_DEVICE,
         "ASCEND_RT_VISIBLE_DEVICES is {}, but must list ids from 0 to {}, with commas "
         "(FOOTHILL_DEVICE_COUNT sets how many devices there are)",
         quoted(list), present - 1);
  }
  return visible;
}

VisibleDevices findVisible() {
  const FoothillBackend& backend = backends::active();
  const int present = settings().deviceCount;
  if (backend.maxDevices > 0 && present > backend.maxDevices) {
    fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_DEVICE_COUNT is {}, but the backend {} has at most {}", present,
         backend.name, backend.maxDevices);
  }
  if (!settings().visibleDevices.empty()) return parseVisible(settings().visibleDevices, present);
  VisibleDevices all;
  for (int32_t id = 0; id < present; ++id) all.ids[all.count++] = id;
  return all;
}

const VisibleDevices& visibleDevices() {
  static const VisibleDevices kVisible = findVisible();
  return kVisible;
}

}  // namespace

uint32_t deviceCount() { return visibleDevices().count; }

void requireDevice(const char* name, int32_t device) {
  if (static_cast<uint32_t>(device) >= deviceCount()) {
    fail(ACL_ERROR_RT_INVALID_DEVICEID, "{} is {}, but must be from 0 to {} (see FOOTHILL_DEVICE_COUNT)", name, device,
         deviceCount() - 1);
  }
}

int32_t backendDevice(int32_t device) { return visibleDevices().ids[device]; }

void requirePeers(int32_t device, int32_t peer) {
  if (device == peer) fail(ACL_ERROR_INVALID_PARAM, "peerDeviceId is {}, but must name another device", peer);
  requireDevice("deviceId", device);
  requireDevice("peerDeviceId", peer);
}

void setPeerAccess(int32_t device, int32_t peer, bool enabled) {
  requirePeers(device, peer);
  Lock().state().devices[device].peers[peer] = enabled;
}

bool arePeers(const Lock& lock, int32_t device, int32_t other) {
  const auto& devices = lock.state().devices;
  return device == other || devices[device].peers[other] || devices[other].peers[device];
}

}  // namespace foothill::runtime
