// Each declared rule, under the profile of this process, against the library: what it allows is accepted, and what it
// forbids is refused. The calls are changed copies of those that the conformance rows made.
#include <gtest/gtest.h>

#include <optional>

#include "base/format.h"
#include "tests/rules/changes.h"
#include "tests/support/accepted.h"
#include "tests/support/expect.h"

namespace foothill::test {
namespace {

class RuleTrial {
 public:
  using Kind = ops::Rule::Kind;

  RuleTrial(const Op& op, std::vector<Args> calls) : declared_(op), op_(op), calls_(std::move(calls)) {}

  void run() {
    if (includes(declared_.signature.rules->lackedBy, chip_)) {
      return expectRefusal(op_, calls_.front(), kInvalid, {"this chip has no"});
    }
    for (const ops::Rule& rule : rules_) {
      wordings_.push_back(requirement(rule, chip_));
      skipsEmpty_ = rule.skipsEmpty;
      const Positions positions = declared_.positionsOf(rule);
      if (positions.empty()) continue;
      if (rule.kind == Kind::kPromoted) {
        tryPromotion(rule, positions);
      } else if (rule.kind == Kind::kCastable) {
        tryCasts(positions);
      } else {
        for (const size_t position : positions) tryAlone(rule, position);
      }
    }
  }

 private:
  void tryAlone(const ops::Rule& rule, size_t position) {
    const Parameter& parameter = op_.parameters()[position];
    const bool needsNoExample = rule.kind >= Kind::kRange || isAlwaysAbsent(position);
    const std::optional<Args> call = acceptedCall(needsNoExample ? Positions{} : Positions{position});
    if (!call) return report(format("no row that gives {} can be made to pass", parameter.name));
    if (rule.kind == Kind::kDTypes) return tryDTypes(rule, position, *call);
    if (rule.kind == Kind::kSameDType) return tryDisagreeing(rule, position);
    const Sides sides = sidesOf(rule, parameter, (*call)[position]);
    auto changed = [&, args = *call](const Arg& arg) mutable -> const Args& {
      args[position] = arg;
      return args;
    };
    // Shapes may then disagree, which is for the definition to refuse.
    for (const Arg& arg : sides.inside) {
      const std::string message = refusalOf(changed(arg));
      if (message.find(": " + parameter.name) != std::string::npos &&
          message.find("must " + wordings_.back()) != std::string::npos) {
        report("the rule refuses what it allows: " + message);
      }
    }
    for (const Arg& arg : sides.outside) expectRefusedByARule(changed(arg));
  }

  void tryDTypes(const ops::Rule& rule, size_t position, const Args& call) {
    if (dtypeIn(call, position) == DType::kUndefined && isAlwaysAbsent(position)) return;
    const DTypeSet allowed = allowedFor(position);
    DTypeSet unreached;
    for (const DType dtype : everyDType()) {
      const Args changed = retyped(call, {position}, dtype);
      if (dtypeIn(changed, position) != dtype) continue;
      if (!rule.dtypes[chip_].contains(dtype)) expectRefusedByARule(changed);
      if (allowed.contains(dtype) && !acceptedWith({position}, dtype)) unreached = unreached | DTypeSet{dtype};
    }
    reportUnreached(op_.parameters()[position].name, unreached);
  }

  void tryPromotion(const ops::Rule& rule, const Positions& positions) {
    const std::optional<Args> call = acceptedCall({});
    if (!call) return report("no row can be made to pass");
    Positions tensors;
    std::ranges::copy_if(positions, std::back_inserter(tensors), [&](size_t position) { return !isScalar(position); });
    DTypeSet unreached;
    for (const DType dtype : everyDType()) {
      if (!rule.dtypes[chip_].contains(dtype)) {
        expectRefusedByARule(retyped(retyped(*call, positions, DType::kBool), tensors, dtype), "must promote to");
      } else if (!acceptedWith(tensors, dtype)) {
        unreached = unreached | DTypeSet{dtype};
      }
    }
    reportUnreached(rule.names.text(), unreached);
  }

