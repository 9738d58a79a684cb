from oracle.case import *

aten = torch.ops.aten


def gradient(function, grad, x):
    x = x.detach().requires_grad_()
    return torch.autograd.grad(function(x), x, grad)[0]


# ---- Convolution. A shape is (input, weight, stride, padding, dilation, groups).

CONVOLUTIONS = (
    ((2, 3, 19), (5, 3, 4), (1,), (2,), (1,), 1),
    ((1, 6, 21), (6, 1, 4), (1,), (0,), (1,), 6),
    ((2, 4, 11), (2, 2, 3), (3,), (4,), (2,), 2),
    ((2, 4, 7, 7), (7, 4, 3, 3), (1, 1), (1, 1), (1, 1), 1),
    ((1, 3, 9, 12), (4, 3, 5, 3), (2, 2), (2, 1), (1, 1), 1),
    ((2, 4, 6, 9), (8, 1, 3, 2), (1, 2), (1, 0), (2, 3), 4),
    ((2, 5, 5, 6), (4, 5, 1, 1), (2, 2), (0, 0), (1, 1), 1),
    ((1, 4, 3, 6), (8, 2, 1, 1), (1, 1), (0, 0), (1, 1), 2),
    ((2, 2, 4, 4), (4, 2, 4, 4), (4, 4), (0, 0), (1, 1), 1),
    ((1, 4, 4, 3, 5), (8, 2, 2, 3, 2), (2, 1, 3), (1, 1, 0), (1, 1, 2), 2),
    ((0, 2, 3, 3), (4, 2, 2, 2), (1, 1), (0, 0), (1, 1), 1),
)
# Images with panels of their own, and depths of several slabs.
WIDE = (
    ((2, 1, 23, 23), (4, 1, 2, 2), (1, 1), (1, 0), (1, 1), 1),
    ((1, 2, 3, 3), (330, 2, 2, 2), (1, 1), (0, 0), (1, 1), 1),
    # Several bands in a line, in an image and in a volume; more taps than one sum takes; and planes in eights.
    ((1, 2, 900), (2, 2, 2), (1,), (3,), (450,), 1),
    ((1, 2, 45, 41), (2, 2, 3, 3), (2, 2), (1, 1), (1, 1), 1),
    ((1, 2, 3, 21, 21), (1, 2, 2, 2, 2), (1, 1, 1), (0, 0, 0), (1, 1, 1), 1),
    ((1, 1, 17, 17), (1, 1, 17, 17), (1, 1), (8, 8), (1, 1), 1),
    ((3, 9, 5, 35), (2, 9, 3, 3), (2, 2), (1, 1), (1, 1), 1),
    ((2, 9, 3, 35), (9, 1, 3, 3), (1, 2), (1, 1), (1, 1), 9),
    ((1, 40, 3, 4), (4, 40, 3, 3), (1, 1), (1, 0), (1, 1), 1),
)
# A lane for each group: ragged vectors of groups, several boxes of results and of taps, and phases without a tap.
IN_LANES = (
    ((2, 19, 7, 7), (19, 1, 7, 7), (1, 1), (3, 3), (1, 1), 19),
    ((1, 8, 53, 47), (8, 1, 3, 3), (2, 2), (1, 1), (1, 1), 8),
    ((1, 16, 9, 11), (24, 2, 2, 3), (3, 2), (0, 2), (1, 2), 8),
    ((1, 8, 2301), (8, 1, 5), (1,), (2,), (3,), 8),
    ((2, 8, 4, 5, 6), (8, 1, 3, 2, 3), (1, 2, 1), (1, 0, 1), (1, 1, 1), 8),
)
LARGE = ((3, 24, 30, 31), (50, 24, 3, 3), (1, 2), (1, 1), (1, 1), 1)
LARGE_DEPTHWISE = ((2, 24, 70, 67), (24, 1, 3, 3), (1, 1), (1, 1), (1, 1), 24)


def convolution(t):
    x, w, stride, padding, dilation, groups = t.shape
    geometry = (list(stride), list(padding), list(dilation))
    channels, extra = w[0], [0] * len(stride)
    if t.transposed:
        y = torch.convolution(torch.zeros(x), torch.zeros(w), None, *geometry, False, extra, groups)
        x, channels, extra = y.shape, x[1], [t.pick(0, s - 1) for s in stride]
    return t(x), t(w), t.pick(None, t((channels,))), *geometry, t.transposed, extra, groups, 0


def convolve(*args):
    return torch.convolution(*args[:-1])


def convolution_backward(t):
    x, w, bias, *geometry, _ = convolution(t)
    y = torch.convolution(x.float(), w.float(), None, *geometry)
    return t(y.shape), x, w, [y.shape[1]], *geometry, [True, True, bias is not None], 0


