#pragma once

#include "ops/collective/calls.h"

// How tokens reach experts on other ranks. Since only the data says how many there are, each rank sends each other a
// fixed number of rows, of which the first few count. The results come back in the same places.
namespace foothill::ops {

// Which rank has which experts. The shared experts take the first ranks, and the routed ones are spread over the rest.
class Deployment {
 public:
  // Of a TokenDispatch or a TokenReturn.
  template <class Call>
  explicit Deployment(const Call& call)
      : group(call.groupEp),
        routedExperts(call.moeExpertNum),
        allExperts(routedExperts + call.zeroExpertNum + call.copyExpertNum + call.constExpertNum),
        sharedRanks(call.sharedExpertRankNum),
        sharedExperts(sharedRanks > 0 ? call.sharedExpertNum : 0),
        tokens(call.expertIds.shape()[0]),
        choices(call.expertIds.shape()[1]),
        mostTokens(call.globalBs == 0 ? tokens : call.globalBs / group.size()) {
    requireOfGroup("epWorldSize", call.epWorldSize, group.size(), group);
    requireOfGroup("epRankId", call.epRankId, group.rank(), group);
    check(call.globalBs);
  }

  int64_t expertsPerRank() const { return routedExperts / (group.size() - sharedRanks); }
  int64_t ownExperts() const { return group.rank() < sharedRanks ? 1 : expertsPerRank(); }
  // Each shared expert has as many copies, and a rank uses the one of its own number, modulo that.
  int64_t copiesOfShared() const { return sharedRanks / sharedExperts; }
  // The rows that one rank sends another.
  int64_t capacity() const { return mostTokens * std::min(expertsPerRank(), choices); }
  // The most that count, from all ranks to this one.
  int64_t mostArrivals() const;
  // placesOfArrivals, for `counts` of this rank's experts.
  Value placesOfRows(Value counts, int64_t rows) const;

  Ranks group;
  int64_t routedExperts;
  int64_t allExperts;  // with those that need no rank
  int64_t sharedRanks;
  int64_t sharedExperts;
  int64_t tokens;
  int64_t choices;     // of each token, without the shared experts
  int64_t mostTokens;  // on any rank

 private:
  void check(int64_t globalBs) const;
};

// Where this rank's tokens go. Each token's choices are followed by one for each shared expert. All is I64.
struct Departures {
  Value experts;       // [tokens, choices]: expertIds, or kNowhere for a choice that is masked
  Value counts;        // [ranks, expertsPerRank]
  Value choiceOfRow;   // [ranks * capacity], or kNowhere
  Value firstRow;      // for each choice, that of its expert among those rows, or kNowhere
  Value turn;          // for each choice, how many earlier ones have its expert
  Value zeroIfLawful;  // faults if an expert does not exist, or a rank would get too many rows
};
// Nothing but zeroIfLawful can fault, so the other ranks still get what they can use.
Departures departuresOf(Graph& g, const Deployment& deployment, Input expertIds, OptionalInput activeMask);

// 0, as a value that faults unless all of `numbers` are from 0 to `most`.
Value zeroIfWithin(Value numbers, int64_t most);

// What the two ends of the journey ask of their common parameters.
inline constexpr Rules kDeploymentRules{
    kExact,
    {rule::dtypes("expertIds expandIdx", {DType::kI32}), rule::dtypes("xActiveMask", {DType::kBool}),
     rule::dtypes("expertScales expandScales", {DType::kF32}), rule::rank("expandX expertIds", 2),
     rule::rank("expandIdx", 1), rule::ranks("xActiveMask", 1, 2), rule::extent("expertIds", 0, 0, INT32_MAX),
     rule::extent("expertIds", 1, 1, INT16_MAX), rule::extent("expertIds", 0, 1, 512).on(k910B),
     rule::extent("expertIds", 1, 1, 16).on(k910B), rule::extent("expandX", 1, 1, 10240).on(k910B),
     rule::range("moeExpertNum", 1, INT16_MAX), rule::range("moeExpertNum", 1, 1024).on(k910B),
     rule::range("globalBs sharedExpertRankNum zeroExpertNum copyExpertNum constExpertNum", 0, INT32_MAX),
     rule::range("sharedExpertNum", 0, 4), rule::range("tpWorldSize", 0, 1),
     rule::range("tpRankId expertShardType", 0, 0),
     rule::words("commAlg", "fullmesh fullmesh_v1 fullmesh_v2 hierarchy"),
     rule::absent("elasticInfo performanceInfo")}};

}  // namespace foothill::ops
