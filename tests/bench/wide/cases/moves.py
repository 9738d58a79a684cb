import torch
import torch.nn.functional as F
from case import F32, I64, family


def one(d):
    return (d(*d.matrix()),)


def images(d):
    return (d(*d.images()),)


case = family("shape")
ONLY = {"gradients": 0}
case("transpose", lambda x: x.T.contiguous(), one, **ONLY)
case("channels last", lambda x: x.permute(0, 2, 3, 1).contiguous(), images, **ONLY)
case("split heads", lambda x: x.transpose(1, 2).contiguous(), lambda d: (d(2, *d.leading(12, 64, share=0.5)),), **ONLY)
case("slice", lambda x: x[:, :, 1:-1, 1:-1].contiguous(), images)
case("every other pixel", lambda x: x[:, :, ::2, ::2].contiguous(), images)
case("flip rows", lambda x: x.flip(0), one, **ONLY)
case("flip pixels", lambda x: x.flip(-1), images, **ONLY)
case("roll", lambda x: x.roll((3, 3), (2, 3)), images, **ONLY)
case("cat", lambda x: torch.cat([x, x[:, :50], x], 1), one, **ONLY)
case("stack", lambda x: torch.stack([x, x], -1), one, **ONLY)
case("repeat", lambda x: x.repeat(2, 2), lambda d: (d(*d.matrix(1 / 4)),))
case("repeat_interleave", lambda x: x.repeat_interleave(3, 1), lambda d: (d(*d.images(share=1 / 3)),), **ONLY)
case("tril", torch.tril, lambda d: (d(side := d.side(), side),), **ONLY)
case("pixel_shuffle", lambda x: F.pixel_shuffle(x, 2), images, **ONLY)
for mode in ("constant", "reflect", "replicate", "circular"):
    case(f"pad, {mode}", lambda x, n, mode=mode: F.pad(x, (n,) * 4, mode), lambda d: (*images(d), d.between(1, 3)))
case("arange", lambda x: torch.arange(len(x), device=x.device), lambda d: (d(d.count),), dtypes=(I64,))
case("one_hot", lambda x: F.one_hot(x, 100), lambda d: (d.index(100, d.count // 100),), dtypes=(I64,))


def rows_of_table(d):
    shape = d.matrix()
    return d(*shape), d.index(shape[0], shape[0])


def elements_of_rows(d):
    shape = d.matrix(1 / 2)
    return d(*shape), d.index(shape[1], *shape), d(*shape)


def masked(share):
    return lambda d: (d(*(shape := d.matrix())), d.mask(*shape, share=share))


def bags(d):
    table = d(*d.leading(d.pick(32, 64, 128)))
    return table, d.index(len(table), len(table)), torch.arange(0, len(table), d.between(4, 40))


def assigned(x, mask):
    x[mask] = 1
    return x


case = family("index")
case("embedding", lambda table, index: F.embedding(index, table), rows_of_table)
case(
    "index_select of columns", lambda x, i: x.index_select(1, i), lambda d: (d(*(s := d.matrix())), d.index(s[1], s[1]))
)
case("index by two", lambda x, i, j: x[i, j], lambda d: (d(*(s := d.matrix())), *(d.index(n, d.count // 8) for n in s)))
case("index_add", lambda x, index: x.index_add(0, index, x), rows_of_table, **ONLY)
case("gather", lambda x, index, _: x.gather(1, index), elements_of_rows)
case("scatter", lambda x, index, _: x.scatter(1, index, 2), elements_of_rows, **ONLY)
case("scatter_add", lambda x, index, values: x.scatter_add(1, index, values), elements_of_rows, **ONLY)
for mode in ("sum", "mean"):
    case(f"embedding_bag, {mode}", lambda t, i, o, mode=mode: F.embedding_bag(i, t, o, mode=mode), bags, **ONLY)
for density, share in (("sparse", 0.0001), ("dense", 0.5)):
    case(f"nonzero, {density}", lambda _, mask: mask.nonzero(), masked(share), dtypes=(F32,), **ONLY)
    case(f"x[mask], {density}", lambda x, mask: x[mask], masked(share), dtypes=(F32,))
    case(f"masked_select, {density}", torch.masked_select, masked(share), dtypes=(F32,), **ONLY)
case("x[mask] = 1", assigned, masked(0.1), **ONLY)
case("masked_scatter", lambda x, mask: x.masked_scatter(mask, x), masked(0.5), **ONLY)
