"""Advanced indexing, masks and embeddings."""

from oracle.case import *

MOVED = dict(dtypes=(BOOL, BF16, F32, I64, C128), bound=EXACT)
SUMMED = dict(dtypes=(I8, F16, F32, C64), bound=EXACT)
BOX = dict(shapes=((4, 5, 3, 19),))


def quarters(t, shape=None):
    """So small that no order of summing rounds."""
    return t(shape, step=0.25)


def signed(t, extent, shape):
    return t.index(2 * extent, shape, t.pick(I32, I64)) - extent


def sparse(t):
    return t() * t.mask()


case("Nonzero", lambda t: (sparse(t),), lambda x: resized(x.nonzero(), (x.numel(), x.dim())), edges=True, **MOVED)
case("NonzeroV2", lambda t: (sparse(t),), lambda x: resized(x.nonzero().T, (x.dim(), x.numel())), **MOVED)
case(
    "MaskedSelect",
    lambda t: (t(t.broadcastable()), t.mask(t.broadcastable())),
    lambda x, mask: resized(x.masked_select(mask), (torch.broadcast_shapes(x.shape, mask.shape).numel(),)),
    round=(0, 1),
    **MOVED,
)
case("InplaceMaskedScatter", lambda t: (t(), t.mask(t.broadcastable()), t()), torch.masked_scatter, **MOVED)

# A letter for each member: whole axis, row of indices, column of them, one of rank 0, mask, and mask of two axes.
FORMS = ("r", "_c", "rr", "_cr", "r_r", "_r_c", "0c_r", "rrrr", "___r", "m", "_M", "_m_c", "Mc")


def members(t):
    indices, axis = [], 0
    for letter in t.form:
        if letter in "mM":
            indices.append(t.mask(t.shape[axis : axis + 1 + (letter == "M")]))
        elif letter == "_":
            indices.append(t((0,)))
        else:
            indices.append(signed(t, t.shape[axis], {"r": (6,), "c": (2, 1), "0": ()}[letter]))
        axis += 1 + (letter == "M")
    return indices


def optional(indices):
    return [None if index.shape == (0,) else index for index in indices]


def index(x, indices):
    return torch.ops.aten.index(x, optional(indices))


def index_put(x, indices, values, accumulate, *_):
    """PyTorch keeps the order of equal indices only on one thread, or in its deterministic mode."""
    torch.use_deterministic_algorithms(True)
    try:
        return torch.ops.aten.index_put(x, optional(indices), values, accumulate)
    finally:
        torch.use_deterministic_algorithms(False)


def index_put_args(t):
    x, indices = quarters(t), members(t)
    shape = index(x, indices).shape
    return x, indices, quarters(t, {"all": shape, "row": shape[-1:], "one": ()}[t.values]), t.accumulate, False


case("Index", lambda t: (t(), members(t)), index, form=FORMS, dtypes=(F32, I64), bound=EXACT, **BOX)
case("Index", lambda t: (t(), members(t)), index, form=("r_r",), large=None, **BOX, **MOVED)
PUTS = dict(accumulate=(False, True), **BOX)
case(
    "IndexPutImpl",
    index_put_args,
    index_put,
    form=FORMS,
    values=("all", "row", "one"),
    dtypes=(F32,),
    bound=EXACT,
    **PUTS,
)
case("IndexPutImpl", index_put_args, index_put, form=("r_r", "rrrr", "_M"), values=("all", "one"), **PUTS, **SUMMED)


def coordinates(t):
    return torch.stack([t.index(extent, (2, 7)) for extent in t.shape[: t.depth]], -1)


def coordinate_args(t):
    return quarters(t), coordinates(t), quarters(t, (2, 7, *t.shape[t.depth :]))


def put_at(accumulate):
    return lambda x, places, values: index_put(x, places.unbind(-1), values, accumulate)


DEEP = dict(depth=(1, 2, 4), **BOX)
case("GatherNd", lambda t: (t(), coordinates(t) - 1, True), lambda x, places, _: x[places.unbind(-1)], **DEEP, **MOVED)
case("ScatterNd ScatterNdUpdate", coordinate_args, put_at(False), **DEEP, **MOVED)
case("TfScatterAdd", coordinate_args, put_at(True), **DEEP, **SUMMED)

FILLED = dict(shapes=((), (5,), (3, 4, 67)))
case("Take", lambda t: (t(), signed(t, math.prod(t.shape), t.pick((), (0,), (3, 9))).long()), **FILLED, **MOVED)
case(
    "InplacePut",
    lambda t: (quarters(t), signed(t, math.prod(t.shape), (3, 9)).long(), quarters(t, (27,)), t.accumulate),
    torch.put,
    accumulate=(False, True),
    **FILLED,
    **SUMMED,
)


