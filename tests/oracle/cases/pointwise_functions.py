"""Functions of one or two arguments, and smooth activations, at the bounds that the nodes and the manual state."""

import math

from oracle.case import *

ONCE = dict(shapes=((1024,),), large=None)
ROW = dict(shapes=((3, 67),), large=None)
SPECIAL = (0.0, -0.0, 1, -1, 2, -2, 0.5, math.inf, -math.inf, math.nan, 88.7, -103, 131071, 3e38, -3e38, 1e-45)
# Below this, an F32 activation may be 0.
FLUSHED = 1e-29


def spread(t):
    """Special values, values of every magnitude, and moderate ones at three scales."""
    info = torch.finfo(t.dtype)
    exponents = t(dtype=F64, low=math.log2(info.smallest_normal * info.eps), high=math.log2(info.max))
    parts = [torch.tensor(SPECIAL, dtype=F64), exponents.exp2() * t(dtype=F64).sign()]
    values = torch.cat(parts + [t(dtype=F64, low=-limit, high=limit) for limit in (1, 10, 110)])
    return values[t.permutation(len(values))].to(t.dtype)


def function(names, bound, expression=None, *, floor=0, every=False, in_place=True, args=lambda x: (x,), more=()):
    """`bound` is in ulps of F32 and F64. With `every`, it runs on each 16-bit value. `more` has further dtypes."""
    # A 16-bit result is the F32 one, rounded.
    rounded = Bound(ulps=0.51, absolute=bound * floor * 2**-23)
    wide = ulps(bound, floor)
    case(names, lambda t: args(spread(t)), expression, dtypes=(F32, F64), bound=wide, **ONCE)
    case(
        names, lambda t: args(t.every() if every else spread(t)), expression, dtypes=(F16, BF16), bound=rounded, **ONCE
    )
    case(names, lambda t: args(t()), expression, dtypes=(F32,), bound=wide)
    if integers := tuple(dtype for dtype in more if not dtype.is_complex):
        case(names, lambda t: args(t()), expression, dtypes=integers, bound=wide, out=F32, **ROW)
    if C64 in more:
        case(names, lambda t: args(t()), expression, dtypes=COMPLEX, bound=ulps(8, floor=1), **ROW)
    for name in names.split() if in_place else ():
        case(f"Inplace{name}", lambda t: args(t()), expression, bound=ulps(bound, floor), **ROW)


WHOLE = (BOOL, I8, I64)
function("Exp", 1.5, every=True, more=WHOLE + COMPLEX)
function("Tanh", 3, every=True, more=WHOLE + COMPLEX)
function("Log Log2 Log10 Sin Cos Tan", 1, every=True, more=WHOLE + COMPLEX)
function("Expm1 Log1p Asin Acos Erf", 1, every=True, more=WHOLE)
function("Erfc", 3, every=True, more=WHOLE)
function("Lgamma", 4, floor=1, every=True, in_place=False, more=WHOLE)
case("Lgamma", lambda t: (spread(t).abs(),), dtypes=(F32,), bound=ulps(2), **ONCE)
function("Exp2 Atan", 1, more=WHOLE)
function("Sinh Cosh Asinh Acosh Atanh", 4, more=WHOLE + COMPLEX)
function("Reciprocal", 0.5, more=WHOLE + COMPLEX)
function("Rsqrt", 1.5, more=WHOLE + COMPLEX)
function("Erfinv", 4, more=WHOLE)
case(
    "Erfinv",
    lambda t: (1 - t(dtype=F64, low=-53, high=0).exp2().to(t.dtype),),
    dtypes=(F32, F64),
    bound=ulps(4),
    **ONCE,
)
case("Digamma", lambda t: (spread(t).abs(),), dtypes=(*FLOATS, F64), bound=ulps(8, floor=1), **ONCE)
case("Digamma", lambda t: (t(low=-9, high=9, step=1 / 16),), dtypes=(I32, F32), out=F32, bound=ulps(8, floor=4))
case("Sinc", lambda t: (t(low=-20, high=20, step=1 / 64),), dtypes=(I32, *FLOATS, F64), bound=ulps(2, floor=1))

function("Sigmoid", 4, floor=FLUSHED, every=True, more=WHOLE)
case("Sigmoid", lambda t: (t(),), dtypes=COMPLEX, bound=ulps(8, floor=1), **ROW)
function("Silu", 4, floor=FLUSHED, every=True, in_place=False)
case("Sigmoid Silu", lambda t: (t(low=-88, high=-60),), dtypes=(F32,), bound=ulps(4), **ONCE)


def gelu(x, approximate=1):
    """PyTorch's own loses the tail even in F64."""
    return x * (
        torch.sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)) if approximate else torch.erfc(-x / 2**0.5) / 2
    )


