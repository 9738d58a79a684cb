"""Lists of tensors, optimisers and loss scaling."""

from oracle.case import *

LISTS = dict(shapes=((3, 67),), large=(4096, 128))


def members(t, **limits):
    return [t(t.shape, **limits), t((), **limits), t((2, 0), **limits), t((5,), **limits)]


def positive(t):
    return members(t, low=0.25, high=1)


def each(function):
    """Scalars, tensors of one element and tensors with an element for each member all become lists."""

    def spread(value, count):
        if isinstance(value, torch.Tensor):
            value = value.tolist() if value.numel() > 1 else value.item()
        return value if isinstance(value, list) else [value] * count

    def expression(*args):
        count = len(next(arg for arg in args if isinstance(arg, list)))
        return [function(*together) for together in zip(*(spread(arg, count) for arg in args), strict=True)]

    return expression


def foreach(names, args, function, **options):
    case(" ".join("Foreach" + name for name in names.split()), args, each(function), **LISTS | options)


FUNCTIONS = "Abs Acos Asin Atan Cos Cosh Erf Erfc Exp Expm1 Log Log10 Log1p Log2 Neg Reciprocal Sigmoid Sign Sin Sinh"
for name in f"{FUNCTIONS} Sqrt Tan Tanh".split():
    foreach(name, lambda t: (positive(t),), getattr(torch, name.lower()), bound=ulps(3))

SUMS = dict(dtypes=(*FLOATS, I32), bound=ulps(2, floor=1))
ARITHMETIC = dict(Add=torch.add, Sub=torch.sub, Mul=torch.mul, Maximum=torch.clamp_min, Minimum=torch.clamp_max)
for name, function in (ARITHMETIC | dict(Div=torch.div, Pow=torch.pow)).items():
    options, first = (SUMS, members) if name in ARITHMETIC else ({}, positive)
    foreach(name + "Scalar", lambda t, x=first: (x(t), torch.tensor([3], dtype=t.dtype)), function, **options)
    foreach(name + "ScalarV2", lambda t, x=first: (x(t), 3), function, **options)
    foreach(name + "ScalarList", lambda t, x=first: (x(t), [3, 1, 2, -1]), function, **options)
    if name in ("Add", "Sub"):

        def scaled(x, y, alpha, function=function):
            return function(x, y * alpha)

        foreach(name + "List", lambda t: (members(t), members(t), t((1,))), scaled, **SUMS)
        foreach(name + "ListV2", lambda t: (members(t), members(t), 3), scaled, **SUMS)
    else:
        foreach(name + "List", lambda t, x=first: (x(t), x(t)), function, **options)
foreach("PowScalarAndTensor", lambda t: (1.5, members(t)), torch.pow)

for name, function in dict(Addcmul=lambda x, y, z, s: x + s * y * z, Addcdiv=lambda x, y, z, s: x + s * y / z).items():
    for forms, factor in ((("List", "ScalarList"), (4,)), (("Scalar",), (1,)), (("ScalarV2",), None)):
        foreach(
            " ".join(name + form for form in forms),
            lambda t, shape=factor: (members(t), members(t), positive(t), t(shape) if shape else 0.75),
            function,
            bound=ulps(4, floor=2),
        )
foreach("LerpList", lambda t: (members(t), members(t), positive(t)), torch.lerp, bound=ulps(3, floor=1))
foreach("LerpScalar", lambda t: (members(t), members(t), t.pick(0.125, 0.75)), torch.lerp, bound=ulps(3, floor=1))


def rounded(x, mode):
    return {1: torch.round, 2: torch.floor, 3: torch.ceil, 5: torch.trunc, 7: torch.frac}[mode](x)


MODES = dict(mode=(1, 2, 3, 5, 7), bound=EXACT, dtypes=(F16, F32))
foreach("RoundOffNumber", lambda t: (members(t), torch.tensor([t.mode], dtype=I8)), rounded, **MODES)
foreach("RoundOffNumberV2", lambda t: (members(t), t.mode), rounded, **MODES)
foreach("Norm", lambda t: (members(t), t.order), torch.linalg.vector_norm, order=(1, 2, 3.0), bound=near())
foreach("Copy", lambda t: (members(t),), torch.clone, dtypes=REAL, bound=EXACT)
foreach("ZeroInplace", lambda t: (members(t),), torch.zeros_like, dtypes=REAL, bound=EXACT)


