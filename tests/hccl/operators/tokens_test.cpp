#include <algorithm>

#include "tests/hccl/operators/team.h"

namespace foothill::test {
namespace {

// A job in which expert e multiplies its tokens by e + 1, counting the shared experts first.
struct ExpertJob {
  static constexpr int64_t kWidth = 3;
  static constexpr int64_t kChoices = 2;
  static constexpr int64_t kMostTokens = 5;

  struct Arrival {
    int64_t expert;
    int64_t rank;
    int64_t token;
    double weight;
  };

  // Ranks have different numbers of tokens, and mask some choices.
  static int64_t tokensOn(int64_t rank) { return kMostTokens - rank; }
  static Table x(int64_t rank) { return Table::drawn(tokensOn(rank), kWidth, rank); }
  static Table weights(int64_t rank) { return Table::drawn(tokensOn(rank), kChoices, 10 + rank); }
  static Table mask(int64_t rank) {
    return {tokensOn(rank), kChoices,
            [&](int64_t token, int64_t choice) { return token != 3 && token + choice != rank; }};
  }
  [[nodiscard]] Table ids(int64_t rank) const {
    return {tokensOn(rank), kChoices, [&](int64_t token, int64_t choice) {
              return static_cast<double>((token * token + 3 * rank + choice) % routed);
            }};
  }

  [[nodiscard]] int64_t perRank() const { return routed / (member.size - sharedRanks); }
  [[nodiscard]] int64_t ownExperts() const { return member.rank < sharedRanks ? 1 : perRank(); }
  [[nodiscard]] int64_t firstOwnExpert() const {
    return member.rank < sharedRanks ? member.rank / (sharedRanks / shared)
                                     : shared + (member.rank - sharedRanks) * perRank();
  }

  // Of one rank, for one expert.
  [[nodiscard]] std::vector<Arrival> choicesFor(int64_t expert, int64_t rank) const {
    std::vector<Arrival> found;
    for (int64_t token = 0; token < tokensOn(rank); ++token) {
      if (expert < shared && mask(rank)(token, 0) + mask(rank)(token, 1) > 0) found.push_back({expert, rank, token, 1});
      for (int64_t choice = 0; choice < kChoices; ++choice) {
        if (mask(rank)(token, choice) == 0 || ids(rank)(token, choice) != static_cast<double>(expert - shared))
          continue;
        found.push_back({expert, rank, token, weights(rank)(token, choice)});
      }
    }
    return found;
  }

  [[nodiscard]] Table turns() const {
    std::vector<double> seen(routed);
    return {tokensOn(member.rank), kChoices, [&](int64_t token, int64_t choice) {
              return mask(member.rank)(token, choice) == 0
                         ? 0
                         : seen[static_cast<size_t>(ids(member.rank)(token, choice))]++;
            }};
  }

  [[nodiscard]] Table combined() const {
    const Table own = x(member.rank);
    std::vector<double> factors(own.rows);
    for (int64_t expert = 0; expert < shared + routed; ++expert) {
      for (const Arrival& use : choicesFor(expert, member.rank))
        factors[use.token] += use.weight * static_cast<double>(expert + 1);
    }
    return {own.rows, kWidth, [&](int64_t token, int64_t column) { return factors[token] * own(token, column); }};
  }

  [[nodiscard]] Named common() const {
    return {{"expertIds", ids(member.rank).as(kI32)},
            {"xActiveMask", mask(member.rank).as(kBool)},
            {"expertScales", weights(member.rank).as(kF32)},
            {"groupEp", member.group},
            {"epWorldSize", member.size},
            {"epRankId", member.rank},
            {"moeExpertNum", routed},
            {"sharedExpertNum", shared},
            {"sharedExpertRankNum", sharedRanks},
            {"globalBs", kMostTokens * member.size},
            {"expandIdx", turns().flat(kI32)}};
  }

