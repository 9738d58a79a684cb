#pragma once

#include <span>
#include <string_view>

#include "check/call_site.h"

namespace foothill::check {

// The findings that the user knows of and does not want to hear about.
class Suppressions {
 public:
  // `path` may be empty. Throws an Error that names the line at fault, such as one whose kind is none of `kinds`.
  Suppressions(const std::string& path, std::span<const std::string_view> kinds);

  // Whether a finding of this kind that involves the site is silenced.
  bool cover(std::string_view kind, const CallSite& site) const;

 private:
  // Both are patterns for fnmatch.
  struct Rule {
    std::string kind;
    std::string place;
  };

  std::vector<Rule> rules_;
};

}  // namespace foothill::check
