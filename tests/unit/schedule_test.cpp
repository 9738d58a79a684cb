// Seeded graphs of many nodes, views and outputs, whose tensors overlap: however the cpu backend fuses, splits and
// stages them, it gives the reference's bytes.
#include <gtest/gtest.h>

#include "backends/cpu/backend.h"
#include "backends/reference/backend.h"
#include "ir/layout.h"
#include "math/axis.h"
#include "math/pointwise.h"
#include "tests/unit/job.h"

namespace foothill {
namespace {

// All values are I32 and square, so that every node is exact and any two can meet.
class RandomGraph : public Job {
 public:
  explicit RandomGraph(uint32_t seed)
      : choices_(seed), side_(below(2) == 0 ? 4 : 18), memory_(tensor(DType::kI32, {4 * side_ * side_})) {
    for (int64_t inputs = 1 + below(16); inputs > 0; --inputs) values_.push_back(someInput());
    for (int64_t nodes = below(60); nodes > 0; --nodes) values_.push_back(broadcastTo(someNode(), Shape{side_, side_}));
    g.store(values_.back(), someViewOf(g.target(memory_)));
    for (int64_t outputs = below(4); outputs > 0; --outputs) g.store(someValue(), someViewOf(g.target(memory_)));
  }

 private:
  int64_t below(int64_t limit) { return static_cast<int64_t>(choices_() % limit); }
  Value someValue() { return values_[below(3) == 0 ? below(std::ssize(values_)) : values_.size() - 1]; }

  // Mostly one of a few whole tiles of the memory, so that arguments often coincide.
  Value someViewOf(Value memory) {
    const int64_t offset = below(3) * side_ * side_ + (below(6) == 0 ? below(side_) : 0);
    const Shape strides[] = {{side_, 1}, {side_, 1}, {side_, 1}, {side_, 1}, {1, side_}, {2, 1}};
    return g.view(memory, Shape{side_, side_}, strides[below(std::ssize(strides))], offset);
  }

  // As Graph::load gives it.
  Value someInput() {
    const Value view = someViewOf(g.strided(memory_));
    if (isContiguous(view.shape(), stridesOf(view.data()))) return view;
    return g.node(FOOTHILL_OP_CONTIGUOUS, {view}, view.dtype(), view.shape());
  }

  Value someNode() {
    const Value x = someValue();
    const Value y = values_[below(std::ssize(values_))];
    const int axis = static_cast<int>(below(2));
    switch (below(16)) {
      case 0:
        return transpose(x);
      case 1:
        return flip(x, axis);
      case 2:
        return sum(x * y, axis);
      case 3:
        return concat({slice(x, axis, 1, side_ - 1), slice(y, axis, 0, 1)}, axis);
      case 4:
        return pad(x, Shape{1, -2}, Shape{-1, 2}, Scalar::ofInteger(7));
      case 5:
        return transpose(reshape(reshape(transpose(x), Shape{2, side_ * side_ / 2}) + 1, x.shape()));
      case 6:
        return cast(cast(x, DType::kI8), DType::kI32);
      case 7:
        return cast(sort(x, axis, false).indices, DType::kI32);
      case 8:
        return x + iota(g, side_, DType::kI32);
      case 9:
        return where(x < y, x, below(100));
      case 10:
        return diagonal(x, 0, 1) - y;
      default:
        return x * (2 * below(100) + 1) + y;
    }
  }

  std::mt19937 choices_;
  int64_t side_;
  const Operand& memory_;
  std::vector<Value> values_;
};

TEST(Schedule, RandomGraphsGiveTheReferencesBytes) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    RandomGraph fast(seed);
    RandomGraph plain(seed);
    const std::string path = fast.runOn(backends::cpuBackend());
    ASSERT_EQ(plain.runOn(backends::referenceBackend()), "reference") << seed;
    ASSERT_TRUE(fast.holdsTheSameAs(plain)) << "seed " << seed << ", " << path;
  }
}

TEST(Schedule, AFusionOfManyOperandsIsSplit) {
  const auto sumOfMany = [](Job& j) {
    Value total = j.g.load(j.tensor(DType::kF32, {700}));
    for (int term = 0; term < 100; ++term) total = total + j.g.load(j.tensor(DType::kU8, {700}), DType::kF32);
    j.g.store(total, j.tensor(DType::kF32, {700}));
  };
  Job fast;
  Job plain;
  sumOfMany(fast);
  sumOfMany(plain);
  fast.runOn(backends::cpuBackend());
  plain.runOn(backends::referenceBackend());
  EXPECT_TRUE(fast.holdsTheSameAs(plain));
}

TEST(Builder, AStoreSeesThroughARearrangedResult) {
  Job j;
  const Value x = j.g.load(j.tensor(DType::kF32, {6, 4}));
  j.g.store(transpose(reshape(x + x, Shape{2, 12})), j.tensor(DType::kF32, {12, 2}, {1, 12}));
  j.g.finish();
  ASSERT_EQ(j.g.data().nodeCount, 2);
  EXPECT_EQ(j.g.data().nodes[0].op, FOOTHILL_OP_ADD);
  EXPECT_EQ(j.g.data().argumentCount, 2);
}

TEST(Builder, RefusesPastItsLimit) {
  Job j;
  Value x = j.g.load(j.tensor(DType::kF32, {}));
  const auto negateForEver = [&] {
    for (int node = 0; node < Graph::kMaxValues; ++node) x = j.g.node(FOOTHILL_OP_NEG, {x}, DType::kF32, {});
  };
  EXPECT_THROW(negateForEver(), Error);
}

}  // namespace
}  // namespace foothill
