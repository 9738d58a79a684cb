#include "hccl/operations/statement.h"

#include <algorithm>
#include <cstring>

#include "hccl/failure.h"

namespace foothill::hccl {

Statement::Statement(const Call& call, const std::string& terms, uint64_t sends, uint64_t expects)
    : terms_(std::hash<std::string>()(terms)), sends_(sends), expects_(expects) {
  std::string text = call.text + '\n' + call.origin.stack;
  text.resize(text.rfind('\n', sizeof text_ - 2) + 1);
  text.copy(text_, sizeof text_ - 1);
}

Message Statement::sendTo(int peer, Purpose purpose) {
  return {peer, true, slotFor(purpose), this, sizeof *this - sizeof text_ + std::strlen(text_)};
}

// The last byte stays a NUL.
Message Statement::receiveFrom(int peer, Purpose purpose) {
  return {peer, false, slotFor(purpose), this, sizeof *this - 1};
}

std::string Statement::call() const { return {text_, std::strcspn(text_, "\n")}; }

std::string Statement::stack() const {
  const char* end = std::strchr(text_, '\n');
  return end != nullptr ? end + 1 : "";
}

void refuseDisagreement(const std::map<int, Statement>& statements, const std::string& remark) {
  struct Party {
    const Statement* statement;
    std::vector<int> ranks;
  };
  std::vector<Party> parties;
  for (const auto& entry : statements) {
    const Statement& statement = entry.second;
    if (!statement.hasArrived()) continue;
    const auto isAlike = [&](const Party& party) {
      return party.statement->hasTermsOf(statement) && party.statement->call() == statement.call();
    };
    auto party = std::find_if(parties.begin(), parties.end(), isAlike);
    if (party == parties.end()) party = parties.insert(party, {&statement, {}});
    party->ranks.push_back(entry.first);
  }
  Failure failure{HCCL_E_PARA, remark};
  for (const auto& [statement, ranks] : parties) {
    failure.text += format("{}{} called {}", failure.text.empty() ? "" : "; ", nameRanks(ranks), statement->call());
    failure.evidence += evidenceOf(ranks, statement->call(), statement->stack());
  }
  throw Disagreement(std::move(failure));
}

}  // namespace foothill::hccl
