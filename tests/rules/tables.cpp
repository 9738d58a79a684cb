#include "tests/rules/tables.h"

#include <fstream>
#include <map>

#include "base/format.h"

namespace foothill::test {
namespace {

using Phrases = std::vector<std::string>;

std::string joined(const Phrases& phrases, const char* between) {
  std::string text;
  for (const std::string& phrase : phrases) text += (text.empty() ? "" : between) + phrase;
  return text;
}

bool isEmptySet(DTypeSet set) { return describe(set).empty(); }

// With the names of docs/operators.md, widest first.
std::string shortNames(DTypeSet set) {
  using enum DType;
  static const std::pair<DTypeSet, const char*> kGroups[] = {{kNumbers, "any number"},
                                                             {kReals, "any real"},
                                                             {{kBool}, "BOOL"},
                                                             {kIntegers - kLargeUnsigned, "integers"},
                                                             {{kU8}, "U8"},
                                                             {{kI8}, "I8"},
                                                             {{kI16}, "I16"},
                                                             {{kI32}, "I32"},
                                                             {{kI64}, "I64"},
                                                             {{kU16}, "U16"},
                                                             {{kU32}, "U32"},
                                                             {{kU64}, "U64"},
                                                             {kFloats, "floating"},
                                                             {{kF16}, "F16"},
                                                             {{kBF16}, "BF16"},
                                                             {{kF32}, "F32"},
                                                             {{kF64}, "F64"},
                                                             {kComplex, "complex"},
                                                             {{kC32}, "C32"},
                                                             {{kC64}, "C64"},
                                                             {{kC128}, "C128"},
                                                             {foothill::kFloat8, "8-bit floats"},
                                                             {{kE2M1, kE1M2}, "4-bit floats"},
                                                             {{kI4}, "I4"}};
  Phrases names;
  for (const auto& [group, name] : kGroups) {
    if (!isEmptySet(group - set)) continue;
    names.emplace_back(name);
    set = set - group;
  }
  if (!isEmptySet(set)) names.push_back(describe(set));
  return joined(names, ", ");
}

std::string namesAt(const Op& op, const Positions& positions) {
  Phrases names;
  for (const size_t position : positions) {
    const std::string& name = op.parameters()[position].name;
    names.push_back("`" + name.substr(0, name.rfind("Optional")) + "`");
  }
  return joined(names, ", ");
}

// Empty if the chip takes the same dtypes as the default profile.
std::string dtypesOn(foothill::Chip chip, const ops::Rule& rule) {
  const DTypeSet taken = rule.dtypes[chip];
  if (chip == foothill::Chip::kAny || !includes(rule.profiles, foothill::Chip::kAny)) return shortNames(taken);
  const std::string lacking = shortNames(rule.dtypes.any - taken);
  if (!isEmptySet(taken - rule.dtypes.any) || shortNames(taken).size() < lacking.size())
    return "only " + shortNames(taken);
  return lacking.empty() ? "" : "no " + lacking;
}

// Under a chip's profile, only what differs from the default.
std::string phraseOf(const Declared& declared, foothill::Chip chip, const ops::Rule& rule) {
  using enum ops::Rule::Kind;
  Positions positions = declared.positionsOf(rule);
  if (positions.empty()) return "";
  const std::string names = namesAt(declared.op, positions) + (rule.skipsEmpty ? ", unless empty" : "");
  if (rule.kind == kDTypes || rule.kind == kPromoted) {
    const std::string dtypes = dtypesOn(chip, rule);
    return dtypes.empty() ? "" : names + (rule.kind == kDTypes ? ": " : ", promoted: ") + dtypes;
  }
  if (chip != foothill::Chip::kAny && includes(rule.profiles, foothill::Chip::kAny)) return "";
  if (rule.kind == kSameDType) return names + " share a dtype";
  if (rule.kind != kCastable) return names + " must " + requirement(rule, chip);
  const std::string out = namesAt(declared.op, {positions.back()});
  positions.pop_back();
  return namesAt(declared.op, positions) + " must be castable to " + out;
}

std::string cellOf(const Declared& declared, foothill::Chip chip) {
  if (includes(declared.signature.rules->lackedBy, chip)) return "No such operator";
  Phrases phrases;
  for (const ops::Rule& rule : declared.rulesOn(chip)) {
    const std::string phrase = phraseOf(declared, chip, rule);
    if (!phrase.empty() && std::ranges::count(phrases, phrase) == 0) phrases.push_back(phrase);
  }
  return joined(phrases, "<br>");
}

std::string rowOf(const Declared& declared, const std::string& names) {
  constexpr const char* kClasses[] = {"Exact", "Function", "Accumulated"};
  std::string description;
  for (const char letter : descriptionOf(declared.op)) {
    description += std::string(std::string_view("|*<_").find(letter) != std::string_view::npos ? "\\" : "") + letter;
  }
  const std::string header = std::string(declared.op.header).substr(sizeof "aclnnop/" - 1);
  return format("| {}<br>`{}`, {} | {} | {} | {} | {} | {} |\n", names, header, declared.op.library, description,
                cellOf(declared, foothill::Chip::kAny), kClasses[declared.signature.rules->result],
                cellOf(declared, foothill::Chip::k910B), cellOf(declared, foothill::Chip::k950));
}

}  // namespace

std::string descriptionOf(const Op& op) {
  std::ifstream header(SOURCE_FOLDER "/include/" + std::string(op.header));
  Phrases comment;
  bool followsComment = false;
  for (std::string line; std::getline(header, line);) {
    if (line.starts_with("ACLNN_PAIR") && line.find(format(" {},", op.name)) != std::string::npos) break;
    const bool isComment = line.starts_with("// ");
    if (line.empty() || (isComment && !followsComment)) comment.clear();
    if (isComment) comment.push_back(line.substr(3));
    followsComment = isComment;
  }
  return joined(comment, " ");
}

std::string tableOf(const std::string& family) {
  // An in-place form that has the plain form's rules shares its row.
  std::map<std::string, std::map<const ops::Rules*, std::vector<const Op*>>> forms;
  for (const Op& op : everyOp()) {
    if (op.family != family) continue;
    const std::string name = op.isInPlace() ? std::string("aclnn") + (op.name + sizeof "aclnnInplace" - 1) : op.name;
    std::vector<const Op*>& sharing = forms[name][Declared(op).signature.rules];
    sharing.insert(op.isInPlace() ? sharing.end() : sharing.begin(), &op);
  }
  std::string table =
      "## Operators\n\nThe [common rules](../operators.md) apply too.\n\n"
      "| Operator, header, library | Computes | Takes | Result | On a 910B | On a 950 |\n|---|---|---|---|---|---|\n";
  for (const auto& [name, byRules] : forms) {
    Phrases rows;
    for (const auto& [rules, sharing] : byRules) {
      Phrases names;
      for (const Op* op : sharing) names.push_back(format("**{}**", op->name));
      rows.insert(sharing[0]->isInPlace() ? rows.end() : rows.begin(),
                  rowOf(Declared(*sharing[0]), joined(names, ", ")));
    }
    table += joined(rows, "");
  }
  return table;
}

}  // namespace foothill::test
