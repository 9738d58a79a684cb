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
