// Reductions and scans.
#include <algorithm>

#include "triton/lower/arithmetic.h"

namespace foothill::triton {
namespace {

// The same on every processor, so that results are too. Long lines have several vectors in flight.
constexpr int64_t kFewLanes = 16;
constexpr int64_t kManyLanes = 64;

// The operands of a reduction or a scan, as lines along its axis, and the function that combines two elements.
class Fold {
 public:
  explicit Fold(Step& step) : step_(step), out_(step.out), sources_(step.inputs()), axis_(step.axis("axis")) {
    shape_ = sources_[0]->shape;
    for (const Tensor& source : sources_) {
      if (source->shape != shape_) reject("the operands differ in shape");
    }
    length_ = shape_[axis_];
    recognise();
    const int64_t inner = countOf({shape_.begin() + static_cast<int64_t>(axis_) + 1, shape_.end()});
    isLast_ = inner == 1;
    if (std::ranges::all_of(sources_, &Node::isFlat)) {
      shape_ = {countOf(shape_) / length_ / inner, length_, inner};
      axis_ = 1;
      for (Tensor& source : sources_) source = reshapeLazily(source, shape_);
    }
    lines_ = shape_;
    lines_[axis_] = 1;
  }

  void reduce() {
    const Parts totals = allocateAll(lines_);
    if (!commuting_.empty() && isLast_ && length_ >= kFewLanes) {
      out_.forEach(
          lines_, [&](const Index& line) { reduceInLanes(totals[0], line); }, true);
    } else {
      out_.forEach(lines_, [&](const Index& line) { put(totals, line, elementsAt(sources_, line)); });
      forLaterElements([&](const Index& line, const Expression& place) {
        put(totals, line, combined(elementsAt(totals, line), elementsAt(sources_, moved(line, place))));
      });
    }
    give(totals);
  }

  void scan() {
    const Parts totals = allocateAll(shape_);
    const bool isReversed = step_.op.integer("reverse") != 0;
    const auto nth = [&](const Index& line, const Expression& place) {
      return moved(line, isReversed ? affine(place, -1, Expression(length_ - 1)) : place);
    };
    out_.forEach(lines_, [&](const Index& line) {
      const Index first = nth(line, Expression(0));
      put(totals, first, elementsAt(sources_, first));
    });
    forLaterElements([&](const Index& line, const Expression& place) {
      const Index here = nth(line, place);
      const Parts before = elementsAt(totals, nth(line, affine(place, 1, Expression(-1))));
      put(totals, here, combined(before, elementsAt(sources_, here)));
    });
    give(totals);
  }

 private:
  // A function that is one commuting operation may take its elements in any order, and small floats stay wide in it.
  void recognise() {
    constexpr std::string_view kCommuting[] = {"arith.addf",  "arith.mulf",  "arith.maxnumf",  "arith.minnumf",
                                               "arith.addi",  "arith.muli",  "arith.maximumf", "arith.minimumf",
                                               "arith.maxsi", "arith.minsi", "arith.maxui",    "arith.minui",
                                               "arith.andi",  "arith.ori",   "arith.xori"};
    const Block& body = step_.region().at(0);
    if (sources_.size() != 1 || body.operations.size() != 2) return;
    const Operation& only = body.operations[0];
    if (std::ranges::find(kCommuting, only.name) == std::end(kCommuting) ||
        body.operations[1].operands != only.results || !std::ranges::is_permutation(only.operands, body.arguments)) {
      return;
    }
    commuting_ = only.name;
    sources_[0] = widen(out_, sources_[0]);
  }

  Index moved(Index index, const Expression& place) const {
    index.at(axis_) = place;
    return index;
  }

  Parts allocateAll(const Extents& shape) {
    Parts blocks;
    for (const Tensor& source : sources_) blocks.push_back(out_.allocate(source->element, shape));
    return blocks;
  }

  Parts elementsAt(const Parts& blocks, const Index& index) {
    Parts elements;
    for (const Tensor& block : blocks) elements.push_back(out_.scalar(block->element, block->at(index)));
    return elements;
  }

  void put(const Parts& blocks, const Index& index, const Parts& elements) {
    for (size_t number = 0; number < blocks.size(); ++number) {
      out_.line("{} = {};", blocks[number]->at(index), elements.at(number)->first());
    }
  }

