#include "ops/common/members.h"

namespace foothill::ops {
namespace {

// All are F32 of rank 0.
struct AdamRates {
  Value lr, weightDecay, beta1, beta2, eps;
  Value correction1, correction2;  // 1 - beta^step
};

struct AdamMoments {
  Value first;
  Value second;
  Value greatest;  // the second moment that the step uses
};

// The shares are 1 - beta, which a caller that has beta in F64 knows to more digits.
AdamMoments nextMoments(Value m, Value v, Value slope, const Term& share1, const Term& beta2, const Term& share2) {
  const Value second = pointwise(FOOTHILL_OP_ADDCMUL, {v * beta2, slope, slope, share2});
  return {pointwise(FOOTHILL_OP_LERP, {m, slope, share1}), second, second};
}

void checkStates(Input var, Input m, Input v, Input grad, Input greatest, bool amsgrad) {
  if (amsgrad && !greatest) fail(kStatusNull, "{} is null, but amsgrad needs it", greatest.name());
  for (const Operand* state : {&m, &v, &grad, amsgrad || (greatest && !greatest.empty()) ? &greatest : &v}) {
    require::sameShape(*state, var);
  }
}

AdamMoments adamMoments(Graph& g, Input var, Input m, Input v, Input grad, Input greatest, bool amsgrad, bool maximize,
                        const AdamRates& rates) {
  checkStates(var, m, v, grad, greatest, amsgrad);
  AdamMoments moments = nextMoments(g.loadWide(m), g.loadWide(v), maximize ? -g.loadWide(grad) : g.loadWide(grad),
                                    1 - rates.beta1, rates.beta2, 1 - rates.beta2);
  if (amsgrad) moments.greatest = maximum(g.loadWide(greatest), moments.second);
  return moments;
}

void adamStep(Graph& g, Output var, Value first, Value second, const AdamRates& rates) {
  const Value decayed = g.loadWide(var) * (1 - rates.lr * rates.weightDecay);
  const Value spread = sqrt(second / rates.correction2) + rates.eps;
  g.store(pointwise(FOOTHILL_OP_ADDCDIV, {decayed, first, spread, -rates.lr / rates.correction1}), var);
}

}  // namespace

extern constexpr Rules aclnnApplyAdamWRules{
    kExact, {rule::dtypes("@outputs @inputs", kSingleOrHalf), rule::sameDType("@outputs @inputs").on(kChips)}};
void aclnnApplyAdamW(Graph& g, Output varRef, Output mRef, Output vRef, Input beta1Power, Input beta2Power, Input lr,
                     Input weightDecay, Input beta1, Input beta2, Input eps, Input grad, OptionalInput maxGradNorm,
                     bool amsgrad, bool maximize) {
  AdamRates rates{loadNumber(g, lr), loadNumber(g, weightDecay), loadNumber(g, beta1), loadNumber(g, beta2),
                  loadNumber(g, eps)};
  rates.correction1 = 1 - loadNumber(g, beta1Power) * rates.beta1;
  rates.correction2 = 1 - loadNumber(g, beta2Power) * rates.beta2;
  const AdamMoments moments = adamMoments(g, varRef, mRef, vRef, grad, maxGradNorm, amsgrad, maximize, rates);
  g.store(moments.first, mRef);
  g.store(moments.second, vRef);
  adamStep(g, varRef, moments.first, moments.greatest, rates);
}

extern constexpr Rules aclnnApplyAdamWV2Rules{
    kFunction,
    {rule::dtypes("@outputs grad", kSingleOrHalf), rule::dtypes("step", DTypeSet{DType::kI64, DType::kF32}),
     rule::sameDType("@outputs grad").on(kChips)}};
void aclnnApplyAdamWV2(Graph& g, Output varRef, Output mRef, Output vRef, OptionalOutput maxGradNorm, Input grad,
                       Input step, float lr, float beta1, float beta2, float weightDecay, float eps, bool amsgrad,
                       bool maximize) {
  const auto number = [&](float value) { return g.constant(value, DType::kF32); };
  checkStates(varRef, mRef, vRef, grad, maxGradNorm, amsgrad);
  const auto isLikeGrad = [&](Input state) { return state.dtype() == grad.dtype(); };
  if (!amsgrad && isLikeGrad(varRef) && isLikeGrad(mRef) && isLikeGrad(vRef) && g.keeps(FOOTHILL_OP_ADAM_STEP)) {
    const Result each{grad.dtype(), grad.shape()};
    const Outputs next = g.node(FOOTHILL_OP_ADAM_STEP,
                                {g.load(varRef), g.load(mRef), g.load(vRef), g.load(grad), loadNumber(g, step),
                                 number(lr), number(weightDecay), number(beta1), number(beta2), number(eps)},
                                {each, each, each}, {maximize ? 1 : 0});
    g.store(next[1], mRef);
    g.store(next[2], vRef);
    return g.store(next[0], varRef);
  }
  // In F32, 1 - beta^step would keep only half of its digits in the first steps.
  const Value steps = loadNumber(g, step, DType::kF64) + 1;
  const AdamRates rates{number(lr),
                        number(weightDecay),
                        number(beta1),
                        number(beta2),
                        number(eps),
                        cast(1 - pow(beta1, steps), DType::kF32),
                        cast(1 - pow(beta2, steps), DType::kF32)};
  const AdamMoments moments = adamMoments(g, varRef, mRef, vRef, grad, maxGradNorm, amsgrad, maximize, rates);
  g.store(moments.first, mRef);
  g.store(moments.second, vRef);
  if (amsgrad) g.store(moments.greatest, maxGradNorm);
  adamStep(g, varRef, moments.first, moments.greatest, rates);
}

extern constexpr Rules aclnnApplyAdamRules{
    kExact, {rule::dtypes("@outputs @inputs", kSingleOrHalf), rule::sameDType("@outputs grad").on(kChips)}};
void aclnnApplyAdam(Graph& g, Output varRef, Output mRef, Output vRef, Input beta1Power, Input beta2Power, Input lr,
                    Input beta1, Input beta2, Input epsilon, Input grad, bool /*useLocking*/, bool useNesterov) {
  const AdamRates rates{.beta1 = loadNumber(g, beta1), .beta2 = loadNumber(g, beta2)};
  const AdamMoments moments = adamMoments(g, varRef, mRef, vRef, grad, {}, false, false, rates);
  const Value rate = loadNumber(g, lr) * sqrt(1 - loadNumber(g, beta2Power)) / (1 - loadNumber(g, beta1Power));
  const Value direction =
      useNesterov ? moments.first * rates.beta1 + g.loadWide(grad) * (1 - rates.beta1) : moments.first;
  g.store(moments.first, mRef);
  g.store(moments.second, vRef);
  g.store(g.loadWide(varRef) - rate * direction / (sqrt(moments.second) + loadNumber(g, epsilon)), varRef);
}

extern constexpr Rules aclnnFusedAdamRules{kFunction,
                                           {rule::dtypes("paramsRef", kSingleOrHalf), rule::sameDType("@outputs"),
                                            rule::dtypes("stateSteps", DTypeSet{DType::kI64, DType::kF32}),
                                            rule::dtypes("gradScale foundInf", DTypeSet{DType::kF32}),
                                            rule::range("lr weightDecay eps", 0), rule::range("beta1 beta2", 0, 1)}};
void aclnnFusedAdam(Graph& g, OutputList params, OutputList grads, OutputList firsts, OutputList seconds,
                    OptionalOutputList greatest, InputList steps, OptionalInput gradScale, OptionalInput foundInf,
                    double lr, double beta1, double beta2, double weightDecay, double eps, bool amsgrad,
                    bool maximize) {
  requireAlike({&params, &grads, &firsts, &seconds, amsgrad ? &greatest : &params});
  require::sameSize(steps, params);
  const Value scale = gradScale && !gradScale.empty() ? loadNumber(g, gradScale) : Value();
  const Value skips = foundInf && !foundInf.empty() ? equal(loadNumber(g, foundInf), 1) : Value();
  const auto update = [&](Value next, Output state) {
    g.store(skips ? where(skips, g.loadWide(state), next) : next, state);
  };
  for (int member = 0; member < params.count(); ++member) {
    const Value weights = g.loadWide(params[member]);
    Value slope = g.loadWide(grads[member]);
    if (scale) update(slope = slope / scale, grads[member]);
    if (maximize) slope = -slope;
    if (weightDecay != 0) slope = slope + weights * weightDecay;
    AdamMoments moments =
        nextMoments(g.loadWide(firsts[member]), g.loadWide(seconds[member]), slope, 1 - beta1, beta2, 1 - beta2);
    if (amsgrad) update(moments.greatest = maximum(g.loadWide(greatest[member]), moments.second), greatest[member]);
    update(moments.first, firsts[member]);
    update(moments.second, seconds[member]);
    const Value step = loadNumber(g, steps[member], DType::kF64) + 1;
    const Value spread = sqrt(moments.greatest / cast(1 - pow(beta2, step), DType::kF32)) + eps;
    update(weights - cast(lr / (1 - pow(beta1, step)), DType::kF32) * moments.first / spread, params[member]);
  }
}

extern constexpr Rules aclnnFusedSgdRules{
    kExact,
    {rule::dtypes("paramsRef gradScale", kSingleOrHalf), rule::sameDType("@outputs"),
     rule::range("weightDecay momentum lr dampening", 0)}};
void aclnnFusedSgd(Graph& g, OutputList params, OutputList grads, OptionalOutputList velocities,
                   OptionalInput gradScale, float weightDecay, float momentum, float lr, float dampening, bool nesterov,
                   bool maximize, bool isFirstStep) {
  requireAlike({&params, &grads, velocities.empty() ? &params : &velocities});
  if (momentum != 0 && velocities.empty() && !params.empty()) {
    refuse("momentum is {}, but must be 0, since {} has no members", momentum, velocities.name());
  }
  const Value scale = gradScale && !gradScale.empty() ? loadNumber(g, gradScale) : Value();
  for (int member = 0; member < params.count(); ++member) {
    const Value weights = g.loadWide(params[member]);
    Value slope = g.loadWide(grads[member]);
    if (scale) g.store(slope = slope / scale, grads[member]);
    if (maximize) slope = -slope;
    if (weightDecay != 0) slope = slope + weights * weightDecay;
    if (!velocities.empty()) {
      const Value velocity = isFirstStep ? slope : g.loadWide(velocities[member]) * momentum + slope * (1 - dampening);
      g.store(velocity, velocities[member]);
      slope = nesterov ? slope + velocity * momentum : velocity;
    }
    g.store(weights - slope * lr, params[member]);
  }
}

}  // namespace foothill::ops