  void tryCasts(Positions positions) {
    const size_t out = positions.back();
    positions.pop_back();
    const std::optional<Args> call = acceptedCall({out});
    if (!call) return report("no row can be made to pass");
    using enum DType;
    for (const auto& [from, to] : {std::pair(kF32, kI32), std::pair(kC64, kF32), std::pair(kI32, kBool)}) {
      // An in-place form's output is an input too, so the mismatch must come from another.
      if (positions != Positions{out}) expectRefusedByARule(retyped(retyped(*call, positions, from), {out}, to));
    }
  }

  void tryDisagreeing(const ops::Rule& rule, size_t position) {
    for (const size_t other : declared_.positionsOf(rule)) {
      const std::optional<Args> call = other == position ? std::nullopt : acceptedCall({position, other});
      if (!call) continue;
      for (const DType dtype : everyDType()) {
        const Args changed = retyped(*call, {position}, dtype);
        if (dtypeIn(changed, position) != dtypeIn(changed, other)) expectRefusedByARule(changed);
      }
      return;
    }
  }

  // ---- Finding calls that pass

  // One that gives those arguments. If this chip takes none of the rows, their dtypes are changed.
  std::optional<Args> acceptedCall(const Positions& given) {
    for (const Args& call : calls_) {
      if (gives(call, given) && refusalOf(call).empty()) return call;
    }
    for (const Args& call : calls_) {
      if (!gives(call, given)) continue;
      for (const DType dtype : everyDType()) {
        for (size_t position = 0; position < call.size(); ++position) {
          Args changed = retyped(call, alike(call, {position}), dtype);
          if (dtypeIn(call, position) == DType::kUndefined || !refusalOf(changed).empty()) continue;
          calls_.insert(calls_.begin(), changed);
          return changed;
        }
      }
    }
    return std::nullopt;
  }

  // Whether some call with `dtype` in those places passes. Other operands may have to follow.
  bool acceptedWith(const Positions& places, DType dtype) {
    const auto passes = [&](const Args& call) { return refusalOf(retyped(call, places, dtype)).empty(); };
    const auto anyCall = [&](const auto& test) {
      return std::ranges::any_of(calls_, [&](const Args& call) { return gives(call, places) && test(call); });
    };
    if (anyCall([&](const Args& call) { return passes(retyped(call, alike(call, places), dtype)) || passes(call); })) {
      return true;
    }
    const Positions outputs = where([&](size_t position) {
      return op_.parameters()[position].isOutput || op_.parameters()[position].cType == "aclDataType";
    });
    const Positions scalars = where([&](size_t position) { return isScalar(position); });
    return anyCall([&](const Args& call) {
      const Positions floats = where([&](size_t position) { return kFloats.contains(dtypeIn(call, position)); });
      const Args following = retyped(call, alike(call, places), dtype);
      return passes(retyped(call, floats, dtype)) || std::ranges::any_of(everyDType(), [&](DType other) {
               return passes(retyped(following, outputs, other)) || passes(retyped(following, scalars, other)) ||
                      passes(retyped(retyped(following, scalars, dtype), outputs, other)) ||
                      passes(retyped(call, alike(call, places), other)) || passes(retyped(call, floats, other)) ||
                      passes(retyped(call, where([&](size_t position) { return !op_.parameters()[position].isOutput; }),
                                     other));
             });
    });
  }

  // ---- Calls and their changes

  // Empty if phase one accepts it.
  std::string refusalOf(const Args& args) {
    if (Call(op_, args).prepare() == ACLNN_SUCCESS) return "";
    return lastRefusal_ = recentError();
  }

