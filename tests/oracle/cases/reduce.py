from oracle.case import *

NUMBERS = (*FLOATS, F64, I64, C64)
WIDE_AND_NARROW = ((), (2, 0), (5,), (3, 4, 67), (70, 3, 9))


def some_dims(t):
    """Distinct axes, or none, which means all."""
    return [axis - t.pick(0, len(t.shape)) for axis in range(len(t.shape)) if t.pick(False, True)]


def over(t):
    return some_dims(t), t.pick(False, True)


def filled_over(t):
    return None if 0 in t.shape else (t(), *over(t))


def along(t):
    return None if 0 in t.shape else (t(step=0.25), t.dim(), t.pick(False, True))


def total(x, dims, keep, *_):
    return x.sum(dims, keep)


case("ReduceSum", lambda t: (t(), *over(t), t.dtype), total, dtypes=CORE, out=lambda t: t.dtype, bound=summed())
# Every set of axes, with extents around the sizes of vectors, tiles and pieces. Whole numbers sum exactly.
case(
    "ReduceSum",
    lambda t: (t(step=1), [axis for axis in range(3) if t.bits >> axis & 1], True, F32),
    total,
    dtypes=(F32, F16),
    shapes=((3, 37, 9), (2, 3, 4100), (1100, 2, 17)),
    large=(70, 33, 300),
    out=F32,
    bound=within(1e-9),
    bits=range(1, 8),
)
case(
    "ReduceSum",
    lambda t: (t(), [t.axis], False, F32),
    total,
    dtypes=(F32,),
    shapes=((9, 9),),
    large=(30011, 19),
    bound=summed(),
    axis=(0,),
)
case(
    "ReduceNansum",
    lambda t: (t(), *over(t), t.dtype),
    lambda x, dims, keep, _: x.nansum(dims, keep),
    dtypes=(*FLOATS, I64),
    edges=True,
    bound=within(1e-3),
)
case(
    "ReduceLogSum",
    lambda t: (t.positive(), *over(t), False),
    lambda x, dims, keep, _: x.sum(dims, keep).log(),
    bound=near(),
)
case(
    "LogSumExp",
    lambda t: (t(low=-99, high=99), [t.dim()], t.pick(False, True)),
    torch.logsumexp,
    edges=True,
    bound=near(),
)
case(
    "Mean",
    lambda t: (t(), *over(t), t.dtype),
    lambda x, dims, keep, _: x.mean(dims, keep),
    dtypes=(*FLOATS, F64, C64),
    shapes=WIDE_AND_NARROW,
    bound=summed(),
)
case("MeanV2", lambda t: (t(), *over(t), False), lambda x, dims, keep, _: x.mean(dims, keep), bound=summed())
case(
    "Prod",
    lambda t: (t(low=0.8, high=1.2), t.dtype),
    lambda x, _: x.prod(),
    shapes=((), (0,), (5, 9)),
    large=None,
    bound=within(0, 1e-5),
)
case(
    "ProdDim",
    lambda t: (t(), t.dim(), t.pick(False, True), t.dtype),
    lambda x, dim, keep, _: x.prod(dim, keep),
    dtypes=(*NUMBERS, I8, I32, BOOL),
    shapes=((), (2, 0), (9, 3, 10)),
    large=(9, 30, 20),
    out=lambda t: t.dtype,
    bound=within(1e-7, 1e-5),
)
for name, test in (("All", torch.all), ("Any", torch.any)):
    case(
        name,
        lambda t: (t(step=1), *over(t)),
        lambda x, dims, keep, test=test: test(x, dims or None, keep).bool(),
        dtypes=REAL,
        bound=EXACT,
    )
case(
    "Equal",
    lambda t: (x := t(), t.pick(x.clone(), t())),
    lambda a, b: torch.tensor([torch.equal(a, b)]),
    dtypes=CORE,
    bound=EXACT,
)

for name, combine in (("Sum", torch.add), ("MaxN", torch.maximum), ("MinN", torch.minimum)):
    case(
        name,
        lambda t: ([t(), t(t.broadcastable()), t()],),
        lambda xs, combine=combine: combine(combine(xs[0], xs[1]), xs[2]),
        dtypes=(*FLOATS, I8, I32),
        bound=near(),
    )

# PyTorch leaves open which zero wins.
EXTREME = {"dtypes": REAL, "bound": within(1e-300), "edges": True}
case("Amax", filled_over, torch.amax, shapes=WIDE_AND_NARROW, **EXTREME)
case("Amin", filled_over, torch.amin, shapes=WIDE_AND_NARROW, **EXTREME)
case("MaxV2", lambda t: filled_over(t) and (*filled_over(t), False), lambda *a: torch.amax(*a[:3]), bound=EXACT)
case("Max", lambda t: (t(),), torch.max, refuses=lambda t: 0 in t.shape, bound=EXACT)
case("Min", lambda t: (t(),), torch.min, refuses=lambda t: 0 in t.shape, bound=EXACT)
case("Aminmax", filled_over, lambda *a: (torch.amin(*a), torch.amax(*a)), bound=EXACT)
case("AminmaxDim", along, lambda *a: (torch.amin(*a), torch.amax(*a)), bound=within(1e-300))
case("AminmaxAll", lambda t: (t(),), lambda x: (x.min(), x.max()), shapes=((), (3, 67)), bound=EXACT)
case("ArgMax", along, torch.argmax, dtypes=(*FLOATS, *INTEGERS), bound=EXACT)
case("ArgMin", along, torch.argmin, bound=EXACT, out=I32)
case("MaxDim", along, lambda *a: tuple(torch.max(*a)), shapes=((), (9, 7), (3, 301)), **EXTREME)
case("MinDim", along, lambda *a: tuple(torch.min(*a)), shapes=((), (9, 7), (3, 301)), **EXTREME)