def fill_args(t):
    dim = t.dim()
    return t(), dim, signed(t, t.shape[dim] if t.shape else 1, (t.pick(0, 1, 4),)).long(), t.scalar()


case("IndexFill", fill_args, round=(0, 1), **FILLED, **MOVED)
case(
    "IndexFillTensor",
    lambda t: [each.tolist() if place == 2 else each for place, each in enumerate(fill_args(t))],
    lambda x, dim, places, value: x.index_fill(dim, torch.tensor(places, dtype=I64), value),
    round=(0, 1),
    **FILLED,
    **MOVED,
)

case(
    "ScatterReduce",
    lambda t: (t(step=1), t.axis, t.index(t.shape[t.axis], (5, 30)), t(step=1), t.reduce, t.with_self),
    lambda x, dim, places, src, reduce, with_self: x.scatter_reduce(
        dim, places, src, ("sum", "prod", "amax", "amin", "mean")[reduce - 1], include_self=with_self
    ),
    shapes=((6, 40),),
    dtypes=(I32, F16, F32),
    axis=(0, -1),
    reduce=(1, 2, 3, 4, 5),
    with_self=(False, True),
    bound=ulps(1, floor=1),
)
case(
    "IndexAddV2",
    lambda t: (quarters(t), 0, t.index(t.shape[0], t.shape[:1]), quarters(t), 2, t.pick(0, 1)),
    lambda x, dim, places, source, alpha, _: x.index_add(dim, places, source, alpha=alpha),
    bound=EXACT,
    **BOX,
)
case("GatherV3", lambda t: (t(), 2, t.index(3, (2, 6)), 0, 1), lambda x, _, i, *__: x[:, :, i], **BOX, **MOVED)
case(
    "GatherV3",
    lambda t: (t(), 2, t.index(3, (t.shape[0], 2, 6)), 1, 1),
    lambda x, _, places, *__: torch.stack([part[:, own] for part, own in zip(x, places, strict=True)]),
    **BOX,
    **MOVED,
)

TOKENS = dict(shapes=((), (0,), (3, 40)), large=(200, 40))
case("Embedding", lambda t: (t((11, 67)), t.index(11, dtype=t.pick(I32, I64))), torch.embedding, **TOKENS, **MOVED)
case(
    "EmbeddingDenseBackward",
    lambda t: (quarters(t, (*t.shape, 67)), t.index(11), 11, t.padding, t.scaled),
    torch.ops.aten.embedding_dense_backward,
    padding=(-1, 3),
    scaled=(False, True),
    bound=ulps(4, floor=1),
    **TOKENS,
)
case(
    "EmbeddingRenorm",
    lambda t: (t((11, 7)), t.index(6), 1.75, t.order),
    torch.embedding_renorm_,
    order=(2.0, 1.0, 0.5, 0.0, math.inf),
    bound=near(),
    **TOKENS,
)


def bag_args(t):
    count = t.shape[0]
    offsets = torch.tensor([0, 0, count // 3, count // 3, count // 2, count])
    weights = quarters(t) if t.mode == 0 and t.pick(0, 1) else None
    return quarters(t, (11, 19)), t.index(11), offsets, False, t.mode, False, weights, t.last, t.padding


def bag(weight, indices, offsets, scaled, mode, is_sparse, weights, last, padding):
    """PyTorch's own by-products depend on the path that it takes, so the two that are plain are worked out here."""
    output, _, _, places = torch._embedding_bag(
        weight, indices, offsets, scaled, mode, is_sparse, weights, last, padding
    )
    count = len(offsets) - last
    owners = torch.bucketize(torch.arange(len(indices)), offsets, right=True) - 1
    sizes = owners[indices != padding].bincount(minlength=count)
    return output, owners, sizes, places * (sizes > 0)[:, None] if mode == 2 else torch.zeros(count, dtype=I64)


case(
    "EmbeddingBag",
    bag_args,
    bag,
    shapes=((1,), (40,)),
    large=(30000,),
    dtypes=(F16, F32),
    mode=(0, 1, 2),
    last=(False, True),
    padding=(-1, 3),
    bound=ulps(1, floor=1),
)


def wide_bag_args(t):
    table, indices, offsets, *rest = bag_args(t)
    return quarters(t, (len(table), t.width)), indices, offsets, *rest


case(
    "EmbeddingBag",
    wide_bag_args,
    bag,
    shapes=((900,),),
    large=None,
    width=(3, 32, 115),
    mode=(0, 1),
    last=(False, True),
    padding=(-1,),
    bound=ulps(1, floor=1),
)