  Parts combined(Parts earlier, const Parts& later) {
    earlier.insert(earlier.end(), later.begin(), later.end());
    if (!commuting_.empty()) return {arithmetic(out_, commuting_, earlier)};
    return step_.lowering.inlineRegion(step_.region(), earlier);
  }

  // Every line's elements after the first, in order.
  void forLaterElements(const std::function<void(const Index& line, const Expression& place)>& body) {
    const std::string place = out_.freshName("k");
    const auto along = [&](const std::function<void()>& inner) {
      out_.nest(format("for (int {0} = 1; {0} < {1}; ++{0})", place, length_), inner, length_);
    };
    if (isLast_) {
      out_.forEach(
          lines_, [&](const Index& line) { along([&] { body(line, Expression(place)); }); }, true);
    } else {
      along([&] { out_.forEach(lines_, [&](const Index& line) { body(line, Expression(place)); }); });
    }
  }

  void reduceInLanes(const Tensor& totals, const Index& line) {
    const int64_t width = length_ >= 4 * kManyLanes ? kManyLanes : kFewLanes;
    const Tensor& source = sources_[0];
    const std::string name = out_.freshName("lanes");
    out_.line("{} {}[{}] __attribute__((aligned(64)));", cTypeOf(source->element), name, width);
    const Tensor lanes = share(inMemory(source->element, {width}, name, nullptr));
    const auto forLanes = [&](int64_t count, const std::function<void(const Index&)>& body) {
      const std::string lane = out_.freshName("k");
      out_.nest(format("{0}for (int {1} = 0; {1} < {2}; ++{1})",
                       count > kFewLanes    ? "IN_REGISTERS "
                       : count == kFewLanes ? "INDEPENDENT "
                                            : "",
                       lane, count),
                [&] { body({Expression(lane)}); });
    };
    const auto gather = [&](int64_t count, const std::function<Parts(const Expression& lane)>& more) {
      forLanes(count,
               [&](const Index& lane) { put({lanes}, lane, combined(elementsAt({lanes}, lane), more(lane[0]))); });
    };
    out_.addWork(length_ * (2 + source->weight));
    const auto from = [&](const Expression& start) {
      return [&, start](const Expression& lane) { return elementsAt(sources_, moved(line, affine(lane, 1, start))); };
    };
    forLanes(width, [&](const Index& lane) { put({lanes}, lane, from(Expression(0))(lane[0])); });
    const int64_t rest = length_ % width;
    const std::string start = out_.freshName("k");
    // Memory would lie idle while a row is worked on.
    const std::string upcoming = step_.lowering.memory.takeUpcoming(length_);
    const auto turn = [&] {
      for (int64_t lane = 0; lane < width && !upcoming.empty(); lane += kFewLanes) {
        out_.line("__builtin_prefetch({} + {} + {});", upcoming, start, lane - width);
      }
      gather(width, from(Expression(start)));
    };
    out_.nest(format("for (int {0} = {1}; {0} < {2}; {0} += {1})", start, width, length_ - rest), turn,
              length_ / width);
    if (rest > 0) gather(rest, from(Expression(length_ - rest)));
    for (int64_t half = width / 2; half > 0; half /= 2) {
      gather(half, [&](const Expression& lane) { return elementsAt({lanes}, {affine(lane, 1, Expression(half))}); });
    }
    out_.line("{} = {};", totals->at(line), lanes->first());
  }

  void give(Parts totals) {
    for (size_t number = 0; number < totals.size(); ++number) {
      const Type& type = step_.type(number);
      totals[number] = convert(out_, reshapeLazily(totals[number], type.shape), type.element);
    }
    step_.give(totals);
  }

  Step& step_;
  Emitter& out_;
  Parts sources_;
  size_t axis_;
  Extents shape_;
  Extents lines_;
  int64_t length_ = 0;
  bool isLast_ = false;
  std::string commuting_;
};

}  // namespace

void addFoldRules(Rules& rules) {
  rules["tt.reduce"] = [](Step& step) { Fold(step).reduce(); };
  rules["tt.scan"] = [](Step& step) { Fold(step).scan(); };
}

}  // namespace foothill::triton
