"""Quantisers, as PyTorch composes them in F32. test_hifloat8.py has the format that PyTorch lacks."""

from oracle.case import *
from oracle.cases.index import place


def quantising(t):
    batches, heads, _, channels = t.shape
    where = t.pick(t.index(10, (3,)), torch.tensor([[3, 9], [0, 0], [3, 2]]))
    scales = t((channels,), F32 if t.dtype == F16 else BF16, 0.0002, 0.5)
    zero_points = t.pick(None, t((channels,), I32 if t.dtype == F16 else BF16, -9, 9))
    updates = t((3, heads, t.tokens, channels), low=-30, high=30)
    return t(dtype=t.to), where, updates, scales, zero_points, -2, -1, 1


def quant_scatter(cache, where, updates, scales, zero_points, axis, *_):
    y = updates.float() / scales.float()
    if zero_points is not None:
        y += zero_points.float()
    info = torch.iinfo(I8) if cache.dtype == I8 else torch.finfo(cache.dtype)
    y = (y.round() if cache.dtype == I8 else y).clamp(info.min, info.max)
    return place(cache, where, y.to(cache.dtype), axis)


CACHE = dict(dtypes=(F16, BF16), shapes=((4, 3, 16, 67), (4, 2, 16, 32)), large=(4, 64, 16, 512), tokens=(7, 1))
CACHE |= dict(widen=False, bound=EXACT)
case("InplaceQuantScatter", quantising, quant_scatter, to=(I8,), **CACHE)
case("InplaceQuantScatterV2", lambda t: (*quantising(t), "rint"), quant_scatter, to=(I8, E4M3, E5M2), **CACHE)


def dequantising(t):
    shape = t.pick((1,), t.shape[-1:], (t.shape[0], 1))
    codes = t.index(256, dtype=U8).view(t.codes)
    return codes, t(shape, F32, 0.01, 0.9), t.pick(None, t(shape, F32, -9, 9)), t.dtype, t.codes == I8 and t.squared


def anti_quant(x, scale, offset, dtype, squared):
    return ((x.float() if offset is None else x.float() + offset) * (scale * scale if squared else scale)).to(dtype)


case(
    "AscendAntiQuant",
    dequantising,
    anti_quant,
    dtypes=(F16, BF16),
    shapes=((3, 5), (16, 67)),
    codes=(I8, E4M3, E5M2),
    squared=(False, True),
    widen=False,
    bound=EXACT,
)


def codes_of(values, dtype):
    info = torch.finfo(dtype) if dtype.is_floating_point else torch.iinfo(dtype)
    return (values if dtype.is_floating_point else values.round()).clamp(info.min, info.max).to(dtype)


def along(values, x, axis):
    return 0 if values is None else values.float().reshape(-1, *[1] * (x.dim() - 1 - axis % x.dim()))


def affine(t):
    axis = t.dim()
    shape = t.pick((1,), (t.shape[axis],))
    return t(low=-50, high=50), t(shape, F32, 0.1, 2), t.pick(None, t(shape, I32, -9, 9)), t.to, axis


def quantize(x, scales, zero_points, dtype, axis):
    return codes_of(x.float() / along(scales, x, axis) + along(zero_points, x, axis), dtype)


def multiplying(t):
    shape = t.pick((1,), (t.shape[t.axis],))
    return t(low=-50, high=50), t(shape), t.pick(None, t(shape)), t.pick(False, True), "round", t.to, t.axis


def ascend_quant(x, scale, offset, twice, _mode, dtype, axis=-1):
    values = x.float() * along(scale, x, axis) * (along(scale, x, axis) if twice else 1)
    return codes_of(values + along(offset, x, axis), dtype)


STATIC = dict(shapes=((3, 5), (3, 4, 67)), widen=False, bound=EXACT)
case("Quantize", affine, quantize, to=(I8, U8, I32, E4M3), **STATIC)
case("AscendQuant", lambda t: multiplying(t)[:-1], ascend_quant, to=(I8,), axis=(-1,), **STATIC)
case("AscendQuantV3", multiplying, ascend_quant, to=(I8, E5M2), axis=(-1, -2), **STATIC)


