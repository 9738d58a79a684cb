// The rules on shapes, for every elementwise operator.
#include "tests/conformance/pointwise/arithmetic/operators.h"
#include "tests/support/elementwise.h"

namespace foothill::test::elementwise {
namespace {

HostTensor tensorInRole(char role, const Shape& shape) { return blank(role == 'm' ? kBool : kF32, shape); }

Args argsOfShape(const ElementwiseOp& entry, const Shape& shape) {
  Args args;
  for (const char role : entry.roles)
    args.push_back(role == 's' || role == 'd' ? Arg(kF32) : tensorInRole(role, shape));
  return args;
}

TEST(ElementwiseShapes, RanksRunFromZeroToEight) {
  for (const ElementwiseOp& entry : elementwiseOps()) {
    expectAccepted(entry.op, argsOfShape(entry, {}));
    expectAccepted(entry.op, argsOfShape(entry, Shape(8, 1)));
    expectRefusal(entry.op, argsOfShape(entry, Shape(9, 1)), kInvalid, {"rank 9"});
  }
}

TEST(ElementwiseShapes, EmptyTensorsNeedNoWorkspace) {
  for (const ElementwiseOp& entry : elementwiseOps()) {
    Call call(entry.op, argsOfShape(entry, {2, 0}));
    call.run();
    EXPECT_EQ(call.workspaceSize(), 0) << entry.op.name;
  }
}

// Every input is empty. Numbers are 1, but for those that name an axis or a dtype.
Args emptyInputsInto(const Op& op, const Shape& written, aclDataType dtype, aclDataType outDType) {
  Args args;
  for (const Parameter& parameter : op.parameters()) {
    if (parameter.type == Parameter::Type::kTensor) {
      const bool isMask = parameter.name == "mask" || parameter.name == "condition";
      args.emplace_back(parameter.isOutput ? blank(outDType, written) : blank(isMask ? kBool : dtype, {0}));
    } else if (parameter.type == Parameter::Type::kText) {
      args.emplace_back("none");
    } else {
      args.emplace_back(parameter.name == "dim" || parameter.name == "dtype" ? 0 : 1);
    }
  }
  return args;
}

TEST(PointwiseShapes, EmptyInputsNeverLeaveAnOutputUnwritten) {
  const std::pair<aclDataType, aclDataType> dtypes[] = {{kF32, kF32}, {kI32, kI32}, {kF32, kBool}, {kF32, kC64}};
  int tried = 0;
  for (const Op& op : everyOp()) {
    if (std::string_view(op.family) != "pointwise") continue;
    if (std::ranges::count(op.parameters(), Parameter::Type::kTensor, &Parameter::type) == 1) continue;
    for (const auto& [dtype, outDType] : dtypes) {
      if (Call(op, emptyInputsInto(op, {0}, dtype, outDType)).prepare() != ACL_SUCCESS) continue;
      expectRefusal(op, emptyInputsInto(op, {5}, dtype, outDType), kInvalid, {"[5]"});
      ++tried;
      break;
    }
  }
  EXPECT_GT(tried, 200);
}

TEST(ElementwiseShapes, TheOutputHasExactlyTheBroadcastShape) {
  for (const ElementwiseOp& entry : elementwiseOps()) {
    const Op& op = entry.op;
    if (std::ranges::count(op.parameters(), Parameter::Type::kTensor, &Parameter::type) == 1) continue;
    for (size_t position = 0; position < entry.roles.size(); ++position) {
      if (op.parameters()[position].type != Parameter::Type::kTensor) continue;
      Args args = argsOfShape(entry, {2});
      args[position] = tensorInRole(entry.roles[position], {3});
      expectRefusal(op, args, kInvalid, {"[2]", "[3]"});
      // An in-place output is also an input, and so can widen the result.
      if (op.isInPlace() && position == 0) continue;
      args[position] = tensorInRole(entry.roles[position], {1, 2});
      expectRefusal(op, args, kInvalid, {"[2]", "[1, 2]"});
    }
  }
}

}  // namespace
}  // namespace foothill::test::elementwise
