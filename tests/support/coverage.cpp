#include "tests/support/coverage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "tests/support/process.h"

namespace foothill::test {
namespace {

// By operator, the dtypes that it is claimed for. None stands for all.
using Claims = std::map<std::string, std::set<std::string>>;

Claims readClaims() {
  const char* setting = std::getenv("CONFORMANCE_CLAIMS");
  std::string text = setting != nullptr ? setting : "";
  std::ranges::replace(text, ',', ' ');
  Claims claims;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    std::istringstream parts(word);
    std::string name;
    std::getline(parts, name, ':');
    std::set<std::string>& dtypes = claims[name.starts_with("acl") ? name : "aclnn" + name];
    for (std::string dtype; std::getline(parts, dtype, ':');) dtypes.insert(dtype);
  }
  return claims;
}

std::optional<aclDataType> dtypeOfTensor(const Arg& arg) {
  if (arg.hostTensor() != nullptr) return arg.hostTensor()->dtype;
  if (arg.deviceTensor() != nullptr) return arg.deviceTensor()->descriptor().dtype;
  if (arg.descriptor() != nullptr) return arg.descriptor()->dtype;
  return std::nullopt;
}

bool isClaimed(const Claims& claims, const Op& op, const Args& args) {
  if (claims.empty()) return true;
  const auto claim = claims.find(op.name);
  if (claim == claims.end()) return false;
  for (const Arg& arg : args) {
    for (const Arg& member : arg.flattened()) {
      const std::optional<aclDataType> dtype = dtypeOfTensor(member);
      if (dtype && !claim->second.empty() && !claim->second.contains(vendorNameOf(*dtype))) return false;
    }
  }
  return true;
}

// How well a call serves as a sample: 0 if it cannot, and more for each argument that is present or has a real shape.
int fullness(const Args& args) {
  constexpr size_t kMostMembers = 8;
  constexpr size_t kMostElements = 1 << 14;
  int score = 1;
  for (const Arg& arg : args) {
    if (arg.flattened().size() > kMostMembers) return 0;
    if (arg.pointer() == nullptr) score += 4;
    for (const Arg& member : arg.flattened()) {
      if (!canBeSaved(member)) return 0;
      if (member.hostTensor() != nullptr && member.hostTensor()->size() > kMostElements) return 0;
    }
    const HostTensor* first = arg.flattened().empty() ? nullptr : arg.flattened()[0].hostTensor();
    if (first != nullptr && first->size() > 0) score += first->size() > 1 && first->size() <= 256 ? 3 : 2;
  }
  return score;
}

struct Tally {
  bool ranAsClaimed = false;
  int fullness = 0;
  Args sample;
  int declines = 0;
  std::string firstReason;
};

struct RunRecord {
  const Claims claims = readClaims();
  std::mutex mutex;
  std::map<std::string, Tally> tallies;
};

RunRecord& runRecord() {
  static auto* const kRecord = new RunRecord;
  return *kRecord;
}

}  // namespace

void noteRun(const Op& op, const Args& args) {
  RunRecord& record = runRecord();
  const int score = fullness(args);
  const std::lock_guard lock(record.mutex);
  Tally& tally = record.tallies[op.name];
  tally.ranAsClaimed = tally.ranAsClaimed || isClaimed(record.claims, op, args);
  if (score <= tally.fullness) return;
  tally.fullness = score;
  tally.sample = args;
}

void leaveDeclined(const Op& op, const Args& args, const std::string& reason) {
  RunRecord& record = runRecord();
  {
    const std::lock_guard lock(record.mutex);
    Tally& tally = record.tallies[op.name];
    if (tally.declines++ == 0) tally.firstReason = reason;
  }
  if (!isClaimed(record.claims, op, args)) skipTest(reason);
  failTest(reason + (record.claims.empty()
                         ? "\nIf the backend serves only some operators, name them in CONFORMANCE_CLAIMS."
                         : "\nCONFORMANCE_CLAIMS claims " + toString(op, args)));
}

std::vector<SampleCall> samplesSoFar() {
  std::vector<SampleCall> samples;
  for (const auto& [name, tally] : runRecord().tallies) {
    if (tally.fullness > 0) samples.push_back({findOp(name.c_str()), tally.sample});
  }
  return samples;
}

void expectEveryOperatorRan(const std::string& family) {
  RunRecord& record = runRecord();
  std::string missing;
  for (const auto& claim : record.claims) {
    if (family.empty() && !record.tallies[claim.first].ranAsClaimed) missing += " " + claim.first;
  }
  for (const Op& op : everyOp()) {
    const bool isWanted = record.claims.empty() && (family.empty() || family == op.family);
    if (isWanted && record.tallies[op.name].fullness == 0) missing += std::string(" ") + op.name;
  }
  if (!missing.empty()) ADD_FAILURE() << "No small row of host tensors ran for:" << missing;
}

void printDeclines() {
  int declined = 0;
  for (const auto& [name, tally] : runRecord().tallies) {
    if (tally.declines == 0) continue;
    if (declined++ == 0) std::printf("Declined calls, with the first reason:\n");
    std::printf("  %-32s %5d  %s\n", name.c_str(), tally.declines,
                tally.firstReason.substr(0, tally.firstReason.find('\n')).c_str());
  }
  if (declined > 0) std::printf("The backend declined calls of %d of %zu operators.\n", declined, everyOp().size());
}

}  // namespace foothill::test
