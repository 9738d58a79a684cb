import torch
import torch.nn.functional as F
from case import BF16, C64, F32, HALF, I32, I64, family

case = family("pointwise")


def one(d):
    return (d(*d.matrix()),)


def several(count):
    def args(d):
        shape = d.matrix()
        return [d(*shape) for _ in range(count - 1)] + [d.positive(*shape)]

    return args


def masked(d):
    shape = d.matrix()
    return d(*shape), d(*shape), d.mask(*shape)


def by_channel(d):
    shape = d.images()
    return d(*shape), d(shape[1])


ACTIVATIONS = "relu relu6 leaky_relu elu selu gelu silu mish softplus hardswish hardsigmoid hardtanh logsigmoid"
for name in f"{ACTIVATIONS} softshrink sigmoid tanh".split():
    case(name, getattr(F, name), one)
case("gelu, tanh", lambda x: F.gelu(x, approximate="tanh"), one)
case("prelu", F.prelu, by_channel, gradients=2)
case("glu", F.glu, lambda d: (d(*d.leading(2 * d.width())),))
for name in "exp expm1 sin erf atan sinh abs sign round frac isfinite nan_to_num".split():
    case(name, getattr(torch, name), one, gradients=0)
for name in "log log1p sqrt rsqrt reciprocal".split():
    case(name, getattr(torch, name), several(1), gradients=0)
for name in "add mul maximum lt remainder fmod floor_divide".split():
    case(name, getattr(torch, name), several(2), dtypes=(F32, HALF, I32, I64), gradients=0)
for name in "atan2 logaddexp xlogy".split():
    case(name, getattr(torch, name), several(2), gradients=0)
case("div", torch.div, several(2), gradients=2)
case("pow", torch.pow, lambda d: (d.positive(*d.matrix()), d.pick(2, 3, 0.5, 1.7)))
case("clamp", lambda x: x.clamp(-1, 1), one)
case("addcmul", lambda a, b, c: torch.addcmul(a, b, c, value=0.5), several(3), gradients=0)
case("lerp", torch.lerp, several(3), gradients=0)
case("where", lambda a, b, mask: torch.where(mask, a, b), masked, gradients=2)
case("masked_fill", lambda a, _, mask: a.masked_fill(mask, 2), masked)
case("add a row", torch.add, lambda d: (d(*(shape := d.matrix())), d(shape[1])), gradients=2)
case("mul by channel", lambda x, w: x * w[:, None, None], by_channel, gradients=2)
case("add a transpose", lambda a: a + a.T, lambda d: (d(side := d.side(), side),), gradients=0)
case("mul every other", lambda x: x[:, 0::2] * x[:, 1::2], lambda d: (d(*d.leading(2 * d.width())),), gradients=0)
case("cast", lambda x: x.to(torch.half if x.dtype == F32 else F32), one, dtypes=(F32, HALF, I64), gradients=0)
case("complex mul", lambda x: x * x, one, dtypes=(C64,))
case("complex abs", torch.abs, one, dtypes=(C64,))

case = family("loss")
for name in "mse_loss l1_loss smooth_l1_loss".split():
    case(name, getattr(F, name), several(2), widens=True)
case("bce", F.binary_cross_entropy, lambda d: (d.fractions(*(s := d.matrix())), d.fractions(*s)), dtypes=(F32,))
case(
    "bce with logits",
    F.binary_cross_entropy_with_logits,
    lambda d: (d(*(shape := d.matrix())), d.fractions(*shape)),
    widens=True,
)
case("kl_div", lambda x, p: F.kl_div(x, p, reduction="batchmean"), several(2), dtypes=(F32,))
case("cross_entropy", F.cross_entropy, lambda d: (d(*(s := d.matrix())), d.index(s[1], s[0])), widens=True)
case(
    "cross_entropy of pixels",
    F.cross_entropy,
    lambda d: (d(*(shape := d.images(21))), d.index(21, shape[0], *shape[2:])),
    dtypes=(F32, BF16),  # F16 cannot count so many
    widens=True,
)

case = family("random")
DRAWN = {"compares": False, "gradients": 0}
case("dropout", lambda x: F.dropout(x, 0.1), one, compares=False)
case("uniform", torch.rand_like, one, **DRAWN)
case("normal", torch.randn_like, one, **DRAWN, roomy="two random words and an F32 for each half")
case("bernoulli", torch.bernoulli, lambda d: (d.fractions(*d.matrix()),), **DRAWN)
case("randint", lambda x: torch.randint_like(x, 1000), one, dtypes=(I64,), **DRAWN)
case(
    "randperm", lambda x: torch.randperm(len(x), device=x.device), lambda d: (d(d.count // 2),), dtypes=(I64,), **DRAWN
)
case("multinomial", lambda p: torch.multinomial(p, 1), several(1), dtypes=(F32,), **DRAWN)

case = family("optimisers")


def lists(count):
    def args(d):
        sizes = [d.between(1, d.count // 16) for _ in range(16)]
        return [[d.positive(size) for size in sizes] for _ in range(count)]

    return args


def adamw(parameters, gradients, means, squares, steps):
    settings = {"lr": 1e-3, "beta1": 0.9, "beta2": 0.999, "weight_decay": 0.01, "eps": 1e-8}
    torch._fused_adamw_(parameters, gradients, means, squares, [], steps, amsgrad=False, maximize=False, **settings)
    return parameters


case("fused AdamW", adamw, lambda d: (*lists(4)(d), [torch.tensor(3.0)] * 16), gradients=0)
case("foreach add", torch._foreach_add, lists(2), gradients=0)
case("foreach addcdiv", torch._foreach_addcdiv, lists(3), gradients=0)
case("foreach norm", torch._foreach_norm, lists(1), gradients=0)
