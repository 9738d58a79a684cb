#include "math/axis.h"
#include "math/checks.h"
#include "ops/loss/reduction.h"

// Losses that compare each element with its target.
namespace foothill::ops {
namespace {

constexpr Rules kComparedTensors{kAccumulated,
                                 {rule::dtypes("@inputs @outputs", kSingleOrHalf), rule::plainFormat("self target")}};
constexpr Rules kCompared{kAccumulated, {rule::like(kComparedTensors), kNoneMeanOrSum}};
constexpr Rules kSmoothed{kAccumulated, {rule::like(kCompared), rule::range("beta", 0)}};
constexpr Rules kDivergence{kAccumulated, {rule::like(kComparedTensors), rule::range("reduction", 0, 3)}};

class ComparedElements {
 public:
  ComparedElements(Graph& g, Input self, Input target, int64_t reduction)
      : g_(g), reduction_(LossReduction{reduction}) {
    self.checkRank();
    shape_ = Shape(self.shape());
    target.checkRank();
    if (!broadcastInto(shape_, target.shape())) {
      refuse("{} has shape {}, which does not broadcast with {}, {}", target.name(), target.shape(), self.name(),
             self.shape());
    }
    const DType dtype = widened(require::promotable(self, target));
    if (isInteger(dtype) && reduction_ == LossReduction::kMean) refuse("reduction is 1, but integers have no mean");
    x = g.load(self, dtype);
    y = g.load(target, dtype);
  }

  // An absent weight is 1.
  Value weight(OptionalInput operand) const {
    if (!operand) return g_.constant(1, x.dtype());
    require::broadcastable(operand, shape_);
    return g_.load(operand, x.dtype());
  }

  void store(Value losses, Output out) const { storeLoss(losses, reduction_, divisor(), out); }

  // `out` has the shape to which all broadcast, or that of `operand`, whose repeats are then summed.
  void storeGradient(Input gradOutput, Value derivatives, Value operand, Output out) const {
    gradOutput.checkRank();
    Shape shape = shape_;
    if (gradOutput.count() != 1 && !broadcastInto(shape, gradOutput.shape()))
      require::broadcastable(gradOutput, shape_);
    const Value grad = gradOutput.count() == 1 ? loadNumber(g_, gradOutput) : g_.loadWide(gradOutput);
    const Value gradient = derivatives * (divisor() == 1 ? grad : grad / divisor());
    if (out.shape() != operand.shape() || out.shape() == Dims(shape)) {
      if (!broadcastsTo(shape, out.shape()) || out.count() != elementCount(shape)) require::shapeIs(out, shape);
      return g_.store(gradient, out);
    }
    Axes repeats;
    for (int axis = 0, own = out.rank() - shape.size(); axis < shape.size(); ++axis, ++own) {
      if (own < 0 || out.shape()[own] != shape[axis]) repeats = repeats | Axes::only(axis);
    }
    g_.store(reshape(sum(broadcastTo(gradient, shape), repeats), out.shape()), out);
  }

  Value x;
  Value y;

 private:
  int64_t divisor() const {
    if (reduction_ == LossReduction::kBatchMean) return x.rank() == 0 ? 1 : x.extent(0);
    return reduction_ == LossReduction::kMean ? elementCount(shape_) : 1;
  }

