#pragma once

#include "base/function_ref.h"
#include "ops/common/definition.h"

// One formula for each member of some lists.
namespace foothill::ops {

// The numbers that go with the members: one for all or one for each, on the host or in a tensor.
class MemberNumbers {
 public:
  MemberNumbers() = default;
  MemberNumbers(ScalarInput scalar) : scalars_(&scalar, 1) {}             // NOLINT(google-explicit-constructor)
  MemberNumbers(ScalarList list) : scalars_(list), each_(list.name()) {}  // NOLINT(google-explicit-constructor)
  MemberNumbers(Input single) : tensor_(&single) {}                       // NOLINT(google-explicit-constructor)
  static MemberNumbers eachOf(Input tensor);

  void check(InputList members) const;
  // For limits, which become elements themselves.
  void checkFit(InputList members) const;
  // That of the members, widened, or I64 for integers if these numbers need it.
  DType computedType(int member, DType dtype) const;
  // Absent if there are none.
  Value of(Graph& g, int member, DType dtype) const;

 private:
  std::span<const NamedScalar> scalars_;
  const Operand* tensor_ = nullptr;
  const char* each_ = nullptr;  // their name, if there is one for each member
};

// What a formula is given: a member of each list, in the computed type, and its factor likewise.
struct Members {
  Value x;
  Value y;
  Value z;
  Value factor;
  DType stored;  // the dtype of the lists
};

// A tensor of one element, as a value of rank 0.
inline Value loadNumber(Graph& g, Input single, DType as = DType::kF32) {
  require::oneElement(single);
  return reshape(g.load(single, as), {});
}

// The lists have one length, and members at one place have one shape.
void requireAlike(List<const NamedArray<Operand>*> lists);

// An output may be larger than a result that is not empty, which then fills its first elements.
void storeMember(Graph& g, Value result, Output out);

void forEach(Graph& g, List<const NamedArray<Operand>*> lists, const MemberNumbers& factors, OutputList out,
             FunctionRef<Value(const Members&)> formula);

}  // namespace foothill::ops