def convolution_gradients(*args):
    return tuple(
        g if wanted else None for g, wanted in zip(aten.convolution_backward(*args[:-1]), args[-2], strict=True)
    )


for dtypes, shapes, large in (
    ((F32,), CONVOLUTIONS + WIDE + IN_LANES, LARGE),
    ((F16, BF16), CONVOLUTIONS[1:5:3] + IN_LANES[:1], LARGE_DEPTHWISE),
):
    options = {"dtypes": dtypes, "shapes": shapes, "large": large, "transposed": (False, True), "bound": summed()}
    case("Convolution", convolution, convolve, **options)
    case("ConvolutionBackward", convolution_backward, convolution_gradients, **options)

# Winograd's method: ragged tiles, vectors of channels and blocks of filters, several strips in a row, and each padding.
RELAXED = {
    "dtypes": (F32,),
    "shapes": (
        ((2, 17, 18, 19), (19, 17, 3, 3), (1, 1), (1, 0), (1, 1), 1),
        ((1, 16, 6, 101), (70, 16, 3, 3), (1, 1), (3, 1), (1, 1), 1),
    ),
    "large": ((2, 32, 40, 41), (32, 32, 3, 3), (1, 1), (1, 1), (1, 1), 1),
    "transposed": (False, True),
}
# The node's bound is 2^-16 of the sum of |w| times the greatest |x| nearby. That product is at least 144 here.
WINOGRAD = within(2**-16 * 144)
case("Convolution", lambda t: (*convolution(t)[:-1], 3), convolve, bound=WINOGRAD, **RELAXED)
case(
    "ConvolutionBackward",
    lambda t: (*convolution_backward(t)[:-1], 3),
    convolution_gradients,
    bound=(WINOGRAD, summed(), summed()),
    **RELAXED,
)

case(
    "Convolution",
    lambda t: (t(), t((4, 2, 2, 3)), None, [1, 2], [0, 1, 3, 2], [1, 1], False, [0, 0], 1, 0),
    lambda x, w, *_: F.conv2d(F.pad(x, (3, 2, 0, 1)), w, stride=(1, 2)),
    shapes=((1, 2, 4, 5),),
    large=None,
    bound=summed(),
)
case(
    "ConvDepthwise2d",
    lambda t: (t(), t((6, 1, 3, 2)), [3, 2], t((6,)), [1, 2], [1, 1], [1, 1], 0),
    lambda x, w, _, bias, stride, padding, dilation, __: F.conv2d(x, w, bias, stride, padding, dilation, 3),
    shapes=((2, 3, 4, 37),),
    bound=summed(),
)
IN_TIME = {"shapes": ((9, 2, 3),), "large": (3000, 8, 3), "pad": (2, 0, 5), "bound": summed()}
case("ConvTbc", lambda t: (t(), t((4, 3, 5)), t((5,)), t.pad, 0), lambda *a: torch.conv_tbc(*a[:-1]), **IN_TIME)
case(
    "ConvTbcBackward",
    lambda t: (t((t.shape[0] + 2 * t.pad - 3, t.shape[1], 5)), t(), t((4, 3, 5)), t((5,)), t.pad, 0),
    lambda *a: aten.conv_tbc_backward(*a[:-1]),
    **IN_TIME,
)

# ---- Windows

PLANES = {"shapes": ((2, 7, 8), (2, 2, 5, 19), (3, 7, 6, 9)), "large": (4, 8, 70, 67)}
VOLUMES = {"shapes": ((1, 4, 5, 6), (2, 1, 5, 4, 7)), "large": (2, 4, 16, 30, 31)}
# Size, stride, padding and ceilMode.
WINDOWS = {
    2: (([3, 3], [2, 2], [1, 1], False), ([2, 3], [], [0, 1], True), ([4], [3, 1], [2], True), ([1], [2], [0], False))
    + (([40, 2], [19, 1], [20, 1], True),),
    3: (([2, 3, 2], [1, 2, 3], [1, 1, 0], True), ([3], [], [0], False)),
}


def unfolding(t):
    return [2, 3], t.pick([1, 1], [2, 3]), t.pick([0, 0], [1, 4]), t.pick([1, 1], [3, 2])


def folding(t):
    numbers = unfolding(t)
    return t(F.unfold(torch.zeros(t.shape), *numbers).shape), list(t.shape[-2:]), *numbers


case("Im2col", lambda t: (t(), *unfolding(t)), F.unfold, bound=EXACT, dtypes=(*FLOATS, F64, BOOL, C64), **PLANES)
case("Im2colBackward", folding, F.fold, bound=summed(), **PLANES)
case(
    "MaxPool",
    lambda t: (t(low=-9, high=9), t.window[0], t.window[1] or t.window[0], 0, t.window[2], [1], int(t.window[3])),
    lambda x, size, stride, _, pads, dilations, ceil: F.max_pool2d(
        x.double(), size, stride, pads, dilations, bool(ceil)
    ).to(x.dtype),
    dtypes=(F16, F32, I8, I64),
    window=WINDOWS[2],
    bound=EXACT,
    **PLANES,
)


