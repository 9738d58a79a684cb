"""Operators that move elements, and those that make tensors from numbers."""

from oracle.case import *

BOXES = ((2, 0, 3), (5,), (3, 4, 67))
MATRICES = ((0, 3), (1, 1), (9, 4), (5, 67))
# One type of each size.
MOVED = dict(dtypes=(BOOL, BF16, F32, I64, C128), bound=EXACT)
GRADIENT = dict(dtypes=(F16, F32, F64), bound=EXACT)


def resized_on(shape, axis, extent):
    axis %= len(shape)
    return (*shape[:axis], extent, *shape[axis + 1 :])


def gradient(function, shape, grad):
    x = torch.zeros(shape, dtype=grad.dtype, requires_grad=True)
    return torch.autograd.grad(function(x), x, grad)[0]


def cat_args(t):
    return [t(), t(resized_on(t.shape, t.axis, 0)), t((0,)), t(resized_on(t.shape, t.axis, 3)), t()], t.axis


case("Cat", cat_args, torch.cat, shapes=BOXES, axis=(0, -1), **MOVED)
case("Cat", lambda t: ([t(dtype=I8), t(), t(dtype=BOOL)], t.dim()), torch.cat, shapes=BOXES, bound=EXACT, large=None)
case(
    "Stack", lambda t: ([t() for _ in range(t.count)], t.pick(0, -1, len(t.shape))), torch.stack, count=(3, 1), **MOVED
)
case(
    "ChunkCat",
    lambda t: ([t(), t((t.shape[0], 7)), t((t.shape[0], 6, 2))], t.axis, 3),
    torch._chunk_cat,
    shapes=((1, 1), (4, 5, 67)),
    axis=(0, 1),
    bound=EXACT,
)
case("SplitTensor", lambda t: (t(), 2, 1), lambda *a: list(torch.split(*a)), shapes=((2, 0), (3, 5, 67)), **MOVED)
case(
    "SplitWithSize",
    lambda t: (t(), [1, 0, t.shape[t.axis] - 3, 2], t.axis),
    lambda *args: list(torch.split(*args)),
    shapes=((3, 0, 4), (4, 67)),
    axis=(0, -1),
    **MOVED,
)

case("Permute", lambda t: (t(), t.permutation(len(t.shape)).tolist()), torch.permute, **MOVED)
case("Flip", lambda t: (t(), [d for d in range(len(t.shape)) if t.pick(0, 1, 1)]), torch.flip, **MOVED)
case("Roll", lambda t: (t(), [t.pick(-70, 1, 3)], []), torch.roll, **MOVED)
case("Roll", lambda t: (t(), [2, -71, 0, 9], [t.dim() for _ in range(4)]), torch.roll, shapes=BOXES, **MOVED)
case("Flatten", lambda t: (t(), 1), lambda x, axis: x.flatten(axis), shapes=((2, 0), (3, 4, 67)), **MOVED)
case("ChannelShuffle", lambda t: (t(), 2), torch.channel_shuffle, shapes=((1, 2, 1), (2, 6, 3, 5)), **MOVED)


def sliced(x, starts, ends, axes, steps):
    for start, end, axis, step in zip(starts, ends, axes, steps, strict=True):
        x = torch.ops.aten.slice(x, axis, start, end, step)
    return x


def assigned(x, values, starts, ends, steps, axes):
    sliced(x, starts, ends, axes, steps).copy_(values)
    return x


case(
    "Slice",
    lambda t: (t(), t.dim(), *t.bounds),
    torch.ops.aten.slice,
    shapes=BOXES,
    bounds=((1, 2**63 - 1, 2), (-100, -1, 1), (3, 2, 1)),
    **MOVED,
)
case("SliceV2", lambda t: (t(), [-60, 1], [99, -1], [-1, 0], [3, 1]), sliced, shapes=((2, 0), (4, 2, 67)), **MOVED)
case(
    "StridedSliceAssignV2",
    lambda t: (t(), t((t.shape[0] - 1, 2, 20)), [-60, 1], [99, 2**40], [3, 1], [2, 0]),
    assigned,
    shapes=((4, 2, 67),),
    **MOVED,
)
case(
    "StridedSlice",
    lambda t: (t(), [1, 0, 0, -2, 60], [0, 0, 0, 0, 2], [2, 1, 1, 1, -3], 0, 0b1, 0b100, 0b10, 0b1000),
    lambda x, *_: x[1::2, None, ..., -2, torch.arange(60, 2, -3)],
    shapes=((4, 3, 2, 3, 67),),
    **MOVED,
)

