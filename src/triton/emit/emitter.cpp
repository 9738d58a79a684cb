#include "triton/emit/emitter.h"

#include <algorithm>

namespace foothill::triton {
namespace {

constexpr const char* kPrelude =
#include <triton_prelude.inc>
    ;

constexpr size_t kMostSourceBytes = size_t{32} << 20;
constexpr int64_t kMostScratchBytes = int64_t{1} << 30;
constexpr int64_t kMostWork = int64_t{1} << 30;

}  // namespace

void Emitter::append(const std::string& text) {
  if (body_.size() > kMostSourceBytes) reject("the kernel needs more than {} bytes of code", kMostSourceBytes);
  body_.append(computed_.size(), ' ').append(text) += '\n';
}

void Emitter::nest(const std::string& head, const std::function<void()>& body, int64_t turns) {
  append(head + " {");
  computed_.emplace_back();
  const int64_t outerTurns = std::exchange(turns_, std::min(turns_ * turns, kMostWork));
  body();
  turns_ = outerTurns;
  computed_.pop_back();
  append("}");
}

void Emitter::label(const std::string& name) {
  append(name + ":;");
  computed_.back().clear();
}

std::string Emitter::freshName(std::string_view prefix) { return format("{}{}", prefix, ++names_); }

void Emitter::forEach(const Extents& shape, const std::function<void(const Index&)>& body, bool ordered,
                      Expression::Axes axes) {
  Index index(shape.size(), Expression(0));
  const auto nextLoop = [&](size_t axis) {
    while (axis < shape.size() && shape[axis] == 1) ++axis;
    return axis;
  };
  const std::function<void(size_t)> loopFrom = [&](size_t axis) {
    if (axis == shape.size()) {
      addWork(2);
      return body(index);
    }
    const std::string name = freshName("k");
    index[axis] = Expression(name, axes);
    const size_t next = nextLoop(axis + 1);
    nest(
        format("{0}for (int {1} = 0; {1} < {2}; ++{1})", next == shape.size() && !ordered ? "INDEPENDENT " : "", name,
               shape[axis]),
        [&] { loopFrom(next); }, shape[axis]);
  };
  loopFrom(nextLoop(0));
}

Tensor Emitter::allocate(Element element, const Extents& shape) {
  const std::string name = freshName("b");
  const int64_t bytes = (countOf(shape) * bytesOf(element) + 63) / 64 * 64;
  std::shared_ptr<const void> lease;
  if (shape.empty()) {
    line("{} {}[1];", cTypeOf(element), name);
  } else {
    int64_t offset = program.scratchBytes;
    if (const auto reused = freed_->upper_bound(bytes);
        reused != freed_->begin() && std::prev(reused)->first == bytes) {
      offset = freed_->extract(std::prev(reused)).mapped();
    } else {
      // A line apart, so that blocks whose sizes are powers of two do not fall in the same sets of the cache.
      program.scratchBytes += bytes + 64;
    }
    if (program.scratchBytes > kMostScratchBytes) reject("the blocks take more than {} bytes", kMostScratchBytes);
    line("{0}* {1} = ({0}*)(scratch + {2});", cTypeOf(element), name, offset);
    lease = {nullptr, [freed = freed_, bytes, offset](const void* /*nothing*/) { freed->emplace(bytes, offset); }};
  }
  Node node = triton::inMemory(element, shape, name, lease);
  node.isScratch = true;
  return share(std::move(node));
}

void Emitter::fill(const Tensor& to, const Tensor& from) {
  if (to->shape != from->shape || to->element != from->element) reject("the types of two blocks differ");
  forEach(from->isFlat ? Extents{from->count()} : from->shape, [&](const Index& index) {
    line("{} = {};", to->at(index), from->at(index));
    addWork(from->weight);
  });
}

Tensor Emitter::copy(const Tensor& tensor) {
  const Tensor result = allocate(tensor->element, tensor->shape);
  fill(result, tensor);
  return tensor->element == Element::kPointer ? withOrigin(result, tensor->origin) : result;
}

Tensor Emitter::scalar(Element element, const Expression& value) {
  const std::string name = freshName("v");
  line("const {} {} = {};", cTypeOf(element), name, value);
  return uniform(element, name);
}

Tensor Emitter::evaluated(const Tensor& tensor) {
  if (!tensor->isUniform && !tensor->shape.empty()) return inMemory(tensor);
  if (tensor->weight == 0) return tensor;
  return broadcast(withOrigin(scalar(tensor->element, tensor->first()), tensor->origin), tensor->shape);
}

Tensor Emitter::reshape(const Tensor& tensor, const Extents& shape) {
  const Tensor lazy = reshapeLazily(tensor, shape);
  return lazy ? lazy : reshapeLazily(copy(tensor), shape);
}

int Emitter::site(Service service, std::string text) {
  program.sites.push_back({location, std::move(service), std::move(text)});
  return static_cast<int>(program.sites.size()) - 1;
}

void Emitter::serve(Service service, const Tensor& out, const Tensor& a, const Tensor& b, std::string text) {
  const auto dataOf = [](const Tensor& tensor) { return tensor ? tensor->data : "0"; };
  line("host->serve(host, {}, {}, {}, {});", site(std::move(service), std::move(text)), dataOf(out), dataOf(a),
       dataOf(b));
}

void Emitter::failIf(const std::string& condition, std::string text) {
  line("if ({}) host->fail(host, {});", condition, site({}, std::move(text)));
}

void Emitter::addWork(int64_t bytes) {
  program.work = std::min(program.work + turns_ * std::min(bytes, kMostWork), kMostWork);
}

std::string Emitter::once(const std::string& key, const std::function<std::string()>& compute) {
  for (const auto& known : computed_) {
    if (const auto found = known.find(key); found != known.end()) return found->second;
  }
  std::string result = compute();
  return computed_.back()[key] = result;
}

void Emitter::forgetComputed() {
  for (auto& known : computed_) known.clear();
}

Program Emitter::finish() {
  program.source = format(
      "{}\nvoid {}(struct FoothillHost* host) {{\n char* const scratch = host->scratch;\n const u32 zero = scratch == "
      "(char*)1;\n _Alignas(64) char piece[2 * kPieceBytes];\n{}}}\n",
      kPrelude, Program::kEntry, body_);
  return std::move(program);
}

}  // namespace foothill::triton
