#include "hccl/call.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/settings.h"
#include "check/report.h"
#include "hccl/environment.h"
#include "runtime/state/this_thread.h"

namespace foothill::hccl {

Call Call::current(const std::string& arguments) {
  const char* name = runtime::thisThread.call;
  Call call{name, format("{}({})", name, arguments), nullptr, ""};
  if (settings().check == CheckMode::kOff) return call;
  call.site = check::here(name);
  call.stack = check::stackOf(*call.site);
  return call;
}

void warnOfLongWait(const Call& call, int rank) {
  const runtime::Lock lock;
  check::warn(check::Warning::kLongWaitForRank, call.site,
              format("rank {} has been in {} for {} s; this hangs unless the other ranks make the matching call", rank,
                     call.text, inSeconds(kLongWait)));
}

Statement::Statement(const Call& call, const std::string& terms, uint64_t sends, uint64_t expects)
    : terms_(std::hash<std::string>()(terms)), sends_(sends), expects_(expects) {
  std::string text = call.text + '\n' + call.stack;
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

std::string evidenceOf(const std::vector<int>& ranks, const std::string& call, const std::string& stack) {
  return format("  {} called {}\n{}", nameRanks(ranks), call, stack);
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
