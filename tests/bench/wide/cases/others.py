"""Calls that programs make less often, and usual ones in other layouts."""

import torch
import torch.nn.functional as F
from case import F32, HALF, I32, I64, family


def one(d):
    return (d(*d.matrix()),)


def two(d):
    shape = d.matrix()
    return d(*shape), d(*shape)


def images(d):
    return (d(*d.images()),)


def volumes(d):
    return (d(*d.images(axes=3)),)


def signals(d):
    return (d(*d.images(axes=1)),)


def pixels_by_channels(d):
    batch, channels, *sides = d.images()
    return d(batch, *sides, channels), d(channels), d(channels)


ONLY = {"gradients": 0}
case = family("pointwise")
for name in "tan asin cosh asinh erfc erfinv lgamma exp2 sinc logit isnan ceil signbit square".split():
    case(name, getattr(torch, name), lambda d: (d.fractions(*d.matrix()),), dtypes=(F32,), **ONLY)
for name in "celu softsign tanhshrink hardshrink".split():
    case(name, getattr(F, name), one, dtypes=(F32,))
for name in "eq logical_and isclose".split():
    case(name, getattr(torch, name), two, dtypes=(F32,), **ONLY)
for name in "bitwise_and bitwise_xor".split():
    case(name, getattr(torch, name), two, dtypes=(I32, I64))
case("add in place", lambda a, b: a.add_(b, alpha=0), two, **ONLY)
case("divide by a number", lambda x: x / 3, one, dtypes=(F32, HALF, I64), **ONLY)
case("divide integers by a number", lambda x: x // 7, one, dtypes=(I32, I64))
case("remainder by a number", lambda x: x % 7, one, dtypes=(F32, I64), **ONLY)
case("mask as numbers", lambda x: (x > 0).float(), one, **ONLY)
case("cast to integers", lambda x: x.long(), one, **ONLY)
case("fill", lambda x: x.fill_(2), one, **ONLY)
case("clone", torch.clone, one, **ONLY)
case("mul of short rows", torch.mul, lambda d: (d(*(s := d.leading(3))), d(s[0], 1)), gradients=2)

case = family("reduce")
for name in "prod std aminmax count_nonzero nansum cumprod".split():
    case(f"{name} of rows", lambda x, name=name: getattr(x, name)(dim=1), one, dtypes=(F32,), compares=False, **ONLY)
case("argmax of all", torch.argmax, one, **ONLY)
case("argmax over channels", lambda x: x.argmax(1), images, **ONLY)
case("argmax of short rows", lambda x: x.argmax(1), lambda d: (d(*d.leading(10)),), **ONLY)
case("var by channel", lambda x: x.var((0, 2, 3)), images)
case("sum of a mask", lambda mask: mask.sum(), lambda d: (d.mask(*d.matrix()),), dtypes=(I64,))
case("all of a mask", lambda mask: mask.all(), lambda d: (d.mask(*d.matrix(), share=1),), dtypes=(I64,))
case("cumsum of a line", lambda x: x.cumsum(0), lambda d: (d(d.count),), dtypes=(F32, I64), **ONLY)
case("cosine_similarity", F.cosine_similarity, two, dtypes=(F32,))

case = family("norm")
case(
    "batch_norm, channels last",
    lambda x, w, b: F.batch_norm(x.permute(0, 3, 1, 2), None, None, w, b, True),
    pixels_by_channels,
    gradients=3,
)
case("layer_norm of short rows", lambda x, w, b: F.layer_norm(x, w.shape, w, b), pixels_by_channels, gradients=3)
case("softmax of columns", lambda x: x.softmax(0), one, dtypes=(F32,))
case("softmax of a vocabulary", lambda x: x.softmax(-1), lambda d: (d(2, d.count // 2),), dtypes=(F32,))

case = family("pool")
case("max_pool along a line", lambda x: F.max_pool1d(x, 3, 2), signals, dtypes=(F32,))
case("avg_pool along a line", lambda x: F.avg_pool1d(x, 4), signals, dtypes=(F32,))
case("max_pool of volumes", lambda x: F.max_pool3d(x, 2), volumes, dtypes=(F32,))
case("avg_pool of volumes", lambda x: F.avg_pool3d(x, 2), volumes, dtypes=(F32,))

case = family("resize")
case("linear, up", lambda x: F.interpolate(x, scale_factor=1.5, mode="linear"), signals, dtypes=(F32,))
case("trilinear, up", lambda x: F.interpolate(x, scale_factor=1.3, mode="trilinear"), volumes, dtypes=(F32,))

case = family("conv")
case(
    "dilated conv",
    lambda x, w: F.conv2d(x, w, padding=2, dilation=2),
    lambda d: (d(*(s := d.images(share=1 / 4))), d(s[1], s[1], 3, 3) / 9),
    gradients=2,
    dtypes=(F32,),
)
case(
    "patches",
    lambda x, w: F.conv2d(x, w, stride=7),
    lambda d: (d(*d.images(3, share=1 / 4)), d(192, 3, 7, 7) / 9),
    gradients=2,
    dtypes=(F32,),
)

case = family("loss")
case("nll_loss", F.nll_loss, lambda d: (d(*(s := d.matrix())), d.index(s[1], s[0])), dtypes=(F32,))
case(
    "smoothed cross_entropy",
    lambda x, classes: F.cross_entropy(x, classes, label_smoothing=0.1),
    lambda d: (d(*(s := d.matrix())), d.index(s[1], s[0])),
    dtypes=(F32,),
)

case = family("index")
case("take", torch.take, lambda d: (d(d.count), d.index(d.count, d.count // 4)), dtypes=(F32,), **ONLY)
case("index_fill", lambda x, i: x.index_fill(0, i, 1), lambda d: (d(*(s := d.matrix())), d.index(s[0], 9)), **ONLY)
case("x[rows]", lambda x, i: x[i], lambda d: (d(*(s := d.leading(4))), d.index(s[0], s[0])), dtypes=(F32,))
case("isin", torch.isin, lambda d: (d(d.count // 8), d(9)), dtypes=(I64,))
case("diag", torch.diag, lambda d: (d(d.side()),), **ONLY)

case = family("shape")
case("stack many", lambda x: torch.stack(x.unbind(0), 1), lambda d: (d(16, d.count // 16),), dtypes=(F32,), **ONLY)
case("expand", lambda x: x.expand(-1, 16).contiguous(), lambda d: (d(d.count // 16, 1),), **ONLY)
case("eye", lambda x: torch.eye(len(x), device=x.device), lambda d: (d(d.side()),), dtypes=(F32,), **ONLY)
case(
    "linspace", lambda x: torch.linspace(0, 1, len(x), device=x.device), lambda d: (d(d.count),), dtypes=(F32,), **ONLY
)