  // By this rule, or by one that is checked before it.
  void expectRefusedByARule(const Args& args, const char* alsoFair = "must promote to a common") {
    const std::string message = refusalOf(args);
    const auto mentions = [&](const std::string& text) { return message.find(text) != std::string::npos; };
    if (std::ranges::any_of(wordings_, mentions) || mentions(alsoFair)) return;
    report(format("no rule that says \"{}\" refuses {}: {}", wordings_.back(), toString(op_, args), message));
  }

  void reportUnreached(const std::string& names, DTypeSet unreached) const {
    if (describe(unreached).empty()) return;
    report(format("{} may be {}, but no such call passes. Narrow the rule, or add a row. The last refusal was: {}",
                  names, unreached, lastRefusal_));
  }
  void report(const std::string& text) const { ADD_FAILURE() << op_.name << ": " << text; }

  // By all of its rules together.
  DTypeSet allowedFor(size_t position) const {
    DTypeSet allowed;
    for (const DType dtype : everyDType()) allowed = allowed | DTypeSet{dtype};
    for (const ops::Rule& rule : rules_) {
      if (rule.kind == Kind::kDTypes && names(rule, position)) allowed = allowed & rule.dtypes[chip_];
    }
    return allowed;
  }
  bool isAlwaysAbsent(size_t position) const {
    return std::ranges::any_of(
        rules_, [&](const ops::Rule& rule) { return rule.kind == Kind::kAbsent && names(rule, position); });
  }
  bool names(const ops::Rule& rule, size_t position) const {
    return std::ranges::count(declared_.positionsOf(rule), position) > 0;
  }
  bool isScalar(size_t position) const { return op_.parameters()[position].cType.starts_with("aclScalar"); }
  DType dtypeIn(const Args& call, size_t position) const {
    return dtypeOfArgument(op_.parameters()[position], call[position]);
  }
  bool gives(const Args& call, const Positions& places) const {
    const auto isSkipped = [&](const Arg& arg) {
      return skipsEmpty_ && arg.descriptor() != nullptr && std::ranges::count(arg.descriptor()->shape, 0) > 0;
    };
    return std::ranges::all_of(places, [&](size_t position) {
      return dtypeIn(call, position) != DType::kUndefined &&
             std::ranges::none_of(call[position].flattened(), isSkipped);
    });
  }
  Positions where(const std::function<bool(size_t)>& test) const {
    Positions found;
    for (size_t position = 0; position < op_.parameters().size(); ++position) {
      if (test(position)) found.push_back(position);
    }
    return found;
  }
  // The arguments, scalars aside, that have the dtype of one in those places.
  Positions alike(const Args& call, const Positions& places) const {
    return where([&](size_t position) {
      return !isScalar(position) &&
             std::ranges::any_of(places, [&](size_t place) { return dtypeIn(call, place) == dtypeIn(call, position); });
    });
  }
  Args retyped(Args call, const Positions& places, DType dtype) const {
    for (const size_t place : places) call[place] = withDType(op_.parameters()[place], call[place], dtype);
    return call;
  }

  const foothill::Chip chip_ = static_cast<foothill::Chip>(chipProfile());
  const Declared declared_;
  const Op& op_;
  const std::vector<ops::Rule> rules_ = declared_.rulesOn(chip_);
  std::vector<Args> calls_;
  std::vector<std::string> wordings_;  // of the rules so far
  bool skipsEmpty_ = false;            // as the rule that is being tried does
  std::string lastRefusal_;
};

TEST(Rules, HoldFromBothSides) {
  openDevice();
  const std::map<std::string, std::vector<Args>> accepted = readAccepted();
  ASSERT_FALSE(accepted.empty());
  for (const Op& op : everyOp()) {
    if (!isInChosenFamily(op)) continue;
    const auto calls = accepted.find(op.name);
    if (calls == accepted.end()) {
      ADD_FAILURE() << op.name << " has no row";
    } else {
      RuleTrial(op, calls->second).run();
    }
  }
}

}  // namespace
}  // namespace foothill::test
