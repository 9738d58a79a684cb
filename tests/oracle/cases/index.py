"""Scatters and gathers. PyTorch takes no negative indices, so none are used."""

from oracle.case import *

BOXES = ((2, 0, 3), (4,), (6, 5, 40))
SWEEP = dict(shapes=BOXES, bound=ulps(0, floor=1), dim=(0, -1))


def quarters(t, shape=None):
    """So small that no order of summing rounds."""
    return t(shape, step=0.25)


def with_extent(t, *extents):
    axis = t.dim % len(t.shape)
    return (*t.shape[:axis], *extents, *t.shape[axis + 1 :])


def element_indices(t):
    return t.index(t.shape[t.dim], [extent - extent // 4 for extent in t.shape], t.pick(I32, I64))


def scatter(x, dim, index, src, reduce=1):
    src = src if torch.is_tensor(src) else torch.full(index.shape, src, dtype=x.dtype)
    if reduce < 2:
        return (x.scatter_add if reduce else x.scatter)(dim, index.long(), src)
    return x.scatter_reduce(dim, index.long(), src, ("prod", "amax", "amin", "mean")[reduce - 2])


def scattering(update):
    # For BOOL and complex tensors the vendor has no maximum, minimum or mean.
    return lambda t: (
        None if t.reduce > 2 and t.dtype not in REAL else (quarters(t), t.dim, element_indices(t), update(t), t.reduce)
    )


REDUCING = dict(dtypes=CORE, shapes=BOXES[-1:], dim=(1,), reduce=(2, 3, 4, 5), bound=ulps(4, floor=1))
for name, update in (("Scatter", quarters), ("ScatterValue", Draw.scalar)):
    case(name, scattering(update), scatter, dtypes=CORE, reduce=(1, 0), **SWEEP)
    case(name, scattering(update), scatter, **REDUCING)
case("ScatterAdd", lambda t: (quarters(t), t.dim, element_indices(t), quarters(t)), scatter, dtypes=CORE, **SWEEP)
# 16-bit floats accumulate in F32.
case(
    "Scatter",
    lambda t: (t((4, 8), low=0.5, high=1.5), 1, t.index(8), t(low=0.5, high=1.5), t.reduce),
    scatter,
    shapes=((4, 100),),
    reduce=(1, 2),
    bound=summed(8),
    large=None,
)


def select(x, dim, index):
    dim %= x.dim()
    return x.index_select(dim, index.flatten()).reshape(*x.shape[:dim], *index.shape, *x.shape[dim + 1 :])


def some(t):
    return t.index(t.shape[t.dim], (t.shape[t.dim] + 3,))


def distinct(t):
    """PyTorch leaves open which of two equal indices wins."""
    return t.permutation(t.shape[t.dim])[: t.shape[t.dim] // 2 + 1]


def slices(t, index):
    return quarters(t), t.dim, index, quarters(t, with_extent(t, len(index)))


case("Gather", lambda t: (t(), t.dim, element_indices(t).long()), dtypes=(BOOL, *REAL), **SWEEP)
case("IndexSelect", lambda t: (t(), t.dim, some(t)), dtypes=CORE, **SWEEP)
case("GatherV2", lambda t: (t(), t.dim, t.index(t.shape[t.dim], (2, t.shape[t.dim]))), select, dtypes=CORE, **SWEEP)
case("IndexCopy", lambda t: slices(t, distinct(t)), dtypes=CORE, **SWEEP)
case("IndexAdd", lambda t: (*slices(t, some(t)), t.scalar()), dtypes=(BOOL, *REAL), **SWEEP | dict(bound=ulps(1, 1)))


def place(cache, indices, updates, axis):
    """Writes each batch of `updates` into `cache`, from its own position along `axis`."""
    for i, where in enumerate(indices.tolist()):
        batch, start = where if isinstance(where, list) else (i, where)
        cache.narrow(axis, start, updates.shape[axis])[batch] = updates[i]
    return cache


case(
    "InplaceScatterUpdate",
    lambda t: (t(), t.index(3, t.shape[:1]), t((t.shape[0], 3, t.shape[2])), 1),
    place,
    dtypes=(I8, U8, I32, *FLOATS),
    shapes=BOXES[-1:],
    bound=EXACT,
)

exempt("CoalesceSparse", "It is one step of PyTorch's coalesce, with which tests/torch compares the whole.")
