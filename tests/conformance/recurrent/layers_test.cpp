#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

struct NetForm {
  bool isLstm;
  int64_t layers = 1;
  int64_t directions = 1;
  bool hasBias = true;
  bool batchFirst = false;
  std::vector<Number> batchSizes = {};
  aclDataType dtype = kF32;
  int64_t steps = 3;
  int64_t batch = 2;
  int64_t width = 2;
};

// PyTorch's definitions of the two networks.
class Net : NetForm {
 public:
  explicit Net(const NetForm& form) : NetForm(form) {
    for (int64_t run = 0; run < runs_; ++run) {
      const int64_t rows = (isLstm ? 4 : 3) * width;
      shapes_.insert(shapes_.end(), {{rows, run < directions ? kInputs : directions * width}, {rows, width}});
      if (hasBias) shapes_.insert(shapes_.end(), 2, {rows});
    }
    for (const Shape& shape : shapes_) params_.push_back(exactReals(shape, 10 + params_.size()));
    forward();
  }

  [[nodiscard]] Named forwardRow() const {
    const Named row = common().with({{"train", true}, {"output", ofSteps(y_)}, {"hy", ofStates(hy_)}});
    if (!isLstm) return withSaved(row, {"rOut", "zOut", "nOut", "hnOut", "hOut"});
    return withSaved(row, {"iOut", "fOut", "jOut", "oOut", "hOut", "cOut", "tanhCOut"}).with("cy", ofStates(cy_));
  }

  Named backwardRow() {
    const Reals dy = exactReals({std::ssize(y_)}, 4), dh = exactReals(states_, 5), dc = exactReals(states_, 6);
    const auto loss = [&] {
      forward();
      return dotOf(y_, dy) + dotOf(hy_, dh) + (isLstm ? dotOf(cy_, dc) : 0);
    };
    const Named row = isLstm ? withSaved(common(), {"i", "f", "g", "o", "h", "c", "tanhc"})
                             : withSaved(common(), {"r", "z", "n", "hn", "h"});
    Args grads;
    for (size_t k = 0; k < params_.size(); ++k)
      grads.emplace_back(rounded(dtype, shapes_[k], slopesOf(loss, params_[k])));
    return row
        .with({{"dy", ofSteps(dy)},
               {"dh", ofStates(dh)},
               {"dxOut", ofSteps(slopesOf(loss, x_), true)},
               {"dhPrevOut", ofStates(slopesOf(loss, h_))},
               {"dparamsOut", listOf(grads)}})
        .withIfAny({{"train", true}, {"dc", ofStates(dc)}, {"dcPrevOut", ofStates(slopesOf(loss, c_))}});
  }

  void expectBothWays(Tolerance tolerance = within(2e-5)) {
    expectRow(isLstm ? OP(LSTM) : OP(GRU), forwardRow(), tolerance);
    expectRow(isLstm ? OP(LstmBackward) : OP(GRUBackward), backwardRow(), tolerance);
  }

 private:
  static constexpr int64_t kInputs = 3;

  void forward() {
    hy_ = h_;
    cy_ = c_;
    saved_.assign(7, std::vector(runs_, Reals(steps * batch * width)));
    Reals x = x_;
    for (int64_t run = 0; run < runs_; ++run) {
      if (run % directions == 0) y_.assign(steps * batch * directions * width, 0);
      for (int64_t done = 0; done < steps; ++done) {
        for (int64_t b = 0; b < batch; ++b) step(x, run, run % directions == 1 ? steps - 1 - done : done, b);
      }
      if (run % directions == directions - 1) x = y_;
    }
  }

  void step(const Reals& x, int64_t run, int64_t t, int64_t b) {
    const int64_t row = t * batch + b, state = (run * batch + b) * width, first = run * (hasBias ? 4 : 2);
    const Reals before(&hy_[state], &hy_[state] + width);
    const bool active = batchSizes.empty() || b < batchSizes[t].re;
    for (int64_t u = 0; u < width; ++u) {
      const auto term = [&](int64_t side, int64_t gate) {
        const int64_t count = shapes_[first + side][1], unit = gate * width + u;
        const double* weights = &params_[first + side][unit * count];
        return std::inner_product(weights, weights + count, side == 0 ? &x[row * count] : before.data(),
                                  hasBias ? params_[first + 2 + side][unit] : 0);
      };
      const auto both = [&](int64_t gate) { return term(0, gate) + term(1, gate); };
      double &h = hy_[state + u], &c = cy_[state + u];
      Reals kept(4);
      if (active && isLstm) {
        kept = {logistic(both(0)), logistic(both(1)), std::tanh(both(2)), logistic(both(3))};
        c = kept[1] * c + kept[0] * kept[2];
        h = kept[3] * std::tanh(c);
      } else if (active) {
        kept = {logistic(both(0)), logistic(both(1)), std::tanh(term(0, 2) + logistic(both(0)) * term(1, 2)),
                term(1, 2)};
        h = (1 - kept[1]) * kept[2] + kept[1] * h;
      }
      kept.insert(kept.end(), {h, c, std::tanh(c)});
      for (size_t k = 0; k < kept.size(); ++k) saved_[k][run][row * width + u] = kept[k];
      if (active) y_[(row * directions + run % directions) * width + u] = h;
    }
  }

