#include "tests/support/elementwise.h"

#include <algorithm>
#include <array>

namespace foothill::test {
namespace {

constexpr std::array<std::string_view, 19> kComputing{
    "Cast", "Copy", "FillScalar", "Zero", "Mul",     "Muls",    "Add",  "Adds",  "Sub",   "Subs",
    "Div",  "Divs", "Neg",        "Sqrt", "Addcmul", "Addcdiv", "Lerp", "Lerps", "SWhere"};
constexpr std::array<std::string_view, 6> kComparing{"Lt", "Le", "Gt", "Ge", "Eq", "Ne"};

std::string rolesOf(const Op& op, char out) {
  std::string roles;
  for (const Parameter& parameter : op.parameters()) {
    if (parameter.type != Parameter::Type::kTensor) {
      roles += parameter.isPointer() ? 's' : 'd';
    } else if (parameter.isOutput && !op.isInPlace()) {
      roles += out;
    } else {
      roles += parameter.name == "mask" || parameter.name == "condition" ? 'm' : 'x';
    }
  }
  return roles;
}

std::vector<ElementwiseOp> findElementwiseOps() {
  std::vector<ElementwiseOp> found;
  for (const Op& op : everyOp()) {
    const std::string_view name =
        std::string_view(op.name).substr(op.isInPlace() ? sizeof "aclnnInplace" - 1 : sizeof "aclnn" - 1);
    const bool compares = std::ranges::count(kComparing, name.substr(0, 2)) > 0 &&
                          (name.substr(2) == "Scalar" || name.substr(2) == "Tensor");
    if (compares || name == "MaskedFillScalar" || std::ranges::count(kComputing, name) > 0) {
      found.push_back({op, rolesOf(op, compares ? 'b' : 'o')});
    }
  }
  return found;
}

}  // namespace

const std::vector<ElementwiseOp>& elementwiseOps() {
  static const std::vector<ElementwiseOp> kOps = findElementwiseOps();
  return kOps;
}

}  // namespace foothill::test
