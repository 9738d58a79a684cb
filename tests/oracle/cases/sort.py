from oracle.case import *

# Lines that are sorted by counting, and by radix.
LINES = ((), (2, 0), (7, 5), (3, 301))


def stable_sort(x, dim, descending):
    return tuple(torch.sort(x, dim=dim, descending=descending, stable=True))


def ranked(t):
    return t(low=-99, high=99, step=t.pick(None, 8))


case(
    "Sort",
    lambda t: (ranked(t), True, t.pick(-1, t.dim()), t.pick(False, True)),
    lambda x, _, *rest: stable_sort(x, *rest),
    dtypes=REAL,
    shapes=LINES,
    edges=True,
    bound=EXACT,
)
# Keys whose upper bytes tie in long runs.
case(
    "Sort",
    lambda t: (
        (t(low=-3, high=3) << 52) + (t(low=0, high=2) << 30) + t(low=0, high=999),
        True,
        -1,
        t.pick(False, True),
    ),
    lambda x, _, *rest: stable_sort(x, *rest),
    dtypes=(I64,),
    shapes=((2, 60), (3, 2001)),
    bound=EXACT,
)
case("Argsort", lambda t: (ranked(t), t.dim(), True), lambda *a: stable_sort(*a)[1], shapes=LINES, bound=EXACT)
case(
    "Topk",
    lambda t: (ranked(t), min(t.k, t.shape[-1]), -1, t.pick(False, True), True),
    lambda x, k, dim, largest, _: tuple(each[..., :k] for each in stable_sort(x, dim, largest)),
    dtypes=(*FLOATS, U8, I64),
    shapes=((7, 5), (3, 301)),
    k=(0, 1, 4, 100),
    edges=True,
    bound=EXACT,
)
case(
    "Kthvalue",
    lambda t: (ranked(t), t.pick(1, 2, 3), t.dim(), False),
    lambda x, k, dim, _: tuple(each.select(dim, k - 1) for each in stable_sort(x, dim, False)),
    shapes=((7, 5), (3, 301)),
    bound=EXACT,
)

MEDIANS = {"dtypes": (*FLOATS, I32), "shapes": ((), (6, 5), (3, 68)), "edges": True, "bound": within(1e-300)}
for name, median in (("Median", torch.median), ("NanMedian", torch.nanmedian)):
    case(name, lambda t: (t(),), median, **MEDIANS)
    case(f"{name}Dim", lambda t: (t(), t.dim(), t.pick(False, True)), lambda *a, f=median: tuple(f(*a)), **MEDIANS)


def search_args(t):
    sequence = t((*t.shape[: -1 if t.pick(False, True) else 0], t.length), step=0.25)
    ordered, sorter = sequence.sort()
    sorter = t.pick(None, sorter)
    return ordered if sorter is None else sequence, t(step=0.125), False, t.pick(False, True), sorter


def search(sequence, x, narrow, right, sorter):
    return torch.searchsorted(sequence, x, out_int32=narrow, right=right, sorter=sorter)


case("SearchSorted", search_args, search, dtypes=(*FLOATS, I64), length=(0, 8, 21), bound=EXACT)
case(
    "SearchSorteds",
    lambda t: (t(step=0.25).sort()[0], t.scalar(), True, t.pick(False, True), None),
    search,
    dtypes=(F32, I32),
    shapes=((0,), (21,)),
    bound=EXACT,
)
case(
    "Bucketize",
    lambda t: (t(step=0.125), t((9,), step=0.25).sort()[0], t.pick(False, True), t.pick(False, True)),
    lambda x, boundaries, narrow, right: search(boundaries, x, narrow, right, None),
    bound=EXACT,
)


def is_in(elements, tests, _, invert):
    return torch.isin(elements, tests, invert=invert)


case("IsInScalarTensor", lambda t: (t.scalar(), t(step=0.25), False, t.pick(False, True)), is_in, dtypes=(F32, I32))
case("IsInTensorScalar", lambda t: (t(step=0.25), t.scalar(), False, t.pick(False, True)), is_in, dtypes=(F32, I32))
case(
    "Bincount",
    lambda t: (t(low=0, high=9), t(dtype=F32) if t.weighted else None, t.pick(0, 12)),
    torch.bincount,
    dtypes=INTEGERS,
    shapes=((1,), (67,)),
    out=lambda t: F64 if t.weighted else I64,
    weighted=(False, True),
    bound=summed(),
)
case(
    "Histc",
    lambda t: (t(step=0.125), t.pick(1, 4, 8), *t.limits),
    torch.histc,
    shapes=((), (5,), (3, 67)),
    limits=((-1, 1), (0, 0)),
    bound=EXACT,
)


def with_room(results, items):
    values, inverse, counts = results
    return resized(values, room=items), inverse, resized(counts, room=(inverse.numel(),))


def unique(x, *_):
    return with_room(torch.unique(x, True, True, True), (x.numel(),))


def unique_consecutive(x, _, __, dim):
    dim = None if dim == 1000 else dim
    return with_room(torch.unique_consecutive(x, True, True, dim), (x.numel(),) if dim is None else x.shape)


def repeating(t):
    return t(low=0, high=1.9, step=1)


UNIQUE = {"dtypes": (*FLOATS, BOOL, I64), "bound": EXACT}
SLICES = {"shapes": ((1,), (9, 2), (3, 11, 1), (2, 19, 2)), "large": (2, 9000, 3), **UNIQUE}
case("Unique", lambda t: (t(step=0.25), True, True), lambda *a: unique(*a)[:2], **UNIQUE)
case("Unique2", lambda t: (t(step=0.25), True, True, True), unique, **UNIQUE)
case(
    "UniqueDim",
    lambda t: (repeating(t), True, True, t.pick(t.dim(), len(t.shape) // 2)),
    lambda x, _, __, dim: with_room(torch.unique(x, True, True, True, dim), x.shape),
    **SLICES,
)
case("UniqueConsecutive", lambda t: (repeating(t), True, True, t.pick(1000, t.dim())), unique_consecutive, **SLICES)

# Long enough for wide digits, with keys that tie in pairs and in runs.
case(
    "Sort",
    lambda t: (t(low=-t.reach, high=t.reach) * 2**20 + t(low=0, high=3), True, -1, t.pick(False, True)),
    lambda x, _, *rest: stable_sort(x, *rest),
    dtypes=(I64, F32, F64),
    shapes=((2, 9001),),
    large=None,
    reach=(40, 2**13, 2**40),
    bound=EXACT,
)
case(
    "Kthvalue",
    lambda t: (ranked(t), t.pick(1, 150, 301), -1, False),
    lambda x, k, dim, _: tuple(each.select(dim, k - 1) for each in stable_sort(x, dim, False)),
    dtypes=(*FLOATS, F64, U8, I8, I16, I32, I64),
    shapes=((5, 301),),
    edges=True,
    bound=EXACT,
)