  Graph& g_;
  LossReduction reduction_;
  Shape shape_;
};

}  // namespace

extern constexpr Rules aclnnMseLossRules = kCompared;
void aclnnMseLoss(Graph& g, Input self, Input target, int64_t reduction, Output out) {
  const ComparedElements c(g, self, target, reduction);
  c.store(square(c.x - c.y), out);
}

extern constexpr Rules aclnnMseLossBackwardRules = kCompared;
void aclnnMseLossBackward(Graph& g, Input gradOutput, Input self, Input target, int64_t reduction, Output out) {
  const ComparedElements c(g, self, target, reduction);
  c.storeGradient(gradOutput, 2 * (c.x - c.y), c.x, out);
}

extern constexpr Rules aclnnL1LossRules{
    kAccumulated,
    {rule::dtypes("self target out", kSingleOrHalf | DTypeSet{DType::kI64}), rule::castable("self target out"),
     rule::plainFormat("self target"), kNoneMeanOrSum}};
void aclnnL1Loss(Graph& g, Input self, Input target, int64_t reduction, Output out) {
  const ComparedElements c(g, self, target, reduction);
  c.store(abs(c.x - c.y), out);
}

extern constexpr Rules aclnnL1LossBackwardRules = kCompared;
void aclnnL1LossBackward(Graph& g, Input gradOutput, Input self, Input target, int64_t reduction, Output gradInput) {
  const ComparedElements c(g, self, target, reduction);
  c.storeGradient(gradOutput, sign(c.x - c.y), c.x, gradInput);
}

extern constexpr Rules aclnnSmoothL1LossRules = kSmoothed;
void aclnnSmoothL1Loss(Graph& g, Input self, Input target, int64_t reduction, float beta, Output result) {
  const ComparedElements c(g, self, target, reduction);
  const Value error = abs(c.x - c.y);
  c.store(where(error < beta, 0.5 * error * error / beta, error - 0.5 * beta), result);
}

extern constexpr Rules aclnnSmoothL1LossBackwardRules = kSmoothed;
void aclnnSmoothL1LossBackward(Graph& g, Input gradOut, Input self, Input target, int64_t reduction, float beta,
                               Output gradInput) {
  const ComparedElements c(g, self, target, reduction);
  const Value error = c.x - c.y;
  c.storeGradient(gradOut, where(abs(error) >= beta, sign(error), error / beta), c.x, gradInput);
}

extern constexpr Rules aclnnSoftMarginLossRules = kCompared;
void aclnnSoftMarginLoss(Graph& g, Input self, Input target, int64_t reduction, Output out) {
  const ComparedElements c(g, self, target, reduction);
  c.store(softplus(-c.x * c.y), out);
}

extern constexpr Rules aclnnSoftMarginLossBackwardRules = kCompared;
void aclnnSoftMarginLossBackward(Graph& g, Input gradOutput, Input self, Input target, int64_t reduction, Output out) {
  const ComparedElements c(g, self, target, reduction);
  c.storeGradient(gradOutput, -c.y * sigmoid(-c.x * c.y), c.x, out);
}

extern constexpr Rules aclnnBinaryCrossEntropyRules = kCompared;
void aclnnBinaryCrossEntropy(Graph& g, Input self, Input target, OptionalInput weight, int64_t reduction, Output out) {
  constexpr double kLeastLogarithm = -100;
  const ComparedElements c(g, self, target, reduction);
  const Value x = c.x, y = c.y, inRange = (minimum(x, y) >= 0) & (maximum(x, y) <= 1);
  const Value losses = (y - 1) * maximum(log1p(-x), kLeastLogarithm) - y * maximum(log(x), kLeastLogarithm);
  c.store(losses * checked(c.weight(weight), inRange, FOOTHILL_REQUIREMENT_PROBABILITY), out);
}

extern constexpr Rules aclnnBinaryCrossEntropyBackwardRules = kCompared;
void aclnnBinaryCrossEntropyBackward(Graph& g, Input gradOutput, Input self, Input target, OptionalInput weightOptional,
                                     int64_t reduction, Output out) {
  constexpr double kLeastVariance = 1e-12;
  const ComparedElements c(g, self, target, reduction);
  c.storeGradient(gradOutput, (c.x - c.y) / maximum((1 - c.x) * c.x, kLeastVariance) * c.weight(weightOptional), c.x,
                  out);
}

extern constexpr Rules aclnnBinaryCrossEntropyWithLogitsRules = kCompared;
void aclnnBinaryCrossEntropyWithLogits(Graph& g, Input self, Input target, OptionalInput weightOptional,
                                       OptionalInput posWeightOptional, int64_t reduction, Output out) {
  const ComparedElements c(g, self, target, reduction);
  const Value losses = (1 - c.y) * softplus(c.x) + c.weight(posWeightOptional) * c.y * softplus(-c.x);
  c.store(losses * c.weight(weightOptional), out);
}

extern constexpr Rules aclnnBinaryCrossEntropyWithLogitsBackwardRules = kCompared;
void aclnnBinaryCrossEntropyWithLogitsBackward(Graph& g, Input gradOutput, Input self, Input target,
                                               OptionalInput weightOptional, OptionalInput posWeightOptional,
                                               int64_t reduction, Output out) {
  const ComparedElements c(g, self, target, reduction);
  const Value positive = c.weight(posWeightOptional) * c.y;
  c.storeGradient(gradOutput, ((positive + 1 - c.y) * sigmoid(c.x) - positive) * c.weight(weightOptional), c.x, out);
}

extern constexpr Rules aclnnBinaryCrossEntropyWithLogitsTargetBackwardRules = kCompared;
void aclnnBinaryCrossEntropyWithLogitsTargetBackward(Graph& g, Input gradOutput, Input self, Input target,
                                                     OptionalInput weightOptional, OptionalInput posWeightOptional,
                                                     int64_t reduction, Output gradTarget) {
  const ComparedElements c(g, self, target, reduction);
  const Value derivatives = (c.weight(posWeightOptional) - 1) * softplus(-c.x) - c.x;
  c.storeGradient(gradOutput, derivatives * c.weight(weightOptional), c.y, gradTarget);
}

extern constexpr Rules aclnnKlDivRules = kDivergence;
void aclnnKlDiv(Graph& g, Input self, Input target, int64_t reduction, bool logTarget, Output out) {
  const ComparedElements c(g, self, target, reduction);
  c.store(logTarget ? exp(c.y) * (c.y - c.x) : c.y * (where(equal(c.y, 0), 0, log(c.y)) - c.x), out);
}

extern constexpr Rules aclnnKlDivBackwardRules = kDivergence;
void aclnnKlDivBackward(Graph& g, Input gradOutput, Input self, Input target, int64_t reduction, bool logTarget,
                        Output out) {
  const ComparedElements c(g, self, target, reduction);
  c.storeGradient(gradOutput, logTarget ? -exp(c.y) : -c.y, c.x, out);
}

extern constexpr Rules aclnnKlDivTargetBackwardRules = kDivergence;
void aclnnKlDivTargetBackward(Graph& g, Input gradOutput, Input self, Input target, int64_t reduction, bool logTarget,
                              Output gradTarget) {
  const ComparedElements c(g, self, target, reduction);
  const Value derivatives = logTarget ? exp(c.y) * (c.y + 1 - c.x) : where(equal(c.y, 0), 0, log(c.y) + 1 - c.x);
  c.storeGradient(gradOutput, derivatives, c.y, gradTarget);
}

}  // namespace foothill::ops
