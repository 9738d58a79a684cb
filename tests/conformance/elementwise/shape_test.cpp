// The rules on null pointers and shapes, for every operator of this folder.
#include "tests/conformance/elementwise/operators.h"

namespace foothill::test::elementwise {
namespace {

// A call that succeeds, with the names of its parameters. Every tensor is F32 but those that must be BOOL.
struct Signature {
  Op op;
  std::vector<std::string> names;

  Args with(const Shape& shape) const {
    Args args;
    for (size_t position = 0; position < names.size(); ++position) {
      args.push_back(op.parameters[position] == 'T' ? Arg(tensor(position, shape)) : Arg(0));
    }
    return args;
  }

  HostTensor tensor(size_t position, const Shape& shape) const {
    return blank(names[position] == "mask" || names[position] == "condition" ? kBool : kF32, shape);
  }
};

std::vector<Signature> everySignature() {
  std::vector<Signature> all{
      {OP(Cast), {"self", "dtype", "out"}},
      {OP(InplaceCopy), {"selfRef", "src"}},
      {OP(InplaceFillScalar), {"selfRef", "value"}},
      {OP(InplaceZero), {"selfRef"}},
      {OP(SWhere), {"condition", "self", "other", "out"}},
      {OP(InplaceMaskedFillScalar), {"selfRef", "mask", "value"}},
      {OP(Sqrt), {"self", "out"}},
      {OP(InplaceSqrt), {"self"}},
  };
  const auto addBoth = [&](const Op& op, const Op& inplace, std::vector<std::string> names) {
    names.insert(names.begin(), "selfRef");
    all.push_back({inplace, names});
    names[0] = "self";
    names.emplace_back("out");
    all.push_back({op, names});
  };
#define BOTH(name, ...) addBoth(OP(name), OP(Inplace##name), {__VA_ARGS__})
  BOTH(Neg, );
  BOTH(Add, "other", "alpha");
  BOTH(Adds, "other", "alpha");
  BOTH(Sub, "other", "alpha");
  BOTH(Subs, "other", "alpha");
  BOTH(Div, "other");
  BOTH(Divs, "other");
  BOTH(Addcdiv, "tensor1", "tensor2", "value");
  BOTH(Lerp, "end", "weight");
  BOTH(Lerps, "end", "weight");
  BOTH(LtScalar, "other");
  BOTH(LtTensor, "other");
  BOTH(LeTensor, "other");
  BOTH(GtScalar, "other");
  BOTH(GtTensor, "other");
  BOTH(GeScalar, "other");
  BOTH(GeTensor, "other");
  BOTH(EqScalar, "other");
  BOTH(EqTensor, "other");
  BOTH(NeScalar, "other");
  BOTH(NeTensor, "other");
#undef BOTH
  return all;
}

TEST(ElementwiseShapes, NullIsRefusedByName) {
  for (const Signature& signature : everySignature()) {
    for (size_t position = 0; position < signature.names.size(); ++position) {
      if (signature.op.parameters[position] == 'I') continue;
      Args args = signature.with({2});
      args[position] = nullptr;
      expectRefusal(signature.op, args, kNull, {signature.names[position]});
    }
  }
}

TEST(ElementwiseShapes, RanksRunFromZeroToEight) {
  for (const Signature& signature : everySignature()) {
    expectAccepted(signature.op, signature.with({}));
    expectAccepted(signature.op, signature.with(Shape(8, 1)));
    expectRefusal(signature.op, signature.with(Shape(9, 1)), kInvalid, {"rank 9"});
  }
}

TEST(ElementwiseShapes, EmptyTensorsNeedNoWorkspace) {
  for (const Signature& signature : everySignature()) {
    Call call(signature.op, signature.with({2, 0}));
    call.run();
    EXPECT_EQ(call.workspaceSize(), 0) << signature.op.name;
  }
}

TEST(ElementwiseShapes, TheOutputHasExactlyTheBroadcastShape) {
  for (const Signature& signature : everySignature()) {
    const Op& op = signature.op;
    if (std::count(op.parameters.begin(), op.parameters.end(), 'T') == 1) continue;
    for (size_t position = 0; position < signature.names.size(); ++position) {
      if (op.parameters[position] != 'T') continue;
      Args args = signature.with({2});
      args[position] = signature.tensor(position, {3});
      expectRefusal(op, args, kInvalid, {"[2]", "[3]"});
      // Only an in-place output is also an input, and so can widen the result.
      if (op.isInPlace() && position == 0) continue;
      args[position] = signature.tensor(position, {1, 2});
      expectRefusal(op, args, kInvalid, {"[2]", "[1, 2]"});
    }
  }
}

}  // namespace
}  // namespace foothill::test::elementwise
