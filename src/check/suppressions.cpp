#include "check/suppressions.h"

#include <acl/acl_base.h>
#include <fnmatch.h>
#include <strings.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace foothill::check {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kWarningMark = "warning:";

// A `*` stands for any text, and all else for itself.
std::string asPattern(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (letter == '[' || letter == '?' || letter == '\\') pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

// Any of the three line ends will do.
std::vector<std::string> linesOf(std::istream& file) {
  std::vector<std::string> lines;
  for (std::string text; std::getline(file, text);) {
    if (text.ends_with('\r')) text.pop_back();
    std::istringstream parts(text + '\r');
    for (std::string line; std::getline(parts, line, '\r');) lines.push_back(line);
  }
  return lines;
}

std::string_view withoutComment(std::string_view line) {
  return line.starts_with('#') ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
}

bool isOfKind(const std::string& pattern, std::string_view kind) {
  return fnmatch(pattern.c_str(), std::string(kind).c_str(), FNM_CASEFOLD) == 0;
}

// Takes the kind as a report's first line has it, or with hyphens or underscores.
std::string kindPattern(std::string_view text) {
  std::string pattern = asPattern(text);
  std::replace_if(
      pattern.begin(), pattern.end(), [](char letter) { return letter == '-' || letter == '_'; }, ' ');
  return pattern;
}

}  // namespace

Suppressions::Suppressions(const std::string& path, std::span<const std::string_view> kinds) {
  // The framework's pools, and whatever the interpreter still holds, are meant to last until the process ends.
  rules_.push_back({"leaked *", "*libtorch_npu.so*"});
  if (path.empty()) return;
  std::ifstream file(path);
  const std::vector<std::string> lines = linesOf(file);
  if (!file.eof() || file.bad()) {
    fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_SUPPRESSIONS is {}, but must name a readable file: {}", quoted(path),
         std::generic_category().message(errno));
  }
  for (size_t number = 1; number <= lines.size(); ++number) {
    std::string_view line = lines[number - 1];
    if (line.find('\0') != std::string_view::npos)
      fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_SUPPRESSIONS is {}, which must be saved as UTF-8, but is not",
           quoted(path));
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = trimmed(withoutComment(line));
    if (line.empty()) continue;
    if (strncasecmp(line.data(), kWarningMark.data(), kWarningMark.size()) == 0)
      line.remove_prefix(kWarningMark.size());
    const size_t colon = std::min(line.find(':'), line.size());
    const std::string_view kind = trimmed(line.substr(0, colon));
    const std::string_view place = trimmed(line.substr(std::min(colon + 1, line.size())));
    Rule rule{kindPattern(kind), format("*{}*", asPattern(place))};
    if (std::none_of(kinds.begin(), kinds.end(), [&](std::string_view known) { return isOfKind(rule.kind, known); })) {
      std::string valid = "*";
      for (const std::string_view known : kinds) valid.append(", ").append(known);
      fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_SUPPRESSIONS is {}, whose line {} has the kind {}; valid kinds are {}",
           quoted(path), number, quoted(kind), valid);
    }
    rules_.push_back(std::move(rule));
  }
}

bool Suppressions::cover(std::string_view kind, const CallSite& site) const {
  return std::any_of(rules_.begin(), rules_.end(), [&](const Rule& rule) {
    const auto matches = [&](const std::string& name) { return fnmatch(rule.place.c_str(), name.c_str(), 0) == 0; };
    if (!isOfKind(rule.kind, kind)) return false;
    if (matches(site.call)) return true;
    const std::vector<Frame> frames = framesOf(site);
    return std::any_of(frames.begin(), frames.end(), [&](const Frame& frame) {
      return matches(frame.function) || matches(frame.binary) ||
             (!frame.file.empty() && matches(format("{}:{}", frame.file, frame.line)));
    });
  });
}

}  // namespace foothill::check