def smoothing(t):
    if not t.grouped:
        return t(), t.pick(None, t(t.shape[-1:])), None
    rows = math.prod(t.shape[:-1])
    return t(), t((4, t.shape[-1])), torch.tensor([1, 1, rows - 1, rows], dtype=I32)


def dynamic_quant(x, smooth, ends, symmetrical, axis=-1):
    """In F64, so a code may be one step away."""
    if ends is not None:
        smooth = smooth.repeat_interleave(ends.diff(prepend=ends.new_zeros(1)), 0).reshape(x.shape)
    x = x if smooth is None else x * smooth
    most, least = x.amax(axis, keepdim=True), x.amin(axis, keepdim=True)
    scale = x.abs().amax(axis, keepdim=True) / 127 if symmetrical else (most - least) / 255
    offset = 0 if symmetrical else 127 - most / scale
    return codes_of(x / scale + offset, I8), scale.squeeze(axis), None if symmetrical else offset.squeeze(axis)


DYNAMIC = dict(
    dtypes=(F16, BF16), shapes=((3, 5), (3, 4, 67)), out=(I8, F32, F32), bound=(steps(1), ulps(2), ulps(4, floor=127))
)
case("DynamicQuant", lambda t: smoothing(t)[:2], lambda *a: dynamic_quant(*a, None, True)[:2], grouped=(0,), **DYNAMIC)
case("DynamicQuantV2", lambda t: (*smoothing(t), I8), lambda *a: dynamic_quant(*a[:3], True), grouped=(0, 1), **DYNAMIC)
case("DynamicQuantV2", lambda t: (*smoothing(t), I8), lambda *a: dynamic_quant(*a[:3], False), grouped=(1,), **DYNAMIC)
case(
    "DynamicQuantV3",
    lambda t: (t(), None, None, I8, t.symmetrical, "perchannel"),
    lambda *a: dynamic_quant(*a[:3], a[4], -2),
    symmetrical=(False, True),
    **DYNAMIC,
)
case(
    "DynamicQuantV4",
    lambda t: (*smoothing(t), I8, False, "pertoken", 0.0),
    lambda *a: dynamic_quant(*a[:3], False),
    grouped=(0,),
    **DYNAMIC,
)
exempt(
    "DequantSwigluQuant DequantSwigluQuantV2 SwiGluQuant SwiGluQuantV2 ClippedSwiglu GeluQuant DequantBias",
    "PyTorch has no such fusions. The rows work out each formula in F64.",
)


FAKED = dict(dtypes=(F32,), shapes=((5, 1), (3, 4, 67)), bound=EXACT, widen=False)
case(
    "FakeQuantPerTensorAffineCachemask",
    lambda t: (t(), torch.tensor([0.1]), torch.tensor([3], dtype=I32), 1.0, -8, 7),
    lambda x, scale, zero, _, low, high: torch._fake_quantize_per_tensor_affine_cachemask_tensor_qparams(
        x, scale, zero, torch.tensor([1]), low, high
    ),
    **FAKED,
)
case(
    "FakeQuantPerChannelAffineCachemask",
    lambda t: (t(), t(t.shape[1:2], low=0.05, high=0.5), t.index(7, t.shape[1:2], I32), 1, -8, 7),
    torch.ops.aten.fake_quantize_per_channel_affine_cachemask,
    **FAKED,
)
exempt("GroupQuant", "PyTorch has no such operator. The conformance rows check it against its formula.")

exempt(
    """AddRmsNormDynamicMxQuant AntiMxQuant DynamicBlockMxQuant DynamicBlockQuant DynamicBlockQuantV2
    DynamicDualLevelMxQuant DynamicMxQuant DynamicMxQuantV2 DynamicMxQuantV3 DynamicMxQuantWithDualAxis
    DynamicMxQuantWithDualAxisV2 FlatQuant FlatQuantV2 GroupedDynamicBlockQuant GroupedDynamicBlockQuantV2
    GroupedDynamicMxQuant GroupedDynamicMxQuantV2 GroupedQuantMax QuantMax RmsNormDynamicMxQuant RotateQuant
    SwigluBackwardMxQuantWithDualAxis SwigluGroupQuant SwigluGroupQuantGrad SwigluMxQuant
    SwigluMxQuantWithDualAxis""",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
