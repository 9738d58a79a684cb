import torch.nn.functional as F
from case import F32, family


def images(d):
    return (d(*d.images()),)


def filtered(size, axes=2, channels=None, filters=None, groups=1, share=1 / 4):
    """A group count of None means one for each channel."""

    def args(d):
        shape = d.images(channels, axes, share)
        in_group = 1 if groups is None else shape[1] // groups
        count = filters or shape[1]
        return d(*shape), d(count, in_group, *[size] * axes) / size, d(count)

    return args


def convolution(function, stride=1):
    return lambda x, w, b: function(x, w, b, stride, w.shape[-1] // 2, groups=x.shape[1] // w.shape[1])


case = family("conv")
BOTH = {"gradients": 3, "widens": True}
case("conv 3x3", convolution(F.conv2d), filtered(3), **BOTH)
case("conv 3x3, stride 2", convolution(F.conv2d, 2), filtered(3), **BOTH)
case("conv 1x1", convolution(F.conv2d), filtered(1, share=1), **BOTH)
case("conv 7x7 of three channels", convolution(F.conv2d, 2), filtered(7, channels=3, filters=64, share=1 / 8), **BOTH)
case("conv in four groups", convolution(F.conv2d), filtered(3, groups=4), **BOTH)
case("depthwise 3x3", convolution(F.conv2d), filtered(3, groups=None, share=1), **BOTH)
case("depthwise 3x3, stride 2", convolution(F.conv2d, 2), filtered(3, groups=None, share=1), **BOTH)
case("depthwise 7x7", convolution(F.conv2d), filtered(7, channels=192, groups=None), **BOTH)
case("depthwise along a line", convolution(F.conv1d), filtered(5, 1, groups=None), **BOTH)
case("conv along a line", convolution(F.conv1d), filtered(5, 1), **BOTH)
case("conv of volumes", convolution(F.conv3d), filtered(3, 3, channels=16, share=1 / 8), **BOTH)
case("transposed conv", lambda x, w, b: F.conv_transpose2d(x, w, b, 2, 1), filtered(4, share=1 / 16), **BOTH)
case("unfold", lambda x: F.unfold(x, 3, padding=1), lambda d: (d(*d.images(share=1 / 8)),))

case = family("pool")
case("max_pool 2x2", lambda x: F.max_pool2d(x, 2), images)
case("max_pool 3x3", lambda x: F.max_pool2d(x, 3, 2, 1), images)
case("avg_pool 2x2", lambda x: F.avg_pool2d(x, 2), images)
case("avg_pool 3x3", lambda x: F.avg_pool2d(x, 3, 1, 1), images)
case(
    "avg_pool 31x31",
    lambda x: F.avg_pool2d(x, 31, 1, 15),
    lambda d: (d(*d.images(3, share=1 / 32)),),
    roomy="an entry for each tap along a row, which few small planes share",
)
case("global avg_pool", lambda x: F.adaptive_avg_pool2d(x, 1), images)
case("adaptive avg_pool", F.adaptive_avg_pool2d, lambda d: (*images(d), d.pick(3, 5, 6, 7)))
case("adaptive avg_pool, mixed", lambda x: F.adaptive_avg_pool2d(x, (2, 2 * x.shape[3] + 1)), images)
case("adaptive max_pool", F.adaptive_max_pool2d, lambda d: (*images(d), d.pick(3, 5, 6, 7)))


def resized(mode, share, *factors, **options):
    def function(x, factor):
        return F.interpolate(x, [round(extent * factor) for extent in x.shape[2:]], mode=mode, **options)

    return function, lambda d: (d(*d.images(share=share)), d.pick(*factors))


def sampled(channels):
    def args(d):
        shape = d.images(channels, share=1 / 4)
        return d(*shape), d(shape[0], *shape[2:], 2).tanh()

    return args


case = family("resize")
for mode in ("nearest", "bilinear", "bicubic"):
    case(f"{mode}, up", *resized(mode, 1 / 4, 2, 2, 1.7), widens=mode != "nearest")
case("bilinear, down", *resized("bilinear", 1, 0.5, 0.7), widens=True)
case("antialiased, down", *resized("bilinear", 1, 0.5, 0.3, antialias=True), widens=True)
for channels in (3, 32):
    case(f"grid_sample of {channels} channels", F.grid_sample, sampled(channels), dtypes=(F32,), gradients=2)