def pooling_cases(axes, images):
    average = getattr(aten, f"avg_pool{axes}d")
    greatest = getattr(aten, f"max_pool{axes}d_with_indices")
    cube = (0,) if axes == 2 else ()
    windows = {"window": WINDOWS[axes], "dtypes": (F32, F16), **images}

    def averaging(t):
        return t(), *t.window, t.pick(False, True), t.pick(0, 0, 5), *cube

    def averages(x, size, stride, padding, ceil, counts_padding, divisor, *_):
        return average(x, size, stride, padding, ceil, counts_padding, divisor or None)

    def averaging_backward(t):
        x, *numbers = averaging(t)
        return t(averages(x.float(), *numbers).shape), x, *numbers

    case(f"AvgPool{axes}d", averaging, averages, bound=near(), **windows)
    case(
        f"AvgPool{axes}dBackward",
        averaging_backward,
        lambda grad, x, *numbers: gradient(lambda x: averages(x, *numbers), grad, x),
        bound=near(),
        **windows,
    )

    # Whole numbers make ties, and -inf ties with the padding.
    def maximising(t):
        size, stride, padding, ceil = t.window
        x = t(step=1)
        return x.masked_fill(x < 0, -math.inf), size, stride, padding, [1] * (axes - 1) + [t.pick(1, 2)], ceil

    def maximising_backward(t):
        x, *numbers = maximising(t)
        y, indices = greatest(x.float(), *numbers)
        return t(y.shape, step=0.25), x, indices.to(t.pick(I32, I64)), *numbers

    name = "MaxPool2dWithIndices" if axes == 2 else "MaxPool3dWithArgmax"
    case(name, maximising, greatest, bound=EXACT, out=lambda t: (t.dtype, t.pick(I32, I64)), **windows)
    case(
        f"{name}Backward",
        maximising_backward,
        lambda grad, x, _, *numbers: gradient(lambda x: greatest(x, *numbers)[0], grad, x),
        bound=summed(),
        **windows,
    )

    adaptive_average = getattr(F, f"adaptive_avg_pool{axes}d")
    adaptive_greatest = getattr(aten, f"adaptive_max_pool{axes}d")
    unpool = getattr(aten, f"max_unpool{axes}d")
    bins = {
        "bins": tuple(list(b[-axes:]) for b in ((1, 1, 1), (2, 1, 2), (3, 3, 5), (2, 9, 3))),
        "dtypes": (F32, BF16),
        **images,
    }

    def binned(t):
        return (*t.shape[:-axes], *t.bins)

    def places(t):
        return adaptive_greatest(t().float(), t.bins)[1]

    case(f"AdaptiveAvgPool{axes}d", lambda t: (t(), t.bins), adaptive_average, bound=near(), **bins)
    case(
        f"AdaptiveAvgPool{axes}dBackward",
        lambda t: (t(binned(t)), t()),
        lambda grad, x: gradient(lambda x: adaptive_average(x, grad.shape[-axes:]), grad, x),
        bound=near(),
        **bins,
    )
    case(f"AdaptiveMaxPool{axes}d", lambda t: (t(step=1), t.bins), adaptive_greatest, bound=EXACT, **bins)
    case(
        f"AdaptiveMaxPool{axes}dBackward",
        lambda t: (t(binned(t), step=0.25), t(), places(t)),
        getattr(aten, f"adaptive_max_pool{axes}d_backward"),
        bound=summed(),
        **bins,
    )

    def unpooling(t):
        indices = greatest(t().float(), [2])[1]
        return t(indices.shape), indices, list(t.shape[-axes:]), *([[2] * 3, [0] * 3] if axes == 3 else [])

    case(f"MaxUnpool{axes}d", unpooling, unpool, bound=EXACT, **images)
    case(
        f"MaxUnpool{axes}dBackward",
        lambda t: (t(), *unpooling(t)),
        lambda grad, x, *rest: gradient(lambda x: unpool(x, *rest), grad, x),
        bound=EXACT,
        **images,
    )


pooling_cases(2, PLANES)
pooling_cases(3, VOLUMES)
exempt("MaxPool2dWithMask MaxPool2dWithMaskBackward", "PyTorch has no mask. The rows pass it from one to the other.")

# ---- Resizing

IMAGES = {1: (2, 3, 7), 2: (2, 1, 5, 8), 3: (1, 2, 3, 4, 5)}
# Coordinates in F32 lose digits as they grow, so against F64 it is the batch that is large.
LARGE_IMAGES = {1: (600, 32, 7), 2: (100, 32, 5, 8), 3: (100, 20, 3, 4, 5)}


