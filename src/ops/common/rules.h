#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>
#include <string_view>

#include "base/chip.h"
#include "base/dtype.h"

// What an operator takes, as data. The checks before its definition, their messages, the manual's tables and the test
// of each rule all come from here. An operator `aclnnName` defines `extern constexpr Rules aclnnNameRules`.
namespace foothill::ops {

// Parameters, with spaces between them: "self other". A name may drop the suffix Optional, and @inputs, @outputs and
// @scalars stand for all of their sort. A rule holds for each member of a list, and never for what is absent.
class Names {
 public:
  constexpr Names() = default;
  consteval Names(const char* text) : text_(text) {  // NOLINT(google-explicit-constructor)
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      keys_.at(count_++) = keyOf(word);
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
  }

  static constexpr uint32_t keyOf(std::string_view word) {
    uint32_t key = 2166136261;  // FNV-1a
    for (const char letter : word) key = (key ^ static_cast<uint8_t>(letter)) * 16777619;
    return key;
  }
  const char* text() const { return text_; }
  const uint32_t* begin() const { return keys_.data(); }
  const uint32_t* end() const { return keys_.data() + count_; }

 private:
  const char* text_ = "";
  uint32_t count_ = 0;
  std::array<uint32_t, 11> keys_{};
};

// A set of chip profiles.
enum Profiles : uint8_t { kNoProfile = 0, k910B = 2, k950 = 4, kChips = k910B | k950, kEveryProfile = kChips | 1 };
constexpr bool includes(Profiles profiles, Chip chip) { return (profiles >> static_cast<int>(chip) & 1) != 0; }

// A set that is left out is the one above it.
struct ChipDTypes {
  DTypeSet any;
  DTypeSet chips = any;
  DTypeSet ascend910B = chips;
  DTypeSet ascend950 = chips;

  constexpr DTypeSet operator[](Chip chip) const {
    if (chip == Chip::kAny) return any;
    return chip == Chip::k910B ? ascend910B : ascend950;
  }
};

inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();

struct Rules;

// Made by the functions below.
struct Rule {
  enum class Kind : uint8_t {
    kDTypes,
    kPromoted,
    kCastable,
    kSameDType,
    kRanks,
    kExtent,
    kNotEmpty,
    kPlainFormat,
    kFormats,
    kRange,
    kAbove,
    kOneOf,
    kMultiple,
    kWords,
    kLength,
    kAbsent,
    kGiven,
    kLike,
  };
  static constexpr int kAnyRank = -1;

  // Only under those profiles.
  constexpr Rule on(Profiles only) const {
    Rule rule = *this;
    rule.profiles = only;
    return rule;
  }
  // Only for tensors of that rank.
  constexpr Rule atRank(int only) const {
    Rule rule = *this;
    rule.rank = only;
    return rule;
  }
  // Only for tensors that have elements.
  constexpr Rule unlessEmpty() const {
    Rule rule = *this;
    rule.skipsEmpty = true;
    return rule;
  }
  constexpr Rule among(std::initializer_list<int32_t> numbers) const {
    Rule rule = *this;
    for (const int32_t number : numbers) rule.choices.at(rule.choiceCount++) = number;
    return rule;
  }

  Kind kind;
  Names names;
  Profiles profiles = kEveryProfile;
  bool skipsEmpty = false;
  int rank = kAnyRank;
  ChipDTypes dtypes{};
  double least = 0;
  double most = 0;
  int axis = 0;
  int multiple = 1;
  std::array<int32_t, 11> choices{};
  int choiceCount = 0;
  const char* words = nullptr;
  const Rules* others = nullptr;
};

// As docs/operators.md has them. An operator states that of its floating results.
enum ResultClass : uint8_t { kExact, kFunction, kAccumulated };

struct Rules {
  ResultClass result;
  std::initializer_list<Rule> list;  // checked in this order
  Profiles lackedBy = kNoProfile;    // the chips that have no such operator
};

// Within this namespace, so that the short names are free for definitions' own variables.
namespace rule {

// Of tensors, scalars and aclDataType parameters.
constexpr Rule dtypes(Names names, const ChipDTypes& sets) {
  return {.kind = Rule::Kind::kDTypes, .names = names, .dtypes = sets};
}
constexpr Rule dtypes(Names names, DTypeSet everywhere) { return dtypes(names, ChipDTypes{everywhere}); }
// Of the type in which the tensors and scalars meet.
constexpr Rule promoteTo(Names names, const ChipDTypes& sets) {
  return {.kind = Rule::Kind::kPromoted, .names = names, .dtypes = sets};
}
constexpr Rule promoteTo(Names names, DTypeSet everywhere) { return promoteTo(names, ChipDTypes{everywhere}); }
// The type in which all but the last meet can be cast to that of the last.
constexpr Rule castable(Names names) { return {.kind = Rule::Kind::kCastable, .names = names}; }
// All have the dtype of the first.
constexpr Rule sameDType(Names names) { return {.kind = Rule::Kind::kSameDType, .names = names}; }

constexpr Rule ranks(Names names, int least, int most) {
  return {.kind = Rule::Kind::kRanks, .names = names, .least = 1.0 * least, .most = 1.0 * most};
}
constexpr Rule rank(Names names, int only) { return ranks(names, only, only); }
// Of the tensors that have that axis, which counts from the end if it is negative.
constexpr Rule extent(Names names, int axis, double least, double most, int multipleOf = 1) {
  return {
      .kind = Rule::Kind::kExtent, .names = names, .least = least, .most = most, .axis = axis, .multiple = multipleOf};
}
constexpr Rule notEmpty(Names names) { return {.kind = Rule::Kind::kNotEmpty, .names = names}; }

// None of the vendor's private, blocked formats.
constexpr Rule plainFormat(Names names) { return {.kind = Rule::Kind::kPlainFormat, .names = names}; }
// Takes values of aclFormat.
constexpr Rule formats(Names names, std::initializer_list<int32_t> labels) {
  return Rule{.kind = Rule::Kind::kFormats, .names = names}.among(labels);
}

// These four are for numbers, scalars and the members of arrays. NaN is in no range.
constexpr Rule range(Names names, double least, double most = kNoLimit) {
  return {.kind = Rule::Kind::kRange, .names = names, .least = least, .most = most};
}
constexpr Rule above(Names names, double bound) { return {.kind = Rule::Kind::kAbove, .names = names, .least = bound}; }
constexpr Rule oneOf(Names names, std::initializer_list<int32_t> numbers) {
  return Rule{.kind = Rule::Kind::kOneOf, .names = names}.among(numbers);
}
constexpr Rule multipleOf(Names names, int factor) {
  return {.kind = Rule::Kind::kMultiple, .names = names, .multiple = factor};
}
// For text: "BSH BNSD". Empty text counts as absent.
constexpr Rule words(Names names, const char* choices) {
  return {.kind = Rule::Kind::kWords, .names = names, .words = choices};
}
// How many members a list or an array has.
constexpr Rule length(Names names, double least, double most = kNoLimit) {
  return {.kind = Rule::Kind::kLength, .names = names, .least = least, .most = most};
}
// For an option that is left out: it must be null or empty.
constexpr Rule absent(Names names) { return {.kind = Rule::Kind::kAbsent, .names = names}; }
// For an optional tensor that a chip cannot do without.
constexpr Rule given(Names names) { return {.kind = Rule::Kind::kGiven, .names = names}; }

// The list of other rules, in this place.
constexpr Rule like(const Rules& others) { return {.kind = Rule::Kind::kLike, .others = &others}; }

}  // namespace rule
}  // namespace foothill::ops
