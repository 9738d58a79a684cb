#include "triton/emit/variable.h"

namespace foothill::triton {

Variable::Variable(Emitter& out, Element element, const Extents& shape, bool isCarried) {
  if (shape.empty()) {
    current_ = uniform(element, out.freshName("m"));
    out.line("{} {};", cTypeOf(element), current_->first());
  } else {
    current_ = out.allocate(element, shape);
    if (isCarried) spare_ = out.allocate(element, shape);
  }
  if (element != Element::kPointer) return;
  origin_ = out.freshName("o");
  out.line("int {};", origin_);
}

Tensor Variable::read() const {
  Node node = *current_;
  if (!origin_.empty()) node.origin = origin_;
  // After an odd number of turns the elements are in the spare's memory.
  node.at = [current = current_, spare = spare_](const Index& index) { return current->at(index); };
  return share(std::move(node));
}

void Variable::assign(Emitter& out, const std::vector<Variable>& variables, const std::vector<Tensor>& values) {
  if (variables.size() != values.size()) reject("{} values are passed, but {} taken", values.size(), variables.size());
  std::vector<std::pair<std::string, std::string>> moves;
  const auto moveLater = [&](const std::string& to, const std::string& from) {
    const std::string held = out.freshName("t");
    out.line("const __typeof__({}) {} = {};", to, held, from);
    moves.emplace_back(to, held);
  };
  for (size_t index = 0; index < values.size(); ++index) {
    const auto& [current, spare, origin] = variables[index];
    const Tensor& value = values[index];
    if (value->shape != current->shape || value->element != current->element) reject("a value changes its type");
    if (!origin.empty()) moveLater(origin, value->origin);
    if (current->shape.empty()) {
      moveLater(describe(current->first()), describe(value->first()));
    } else if (value->data != current->data) {
      out.fill(spare ? spare : current, value);
      if (!spare) continue;
      moveLater(current->data, spare->data);
      moveLater(spare->data, current->data);
    }
  }
  for (const auto& [to, held] : moves) out.line("{} = {};", to, held);
}

}  // namespace foothill::triton
