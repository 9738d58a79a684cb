// Rules name what exists, and leave no tensor's dtype open.
#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "tests/rules/declared.h"

namespace foothill::test {
namespace {

// Rules may serve several versions, so one that has the parameter is enough.
TEST(Rules, NameOnlyParametersThatExist) {
  std::map<std::pair<std::string, std::string>, bool> isFound;
  for (const Op& op : everyOp()) {
    const Declared declared(op);
    for (const foothill::Chip chip : kEveryChip) {
      for (const ops::Rule& rule : declared.rulesOn(chip)) {
        std::istringstream names(rule.names.text());
        for (std::string name; names >> name;) {
          isFound[{op.family + std::string(": ") + rule.names.text(), name}] |=
              name[0] == '@' ||
              std::ranges::any_of(declared.signature.parameters, [&](const ops::Parameter& parameter) {
                return parameter.answersTo(ops::Names::keyOf(name));
              });
        }
      }
    }
  }
  for (const auto& [place, found] : isFound) EXPECT_TRUE(found) << place.first << " names " << place.second;
}

TEST(Rules, StateTheDTypeOfEveryTensor) {
  using enum ops::Rule::Kind;
  for (const Op& op : everyOp()) {
    const Declared declared(op);
    if (!isInChosenFamily(op)) continue;
    std::vector<bool> isStated(op.parameters().size());
    for (const ops::Rule& rule : declared.rulesOn(foothill::Chip::kAny)) {
      if (rule.kind > kSameDType && rule.kind != kAbsent) continue;
      for (const size_t position : declared.positionsOf(rule)) isStated[position] = true;
    }
    for (size_t position = 0; position < isStated.size(); ++position) {
      const Parameter& parameter = op.parameters()[position];
      EXPECT_TRUE(isStated[position] || !parameter.cType.starts_with("aclTensor")) << op.name << ": " << parameter.name;
    }
  }
}

}  // namespace
}  // namespace foothill::test
