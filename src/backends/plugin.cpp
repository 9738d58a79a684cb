#include "backends/plugin.h"

#include <acl/acl_base.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <initializer_list>

#include "backends/report.h"
#include "base/error.h"

namespace foothill::backends {
namespace {

constexpr const char* kPluginEntryPoint = "foothillGetBackend";
// Every table holds at least the members that may not be null.
constexpr size_t kSmallestTable = offsetof(FoothillBackend, releasePlan);

[[noreturn]] void refusePlugin(const std::string& path, std::string_view reason) {
  fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_BACKEND names {}, which {}", quoted(path), reason);
}

struct TableMember {
  template <class Pointer>
  TableMember(const char* name, Pointer pointer) : name(name), present(pointer != nullptr) {}
  const char* name;
  bool present;
};

void checkMembers(const std::string& path, const FoothillBackend& table) {
  using Members = std::initializer_list<TableMember>;
  const Members required = {{"name", table.name},
                            {"allocate", table.allocate},
                            {"release", table.release},
                            {"copy", table.copy},
                            {"memoryInfo", table.memoryInfo},
                            {"fill", table.fill},
                            {"plan", table.plan},
                            {"run", table.run}};
  for (const TableMember& member : required) {
    if (!member.present) refusePlugin(path, format("leaves the required member {} null", member.name));
  }

  const auto allOrNone = [&](Members group) {
    const TableMember& first = *group.begin();
    for (const TableMember& member : group) {
      if (member.present == first.present) continue;
      refusePlugin(path, format("has {} but not {}; they come together or not at all",
                                (first.present ? first : member).name, (first.present ? member : first).name));
    }
  };
  allOrNone({{"createQueue", table.createQueue}, {"destroyQueue", table.destroyQueue}, {"finish", table.finish}});
  allOrNone({{"allocateHost", table.allocateHost}, {"releaseHost", table.releaseHost}});
  allOrNone({{"reserve", table.reserve},
             {"unreserve", table.unreserve},
             {"createPhysical", table.createPhysical},
             {"releasePhysical", table.releasePhysical},
             {"map", table.map},
             {"unmap", table.unmap}});
}

const FoothillBackend& startPlugin(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) refusePlugin(path, format("cannot be loaded: {}", quoted(dlerror())));
  const auto getBackend = reinterpret_cast<decltype(&foothillGetBackend)>(dlsym(library, kPluginEntryPoint));
  if (getBackend == nullptr) refusePlugin(path, format("does not export {}", kPluginEntryPoint));

  // A program may try again after a failure, but the library is promised a single call.
  static Report report;
  static const FoothillBackend* const kTable = getBackend(&report);
  if (kTable == nullptr) refusePlugin(path, format("did not start: {}", quoted(report.text())));
  return *kTable;
}

}  // namespace

FoothillBackend loadPlugin(const std::string& path) {
  const FoothillBackend& theirs = startPlugin(path);
  if (theirs.version != FOOTHILL_BACKEND_VERSION) {
    refusePlugin(path, format("was built for version {} of the backend table; this Foothill needs version {}",
                              theirs.version, FOOTHILL_BACKEND_VERSION));
  }
  if (theirs.size < kSmallestTable) {
    refusePlugin(path,
                 format("gives its table's size as {} bytes; at least {} are needed", theirs.size, kSmallestTable));
  }

  FoothillBackend table{};
  std::memcpy(&table, &theirs, std::min(theirs.size, sizeof table));
  table.size = sizeof table;
  checkMembers(path, table);
  return table;
}

}  // namespace foothill::backends