def adamw(weights, first, second, greatest, grad, done, lr, beta1, beta2, decay, eps, amsgrad, maximize):
    state = [[tensor.clone()] for tensor in (weights, grad, first, second, greatest if amsgrad else second)]
    rates = dict(lr=lr, beta1=beta1, beta2=beta2, weight_decay=decay, eps=eps, amsgrad=amsgrad, maximize=maximize)
    torch._fused_adamw_(*state[:4], state[4] if amsgrad else [], [(done + 1).float().reshape(())], **rates)
    return state[0][0], state[2][0], state[3][0], state[4][0] if amsgrad else None


RATES = (2**-4, 0.875, 1 - 2**-8, 0.125, 2**-10)
STEPS = dict(shapes=((5,), (3, 67)), flag=(False, True), bound=ulps(6, floor=1))
case(
    "ApplyAdamWV2",
    lambda t: (t(), t(), t.positive(), t.positive() if t.flag else None, t(), t.index(9, (1,)), *RATES, t.flag, t.flag),
    adamw,
    **STEPS,
)


def first_adamw_step(weights, first, second, _, __, lr, decay, beta1, beta2, eps, grad, ___, amsgrad, maximize):
    rates = [rate.item() for rate in (lr, beta1, beta2, decay, eps)]
    return adamw(weights, first, second, None, grad, torch.zeros(1), *rates, amsgrad, maximize)[:3]


def adamw_tensors(t):
    numbers = [torch.tensor([rate], dtype=t.dtype) for rate in (1, 1, RATES[0], RATES[3], *RATES[1:3], RATES[4])]
    return t(), t(), t.positive(), *numbers, t(), None, False, t.flag


case("ApplyAdamW", adamw_tensors, first_adamw_step, **STEPS)


def sgd(weights, grads, velocities, scale, *rates):
    lists = [[tensor.clone() for tensor in group] for group in (weights, grads, velocities)]
    names = ("weight_decay", "momentum", "lr", "dampening", "nesterov", "maximize", "is_first_step")
    torch._fused_sgd_(*lists, grad_scale=scale.float(), **dict(zip(names, rates, strict=True)))
    return tuple(lists)


case(
    "FusedSgd",
    lambda t: (
        members(t),
        members(t),
        members(t),
        torch.tensor([4.0]),
        0.125,
        0.5,
        0.25,
        0.25,
        t.flag,
        t.flag,
        t.first,
    ),
    sgd,
    first=(False, True),
    **STEPS | LISTS,
)


def unscaled(grads, found, factor):
    overflowed = not all(grad.isfinite().all() for grad in grads)
    return [grad * factor.item() for grad in grads], found.clamp_min(overflowed)


case(
    "ForeachNonFiniteCheckAndUnscale",
    lambda t: (members(t), torch.zeros(1), torch.tensor([0.25])),
    unscaled,
    edges=True,
    out=lambda t: (t.dtype, F32),
    bound=ulps(1),
    **LISTS,
)


def updated_scale(scale, tracker, found, *rates):
    scale, tracker = scale.float(), tracker.clone()
    return torch._amp_update_scale_(scale, tracker, found.float(), *rates), tracker


case(
    "AmpUpdateScale",
    lambda t: (t.positive(), torch.tensor([t.steps], dtype=I32), torch.tensor([t.found], dtype=t.dtype), 2.0, 0.5, 3),
    updated_scale,
    shapes=((1,),),
    large=(1,),
    steps=(0, 2),
    found=(0, 1),
    out=lambda t: (t.dtype, I32),
    bound=EXACT,
)


exempt("ApplyAdam", "PyTorch adds epsilon after the correction. The conformance rows check it against its formula.")


def adam(*arguments):
    *states, steps, _, _, lr, beta1, beta2, decay, eps, amsgrad, maximize = arguments
    states = [[member.clone() for member in state] for state in states]
    options = dict(lr=lr, beta1=beta1, beta2=beta2, weight_decay=decay, eps=eps, amsgrad=amsgrad, maximize=maximize)
    torch._fused_adam_(*states[:4], states[4] if amsgrad else [], [step.float() + 1 for step in steps], **options)
    return tuple(states)


def adam_arguments(t):
    states = [members(t), members(t), members(t), members(t, low=0.5), members(t, low=0.5)]
    steps = [torch.tensor([float(place)]) for place in range(len(states[0]))]
    return (*states, steps, None, None, 0.01, 0.9, 0.999, 0.125, 1e-8, t.flag, t.flag)


case("FusedAdam", adam_arguments, adam, **STEPS | LISTS)
