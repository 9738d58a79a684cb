#include "ops/common/members.h"

#include <cmath>

#include "ops/common/scalars.h"

namespace foothill::ops {

MemberNumbers MemberNumbers::eachOf(Input tensor) {
  MemberNumbers factors(tensor);
  factors.each_ = tensor.name();
  return factors;
}

void MemberNumbers::check(InputList members) const {
  if (tensor_ != nullptr && each_ == nullptr) require::oneElement(*tensor_);
  const auto count = tensor_ != nullptr ? tensor_->count() : static_cast<int64_t>(scalars_.size());
  if (each_ != nullptr && count != members.count()) {
    refuse("{} has {} numbers, but must have one for each of the {} members of {}", each_, count, members.count(),
           members.name());
  }
  if (members.empty() || !isInteger(members[0].dtype())) return;
  if (tensor_ != nullptr) require::dtypeIn(kReals - kFloats, *tensor_);
  for (ScalarInput scalar : scalars_) {
    if (scalar.real() != std::trunc(scalar.real())) {
      refuse("{} is {}, but must be a whole number, since {} has dtype {}", scalar.name(), scalar.real(),
             members[0].name(), members[0].dtype());
    }
    requireFit(scalar, DType::kI64);
  }
}

void MemberNumbers::checkFit(InputList members) const {
  if (members.empty()) return;
  for (ScalarInput scalar : scalars_) requireFit(scalar, members[0].dtype());
}

DType MemberNumbers::computedType(int member, DType dtype) const {
  if (!isInteger(dtype)) return widened(dtype);
  if (tensor_ != nullptr) return promote(dtype, tensor_->dtype()) == dtype ? dtype : DType::kI64;
  return scalars_.empty() || fits(scalars_[each_ != nullptr ? member : 0], dtype) ? dtype : DType::kI64;
}

Value MemberNumbers::of(Graph& g, int member, DType dtype) const {
  const int place = each_ != nullptr ? member : 0;
  if (tensor_ == nullptr) return scalars_.empty() ? Value() : g.constant(scalars_[place], dtype);
  // One element is picked axis by axis, since flattening a strided tensor for each member would copy all of it.
  Value element = g.load(*tensor_);
  for (int64_t rest = place; element.rank() > 0;) {
    const int64_t extent = element.extent(-1);
    element = pick(element, -1, rest % extent);
    rest /= extent;
  }
  return cast(element, dtype);
}

void requireAlike(List<const NamedArray<Operand>*> lists) {
  InputList model = *lists[0];
  for (const NamedArray<Operand>* list : lists) {
    require::sameSize(*list, model);
    for (int member = 0; member < model.count(); ++member) {
      require::sameShape((*list)[member], model[member]);
    }
  }
}

void storeMember(Graph& g, Value result, Output out) {
  out.checkRank();
  if (out.count() == result.count()) return g.store(reshape(result, out.shape()), out);
  if (out.count() < result.count()) {
    refuse("{} has shape {}, but must have at least as many elements as {}", out.name(), out.shape(), result.shape());
  }
  if (result.count() == 0) refuse("{} has shape {}, but must be empty, as its input is", out.name(), out.shape());
  const Value rest = slice(flatten(g.load(out)), 0, result.count(), out.count() - result.count());
  g.store(reshape(concat({cast(flatten(result), out.dtype()), rest}, 0), out.shape()), out);
}

void forEach(Graph& g, List<const NamedArray<Operand>*> lists, const MemberNumbers& factors, OutputList out,
             FunctionRef<Value(const Members&)> formula) {
  InputList first = *lists[0];
  requireAlike(lists);
  require::sameSize(out, first);
  factors.check(first);
  for (int member = 0; member < first.count(); ++member) {
    const DType dtype = factors.computedType(member, first[0].dtype());
    const auto load = [&](size_t list) {
      return list < lists.size() ? g.load((*lists[list])[member], dtype) : Value();
    };
    const Members members{load(0), load(1), load(2), factors.of(g, member, dtype), first[0].dtype()};
    storeMember(g, formula(members), out[member]);
  }
}

}  // namespace foothill::ops
