#include "tests/rules/changes.h"

#include <cmath>
#include <functional>
#include <sstream>

namespace foothill::test {
namespace {

using Kind = ops::Rule::Kind;
using Type = Parameter::Type;

Arg withEachTensor(const Arg& arg, const std::function<void(Descriptor&)>& change) {
  if (arg.descriptor() != nullptr) {
    Descriptor tensor = *arg.descriptor();
    change(tensor);
    return tensor;
  }
  if (arg.members() == nullptr) return arg;
  Args members;
  for (const Arg& member : *arg.members()) members.push_back(withEachTensor(member, change));
  return listOf(members);
}

const Descriptor* firstTensorOf(const Arg& arg) {
  return arg.flattened().empty() ? nullptr : arg.flattened()[0].descriptor();
}

Arg withRank(const Arg& arg, double rank) {
  return withEachTensor(arg, [&](Descriptor& tensor) { tensor.shape.resize(static_cast<size_t>(rank), 1); });
}

Arg withNumber(const Parameter& parameter, const Arg& arg, double number) {
  if (parameter.type == Type::kInteger) return static_cast<int64_t>(number);
  if (parameter.type == Type::kScalarList) return listOf(Args(std::max<size_t>(arg.flattened().size(), 1), number));
  const size_t count = arg.array() != nullptr ? std::max<size_t>(arg.array()->elements.size(), 1) : 1;
  if (parameter.type == Type::kIntArray) return ints(std::vector(count, static_cast<int64_t>(number)));
  return parameter.type == Type::kFloatArray ? reals(std::vector(count, static_cast<float>(number))) : Arg(number);
}

// With ones, where the call has nothing to repeat.
Arg withLength(const Parameter& parameter, const Arg& arg, double length) {
  const auto count = static_cast<size_t>(length);
  if (parameter.type == Type::kIntArray) return ints(std::vector<int64_t>(count, 1));
  if (parameter.type == Type::kFloatArray) return reals(std::vector<float>(count, 1));
  if (parameter.type == Type::kBoolArray) return flags(std::vector<bool>(count, true));
  if (arg.members() != nullptr && !arg.members()->empty()) return listOf(Args(count, arg.members()->front()));
  return listOf(Args(count, parameter.type == Type::kScalarList ? Arg(1) : Arg(Descriptor{.shape = {1}})));
}

Arg anythingFor(const Parameter& parameter) {
  if (parameter.type == Type::kTensor) return Descriptor{.shape = {1}};
  if (parameter.type == Type::kText) return "anything";
  return parameter.type == Type::kScalar ? Arg(1) : withLength(parameter, nullptr, 1);
}

// The ends of the rule's range, and their neighbours as far as they lie from `lowest` to `highest`.
Sides endsOf(const ops::Rule& rule, double lowest, double highest, const std::function<Arg(double)>& with) {
  Sides sides;
  for (const auto& [end, outward] : {std::pair(rule.least, -1), std::pair(rule.most, 1)}) {
    if (std::isinf(end)) continue;
    sides.inside.push_back(with(end));
    const double beyond = end + outward * rule.multiple;
    if (beyond >= lowest && beyond <= highest) sides.outside.push_back(with(beyond));
  }
  return sides;
}

// The choices, and the first number from 0 that is none.
Sides choicesOf(const ops::Rule& rule, const std::function<Arg(int32_t)>& with) {
  const std::span choices(rule.choices.data(), rule.choiceCount);
  Sides sides;
  for (const int32_t choice : choices) sides.inside.push_back(with(choice));
  int32_t other = 0;
  while (std::ranges::count(choices, other) > 0) ++other;
  sides.outside.push_back(with(other));
  return sides;
}

Sides sidesOfExtent(const ops::Rule& rule, const Arg& arg) {
  const auto rank = static_cast<int>(firstTensorOf(arg)->shape.size());
  const Arg enough = withRank(arg, std::max({rank, rule.axis + 1, -rule.axis}));
  const auto with = [&](double extent) {
    return withEachTensor(enough, [&](Descriptor& tensor) {
      *(rule.axis + (rule.axis < 0 ? tensor.shape.end() : tensor.shape.begin())) = static_cast<int64_t>(extent);
    });
  };
  Sides sides = endsOf(rule, 0, ops::kNoLimit, with);
  if (rule.multiple > 1) sides.outside.push_back(with(rule.least + 1));
  return sides;
}

Sides sidesOfTensor(const ops::Rule& rule, const Arg& arg) {
  const auto label = [&](int32_t format) {
    return withEachTensor(arg, [&](Descriptor& tensor) { tensor.format = static_cast<aclFormat>(format); });
  };
  switch (rule.kind) {
    case Kind::kRanks:
      return endsOf(rule, 0, ops::kNoLimit, [&](double rank) { return withRank(arg, rank); });
    case Kind::kExtent:
      return sidesOfExtent(rule, arg);
    case Kind::kNotEmpty:
      return {{arg}, {withEachTensor(arg, [](Descriptor& tensor) {
                tensor.shape.assign(std::max<size_t>(tensor.shape.size(), 1), 0);
              })}};
    case Kind::kPlainFormat:
      return {{label(ACL_FORMAT_NCHW)}, {label(ACL_FORMAT_FRACTAL_NZ), label(ACL_FORMAT_NC1HWC0)}};
    default:
      return choicesOf(rule, label);
  }
}

}  // namespace

DType dtypeOfArgument(const Parameter& parameter, const Arg& arg) {
  if (parameter.cType == "aclDataType")
    return static_cast<DType>(static_cast<int>(arg.hostScalar()->element.get(0).re));
  if (const Descriptor* tensor = firstTensorOf(arg)) return static_cast<DType>(tensor->dtype);
  const HostScalar* scalar =
      parameter.isPointer() && !arg.flattened().empty() ? arg.flattened()[0].hostScalar() : nullptr;
  return scalar != nullptr ? static_cast<DType>(scalar->element.dtype) : DType::kUndefined;
}

Arg withDType(const Parameter& parameter, const Arg& arg, DType dtype) {
  const auto wanted = static_cast<aclDataType>(dtype);
  if (parameter.cType == "aclDataType") return wanted;
  if (parameter.type != Type::kScalar && parameter.type != Type::kScalarList) {
    return withEachTensor(arg, [&](Descriptor& tensor) { tensor.dtype = wanted; });
  }
  if (arg.pointer() != nullptr || !kNumbers.contains(dtype)) return arg;
  Args scalars;
  for (const Arg& scalar : arg.flattened()) {
    // A small fraction must not turn into 0, which many operators refuse.
    const long double number = scalar.hostScalar()->element.get(0).re;
    scalars.emplace_back(
        HostScalar(wanted, isFloating(wanted) ? number : std::ceil(std::fmin(std::fabs(number), 100))));
  }
  return parameter.type == Type::kScalar ? scalars[0] : listOf(scalars);
}

Sides sidesOf(const ops::Rule& rule, const Parameter& parameter, const Arg& arg) {
  const auto number = [&](double value) { return withNumber(parameter, arg, value); };
  switch (rule.kind) {
    case Kind::kRange:
      return endsOf(rule, -ops::kNoLimit, ops::kNoLimit, number);
    case Kind::kAbove:
      return {{number(rule.least + 1)}, {number(rule.least)}};
    case Kind::kOneOf:
      return choicesOf(rule, number);
    case Kind::kMultiple:
      return {{number(0), number(rule.multiple)}, {number(1), number(rule.multiple + 1)}};
    case Kind::kLength:
      return endsOf(rule, 0, ops::kNoLimit, [&](double length) { return withLength(parameter, arg, length); });
    case Kind::kAbsent:
      return {{nullptr}, {anythingFor(parameter)}};
    case Kind::kGiven:
      return {{arg}, {nullptr}};
    case Kind::kWords: {
      Sides sides{{}, {"anything"}};
      std::istringstream words(rule.words);
      for (std::string word; words >> word;) sides.inside.emplace_back(word.c_str());
      return sides;
    }
    default:
      if (firstTensorOf(arg) == nullptr) return {};
      return sidesOfTensor(rule, rule.rank == ops::Rule::kAnyRank ? arg : withRank(arg, rule.rank));
  }
}

}  // namespace foothill::test
