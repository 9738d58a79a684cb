// Operations that visit a block's elements one by one: mapped functions, histograms and sorts.
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

void mapElements(Step& step) {
  if (step.op.integer("pack") != 1) reject("pack must be 1");
  const Extents& shape = step.input(0)->shape;
  Parts results;
  for (size_t number = 0; number < step.op.results.size(); ++number) {
    results.push_back(step.out.allocate(step.type(number).element, shape));
  }
  const auto eachElement = [&](const Index& index) {
    Parts arguments = step.inputs();
    for (Tensor& argument : arguments) {
      if (argument->shape != shape) reject("the operands differ in shape");
      argument = step.out.scalar(argument->element, argument->at(index));
    }
    const Parts elements = step.lowering.inlineRegion(step.region(), arguments);
    for (size_t number = 0; number < results.size(); ++number) {
      step.out.line("{} = {};", results[number]->at(index), elements.at(number)->first());
    }
  };
  step.out.forEach(shape, eachElement, true);
  step.give(results);
}

void histogram(Step& step) {
  const Type& type = step.type();
  const Tensor values = convert(step.out, step.input(0), Element::kI64, Sign::kUnsigned);
  Tensor counts = isBelow(values, integer(Element::kI64, countOf(type.shape)));
  if (step.op.operands.size() > 1) counts = both(counts, step.input(1));
  const Tensor bins = step.out.copy(integer(type.element, 0, type.shape));
  const auto countOne = [&](const Index& index) {
    step.out.line("if ({}) ++{};", counts->at(index), bins->at({values->at(index)}));
  };
  step.out.forEach(values->shape, countOne, true);
  step.give(bins);
}

void sort(Step& step) {
  const size_t axis = step.axis("dim");
  const Tensor source = step.out.copy(widen(step.out, step.input(0)));
  if (axis + 1 != source->shape.size() || source->element == Element::kPointer)
    reject("only the last axis of numbers is sorted");
  const Tensor sorted = step.out.allocate(source->element, source->shape);
  const int64_t length = source->shape.back();
  const bool descending = step.op.integer("descending") != 0;
  step.out.serve(service::Sort{source->element, source->count() / length, length, descending}, sorted, source);
  step.out.addWork(256 * source->count());
  step.give(convert(step.out, sorted, step.type().element));
}

}  // namespace

void addElementRules(Rules& rules) {
  rules["tt.map_elementwise"] = mapElements;
  rules["tt.histogram"] = histogram;
  rules["ascend.sort"] = sort;
}

}  // namespace foothill::triton