  [[nodiscard]] HostTensor ofStates(const Reals& values) const { return rounded(dtype, states_, values); }
  [[nodiscard]] HostTensor ofSteps(const Reals& values, bool isInput = false) const {
    const int64_t size = std::ssize(values) / steps / batch;
    if (isInput && !batchSizes.empty()) return rounded(dtype, {steps * batch, size}, values);
    if (!batchFirst) return rounded(dtype, {steps, batch, size}, values);
    Reals moved;
    for (int64_t k = 0; k < std::ssize(values); ++k)
      moved.push_back(values[(k / size % steps * batch + k / size / steps) * size + k % size]);
    return rounded(dtype, {batch, steps, size}, moved);
  }

  [[nodiscard]] Named common() const {
    Args params;
    for (size_t k = 0; k < params_.size(); ++k) params.emplace_back(rounded(dtype, shapes_[k], params_[k]));
    Reals x = x_;
    for (size_t k = 0; k < x.size() && !batchSizes.empty(); ++k) {
      if (k / kInputs % batch >= batchSizes[k / kInputs / batch].re) x[k] = kNaN;  // padding reaches no result
    }
    return {{"input", ofSteps(x, true)},
            {"params", listOf(params)},
            {"hx", isLstm ? listOf({ofStates(h_), ofStates(c_)}) : Arg(ofStates(h_))},
            {"batchSizes", batchSizes.empty() ? Arg(nullptr) : Arg(i64(batchSizes))},
            {"hasBias", hasBias},
            {"numLayers", layers},
            {"bidirectional", directions == 2},
            {"batchFirst", batchFirst}};
  }

  [[nodiscard]] Named withSaved(Named row, const std::vector<std::string>& names) const {
    for (size_t k = 0; k < names.size(); ++k) {
      Args members;
      for (const Reals& values : saved_[k]) members.emplace_back(rounded(dtype, {steps, batch, width}, values));
      row = row.with(names[k], listOf(members));
    }
    return row;
  }

  int64_t runs_ = layers * directions;
  Shape states_{runs_, batch, width};
  Reals x_ = exactReals({steps, batch, kInputs}, 1);
  Reals h_ = exactReals(states_, 2);
  Reals c_ = exactReals(states_, 3);
  std::vector<Shape> shapes_;
  std::vector<Reals> params_;
  Reals y_, hy_, cy_;
  std::vector<std::vector<Reals>> saved_;
};

TEST(RecurrentLayers, FollowTheirFormulasAndSlopes) {
  for (const bool isLstm : {true, false}) {
    Net({.isLstm = isLstm, .batchSizes = {2, 2, 1}}).expectBothWays();
    Net({.isLstm = isLstm}).expectBothWays();
    Net({.isLstm = isLstm, .layers = 2, .directions = 2, .batchFirst = true}).expectBothWays();
    Net({.isLstm = isLstm, .hasBias = false, .steps = 1, .batch = 1}).expectBothWays();
    Net({.isLstm = isLstm, .layers = 2, .directions = 2, .batchSizes = {2, 1, 1}}).expectBothWays();
    expectRowIn(kDense, isLstm ? OP(LSTM) : OP(GRU),
                Net({.isLstm = isLstm, .batch = 13, .width = 19}).forwardRow().of(isLstm ? OP(LSTM) : OP(GRU)),
                within(2e-5));
  }
}

void expectLayersInF16() {
  for (const bool isLstm : {true, false}) Net({.isLstm = isLstm, .dtype = kF16}).expectBothWays(within(8e-3));
}
TEST(RecurrentLayers, InF16) { expectLayersInF16(); }
TEST(Chip910BRecurrentLayers, InF16) { expectLayersInF16(); }
TEST(Chip950RecurrentLayers, InF16) { expectLayersInF16(); }

