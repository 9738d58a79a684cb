// Arguments by name, for operators that have many:
//
//   const Named plain{{"query", q}, {"key", k}, {"headNum", 1}};
//   expectRow(OP(FlashAttentionScoreV4), plain.with("attentionOut", want));
//
// A name is the header's, or that of the member of the definition's struct. Pointers that are left out are null, and
// numbers 0. A name that the operator lacks fails the test.
#pragma once

#include "tests/support/expect.h"

namespace foothill::test {

class Named {
 public:
  struct Entry {
    std::string name;
    Arg arg;
    bool mayBeLacking = false;
  };

  Named(std::initializer_list<Entry> entries) : entries_(entries) {}

  // A later value replaces an earlier one.
  [[nodiscard]] Named with(const std::string& name, const Arg& arg) const { return with({{name, arg}}); }
  [[nodiscard]] Named with(const Named& more) const;
  // For rows that serve several versions, of which only some have these.
  [[nodiscard]] Named withIfAny(const Named& more) const;

  [[nodiscard]] Args of(const Op& op) const;

 private:
  std::vector<Entry> entries_;
};

// Templates, so that a braced list always means Args.
void expectRow(const Op& op, const std::same_as<Named> auto& named, Tolerance tolerance = {}, const char* why = "") {
  expectRow(op, named.of(op), tolerance, why);
}
void expectAccepted(const Op& op, const std::same_as<Named> auto& named) { expectAccepted(op, named.of(op)); }
void expectRefusal(const Op& op, const std::same_as<Named> auto& named, const std::vector<std::string>& fragments) {
  expectRefusal(op, named.of(op), kInvalid, fragments);
}

}  // namespace foothill::test
