"""Arithmetic, comparisons, selection and moves."""

from oracle.case import *

ROW = ((3, 67),)
NUMBERS = (*REAL, *COMPLEX)
ORDERED = (BOOL, *REAL)
# As torch_npu passes Python's numbers.
SCALARS = (0.25, -2.0, 2, True)
# PyTorch's own promotion, on values so small that no order of operations rounds.
PROMOTION = dict(widen=False, shapes=ROW, large=None, bound=ulps(0, floor=1))


def quarters(t, dtype=None, shape=None):
    return t(shape, dtype, step=0.25)


def pair(t):
    return quarters(t), quarters(t, t.other, (67,))


def divisible(t):
    return quarters(t), t((67,), t.other, low=1, high=3, step=0.25) if t.other != BOOL else t.mask((67,)) | True


def unless_bool(args):
    """PyTorch does not subtract BOOL."""
    return lambda t: None if t.dtype == BOOL or t.other in (BOOL, True) else args(t)


case("Mul Muls", dtypes=ORDERED, bound=EXACT)
case("Mul Muls", dtypes=COMPLEX, bound=ulps(2))
case("Mul", pair, dtypes=CORE, other=CORE, **PROMOTION)
case("Muls", lambda t: (quarters(t), t.other), dtypes=CORE, other=(*SCALARS, 2 - 2j), **PROMOTION)

case("Add Adds Sub Subs", dtypes=(*INTEGERS, *FLOATS), bound=EXACT)
# These round the product and then the sum, where PyTorch fuses them.
case("Add Adds Sub Subs", dtypes=(F64, *COMPLEX), bound=ulps(2, floor=2), large=None)
case("Add", lambda t: (*pair(t), t.dtype == t.other == BOOL or 2), dtypes=CORE, other=CORE, **PROMOTION)
case("Sub", unless_bool(lambda t: (*pair(t), 2)), dtypes=CORE, other=CORE, **PROMOTION)
case("Adds Subs", unless_bool(lambda t: (quarters(t), t.other, 2)), dtypes=CORE, other=(*SCALARS, 2 - 2j), **PROMOTION)

case("Div", dtypes=ORDERED, bound=ulps(1.5), large=None)
case("Div", dtypes=(*FLOATS, F64), bound=EXACT)
case("Div", divisible, dtypes=CORE, other=CORE, **PROMOTION | dict(bound=ulps(4)))
# Divs multiplies by the reciprocal.
case("Divs", dtypes=CORE, bound=ulps(1.5))

case("Neg", dtypes=(I8, I32, I64, *FLOATS, F64, *COMPLEX), bound=EXACT)
case("Neg", dtypes=(U8, I16), refuses=lambda t: True)
case("Sqrt", dtypes=FLOATS, bound=EXACT)
case("Sqrt", dtypes=(F64, *COMPLEX), bound=ulps(2), large=None)
# The vendor takes the root of I64 in F64, and PyTorch in F32.
case("Sqrt", dtypes=(BOOL, *INTEGERS), out=lambda t: F64 if t.dtype == I64 else F32, bound=ulps(1), large=None)

case("Addcmul", dtypes=REAL, bound=ulps(2, floor=4))
case("Addcdiv", lambda t: (t(), t(), t.positive(), t.scalar()), dtypes=(*FLOATS, F64), bound=ulps(2, floor=8))
case("Addcdiv", dtypes=(*FLOATS, F64), shapes=((),), bound=ulps(2, floor=8), large=None)
case("Addcmul", lambda t: (*pair(t), quarters(t), 2), dtypes=REAL, other=REAL, **PROMOTION)
case("Lerp Lerps", bound=ulps(3, floor=4), edges=False)
# Below -0.5 PyTorch works from the far end and the vendor from the near one, which shows at infinities.
case("Lerp", lambda t: (t(), t(), (t.index(5) / 4).to(t.dtype)), bound=ulps(2, floor=2), edges=True, large=None)

for comparison in ("Lt", "Le", "Gt", "Ge", "Eq", "Ne"):
    dtypes = CORE if comparison in ("Eq", "Ne") else ORDERED
    case(f"{comparison}Tensor {comparison}Scalar", dtypes=dtypes)
    case(f"Inplace{comparison}Tensor Inplace{comparison}Scalar", dtypes=ORDERED)
    case(f"{comparison}Tensor", pair, dtypes=dtypes, other=dtypes, **PROMOTION)
    case(f"{comparison}Scalar", lambda t: (quarters(t), t.other), dtypes=dtypes, other=SCALARS, **PROMOTION)

case("SWhere", None, torch.where, dtypes=CORE, bound=EXACT)
case("SWhere", lambda t: (t.mask(), *pair(t)), torch.where, dtypes=CORE, other=CORE, **PROMOTION)
case("InplaceMaskedFillScalar", dtypes=(BOOL, I8, I32, I64, *FLOATS), bound=EXACT)
case("InplaceFillScalar", None, torch.full_like, dtypes=CORE, bound=EXACT)
case("InplaceZero", None, torch.zeros_like, dtypes=CORE, bound=EXACT)


def convertible(t, shape=None):
    """PyTorch leaves a negative float to an unsigned type undefined."""
    return t(shape, low=0 if t.to == U8 else -100, high=100)


CONVERSION = dict(dtypes=CORE, to=CORE, widen=False, shapes=ROW, bound=EXACT)
case("Cast", lambda t: (convertible(t), t.to), torch.Tensor.to, **CONVERSION)
case("LessScalar", lambda t: (t(), t.scalar()), torch.le)
case("NpuFormatCast", lambda t: (t(),), torch.clone, dtypes=CORE, bound=EXACT)
case("InplaceCopy", lambda t: (t(dtype=t.to), convertible(t, (67,))), torch.Tensor.copy_, **CONVERSION)
case(
    "Cast",
    lambda t: (t.every(), t.to),
    torch.Tensor.to,
    **CONVERSION | dict(dtypes=FLOATS, to=(*FLOATS, E5M2), large=None),
)
