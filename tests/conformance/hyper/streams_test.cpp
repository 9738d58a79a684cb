#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

constexpr int64_t kTokens = 2;
constexpr double kNormEps = 0.125;
constexpr double kPreEps = 0.25;

Tolerance toleranceFor(aclDataType dtype) { return {dtype == kF32 ? 0.0 : 1.0, 2e-5, 2e-5}; }

struct Streams {
  Shape shapeOf(const Shape& each) const {
    Shape shape = leading;
    shape.insert(shape.end(), each.begin(), each.end());
    return shape;
  }
  HostTensor weights(const Reals& values, const Shape& each) const { return rounded(kF32, shapeOf(each), values); }
  HostTensor states(const Reals& values, const Shape& each) const { return rounded(dtype, shapeOf(each), values); }
  Reals drawn(const Shape& each, uint64_t seed) const { return exactReals(shapeOf(each), seed); }

  aclDataType dtype;
  Shape leading;
  int64_t n;
  int64_t width;
};

class Reading : Streams {
 public:
  Reading(const Streams& streams, bool hasGamma, int64_t parts = 3)
      : Streams(streams), hasGamma_(hasGamma), parts_(parts) {
    if (hasGamma) gamma_ = exactReals({row_}, 5);
  }

  void expectForward(const Op& op) const {
    const Results want = results();
    expectRow(op,
              inputs().with({{"bias", rounded(kF32, {columns_}, bias_)},
                             {"normEps", kNormEps},
                             {"hIn", states(want.in, {width})},
                             {"hRes", parts_ == 3 ? weights(want.res, {n, n}) : f32({0})}}),
              toleranceFor(dtype));
  }

  void expectBackward(const Op& op) {
    const Reals ofIn = drawn({width}, 6);
    const Reals ofPost = drawn({n}, 7);
    const Reals ofRes = drawn({n, n}, 8);
    const Reals later = hasGamma_ ? drawn({n, width}, 9) : Reals(x_.size());
    const auto loss = [&] {
      const Results got = results();
      return dotOf(got.in, ofIn) + dotOf(got.post, ofPost) + dotOf(got.res, ofRes) + dotOf(x_, later);
    };
    const Named gradients{
        {"gradHIn", states(ofIn, {width})},
        {"gradHPost", weights(ofPost, {n})},
        {"gradHRes", weights(ofRes, {n, n})},
        {"gradXPost", hasGamma_ ? Arg(states(later, {n, width})) : Arg(nullptr)},
        {"gradX", states(slopesOf(loss, x_), {n, width})},
        {"gradPhi", rounded(kF32, {columns_, row_}, slopesOf(loss, phi_))},
        {"gradAlpha", rounded(kF32, {3}, slopesOf(loss, alpha_))},
        {"gradBias", rounded(kF32, {columns_}, slopesOf(loss, bias_))},
        {"gradGamma", hasGamma_ ? rounded(kF32, {n, width}, slopesOf(loss, gamma_)) : full(kF32, {n, width}, 0)}};
    expectRow(op, inputs().with(gradients), toleranceFor(dtype));
  }

 private:
  struct Results {
    Reals invRms, mix, pre, post, res, in;
  };

  Results results() const {
    Results all;
    all.invRms = reciprocalRms(x_, row_, kNormEps);
    for (int64_t t = 0; t < kTokens; ++t) {
      for (int64_t c = 0; c < columns_; ++c) {
        const double mix = sumOver(row_, [&](int64_t i) { return x_[t * row_ + i] * gamma_[i] * phi_[c * row_ + i]; });
        const double logit = mix * all.invRms[t] * alpha_[std::min<int64_t>(c / n, 2)] + bias_[c];
        const double share = 1 / (1 + std::exp(-logit));
        all.mix.push_back(mix);
        if (c < n) {
          all.pre.push_back(share + kPreEps);
        } else if (c < 2 * n) {
          all.post.push_back(2 * share);
        } else {
          all.res.push_back(logit);
        }
      }
      for (int64_t d = 0; d < width; ++d) {
        all.in.push_back(sumOver(n, [&](int64_t i) { return all.pre[t * n + i] * x_[t * row_ + i * width + d]; }));
      }
    }
    return all;
  }

  // With what the forward pass saves.
  Named inputs() const {
    const Results saved = results();
    return {{"x", states(x_, {n, width})},
            {"phi", rounded(kF32, {columns_, row_}, phi_)},
            {"alpha", rounded(kF32, {parts_}, alpha_)},
            {"gamma", hasGamma_ ? Arg(rounded(kF32, {n, width}, gamma_)) : Arg(nullptr)},
            {"hcEps", kPreEps},
            {"hPost", weights(saved.post, {n})},
            {"invRms", weights(saved.invRms, {})},
            {"hMix", weights(saved.mix, {columns_})},
            {"hPre", weights(saved.pre, {n})}};
  }

