// The wording of rules.
#include <cmath>

#include "base/format.h"
#include "ops/common/formats.h"
#include "ops/common/signature.h"

namespace foothill::ops {
namespace {

std::string bounds(const Rule& rule, const char* from) {
  if (rule.least == rule.most) return format("{}", rule.least);
  if (std::isinf(rule.most)) return format("at least {}", rule.least);
  return std::isinf(rule.least) ? format("at most {}", rule.most) : format("{}{} to {}", from, rule.least, rule.most);
}

std::string choicesOf(const Rule& rule) {
  std::string text;
  for (int place = 0; place < rule.choiceCount; ++place) {
    if (place > 0) text += place + 1 < rule.choiceCount ? ", " : " or ";
    text += rule.kind == Rule::Kind::kFormats ? formatName(rule.choices[place]) : format("{}", rule.choices[place]);
  }
  return text;
}

std::string extentOf(const Rule& rule) {
  const std::string axis = rule.axis == -1 ? "its last axis" : format("axis {}", rule.axis);
  const std::string multiple = format("a multiple of {}", rule.multiple);
  if (rule.multiple > 1 && rule.least == 0 && std::isinf(rule.most)) return format("have {} on {}", multiple, axis);
  return format("have {}{} on {}", bounds(rule, ""), rule.multiple > 1 ? ", " + multiple + "," : "", axis);
}

std::string wordsOf(const Rule& rule) {
  std::string text;
  for (const char letter : std::string_view(rule.words)) text += letter == ' ' ? ", " : std::string(1, letter);
  return text;
}

std::string requirementAtAnyRank(const Rule& rule, Chip chip) {
  using enum Rule::Kind;
  switch (rule.kind) {
    case kDTypes:
      return format("be one of {}", rule.dtypes[chip]);
    case kPromoted:
      return format("promote to one of {}", rule.dtypes[chip]);
    case kCastable:
      return "cannot be cast to it";
    case kSameDType:
      return "have that of";
    case kRanks:
      return "have rank " + bounds(rule, "");
    case kExtent:
      return extentOf(rule);
    case kNotEmpty:
      return "not be empty";
    case kPlainFormat:
      return "have a plain format such as ND";
    case kFormats:
      return "have the format " + choicesOf(rule);
    case kRange:
      return "be " + bounds(rule, "from ");
    case kAbove:
      return format("be above {}", rule.least);
    case kOneOf:
      return "be " + choicesOf(rule);
    case kMultiple:
      return format("be a multiple of {}", rule.multiple);
    case kWords:
      return "be one of " + wordsOf(rule);
    case kLength:
      return format("have {} member{}", bounds(rule, ""),
                    rule.most == 1 || (rule.least == 1 && std::isinf(rule.most)) ? "" : "s");
    case kAbsent:
      return "be null or empty";
    case kGiven:
      return "not be null";
    case kLike:
      break;
  }
  return {};
}

}  // namespace

std::string requirement(const Rule& rule, Chip chip) {
  return requirementAtAnyRank(rule, chip) + (rule.rank == Rule::kAnyRank ? "" : format(" at rank {}", rule.rank));
}

}  // namespace foothill::ops