function("Gelu", 4, gelu, floor=0.25, every=True, in_place=False)
function("GeluV2", 4, gelu, floor=0.25, every=True, in_place=False, args=lambda x: (x, 0))
case("Gelu", lambda t: (spread(t).abs(),), gelu, dtypes=(F32,), bound=ulps(4), **ONCE)
case("GeluV2", lambda t: (spread(t).abs(), t.form), gelu, form=(0, 1), dtypes=(F32,), bound=ulps(4), **ONCE)
case(
    "GeluV2",
    lambda t: (t(), t.form),
    lambda x, form: F.gelu(x, approximate=("none", "tanh")[form]),
    form=(0, 1),
    bound=near(2),
    **ROW,
)
# PyTorch loses the sign of a result that underflows F64.
function("LogSigmoid", 3, floor=1e-300, in_place=False)
function("Mish", 8, floor=FLUSHED)
function("Selu", 3)

PAIRS = dict(dtypes=(F32, F64), **ONCE)
case("PowTensorTensor", lambda t: (spread(t).abs(), spread(t)), bound=ulps(1), **PAIRS)
case("PowTensorTensor", lambda t: (spread(t), spread(t).round()), bound=ulps(1), **PAIRS)
case("Atan2", lambda t: (spread(t), spread(t)), bound=ulps(1), **PAIRS)
case("PowTensorTensor Atan2", bound=ulps(1))
case("Atan2", dtypes=WHOLE, bound=ulps(1), edges=False, **ROW)
case("PowTensorTensor", lambda t: (t(low=-5, high=5), t(low=-3, high=70)), dtypes=INTEGERS, **ROW)
case("PowTensorTensor", dtypes=COMPLEX, bound=ulps(32, floor=1), **ROW)
case("PowScalarTensor", lambda t: (t.base, t()), base=(2, 0.75, -1.5), bound=ulps(1), edges=True)
case("PowScalarTensor", lambda t: (3, t(low=0, high=50)), dtypes=INTEGERS, **ROW)
EXPONENTS = (0, 1, 2, 3, 0.5, -0.5, -1, -2, 1.75)
case(
    "PowTensorScalar", lambda t: (t(), t.exponent), exponent=EXPONENTS, dtypes=(F16, F32), edges=True, shapes=((3, 67),)
)
case("PowTensorScalar", lambda t: (t(), t.exponent), exponent=(*EXPONENTS, 1j), dtypes=(C64,), bound=ulps(16), **ROW)
case(
    "PowTensorScalar", lambda t: (t(low=0, high=5), t.exponent), exponent=(0, 2, 21, 1.5), dtypes=(U8, I32, I64), **ROW
)
case("Square", dtypes=(I32, I64, *FLOATS), bound=EXACT)

case("LogAddExp LogAddExp2", dtypes=(*FLOATS, F64), bound=ulps(3, floor=1))
case("XLogYTensor XLogYScalarOther", None, torch.xlogy, dtypes=(I32, *FLOATS, F64), bound=ulps(3))
case("XLogYScalarSelf", lambda t: (t.number, t()), torch.xlogy, number=(0, 1.5), bound=ulps(3), edges=True)
case("Xlog1py", None, torch.special.xlog1py, bound=ulps(3))


def logit_eps(eps):
    return None if eps < 0 else eps


PROBABILITIES = dict(eps=(-1.0, 0.125), bound=ulps(4, floor=1))
case(
    "Logit",
    lambda t: (t(low=-0.1, high=1.1), t.eps),
    lambda x, eps: x.logit(logit_eps(eps)),
    edges=True,
    **PROBABILITIES,
)
case(
    "LogitGrad",
    lambda t: (t(low=-0.1, high=1.1), t(), t.eps),
    lambda x, grad, eps: torch.ops.aten.logit_backward(grad, x, logit_eps(eps)),
    **PROBABILITIES,
)

case("Abs", dtypes=(*REAL, *COMPLEX), bound=ulps(2), edges=False)
case("Abs", lambda t: (t(),), dtypes=REAL, bound=EXACT, edges=True, **ROW)
case("Real", lambda t: (t(),), dtypes=(F32, *COMPLEX), bound=EXACT)
case("AngleV2", lambda t: (t(),), torch.angle, dtypes=(I32, *FLOATS, *COMPLEX), bound=ulps(1), edges=True)
case("Complex", dtypes=(F32, F64), bound=EXACT)
case("Polar", dtypes=(F32, F64), edges=False)
case("Sign", lambda t: (t(),), torch.sgn, dtypes=COMPLEX, bound=ulps(3), **ROW)

# These are our own in F32, so they are tried densely over their whole range.
DENSELY = {"dtypes": (F32,), "shapes": ((200_000,),), "large": None, "bound": ulps(1)}
case("Erf", lambda t: (t(low=-t.reach, high=t.reach),), torch.erf, reach=(1e-39, 1e-3, 1, 4.5), **DENSELY)
case("Expm1", lambda t: (t(low=-t.reach, high=t.reach),), torch.expm1, reach=(1e-39, 1e-6, 0.4, 2, 20, 90), **DENSELY)
case(
    "Erfinv", lambda t: (t(low=-t.reach, high=t.reach),), torch.erfinv, reach=(1e-3, 1), **DENSELY | {"bound": ulps(4)}
)
