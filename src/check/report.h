#pragma once

#include <vector>

#include "check/call_site.h"
#include "runtime/inquiry.h"

// How findings reach the user. These functions, like nearly all of src/check, run under the runtime's lock.
namespace foothill::check {

using runtime::MistakeKind;

inline constexpr int kExitStatus = 86;

enum class Warning {
  kLeakedMemory,
  kLeakedDescriptor,
  kLeakedExecutor,
  kLostFault,
  kOverlapsItself,
  kOverlapsInput,
  kUnalignedData,
  kNotRecordedYet,
  kLongWaitForRank,
  kUsedAfterFork,
};

// An earlier call that a finding refers to, with what it did, such as "freed by". One without a site is left out.
struct Earlier {
  const char* deed;
  Site site;
};

// Reads the user's suppressions, or throws an Error that says what is wrong with them. Needs no lock.
void prepareReports();

// Ends the process, unless the mode is `warn`. Then each kind is reported once for each stack. Returns false, with
// nothing done, if the user has suppressed the finding.
bool report(MistakeKind kind, Site site, const std::string& text, const std::vector<Earlier>& earlier = {});
void forgetMistakesShown();

// Whether `warn` would show one of this kind: each is shown only once.
bool isNews(Warning kind);
bool isSuppressed(Warning kind, Site site);
// These never end the process. In the second, each site has a line of text and a stack of its own.
void warn(Warning kind, Site site, const std::string& text);
void warn(Warning kind, const std::vector<std::pair<Site, std::string>>& places);

}  // namespace foothill::check