  void run() const {
    std::vector<Arrival> arrivals;
    std::vector<Number> ends;
    std::vector<Number> endsOfExperts;
    for (int64_t expert = firstOwnExpert(); expert < firstOwnExpert() + ownExperts(); ++expert) {
      for (int64_t rank = 0; rank < member.size; ++rank) {
        const bool usesAnotherCopy = expert < shared && (rank - member.rank) % (sharedRanks / shared) != 0;
        if (!usesAnotherCopy) std::ranges::copy(choicesFor(expert, rank), std::back_inserter(arrivals));
        ends.emplace_back(arrivals.size());
      }
      endsOfExperts.push_back(ends.back());
    }
    const auto ofArrivals = [&](int64_t columns, const std::function<double(const Arrival&, int64_t)>& value) {
      return Table(kMostTokens * member.size * kChoices, columns, [&](int64_t row, int64_t column) {
        return row < std::ssize(arrivals) ? value(arrivals[row], column) : 0;
      });
    };
    const auto element = [](const Arrival& a, int64_t column) { return x(a.rank)(a.token, column); };
    const Named dispatched = common().with(
        {{"x", x(member.rank).as(kF16)},
         {"expandX", ofArrivals(kWidth, element).as(kF16)},
         {"expertTokenNums", i64(endsOfExperts)},
         {"epRecvCounts", i32(ends)},
         {"expandScales", ofArrivals(1, [](const Arrival& a, int64_t /*column*/) { return a.weight; }).flat(kF32)}});
    expectOnce(OP(MoeDistributeDispatch), dispatched);

    // Each sender smooths with its own table. Powers of two leave the codes as they are.
    const auto smoothing = [](int64_t rank, int64_t expert) { return std::exp2(rank - expert); };
    const auto peak = [&](const Arrival& a) {
      return std::max({std::abs(element(a, 0)), std::abs(element(a, 1)), std::abs(element(a, 2))});
    };
    const Table table(shared + routed, kWidth,
                      [&](int64_t expert, int64_t /*column*/) { return smoothing(member.rank, expert); });
    const Table codes = ofArrivals(kWidth, [&](const Arrival& a, int64_t column) {
      return peak(a) == 0 ? 0 : std::nearbyint(127 * element(a, column) / peak(a));
    });
    const Table scales = ofArrivals(
        1, [&](const Arrival& a, int64_t /*column*/) { return peak(a) * smoothing(a.rank, a.expert) / 127; });
    expectOnce(OP(MoeDistributeDispatchV4),
               dispatched.with({{"quantMode", 2},
                                {"scales", table.as(kF32)},
                                {"expandX", codes.as(kI8)},
                                {"dynamicScales", scales.flat(kF32)}}),
               ulps(1));

    const Table results = ofArrivals(kWidth, [&](const Arrival& a, int64_t column) {
      return element(a, column) * static_cast<double>(a.expert + 1);
    });
    expectOnce(
        OP(MoeDistributeCombineV4),
        common().with({{"expandX", results.as(kF16)}, {"epSendCounts", i32(ends)}, {"xOut", combined().as(kF16)}}),
        within(1e-9));
  }

  Member member;
  int64_t routed;
  int64_t shared = 0;
  int64_t sharedRanks = 0;
};

TEST(Experts, GetTheirTokensAndReturnThem) {
  inTeamOf(2, [](const Member& member) {
    ExpertJob{member, 6}.run();
    ExpertJob{member, 2}.run();
    ExpertJob{member, 3, 1, 1}.run();
  });
}

TEST(Experts, MayBeSharedByRanksOfTheirOwn) {
  inTeamOf(4, [](const Member& member) {
    ExpertJob{member, 4, 1, 2}.run();
    ExpertJob{member, 4, 2, 2}.run();
  });
}

TEST(Experts, ThatDoNotExistFaultOnlyTheRankThatChoseThem) {
  onRanks(2, {}, [](Rank& rank) {
    const std::string group = joinTeam(rank);
    const Op& op = OP(MoeDistributeDispatch);
    const Named named{{"x", f16({rank.id + 1}, {1, 1})},
                      {"expertIds", i32({rank.id == 0 ? 7 : 1}, {1, 1})},
                      {"groupEp", group.c_str()},
                      {"epWorldSize", 2},
                      {"epRankId", rank.id},
                      {"moeExpertNum", 2},
                      {"expandX", f16({2, 0}, {2, 1})},
                      {"expandIdx", i32({0})},
                      {"expertTokenNums", i64({1})},
                      {"epRecvCounts", i32({0, 1})}};
    if (rank.id == 1) return expectOnce(op, named);
    Call call(op, named.of(op));
    must(call.prepare());
    must(call.launch());
    expectFailure(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_AICPU_EXCEPTION, {"is 7"});
  });
}

}  // namespace
}  // namespace foothill::test