  bool hasGamma_;
  int64_t parts_;
  int64_t row_ = n * width;
  int64_t columns_ = 2 * n + (parts_ == 3 ? n * n : 0);
  Reals x_ = drawn({n, width}, 1);
  Reals phi_ = exactReals({columns_, row_}, 2);
  Reals alpha_{0.5, -0.75, 1.25};
  Reals bias_ = exactReals({columns_}, 4);
  Reals gamma_ = Reals(static_cast<size_t>(row_), 1);
};

TEST(MhcPre, AgreesWithItsFormula) {
  Reading({kF32, {2}, 2, 3}, true).expectForward(OP(MhcPre));
  Reading({kBF16, {1, 2}, 3, 2}, false).expectForward(OP(MhcPreV2));
  Reading({kF16, {2}, 2, 3}, true, 2).expectForward(OP(MhcPreV2));
}

TEST(MhcPre, HasTheSlopesOfItsFormula) {
  Reading({kF32, {2}, 2, 3}, true).expectBackward(OP(MhcPreBackward));
  Reading({kF16, {2}, 2, 3}, true).expectBackward(OP(MhcPreBackwardV2));
  Reading({kBF16, {2, 1}, 3, 2}, false).expectBackward(OP(MhcPreBackwardV2));
}

TEST(Chip950MhcPre, TakesFourStreamsOfSixteen) {
  Reading reading({kBF16, {2}, 4, 16}, true);
  for (const Op& op : {OP(MhcPre), OP(MhcPreV2)}) reading.expectForward(op);
  for (const Op& op : {OP(MhcPreBackward), OP(MhcPreBackwardV2)}) reading.expectBackward(op);
}

TEST(Chip950MhcPre, RoundsFactorsToHf32IfAsked) {
  constexpr double kFine = 1 + 0x1p-12;
  for (const int innerPrecise : {0, 1}) {
    expectRowIn(kDense, OP(MhcPreV2),
                {full(kF16, {1, 4, 16}, 1), full(kF32, {8, 64}, kFine), f32({0, 0}), full(kF32, {8}, 0), nullptr, 0, 0,
                 innerPrecise, full(kF16, {1, 16}, 2), full(kF32, {1, 4}, 1), f32({0}), nullptr,
                 full(kF32, {1, 8}, innerPrecise == 1 ? 64 : 64 * kFine), nullptr},
                ulps(2));
  }
}

void expectWriting(const Streams& s, bool mixes) {
  const int64_t n = s.n;
  const int64_t width = s.width;
  Reals x = s.drawn({n, width}, 1);
  Reals res = mixes ? s.drawn({n, n}, 2) : realsFrom(kTokens * n * n, [&](int64_t i) { return i / n % n == i % n; });
  Reals out = s.drawn({width}, 3);
  Reals post = s.drawn({n}, 4);
  const auto written = [&] {
    return realsFrom(std::ssize(x), [&](int64_t place) {
      const int64_t t = place / width / n;
      const int64_t j = place / width % n;
      const int64_t d = place % width;
      return post[t * n + j] * out[t * width + d] +
             sumOver(n, [&](int64_t i) { return res[(t * n + i) * n + j] * x[(t * n + i) * width + d]; });
    });
  };
  const Named inputs{{"x", s.states(x, {n, width})},
                     {"hRes", mixes ? Arg(s.weights(res, {n, n})) : Arg(nullptr)},
                     {"hOut", s.states(out, {width})},
                     {"hPost", s.weights(post, {n})}};
  expectRow(OP(MhcPost), inputs.with("out", s.states(written(), {n, width})));

  const Reals grad = s.drawn({n, width}, 5);
  const auto loss = [&] { return dotOf(written(), grad); };
  expectRow(OP(MhcPostBackward),
            inputs.with({{"gradOutput", s.states(grad, {n, width})},
                         {"gradX", s.states(slopesOf(loss, x), {n, width})},
                         {"gradHRes", s.weights(slopesOf(loss, res), {n, n})},
                         {"gradHOut", s.states(slopesOf(loss, out), {width})},
                         {"gradHPost", s.weights(slopesOf(loss, post), {n})}}),
            toleranceFor(s.dtype));
}

TEST(MhcPost, AgreesWithItsFormulaAndItsSlopes) {
  expectWriting({kF32, {2}, 4, 3}, true);
  expectWriting({kBF16, {1, 2}, 4, 5}, true);
  expectWriting({kF16, {2}, 2, 3}, false);
}

TEST(MhcPost, RefusesWeightsOfOtherStreams) {
  const HostTensor x = blank(kF32, {1, 2, 3});
  expectRefusal(OP(MhcPost), {x, nullptr, blank(kF32, {1, 3}), blank(kF32, {1, 3}), x}, kInvalid, {"hPost", "[1, 2]"});
}

}  // namespace
}  // namespace foothill::test
