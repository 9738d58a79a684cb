#include "check/journal.h"

#include <acl/acl_base.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <set>
#include <system_error>
#include <tuple>

#include "base/error.h"
#include "base/fork.h"
#include "base/immortal.h"
#include "base/recent_errors.h"
#include "base/settings.h"

namespace foothill::check::journal {
namespace {

constinit std::atomic<int> journalFile = -1;

// One write, so that the entries of several processes do not mix.
void append(std::initializer_list<std::string_view> fields) {
  std::string entry;
  for (const std::string_view field : fields) entry.append(field.substr(0, field.find('\0'))).push_back('\0');
  if (write(journalFile, entry.data(), entry.size()) == std::ssize(entry)) return;
  recordFailure("FOOTHILL_JOURNAL", "an entry could not be written");
}

template <class Key>
bool isFirst(Key key) {
  const PartLock lock(Part::kCallSites);
  return immortal<std::set<Key>>().insert(std::move(key)).second;
}

void noteHere(const char* kind, const char* call, std::string_view subject, const std::string& text) {
  if (journalFile < 0) return;
  const Site site = here(call);
  if (isFirst(std::tuple(site, subject, text))) append({kind, call, subject, text, stackOf(*site)});
}

}  // namespace

void open() {
  const std::string& path = settings().journalPath;
  const PartLock lock(Part::kCallSites);
  if (journalFile < 0) journalFile = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (journalFile >= 0) return;
  const std::error_code cause(errno, std::generic_category());
  fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_JOURNAL is {}, but it must name a file that can be written: {}", quoted(path),
       cause.message());
}

void noteOperator(const char* call) {
  if (journalFile >= 0 && isFirst(std::tuple(call))) append({"operator", call, "", "", ""});
}

void noteRefusal(const char* call, Chip chip, const std::string& why) {
  noteHere("refusal", call, chip == Chip::k910B ? "910B" : chip == Chip::k950 ? "950" : "", why);
}

void noteWarning(const std::string& warning) { noteHere("warning", "the client", "", warning); }

void noteMistake(const CallSite& site, std::string_view title, const std::string& report) {
  if (journalFile >= 0) append({"mistake", site.call, title, report, stackOf(site)});
}

}  // namespace foothill::check::journal
