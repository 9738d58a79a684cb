"""Roundings, remainders, limits, bits and tests of elements."""

import math
import operator

from oracle.case import *

ROW = dict(shapes=((3, 67),), large=None)
ANY_VALUE = dict(bound=EXACT, edges=True)
BITS = (BOOL, *INTEGERS)


def halves(t, shape=None):
    return t(shape, low=-9, high=9, step=0.5)


case("Floor Ceil Trunc Round", lambda t: (halves(t),), dtypes=(I32, *FLOATS, F64), **ANY_VALUE)
case("Floor Ceil Trunc Round", lambda t: (t.every()[::8],), dtypes=(F32, F64), bound=EXACT, **ROW)
case("Frac", lambda t: (t(low=-9, high=9),), lambda x: x - x.trunc(), dtypes=(U8, I64, *FLOATS), **ANY_VALUE)
case(
    "RoundDecimals",
    lambda t: (t(low=-99, high=99, step=1 / 8), t.places),
    lambda x, places: x.round(decimals=places),
    places=(-1, 0, 2),
    dtypes=(F16, F32, F64),
    **ANY_VALUE,
)
case("Sign Signbit", lambda t: (t(),), dtypes=(BOOL, *REAL), **ANY_VALUE)


def dividing(t):
    """PyTorch traps on the least integer over -1, and refuses a zero."""
    divisor = t(t.broadcastable(), low=-7, high=7, step=0.25)
    if not t.dtype.is_floating_point:
        divisor[(divisor == 0) | (divisor == -1)] = 3
    return t(low=-100, high=100, step=0.125), divisor


def by_scalar(t):
    return dividing(t)[0], t.pick(3, 3 if t.dtype == U8 else -2) if not t.dtype.is_floating_point else t.scalar()


def rounded_quotient(a, b, mode):
    return torch.div(a, b, rounding_mode=(None, "trunc", "floor")[mode])


DIVIDING = dict(dtypes=(U8, I32, I64, F16, F32, F64), shapes=((2, 0), (3, 67)), **ANY_VALUE)
case("FloorDivide FmodTensor RemainderTensorTensor", dividing, **DIVIDING)


def near_multiples(t):
    """Quotients that round to a whole number, on both sides of the limits of the quick ways."""
    if t.dtype == I64:
        divisor = t(low=1, high=999)
        return divisor * (t(low=-9, high=9) + 2**t.bits // divisor) + t(low=-1, high=1), divisor
    divisor = t.positive()
    multiples = divisor * t(low=-(2 ** (t.bits - 28)), high=2 ** (t.bits - 28), step=1)
    return torch.nextafter(multiples, multiples * t(low=0, high=2, step=1) * 2), divisor


case(
    "FmodTensor",
    near_multiples,
    dtypes=(I64, F32, F64),
    shapes=((3, 333),),
    bits=(40, 49, 50, 56),
    **ANY_VALUE | {"edges": False},
)
case("FloorDivides FmodScalar RemainderTensorScalar", by_scalar, **DIVIDING)
case("RemainderScalarTensor", lambda t: (17, dividing(t)[1]), **DIVIDING)
case("DivMod", lambda t: (*dividing(t), t.mode), rounded_quotient, mode=(1, 2), **DIVIDING)
case("DivMods", lambda t: (*by_scalar(t), t.mode), rounded_quotient, mode=(1, 2), **DIVIDING)
case("DivMod", lambda t: (*dividing(t), 0), rounded_quotient, dtypes=(I32, F32), **ROW)
case("DivMods", lambda t: (*by_scalar(t), 0), rounded_quotient, dtypes=(I32, F32), **ROW)
case("Gcd", lambda t: (t(low=-120, high=120), t(low=-120, high=120)), dtypes=INTEGERS)

# PyTorch's choice between zeros of two signs depends on the lane.
SAME_NUMBER = dict(bound=ulps(0, floor=1), edges=True)
ORDERED = dict(dtypes=(U8, I32, I64, *FLOATS, F64), **SAME_NUMBER)
case("Maximum Minimum", dtypes=(BOOL, *REAL), **SAME_NUMBER)
case("ClampMin ClampMax ClampMinTensor ClampMaxTensor", **ORDERED)
case(
    "Clamp Hardtanh",
    lambda t: (t(), *t.limits),
    torch.clamp,
    limits=((0, 1), (None, 1), (1, None), (2, 1)),
    shapes=((3, 67),),
    **ORDERED,
)
case("Clamp", lambda t: (t(), -0.5, 1), dtypes=(I32,), bound=EXACT, **ROW)
case("ClampTensor", **ORDERED)
case("ClampTensor", lambda t: (t(), *t.pick((None, t()), (t(), None))), **ORDERED)

for name in ("And", "Or", "Xor"):
    case(f"Bitwise{name}Tensor Bitwise{name}Scalar", dtypes=BITS)
    case(f"Logical{name}", dtypes=(BOOL, I8, I64, BF16, F32, C64))
case("BitwiseAndTensorOut", None, operator.and_, dtypes=BITS)
case("BitwiseNot", dtypes=BITS)
case("LogicalNot", lambda t: (t(step=1),), dtypes=CORE, edges=True)
for name, shift in (("LeftShift", operator.lshift), ("RightShift", operator.rshift)):
    case(name, lambda t: (t(low=-120, high=120), t(low=-2, high=66)), shift, dtypes=INTEGERS, edges=True)
case("LeftShifts", None, operator.lshift, dtypes=INTEGERS)

case("IsFinite IsInf IsPosInf IsNegInf", lambda t: (t(),), dtypes=(BOOL, I32, *FLOATS, F64), edges=True)
case(
    "IsClose",
    lambda t: (t(step=0.25), t(t.broadcastable(), step=0.25), 0.25, 0.125, t.nan),
    nan=(False, True),
    dtypes=(I32, *FLOATS, F64, C64),
    edges=True,
)
case("NanToNum", lambda t: (t(), 3.0, 5.0, -math.inf), dtypes=(I32, *FLOATS, F64), **ANY_VALUE)
case("InplaceMaskedFillTensor", lambda t: (t(), t.mask(t.broadcastable()), t(())), dtypes=CORE, bound=EXACT)

SUMS = dict(dtypes=(I8, I64, *FLOATS, F64), bound=ulps(1, floor=2))
case("Rsub Rsubs", **SUMS)
case("AddV3", lambda t: (t.scalar(), t(), t.scalar()), lambda a, b, alpha: a + alpha * b, **SUMS)
case("AddRelu", None, lambda a, b, alpha: torch.add(a, b, alpha=alpha).relu(), **SUMS)
