// The rules that an operator declares, beside the tests' own view of it.
#pragma once

#include <cstdlib>
#include <vector>

#include "ops/common/signature.h"
#include "tests/support/op.h"

namespace foothill::test {

using Positions = std::vector<size_t>;

struct Declared {
  explicit Declared(const Op& described) : op(described), signature(*ops::kSignatures[&described - everyOp().data()]) {}

  [[nodiscard]] std::vector<ops::Rule> rulesOn(foothill::Chip chip) const {
    std::vector<ops::Rule> rules;
    ops::forEachRule(*signature.rules, chip, [&](const ops::Rule& rule) { rules.push_back(rule); });
    return rules;
  }

  // Of the parameters that the rule names, in its order.
  [[nodiscard]] Positions positionsOf(const ops::Rule& rule) const {
    Positions positions;
    for (const uint32_t key : rule.names) {
      for (size_t position = 0; position < signature.parameters.size(); ++position) {
        const bool isNew = std::ranges::count(positions, position) == 0 || rule.kind == ops::Rule::Kind::kCastable;
        if (isNew && signature.parameters[position].answersTo(key)) positions.push_back(position);
      }
    }
    return positions;
  }

  const Op& op;
  const ops::Signature& signature;
};

inline constexpr foothill::Chip kEveryChip[] = {foothill::Chip::kAny, foothill::Chip::k910B, foothill::Chip::k950};

// RULES_FAMILY keeps a run to one family.
inline bool isInChosenFamily(const Op& op) {
  const char* chosen = std::getenv("RULES_FAMILY");
  return chosen == nullptr || std::string_view(chosen) == op.family;
}

inline std::vector<DType> everyDType() {
  std::vector<DType> dtypes;
  for (int number = 0; number < kDTypeLimit; ++number) {
    if (foothill::nameOf(static_cast<DType>(number)) != nullptr) dtypes.push_back(static_cast<DType>(number));
  }
  return dtypes;
}

}  // namespace foothill::test