def spread(t):
    return None if 0 in t.shape else (t(), some_dims(t), t.pick(0, 1) if t.shape else 0, t.pick(False, True))


def with_correction(function):
    return lambda x, dims, correction, keep: function(x, dims or None, correction=int(correction), keepdim=keep)


case("Var VarCorrection", spread, with_correction(torch.var), dtypes=(*FLOATS, F64), bound=near())
case("Std", spread, with_correction(torch.std), bound=near())
case("VarMean", spread, with_correction(torch.var_mean), bound=near())
case("StdMeanCorrection", spread, with_correction(torch.std_mean), bound=near())

case(
    "Cumsum",
    lambda t: (t(), t.dim(), t.dtype),
    lambda x, dim, _: x.cumsum(dim),
    dtypes=CORE,
    out=lambda t: t.dtype,
    bound=summed(),
)


def cumsum_v2(x, dim, exclusive, reverse):
    sums = x.flip(dim).cumsum(dim).flip(dim) if reverse else x.cumsum(dim)
    return sums - x if exclusive else sums


case(
    "CumsumV2",
    lambda t: (t(), t.dim(), t.exclusive, t.pick(False, True)),
    cumsum_v2,
    exclusive=(False, True),
    bound=near(),
)
case(
    "Cumprod",
    lambda t: (t(low=0.8, high=1.2), t.dim(), t.dtype),
    lambda x, dim, *_: x.cumprod(dim),
    dtypes=(*FLOATS, I64),
    bound=ulps(1),
)
case("InplaceCumprod", lambda t: (t(low=0.8, high=1.2), t.dim()), torch.cumprod, bound=ulps(1))
case("Cummax", lambda t: (t(step=0.25), t.dim()), lambda *a: tuple(torch.cummax(*a)), **EXTREME)
case("Cummin", lambda t: (t(step=0.25), t.dim()), lambda *a: tuple(torch.cummin(*a)), **EXTREME)


def vector_norm(x, order, dims, keep, *_):
    return torch.linalg.vector_norm(x, order, dims or None, keep)


ORDERS = (0, 1, 2, 2.5, math.inf)
FILLED = ((), (5,), (3, 4, 67))
case(
    "Norm", lambda t: (t(), t.order, *over(t)), vector_norm, order=(*ORDERS, -1, -math.inf), shapes=FILLED, bound=near()
)
case("LinalgVectorNorm", lambda t: (t(), 2, *over(t), t.dtype), vector_norm, dtypes=(*FLOATS, F64), bound=near())
case(
    "Renorm",
    lambda t: (t(), t.order, t.dim(), 2.5),
    torch.renorm,
    order=ORDERS[1:],
    shapes=((5, 3), (3, 4, 67)),
    bound=near(),
)


def cdist(x1, x2, order, *_):
    return torch.cdist(x1, x2, order, "donot_use_mm_for_euclid_dist")


def cdist_backward_args(t):
    batch, rows, others, width = t.shape
    x1, x2 = t((batch, rows, width), step=0.25), t((batch, others, width), step=0.25)
    return t((batch, rows, others)), x1, x2, cdist(x1.double(), x2.double(), t.order).to(t.dtype), t.order


PAIRS = {"shapes": ((1, 1, 1, 1), (2, 5, 9, 19)), "large": (2, 70, 70, 64), "order": ORDERS, "bound": near(16)}
case("Cdist", lambda t: (t((t.shape[0], t.shape[1], t.shape[3])), t(t.shape[2:]), t.order, 0), cdist, **PAIRS)
case(
    "CdistBackward",
    cdist_backward_args,
    lambda grad, x1, x2, distances, order: torch.ops.aten._cdist_backward(grad, x1, x2, order, distances),
    **PAIRS,
)
MANY_PAIRS = PAIRS | {"shapes": ((2, 27, 70, 5),), "order": (2.0,), "mode": (0, 2)}
case("Cdist", lambda t: (t((*t.shape[:2], t.shape[3])), t(t.shape[2:]), t.order, t.mode), cdist, **MANY_PAIRS)
case(
    "CdistBackward",
    cdist_backward_args,
    lambda grad, x1, x2, distances, order: torch.ops.aten._cdist_backward(grad, x1, x2, order, distances),
    **MANY_PAIRS,
)
case(
    "Pdist PdistForward",
    lambda t: (t(), t.order),
    F.pdist,
    shapes=((1, 3), (7, 19)),
    large=(100, 64),
    order=ORDERS,
    bound=near(),
)

# Several panels of x2, and more terms than are added in order.
case(
    "Cdist",
    lambda t: (t((t.shape[0], t.shape[1], t.shape[3])), t((t.pick(1, 2), *t.shape[2:])), t.order, 2),
    cdist,
    **PAIRS | {"shapes": ((2, 7, 70, 300), (2, 515, 9, 3)), "order": (1.0, 2.0)},
)
# Long rows, whose extreme may be NaN or a zero of either sign.
case(
    "Amax",
    lambda t: (t(low=-9, high=t.top, step=1), [-1], False),
    torch.amax,
    shapes=((9, 67),),
    top=(0.5, 9),
    edges=True,
    bound=within(1e-300),
)
