#pragma once

#include <string>

#include "base/chip.h"
#include "check/call_site.h"

// FOOTHILL_JOURNAL: what the porting report and the pytest plugin read, from any number of processes. An entry is five
// fields that each end in a NUL: kind, call, subject, text and stack. python/foothill/journal.py is the reader.
namespace foothill::check::journal {

// Throws an Error with the cause if the file cannot be written. Until this has succeeded, the others do nothing.
void open();

// Each of these three writes an entry only the first time that it is given the same, from the same stack.
void noteOperator(const char* call);
// With Chip::kAny, it is Foothill itself that refuses.
void noteRefusal(const char* call, Chip chip, const std::string& why);
void noteWarning(const std::string& warning);

void noteMistake(const CallSite& site, std::string_view title, const std::string& report);

}  // namespace foothill::check::journal
