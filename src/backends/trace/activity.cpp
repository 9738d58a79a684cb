#include "backends/trace/activity.h"

#include <acl/acl_base.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <system_error>

#include "base/error.h"
#include "base/float_mode.h"

namespace foothill::backends {

void writeActivities(const std::string& path, std::span<const Activity> activities) {
  using Microseconds = std::chrono::duration<double, std::micro>;
  const StandardFloatMode noTraps;
  std::ofstream file(path);
  const char* separator = "\n";
  const auto put = [&](int32_t stream, nlohmann::json event) {
    event["pid"] = getpid();
    event["tid"] = stream;
    file << std::exchange(separator, ",\n") << event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  };
  file << '[';
  std::set<int32_t> named;
  for (const Activity& work : activities) {
    if (named.insert(work.stream).second) {
      const std::string track = format("stream {} on device {}", work.stream, work.device);
      put(work.stream, {{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", track}}}});
    }
    put(work.stream, {{"ph", "X"},
                      {"name", work.name},
                      {"ts", Microseconds(work.start.time_since_epoch()).count()},
                      {"dur", Microseconds(work.end - work.start).count()},
                      {"args", {{"path", work.path}}}});
  }
  if (file << "\n]\n" << std::flush) return;
  const std::error_code cause(errno, std::generic_category());
  fail(ACL_ERROR_INVALID_FILE, "{} cannot be written: {}", quoted(path), cause.message());
}

}  // namespace foothill::backends