case("Expand", lambda t: (t(t.broadcastable()), [2, *t.shape]), torch.Tensor.expand, **MOVED)
case(
    "Repeat",
    lambda t: (t(), [t.pick(1, 2, 3) for _ in range(len(t.shape) + t.more)]),
    torch.Tensor.repeat,
    more=(0, 1),
    **MOVED,
)
case(
    "Repeat",
    lambda t: (t(), [2] * 7 + [t.last]),
    torch.Tensor.repeat,
    shapes=((2,) * 8,),
    last=(0, 2),
    dtypes=(I8,),
    large=None,
)


def counts(t, length):
    """The repeats, and their total."""
    repeats = t.index(4, t.pick((length,), (length,), (1,), ()), t.pick(I32, I64))
    return repeats, int(repeats.expand(length).sum())


def interleaved(x, repeats, *rest):
    return x.repeat_interleave(repeats, rest[0] if len(rest) == 2 else None)


def counts_along(t):
    repeats, total = counts(t, t.shape[t.axis])
    return t(), repeats, t.axis, total


def interleave_gradient_args(t):
    repeats = t.index(4, (t.shape[t.axis],))
    return t(resized_on(t.shape, t.axis, int(repeats.sum())), step=0.25), repeats, t.axis


ALONG = dict(shapes=BOXES, axis=(0, -1))
case("RepeatInterleave", lambda t: (t(), *counts(t, math.prod(t.shape))), interleaved, **MOVED)
case("RepeatInterleaveInt", lambda t: (t(), 3, 3 * math.prod(t.shape)), interleaved, **MOVED)
case("RepeatInterleaveWithDim", counts_along, interleaved, **ALONG, **MOVED)
case("RepeatInterleaveIntWithDim", lambda t: (t(), 2, t.axis, 2 * t.shape[t.axis]), interleaved, **ALONG, **MOVED)
case(
    "RepeatInterleaveTensor",
    lambda t: (repeats := t(low=0, high=3), int(repeats.sum())),
    lambda repeats, _: torch.repeat_interleave(repeats),
    dtypes=(I32, I64),
    shapes=((0,), (1,), (67,)),
)
case(
    "RepeatInterleaveGrad",
    interleave_gradient_args,
    lambda grad, n, axis: gradient(lambda x: x.repeat_interleave(n, axis), resized_on(grad.shape, axis, len(n)), grad),
    **ALONG,
    **GRADIENT,
)