TEST(RecurrentLayers, MixDTypes) {
  expectRow(OP(GRU), Net({.isLstm = false}).forwardRow().with("hx", rounded(kF16, {1, 2, 2}, exactReals({4}, 2))),
            within(2e-5));
}

TEST(RecurrentLayers, LeaveOutWhatIsNotWanted) {
  Net net({.isLstm = true});
  const HostTensor untouched = f32({7}, {});
  expectRow(OP(LSTM),
            net.forwardRow().with({{"train", false},
                                   {"dropout", 0.5},
                                   {"iOut", nullptr},
                                   {"jOut", nullptr},
                                   {"fOut", nullptr},
                                   {"oOut", nullptr},
                                   {"tanhCOut", nullptr},
                                   {"cOut", nullptr},
                                   {"hOut", listOf({becomes(untouched, untouched)})}}),
            within(2e-5));
  expectRow(OP(LstmBackward),
            net.backwardRow().with({{"outputMask", flags({true, false, true, false})},
                                    {"dhPrevOut", becomes(untouched, untouched)},
                                    {"dparamsOut", nullptr}}),
            within(2e-5));
}

TEST(RecurrentLayers, Refusals) {
  const Named row = Net({.isLstm = false, .layers = 2, .batchSizes = {2, 1, 1}}).forwardRow();
  expectRefusal(OP(GRU), row.with("dropout", 0.1), {"dropout", "several layers"});
  expectRefusal(OP(GRU), row.with("numLayers", 3), {"params has 8"});
  expectRefusal(OP(GRU), row.with("input", blank(kF32, {4, 3})), {"4 rows", "padding"});
  expectRefusal(OP(GRU), row.with("zOut", nullptr), {"zOut has 0"});
  expectRefusal(OP(GRU), row.with("hy", blank(kF32, {1, 2, 2})), {"hy"});
}

TEST(LstmCell, FollowsItsFormulaAndSlopes) {
  constexpr size_t kBatch = 2, kWidth = 3;
  const Shape wide{kBatch, 4 * kWidth}, narrow{kBatch, kWidth}, line{4 * kWidth};
  Reals first = exactReals(wide, 1), cx = exactReals(narrow, 2), bias = exactReals(line, 3);
  const Reals second = exactReals(wide, 4), dh = exactReals(narrow, 5), dc = exactReals(narrow, 6);
  Reals gates = first, hy = cx, cy = cx;
  const auto loss = [&] {
    for (size_t k = 0; k < gates.size(); ++k) {
      const double total = first[k] + second[k] + bias[k % bias.size()] + 0.5;
      gates[k] = k / kWidth % 4 == 2 ? std::tanh(total) : logistic(total);
    }
    for (size_t k = 0; k < cx.size(); ++k) {
      const double* gate = &gates[k / kWidth * 4 * kWidth + k % kWidth];
      cy[k] = gate[kWidth] * cx[k] + gate[0] * gate[2 * kWidth];
      hy[k] = gate[3 * kWidth] * std::tanh(cy[k]);
    }
    return dotOf(hy, dh) + dotOf(cy, dc);
  };
  const auto of = [](const Reals& values, const Shape& shape) { return rounded(kF32, shape, values); };
  const Args grads{of(slopesOf(loss, first), wide), of(slopesOf(loss, cx), narrow), of(slopesOf(loss, bias), line)};
  loss();
  expectRow(OP(ThnnFusedLstmCell),
            {of(first, wide), of(second, wide), of(cx, narrow), of(bias, line), full(kF32, line, 0.5), of(hy, narrow),
             of(cy, narrow), of(gates, wide)},
            within(2e-6));
  expectRow(OP(ThnnFusedLstmCellBackward),
            {of(dh, narrow), of(dc, narrow), of(cx, narrow), of(cy, narrow), of(gates, wide), true, grads[0], grads[1],
             grads[2]},
            within(2e-6));
  expectRow(OP(ThnnFusedLstmCellBackward),
            {nullptr, f32({4}, {1, 1}), f32({2}, {1, 1}), f32({1}, {1, 1}), f32({0.5, 0.25, 0.5, 0.5}, {1, 4}), false,
             f32({0.5, 1.5, 1.5, 0}, {1, 4}), f32({1}, {1, 1}), nullptr},
            "a null gradient is 0");
}

}  // namespace
}  // namespace foothill::test
