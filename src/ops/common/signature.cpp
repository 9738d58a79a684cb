#include "ops/common/signature.h"

#include <cmath>

#include "base/error.h"
#include "base/promotion.h"
#include "ops/common/formats.h"

namespace foothill::ops {
namespace {

using Sort = Parameter::Sort;

// One argument, seen as the tensors, dtypes or numbers that it holds.
class Given {
 public:
  Given(const Parameter& parameter, Argument argument, bool skipsEmpty)
      : parameter_(parameter), argument_(argument), skipsEmpty_(skipsEmpty) {}

  const char* name() const { return parameter_.name; }

  template <class Visit>
  void forEachTensor(const Visit& visit) const {
    const auto counts = [&](Input tensor) { return tensor && !(skipsEmpty_ && tensor.empty()); };
    if (is(Sort::kTensor) && counts(as<Operand>())) visit(as<Operand>());
    if (!is(Sort::kTensors)) return;
    for (const Operand& member : as<NamedArray<Operand>>()) {
      if (counts(member)) visit(member);
    }
  }

  template <class Visit>
  void forEachScalar(const Visit& visit) const {
    if (is(Sort::kScalar) && as<NamedScalar>()) visit(as<NamedScalar>());
    if (is(Sort::kScalars)) std::ranges::for_each(as<NamedArray<NamedScalar>>(), visit);
  }

  // visit(name, dtype)
  template <class Visit>
  void forEachDType(const Visit& visit) const {
    forEachTensor([&](Input tensor) { visit(tensor.name(), tensor.dtype()); });
    forEachScalar([&](ScalarInput scalar) { visit(scalar.name(), scalar.dtype()); });
    if (is(Sort::kDType)) visit(name(), argument_.dtype);
  }

  // visit(verb, number)
  template <class Visit>
  void forEachNumber(const Visit& visit) const {
    if (is(Sort::kNumber)) visit("is", argument_.number);
    forEachScalar([&](ScalarInput scalar) { visit(is(Sort::kScalar) ? "is" : "holds", scalar.real()); });
    const auto member = [&](auto number) { visit("holds", static_cast<double>(number)); };
    if (is(Sort::kInts)) std::ranges::for_each(as<NamedArray<int64_t>>(), member);
    if (is(Sort::kFloats)) std::ranges::for_each(as<NamedArray<float>>(), member);
  }

  // Negative unless it is a list or an array that is present.
  int length() const {
    if (is(Sort::kTensors)) return lengthOf<Operand>();
    if (is(Sort::kScalars)) return lengthOf<NamedScalar>();
    if (is(Sort::kInts)) return lengthOf<int64_t>();
    if (is(Sort::kFloats)) return lengthOf<float>();
    return is(Sort::kBools) ? lengthOf<uint8_t>() : -1;
  }

  std::string_view text() const {
    return is(Sort::kText) && argument_.object != nullptr ? static_cast<const char*>(argument_.object) : "";
  }

  bool isNull() const { return is(Sort::kTensor) && !as<Operand>(); }

  bool holdsAnything() const {
    bool found = !text().empty() || (length() > 0 && !is(Sort::kTensors));
    forEachTensor([&](Input tensor) { found = found || !tensor.empty(); });
    forEachScalar([&](ScalarInput) { found = true; });
    return found;
  }

 private:
  bool is(Sort sort) const { return parameter_.sort == sort; }
  template <class T>
  const T& as() const {
    return *static_cast<const T*>(argument_.object);
  }
  template <class T>
  int lengthOf() const {
    return as<NamedArray<T>>() ? as<NamedArray<T>>().count() : -1;
  }

  const Parameter& parameter_;
  Argument argument_;
  bool skipsEmpty_;
};

bool isAmong(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view first = words.substr(0, words.find(' '));
    if (first == word) return true;
    words.remove_prefix(std::min(first.size() + 1, words.size()));
  }
  return false;
}

class RuleCheck {
 public:
  RuleCheck(const Signature& signature, const Argument* arguments, Chip chip, const Rule& rule)
      : signature_(signature), arguments_(arguments), chip_(chip), rule_(rule) {}

  void run() const {
    switch (rule_.kind) {
      case Rule::Kind::kPromoted:
        return checkPromoted();
      case Rule::Kind::kCastable:
        return checkCastable();
      case Rule::Kind::kSameDType:
        return checkSameDType();
      default:
        return forEach(rule_.names, [&](const Given& given) { checkAlone(given); });
    }
  }

 private:
  template <class Visit>
  void forEach(std::span<const uint32_t> keys, const Visit& visit) const {
    for (const uint32_t key : keys) {
      for (size_t position = 0; position < signature_.parameters.size(); ++position) {
        const Parameter& parameter = signature_.parameters[position];
        if (parameter.answersTo(key)) visit(Given(parameter, arguments_[position], rule_.skipsEmpty));
      }
    }
  }

  template <class... Args>
  [[noreturn, gnu::cold, gnu::noinline]] void broken(FormatString<Args...> found, const Args&... arguments) const {
    refuse("{}, but must {}", format(found, arguments...), requirement(rule_, chip_));
  }
  bool isInRange(double number) const { return number >= rule_.least && number <= rule_.most; }
  bool isChoice(double number) const {
    return std::count(rule_.choices.begin(), rule_.choices.begin() + rule_.choiceCount, number) > 0;
  }

