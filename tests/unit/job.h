#pragma once

#include <algorithm>
#include <bit>
#include <deque>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "backends/report.h"
#include "ir/graph.h"

namespace foothill {

// A graph with the memory of its tensors.
class Job {
 public:
  explicit Job(const NodeKinds& expanded = {}) : g(arena, "test", Chip::kAny, expanded) {}

  Arena arena;
  Graph g;

  // Dense unless strides are given. Its bytes are such that every floating type holds ordinary numbers.
  const Operand& tensor(DType dtype, const Shape& shape, const Shape& strides = {}, int64_t offset = 0) {
    Tensor& made = tensors_.emplace_back();
    made.shape = shape;
    made.strides = strides;
    if (strides.size() == 0) {
      made.strides = shape;
      for (int64_t axis = shape.size() - 1, step = 1; axis >= 0; step *= shape[axis--]) made.strides[axis] = step;
    }
    made.view = {.dtype = dtype, .shape = made.shape, .strides = made.strides, .offset = offset};
    made.view.examine();
    made.words.resize((made.view.facts.highest + 1) * sizeOf(dtype) / 8 + 1);
    for (uint64_t& word : made.words) word = (random_() & 0x0F0F0F0F0F0F0F0F) | 0x3030303030303030;
    made.operand = {"tensor", &made.view, static_cast<int>(tensors_.size()) - 1};
    return made.operand;
  }

  Value filledIndex(const Operand& made, int64_t limit) {
    for (uint64_t& word : tensors_[made.slot()].words) word = random_() % limit;
    return g.strided(made);
  }
  Value index(const Shape& shape, int64_t limit, const Shape& strides = {}) {
    return filledIndex(tensor(DType::kI64, shape, strides), limit);
  }

  void multiply(const Operand& a, const Operand& b, const Operand& out) {
    const Value product = g.elementwise(
        FOOTHILL_OP_MUL, {g.cast(g.contiguous(a), out.dtype()), g.cast(g.contiguous(b), out.dtype())}, out.dtype());
    g.store(product, out);
  }

  void scatter(const Operand& table, int64_t axis, Value indices, FoothillReduce reduce) {
    const Value updates = g.strided(tensor(table.dtype(), Shape(indices.shape())));
    g.store(g.node(FOOTHILL_OP_SCATTER_ELEMENTS, {g.strided(table), indices, updates}, table.dtype(), table.shape(),
                   {axis, reduce, 1}),
            table);
  }

  void gather(const Operand& table, int64_t axis, Value indices) {
    const Value picked =
        g.node(FOOTHILL_OP_GATHER_ELEMENTS, {g.strided(table), indices}, table.dtype(), indices.shape(), {axis, 1});
    g.store(picked, tensor(table.dtype(), Shape(indices.shape())));
  }

  void scatterRanges(const Operand& table, Value updates) {
    const Value starts = index({updates.shape()[0]}, table.shape()[1] - updates.shape()[1] + 1);
    g.store(g.node(FOOTHILL_OP_SCATTER_RANGES, {g.strided(table), starts, updates}, table.dtype(), table.shape(), {1}),
            table);
  }
  void scatterRanges(const Operand& table, const Shape& updates) {
    scatterRanges(table, g.strided(tensor(table.dtype(), updates)));
  }

  // Returns the path.
  std::string runOn(const FoothillBackend& backend) {
    g.finish();
    std::vector<FoothillAddress> addresses(g.data().argumentCount);
    for (int argument = 0; argument < g.data().argumentCount; ++argument) {
      addresses[argument] = std::bit_cast<FoothillAddress>(tensors_[g.binding(argument).slot].words.data()) +
                            g.binding(argument).byteOffset;
    }
    alignas(16) std::byte storage[FOOTHILL_PLAN_BYTES];
    auto* plan = reinterpret_cast<FoothillPlan*>(storage);
    uint64_t bytes = 0;
    backends::Report report;
    if (backend.plan(backend.self, &g.data(), addresses.data(), plan, &bytes, &report) != FOOTHILL_OK)
      return report.message;
    const auto workspace = std::make_unique_for_overwrite<std::byte[]>(bytes);
    const FoothillLaunch launch{sizeof launch, &g.data(), plan, addresses.data(),
                                std::bit_cast<FoothillAddress>(workspace.get())};
    const FoothillStatus status = backend.run(backend.self, nullptr, &launch, &report);
    backend.releasePlan(backend.self, plan);
    return status == FOOTHILL_OK ? report.path : report.message;
  }

  bool holdsTheSameAs(const Job& other) const {
    return std::equal(tensors_.begin(), tensors_.end(), other.tensors_.begin(),
                      [](const Tensor& a, const Tensor& b) { return a.words == b.words; });
  }

 private:
  struct Tensor {
    Shape shape;
    Shape strides;
    TensorView view;
    Operand operand;
    std::vector<uint64_t> words;
  };

  std::deque<Tensor> tensors_;
  std::mt19937_64 random_{3};
};

}  // namespace foothill