def resizing_cases(names, backward_names, operator, axes, interpolates=False, scaled=True):
    def numbers(t):
        scales = [round(t.scale + 0.1 * axis * (t.scale % 1 != 0), 1) for axis in range(axes)]
        size = [int(extent * scale) for extent, scale in zip(t.shape[2:], scales, strict=True)]
        return size, *[t.pick(False, True)] * interpolates, *[t.pick(scale, 0.0) for scale in scales] * scaled

    def resize(x, *args):
        return operator(x, *(a or None if isinstance(a, float) else a for a in args))

    def backward(t):
        size, *rest = numbers(t)
        return t((*t.shape[:2], *size)), size, list(t.shape), *rest

    def source_gradient(grad, size, shape, *rest):
        return gradient(lambda x: resize(x, size, *rest), grad, grad.new_zeros(shape))

    options = {
        "shapes": (IMAGES[axes],),
        "large": LARGE_IMAGES[axes],
        "scale": (1.7, 0.6, 2.0, 1.0, 0.4),
        "dtypes": (F32, F16),
    }
    case(names, lambda t: (t(), *numbers(t)), resize, bound=near(32) if interpolates else EXACT, **options)
    if not interpolates:
        # On a long axis, the rounding of F32 decides which element is nearest.
        long = {"shapes": ((1, 1, *[2] * (axes - 1), 500),), "scale": (1.7, 0.6), "large": None}
        case(names, lambda t: (t(), *numbers(t)), resize, bound=EXACT, dtypes=(F32,), widen=False, **long)
    case(backward_names, backward, source_gradient, bound=near(32), **options)


for axes in (1, 2, 3):
    name, nearest = f"UpsampleNearest{axes}d", getattr(aten, f"upsample_nearest{axes}d")
    resizing_cases(name + "V2" * (axes < 3), f"{name}Backward", nearest, axes)
    resizing_cases(name * (axes < 3), "", nearest, axes, scaled=False)
    name = f"UpsampleNearestExact{axes}d"
    resizing_cases(name, f"{name}Backward", getattr(aten, f"_upsample_nearest_exact{axes}d"), axes)
for name, backward_names, operator, axes in (
    ("Linear1d", "Backward", aten.upsample_linear1d, 1),
    ("Bilinear2d", "Backward BackwardV2", aten.upsample_bilinear2d, 2),
    ("Trilinear3d", "Backward", aten.upsample_trilinear3d, 3),
    ("Bicubic2d", "Backward", aten.upsample_bicubic2d, 2),
    ("Bilinear2dAA", "Backward", aten._upsample_bilinear2d_aa, 2),
    ("Bicubic2dAA", "Grad", aten._upsample_bicubic2d_aa, 2),
):
    backward_names = " ".join(f"Upsample{name}{suffix}" for suffix in backward_names.split())
    resizing_cases(f"Upsample{name}", backward_names, operator, axes, interpolates=True)

case(
    "UpsampleBilinear2d",
    lambda t: (labelled(NHWC, t()), [7, 3], False, 0.0, 0.0),
    lambda x, size, *_: labelled(NHWC, F.interpolate(x.movedim(3, 1), size, mode="bilinear").movedim(1, 3)),
    shapes=((2, 4, 5, 3),),
    large=None,
    bound=near(32),
)

# ---- Grids


def grid_cases(axes, modes):
    sample = getattr(aten, f"grid_sampler_{axes}d")

    def sampling(t):
        points = (t.shape[0], *t.shape[:1:-1], axes)
        return t(), t(points, low=-2.5, high=2.5), t.mode, t.outside, t.pick(False, True)

    def sampling_backward(t):
        x, grid, *rest = sampling(t)
        return t((*t.shape[:2], *grid.shape[1:-1])), x, grid, *rest, [True, True]

    options = {
        "shapes": (IMAGES[axes],),
        "large": LARGE_IMAGES[axes],
        "mode": modes,
        "outside": (0, 1, 2),
        "dtypes": (F32, F64, F16),
        "bound": near(64),
    }
    case(f"GridSampler{axes}D", sampling, sample, **options)
    case(f"GridSampler{axes}DBackward", sampling_backward, getattr(aten, f"grid_sampler_{axes}d_backward"), **options)


grid_cases(2, (0, 1, 2))
grid_cases(3, (0, 1))
case(
    "AffineGrid",
    lambda t: (t((t.shape[0], len(t.shape) - 2, len(t.shape) - 1)), list(t.shape), t.align),
    aten.affine_grid_generator,
    shapes=((2, 3, 1, 5), (2, 1, 3, 4, 6)),
    align=(False, True),
    bound=near(),
)