  void checkAlone(const Given& given) const {
    using enum Rule::Kind;
    switch (rule_.kind) {
      case kDTypes:
        return given.forEachDType([&](const char* name, DType dtype) {
          if (!rule_.dtypes[chip_].contains(dtype)) broken("{} has dtype {}", name, dtype);
        });
      case kRange:
      case kAbove:
      case kOneOf:
      case kMultiple:
        return given.forEachNumber([&](const char* verb, double number) {
          if (!allows(number)) broken("{} {} {}", given.name(), verb, number);
        });
      case kWords:
        if (given.text().empty() || isAmong(given.text(), rule_.words)) return;
        broken("{} is {}", given.name(), quoted(given.text()));
      case kLength:
        if (given.length() < 0 || isInRange(given.length())) return;
        broken("{} has {} members", given.name(), given.length());
      case kAbsent:
        if (given.holdsAnything()) broken("{} is given", given.name());
        return;
      case kGiven:
        if (!given.isNull()) return;
        fail(kStatusNull, "{} must {}{}", given.name(), requirement(rule_, chip_),
             rule_.profiles == kEveryProfile ? "" : " on this chip");
      default:
        return given.forEachTensor([&](Input tensor) {
          if (rule_.rank == Rule::kAnyRank || rule_.rank == tensor.rank()) checkTensor(tensor);
        });
    }
  }

  bool allows(double number) const {
    if (rule_.kind == Rule::Kind::kMultiple) return std::fmod(number, rule_.multiple) == 0;
    if (rule_.kind == Rule::Kind::kAbove) return number > rule_.least;
    return rule_.kind == Rule::Kind::kRange ? isInRange(number) : isChoice(number);
  }

  void checkTensor(Input tensor) const {
    using enum Rule::Kind;
    const int32_t label = tensor.view().format;
    if (rule_.kind == kRanks && !isInRange(tensor.rank())) broken("{} has rank {}", tensor.name(), tensor.rank());
    if (rule_.kind == kPlainFormat && isPrivateFormat(label))
      broken("{} has the private format {}", tensor.name(), label);
    if (rule_.kind == kFormats && !isChoice(label)) broken("{} has the format {}", tensor.name(), formatName(label));
    if ((rule_.kind == kNotEmpty && tensor.empty()) || (rule_.kind == kExtent && !allowsExtent(tensor))) {
      broken("{} has shape {}", tensor.name(), tensor.shape());
    }
  }

  bool allowsExtent(Input tensor) const {
    const int axis = rule_.axis < 0 ? rule_.axis + tensor.rank() : rule_.axis;
    if (axis < 0 || axis >= tensor.rank()) return true;
    return isInRange(static_cast<double>(tensor.shape()[axis])) && tensor.shape()[axis] % rule_.multiple == 0;
  }

  void checkSameDType() const {
    const char* model = nullptr;
    DType wanted{};
    forEach(rule_.names, [&](const Given& given) {
      given.forEachDType([&](const char* name, DType dtype) {
        if (model == nullptr) {
          model = name;
          wanted = dtype;
        } else if (dtype != wanted) {
          refuse("{} has dtype {}, but must {} {}, {}", name, dtype, requirement(rule_, chip_), model, wanted);
        }
      });
    });
  }

  // Of the tensors, and then of the scalars. Undefined if none is given.
  DType commonType(std::span<const uint32_t> keys) const {
    DType common = DType::kUndefined;
    const char* first = nullptr;
    const auto meet = [&](const auto& next, DType (*promoted)(DType, DType)) {
      const DType met = first == nullptr ? next.dtype() : promoted(common, next.dtype());
      if (met == DType::kUndefined && first != nullptr) {
        refuse("{} has dtype {} and {} has dtype {}, but they must promote to a common dtype", first, common,
               next.name(), next.dtype());
      }
      if (first == nullptr || met == next.dtype()) first = next.name();
      common = met;
    };
    forEach(keys, [&](const Given& given) { given.forEachTensor([&](Input tensor) { meet(tensor, promote); }); });
    forEach(keys, [&](const Given& given) {
      given.forEachScalar([&](ScalarInput scalar) { meet(scalar, promoteWithScalar); });
    });
    return common;
  }

  void checkPromoted() const {
    const DType common = commonType(rule_.names);
    std::string names;
    if (rule_.dtypes[chip_].contains(common)) return;
    forEach(rule_.names, [&](const Given& given) {
      if (given.length() != 0) names += format("{}{}", names.empty() ? "" : " and ", given.name());
    });
    if (!names.empty()) broken("{} promote to {}", names, common);
  }

  void checkCastable() const {
    const std::span<const uint32_t> keys(rule_.names);
    const DType common = commonType(keys.first(keys.size() - 1));
    forEach(keys.last(1), [&](const Given& given) {
      given.forEachDType([&](const char* name, DType dtype) {
        if (common == DType::kUndefined || canCast(common, dtype)) return;
        refuse("{} has dtype {}, but the result is {} and {}", name, dtype, common, requirement(rule_, chip_));
      });
    });
  }

  const Signature& signature_;
  const Argument* arguments_;
  Chip chip_;
  const Rule& rule_;
};

}  // namespace

void forEachRule(const Rules& rules, Chip chip, FunctionRef<void(const Rule&)> visit) {
  for (const Rule& rule : rules.list) {
    if (!includes(rule.profiles, chip)) continue;
    rule.kind == Rule::Kind::kLike ? forEachRule(*rule.others, chip, visit) : visit(rule);
  }
}

void checkRules(const Signature& signature, std::initializer_list<Argument> arguments, Chip chip) {
  forEachRule(*signature.rules, chip,
              [&](const Rule& rule) { RuleCheck(signature, arguments.begin(), chip, rule).run(); });
}

}  // namespace foothill::ops
