#pragma once

#include <map>

#include "hccl/call.h"
#include "hccl/messages.h"

// Before any data moves, ranks tell each other what they have called. Unequal sizes would crash the engine, and
// anything else that differs would hang or give nonsense.
namespace foothill::hccl {

// A call as another rank is told of it.
class Statement {
 public:
  Statement() = default;
  // Two statements fit if their `terms` are equal, and each sends as many elements as the other expects.
  Statement(const Call& call, const std::string& terms, uint64_t sends = 0, uint64_t expects = 0);

  Message sendTo(int peer, Purpose purpose);
  Message receiveFrom(int peer, Purpose purpose);

  bool hasArrived() const { return text_[0] != '\0'; }
  bool hasTermsOf(const Statement& other) const { return terms_ == other.terms_; }
  bool fits(const Statement& other) const {
    return hasTermsOf(other) && sends_ == other.expects_ && expects_ == other.sends_;
  }
  uint64_t sends() const { return sends_; }
  uint64_t expects() const { return expects_; }
  std::string call() const;
  std::string stack() const;

 private:
  uint64_t terms_ = 0;  // a hash
  uint64_t sends_ = 0;
  uint64_t expects_ = 0;
  char text_[4072] = {};  // the call, a new line, and its stack
};

// Throws a Disagreement that quotes each rank's statement. `remark` says what the quotations do not show.
[[noreturn]] void refuseDisagreement(const std::map<int, Statement>& statements, const std::string& remark = "");

}  // namespace foothill::hccl
