#include "check/report.h"

#include <unistd.h>

#include <cstdio>
#include <set>

#include "base/immortal.h"
#include "base/settings.h"

namespace foothill::check {
namespace {

struct Shown : std::set<std::pair<std::string, std::vector<void*>>> {};

const char* titleOf(MistakeKind kind) {
  switch (kind) {
    case MistakeKind::kMissingSynchronise:
      return "missing synchronise";
    case MistakeKind::kStreamRace:
      return "race between streams";
    case MistakeKind::kFreedInUse:
      return "freed while in use";
    case MistakeKind::kUseAfterFree:
      return "use after free";
    case MistakeKind::kBadFree:
      return "bad free";
    case MistakeKind::kHostPointer:
      return "host pointer as device memory";
    case MistakeKind::kDeviceDereference:
      return "device pointer dereferenced";
    case MistakeKind::kOutOfBounds:
      return "out of bounds";
    case MistakeKind::kWrongDirection:
      return "wrong copy direction";
    case MistakeKind::kShortWorkspace:
      return "short workspace";
    case MistakeKind::kStaleExecutor:
      return "stale executor";
    case MistakeKind::kWrongExecutor:
      return "wrong executor";
    case MistakeKind::kStaleDescriptor:
      return "stale descriptor";
    case MistakeKind::kBadRebinding:
      return "bad rebinding";
    case MistakeKind::kNeverRecorded:
      return "event never recorded";
    case MistakeKind::kNoContext:
      return "no context";
    case MistakeKind::kCollectiveMismatch:
      return "ranks disagree";
    case MistakeKind::kLostFault:
      break;
  }
  return "lost fault";
}

std::string headline(const std::string& title, const CallSite& site, const std::string& text) {
  return format("foothill check: {}\n  {}: {}\n{}", title, site.call, text, stackOf(site));
}

void show(const std::string& text) {
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
  std::fflush(stderr);
}

}  // namespace

void report(MistakeKind kind, const Site& site, const std::string& text, const std::vector<Earlier>& earlier) {
  const Site caller = withStack(site);
  const std::vector<void*> stack(caller->frames.begin(), caller->frames.begin() + caller->depth);
  if (!immortal<Shown>().emplace(titleOf(kind), stack).second) return;
  std::string whole = headline(titleOf(kind), *caller, text);
  for (const Earlier& call : earlier) {
    if (call.site) whole += format("  {} {}\n{}", call.deed, call.site->call, stackOf(*call.site));
  }
  show(whole);
  // Other threads may be anywhere, so no destructor is run.
  if (settings().check == CheckMode::kStop) _exit(kExitStatus);
}

void warn(const char* kind, const Site& site, const std::string& text) {
  if (!immortal<Shown>().emplace(kind, std::vector<void*>()).second) return;
  show(headline(format("warning: {}", kind), *withStack(site), text));
}

}  // namespace foothill::check