case(
    "ConstantPadNd",
    lambda t: (t(), [t.pick(0, 2, 70, -min(n, 2) // 2 * (n > 1)) for n in t.shape[::-1][:2] for _ in "ab"], t.scalar()),
    torch.constant_pad_nd,
    round=(0, 1),
    **MOVED,
)


def border_cases(name, mode, axes):
    def padding(t):
        return [t.pick(0, 1, 3, *((-1,) if mode != "circular" else ())) for _ in range(2 * axes)]

    def pad(x, counts):
        return F.pad(x, counts, mode)

    def gradient_args(t):
        counts = padding(t)
        return t(pad(torch.zeros(t.shape), counts).shape, step=0.25), t(), counts

    shapes = ((0, 2, *(4,) * axes), (2, 3, *(4,) * axes), (2, *(4, 5, 19)[-axes:]))
    case(name, lambda t: (t(), padding(t)), pad, shapes=shapes, dtypes=(U8, F16, F32, C128), bound=EXACT)
    case(
        name + "Backward",
        gradient_args,
        lambda grad, x, counts: gradient(lambda y: pad(y, counts), x.shape, grad),
        shapes=shapes,
        **GRADIENT,
    )


for axes in (1, 2, 3):
    border_cases(f"ReflectionPad{axes}d", "reflect", axes)
    border_cases(f"ReplicationPad{axes}d", "replicate", axes)
    if axes > 1:
        border_cases(f"CircularPad{axes}d", "circular", axes)


def unfold_args(t):
    dim = t.dim()
    size = min(t.window[0], t.shape[dim] if t.shape else 1)
    return t(torch.zeros(t.shape).unfold(dim, size, t.window[1]).shape, step=0.25), t.shape, dim, size, t.window[1]


case("UnfoldGrad", unfold_args, torch.ops.aten.unfold_backward, window=((3, 1), (2, 3)), **GRADIENT)

OFFSETS = dict(offset=(0, -2, 3))
case("Tril Triu", lambda t: (t(), t.offset), shapes=(*MATRICES[::2], (2, 5, 67)), offset=(0, -2, 3, 2**62), **MOVED)
case("Diag", lambda t: (t(), t.offset), shapes=((0,), (19,), (9, 4)), large=(800,), **OFFSETS, **MOVED)
case("DiagFlat", lambda t: (t(), t.offset), torch.diagflat, shapes=((), (0,), (3, 7)), large=(800,), **OFFSETS, **MOVED)
case("Trace", lambda t: (t(step=0.25),), torch.trace, shapes=MATRICES, dtypes=(*REAL, *COMPLEX), bound=EXACT)
case("Eye", lambda t: t.shape, torch.eye, shapes=MATRICES, out=lambda t: t.dtype, **MOVED)
case(
    "InplaceFillDiagonal",
    lambda t: (t(), t.scalar(), t.wrap),
    torch.Tensor.fill_diagonal_,
    shapes=((3, 3, 3), (10, 4), (13, 4), *MATRICES),
    wrap=(False, True),
    **MOVED,
)

case("InplaceOne", lambda t: (t(),), torch.ones_like, dtypes=CORE, bound=EXACT)
case("InplaceFillTensor", lambda t: (t(), t((), t.pick(t.dtype, I8))), torch.fill, **MOVED)
case(
    "OneHot",
    lambda t: (t.index(6, dtype=t.pick(I32, I64)), 5, t((1,)), t((1,)), t.pick(-1, 0)),
    lambda x, _, on, off, axis: torch.where(F.one_hot(x.long(), 6)[..., :5].bool(), on, off).movedim(-1, axis),
    **MOVED,
)

SPACED = dict(shapes=((0,), (1,), (2,), (67,)), out=lambda t: t.dtype, bound=ulps(1, floor=1))
WHOLE = SPACED | dict(dtypes=(I16, I32, I64), large=None)
case("Arange", lambda t: (0.5, 0.5 - 0.375 * t.shape[0], -0.375), torch.arange, dtypes=(*FLOATS, F64), **SPACED)
case("Arange", lambda t: (-7, 3 * t.shape[0] - 7, 3), torch.arange, **WHOLE)
case("Range", lambda t: (1, 1 + t.shape[0] / 4, 0.25), lambda a, b, step: torch.arange(a, b + step, step), **SPACED)
case("Linspace", lambda t: (-2.5, 7, *t.shape), lambda *a: torch.linspace(*a, dtype=F64), **SPACED)
case("Linspace", lambda t: (-2.5, 50, *t.shape), lambda *a: torch.linspace(*a, dtype=I64), **WHOLE)
case("Linspace", lambda t: (1j, 3 - 2j, *t.shape), lambda *a: torch.linspace(*a, dtype=C128), dtypes=(C64,), **SPACED)
case("LogSpace", lambda t: (-2, 3.5, *t.shape, 3.0), lambda *a: torch.logspace(*a, dtype=F64), **SPACED)
case("LogSpace", lambda t: (0, 4, 5, 10.0), lambda *a: torch.logspace(*a, dtype=I64), **WHOLE)


case(
    "ConfusionTranspose",
    lambda t: (t(), [2, 0, 1], list(t.shape[::-1]), t.first),
    lambda x, perm, shape, first: x.permute(perm).reshape(shape) if first else x.reshape(shape).permute(perm),
    first=(False, True),
    dtypes=(BF16, F32, I64),
    shapes=((2, 0, 3), (3, 4, 67)),
    bound=EXACT,
)

exempt("HansEncode HansDecode", "PyTorch has no such operator. The conformance rows check each byte.")

case("Roll", lambda t: (t(), [2, -71, 9], [t.dim() for _ in range(3)]), torch.roll, shapes=BOXES, **MOVED)
case("Repeat", lambda t: (t(), [2, t.pick(1, 3), 1, 2]), torch.Tensor.repeat, shapes=((3, 4, 67), (1, 32)), **MOVED)
case(
    "OneHot",
    lambda t: (t.index(24, dtype=t.pick(I32, I64)) - 2, 20, t((1,)), t((1,)), t.pick(-1, 0)),
    lambda x, _, on, off, axis: torch.where(x[..., None] == torch.arange(20), on, off).movedim(-1, axis),
    **MOVED,
)
