#include <algorithm>

#include "tests/oracle/oracle.h"
#include "tests/support/catalogue.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

bool isOneOf(const Op& op, std::initializer_list<std::string_view> names) {
  std::string_view name = op.name;
  name.remove_prefix(std::strlen(op.isInPlace() ? "aclnnInplace" : "aclnn"));
  return std::ranges::find(names, name) != names.end();
}

using MakeTensor = std::function<HostTensor(size_t position)>;

Args argsFor(const ElementwiseOp& op, const MakeTensor& data, const MakeTensor& mask, const HostScalar& scalar,
             aclDataType out, const Shape& shape) {
  Args args;
  for (const char role : op.roles) {
    if (role == 'x') args.emplace_back(data(args.size()));
    if (role == 'm') args.emplace_back(mask(args.size()));
    if (role == 's') args.emplace_back(scalar);
    if (role == 'd') args.emplace_back(out);
    if (role == 'o' || role == 'b') args.emplace_back(blank(out, shape));
  }
  return args;
}

class ElementwiseOracle : public testing::TestWithParam<size_t> {
 protected:
  const ElementwiseOp& op_ = elementwiseOps()[GetParam()];
  Generator random_{GetParam()};
  // Whole vectors: the scalar loops that end a row in PyTorch round differently from its own vector code.
  const Shape shape_{3, 5, 64};
  const MakeTensor mask_ = [this](size_t) { return uniform(random_, kBool, shape_, 0, 1); };
};

// As torch_npu passes Python's numbers.
const std::vector<HostScalar>& pythonScalars() {
  static const std::vector<HostScalar> kScalars{0.25, -2.0, int64_t{2}, int64_t{1}, true, HostScalar(kC128, {2, -2})};
  return kScalars;
}

// Quarters are small enough that no order of operations rounds, so only promotion, broadcasting and formulas count.
TEST_P(ElementwiseOracle, AgreesOnEveryPairOfDTypes) {
  const bool inexact = isOneOf(op_.op, {"Div", "Divs", "Addcdiv", "Sqrt"});
  // PyTorch negates a complex number by subtracting it from zero, which loses the sign of a zero.
  const bool avoidsZero = isOneOf(op_.op, {"Neg"});
  int compared = 0;
  for (const aclDataType first : kCore12) {
    // The vendor takes this root in F64, and PyTorch in F32.
    if (first == kI64 && isOneOf(op_.op, {"Sqrt"})) continue;
    for (const aclDataType second : kCore12) {
      const MakeTensor data = [&](size_t position) {
        const Shape shape = position == 0 ? shape_ : position == 1 ? Shape{5, 1} : Shape{3, 1, 64};
        const bool positive = (position > 0 && inexact) || (avoidsZero && isComplex(first));
        return uniform(random_, position == 0 ? first : second, shape, positive ? 1 : -2, 3, 0.25);
      };
      for (const aclDataType out : {first, second, kBool}) {
        const HostScalar scalar = random_.pick(pythonScalars());
        compared += compareWithPyTorch(op_.op, argsFor(op_, data, mask_, scalar, out, shape_), inexact ? 4 : 0) ? 1 : 0;
      }
    }
  }
  // Interpolation takes floating tensors of one dtype only.
  EXPECT_GE(compared, isOneOf(op_.op, {"Lerp", "Lerps"}) ? 4 : 25);
}

// Units in the last place that the two may differ by, where they take different steps to the same formula.
double roundingAllowed(const Op& op, aclDataType dtype, double scalar) {
  if (isOneOf(op, {"Addcmul", "Addcdiv", "Lerp", "Lerps"})) return 4;
  if (isComplex(dtype) && isOneOf(op, {"Mul", "Muls", "Div", "Divs", "Sqrt"})) return 4;
  // PyTorch's root is not always correctly rounded.
  if (isOneOf(op, {"Sqrt"})) return 1;
  if (scalar == 1) return 0;
  // Divs multiplies by the reciprocal. PyTorch rounds alpha to 16 bits, and fuses the F64 product.
  return isOneOf(op, {"Divs"}) || (dtype != kF32 && isOneOf(op, {"Add", "Adds", "Sub", "Subs"})) ? 2 : 0;
}

TEST_P(ElementwiseOracle, RoundsAlike) {
  int compared = 0;
  for (const aclDataType dtype : {kF16, kBF16, kF32, kF64, kC64, kC128}) {
    for (const double scalar : {0.7, 1.0}) {
      const MakeTensor data = [&](size_t) { return uniform(random_, dtype, shape_, -2, 2); };
      const Args args = argsFor(op_, data, mask_, scalar, op_.roles.back() == 'b' ? kBool : dtype, shape_);
      compared += compareWithPyTorch(op_.op, args, roundingAllowed(op_.op, dtype, scalar)) ? 1 : 0;
    }
  }
  EXPECT_GE(compared, 6);
}

TEST_P(ElementwiseOracle, AgreesOnZerosInfinitiesNaNsAndWrapping) {
  int compared = 0;
  for (const aclDataType dtype : {kU8, kI8, kI16, kI32, kI64, kF16, kBF16, kF32, kF64}) {
    const MakeTensor data = [&](size_t position) {
      HostTensor values = model::edgeValues(dtype);
      if (isFloating(dtype)) values = tensorOf(dtype, {0.0, -0.0, 1, -1, 0.25, 4, kInf, -kInf, kNaN});
      // Below -0.5 PyTorch works from the far end and the vendor from the near one, which shows at infinities.
      if (position == 2 && isOneOf(op_.op, {"Lerp"})) values = tensorOf(dtype, {0, 1, 0.25, 0.5, 4});
      HostTensor tensor = blank(dtype, shape_);
      for (size_t i = 0; i < tensor.size(); ++i) tensor.set(i, values.get(random_.bits() % values.size()));
      return tensor;
    };
    const aclDataType out = op_.roles.back() == 'b' ? kBool : dtype;
    compared += compareWithPyTorch(op_.op, argsFor(op_, data, mask_, int64_t{2}, out, shape_)) ? 1 : 0;
  }
  EXPECT_GE(compared, 3);
}

INSTANTIATE_TEST_SUITE_P(, ElementwiseOracle, testing::Range<size_t>(0, elementwiseOps().size()),
                         [](const auto& test) { return elementwiseOps()[test.param].op.name; });

}  // namespace
}  // namespace foothill::test
