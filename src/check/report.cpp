#include "check/report.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

#include "base/immortal.h"
#include "base/settings.h"
#include "check/journal.h"
#include "check/suppressions.h"

namespace foothill::check {
namespace {

constexpr std::pair<MistakeKind, std::string_view> kMistakeTitles[] = {
    {MistakeKind::kMissingSynchronise, "missing synchronise"},
    {MistakeKind::kStreamRace, "race between streams"},
    {MistakeKind::kFreedInUse, "freed while in use"},
    {MistakeKind::kUseAfterFree, "use after free"},
    {MistakeKind::kBadFree, "bad free"},
    {MistakeKind::kHostPointer, "host pointer as device memory"},
    {MistakeKind::kDeviceDereference, "device pointer dereferenced"},
    {MistakeKind::kWrongDevice, "memory of another device"},
    {MistakeKind::kOutOfBounds, "out of bounds"},
    {MistakeKind::kWrongDirection, "wrong copy direction"},
    {MistakeKind::kShortWorkspace, "short workspace"},
    {MistakeKind::kStaleExecutor, "stale executor"},
    {MistakeKind::kWrongExecutor, "wrong executor"},
    {MistakeKind::kStaleDescriptor, "stale descriptor"},
    {MistakeKind::kBadRebinding, "bad rebinding"},
    {MistakeKind::kNeverRecorded, "event never recorded"},
    {MistakeKind::kNoContext, "no context"},
    {MistakeKind::kCollectiveMismatch, "ranks disagree"},
    {MistakeKind::kSharedDevice, "ranks share a device"},
    {MistakeKind::kWrongContents, "wrong contents"},
    {MistakeKind::kLostFault, "lost fault"},
};
static_assert(std::size(kMistakeTitles) == static_cast<size_t>(MistakeKind::kLostFault) + 1);

constexpr std::pair<Warning, std::string_view> kWarningTitles[] = {
    {Warning::kLeakedMemory, "leaked memory"},
    {Warning::kLeakedDescriptor, "leaked descriptor"},
    {Warning::kLeakedExecutor, "leaked executor"},
    {Warning::kLostFault, "lost fault"},
    {Warning::kOverlapsItself, "output overlaps itself"},
    {Warning::kOverlapsInput, "output overlaps an input"},
    {Warning::kUnalignedData, "unaligned data"},
    {Warning::kNotRecordedYet, "event not recorded yet"},
    {Warning::kLongWaitForRank, "long wait for another rank"},
    {Warning::kUsedAfterFork, "device used after fork"},
};
static_assert(std::size(kWarningTitles) == static_cast<size_t>(Warning::kUsedAfterFork) + 1);

template <class Kind, size_t kCount>
std::string_view titleIn(const std::pair<Kind, std::string_view> (&titles)[kCount], Kind kind) {
  return std::find_if(titles, titles + kCount, [&](const auto& row) { return row.first == kind; })->second;
}

std::vector<std::string_view> allTitles() {
  std::vector<std::string_view> titles;
  for (const auto& row : kMistakeTitles) titles.push_back(row.second);
  for (const auto& row : kWarningTitles) {
    if (row.first != Warning::kLostFault) titles.push_back(row.second);
  }
  return titles;
}

struct Reports {
  Suppressions suppressions{settings().suppressionsPath, allTitles()};
  std::map<std::pair<std::string_view, Site>, bool> verdicts;
  std::set<std::pair<MistakeKind, Site>> mistakesShown;
  std::set<Warning> warningsShown;

  bool silences(std::string_view title, Site site) {
    if (site == nullptr) return false;
    const auto known = verdicts.find({title, site});
    return known != verdicts.end() ? known->second : (verdicts[{title, site}] = suppressions.cover(title, *site));
  }
};

std::string lineAndStack(const CallSite& site, const std::string& text) {
  return format("  {}: {}\n{}", site.call, text, stackOf(site));
}

void show(const std::string& text) {
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
  std::fflush(stderr);
}

}  // namespace

void prepareReports() { immortal<Reports>(); }

bool report(MistakeKind kind, Site site, const std::string& text, const std::vector<Earlier>& earlier) {
  auto& reports = immortal<Reports>();
  const std::string_view title = titleIn(kMistakeTitles, kind);
  site = withStack(site);
  const auto isSilenced = [&](const Earlier& call) { return reports.silences(title, call.site); };
  if (reports.silences(title, site) || std::any_of(earlier.begin(), earlier.end(), isSilenced)) return false;
  if (!reports.mistakesShown.emplace(kind, site).second) return true;
  std::string whole = format("foothill check: {}\n{}", title, lineAndStack(*site, text));
  for (const Earlier& call : earlier) {
    if (call.site != nullptr) whole += format("  {} {}\n{}", call.deed, call.site->call, stackOf(*call.site));
  }
  show(whole);
  journal::noteMistake(*site, title, whole);
  // Other threads may be anywhere, so no destructor is run.
  if (settings().check == CheckMode::kStop) _exit(kExitStatus);
  return true;
}

void forgetMistakesShown() { immortal<Reports>().mistakesShown.clear(); }

bool isNews(Warning kind) { return !immortal<Reports>().warningsShown.contains(kind); }

bool isSuppressed(Warning kind, Site site) { return immortal<Reports>().silences(titleIn(kWarningTitles, kind), site); }

void warn(Warning kind, Site site, const std::string& text) {
  if (!isNews(kind)) return;
  site = withStack(site);
  if (!isSuppressed(kind, site)) warn(kind, {{site, text}});
}

void warn(Warning kind, const std::vector<std::pair<Site, std::string>>& places) {
  if (places.empty() || !immortal<Reports>().warningsShown.insert(kind).second) return;
  std::string whole = format("foothill check: warning: {}\n", titleIn(kWarningTitles, kind));
  for (const auto& [site, text] : places) whole += lineAndStack(*site, text);
  show(whole);
}

}  // namespace foothill::check
