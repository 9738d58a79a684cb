import torch
import torch.nn.functional as F
from case import F32, HALF, I64, family


def one(d):
    return (d(*d.matrix()),)


def images(d):
    return (d(*d.images()),)


def short_rows(d):
    return (d(*d.leading(d.between(3, 20))),)


case = family("reduce")
for name in "sum amax var logsumexp argmax norm".split():
    for place, dim in (("rows", 1), ("columns", 0)):
        case(f"{name} of {place}", lambda x, name=name, dim=dim: getattr(x, name)(dim=dim), one, gradients=0)
case("sum of all", torch.sum, lambda d: (d.fractions(*d.matrix()) / 64,), gradients=0)
case("sum of integers", torch.sum, one, dtypes=(I64,))
case("sum of short rows", lambda x: x.sum(1), short_rows, gradients=0)
case("mean of pixels", lambda x: x.mean((2, 3)), images)
case("mean of channels", lambda x: x.mean(1), images, gradients=0)
case("max with indices", lambda x: x.max(1), one, compares=False)
case("any of rows", lambda mask: mask.any(1), lambda d: (d.mask(*d.matrix(), share=0.001),), dtypes=(I64,))
case("cumsum of rows", lambda x: x.cumsum(1), one)
case("cumsum of columns", lambda x: x.cumsum(0), one, gradients=0)
case("cummax", lambda x: x.cummax(1), one, gradients=0)
for p in (1, 2):
    case(
        f"cdist, p = {p}",
        lambda a, b, p=p: torch.cdist(a, b, p),
        lambda d: (d(side := d.side(1 / 8), depth := d.between(16, 128)), d(side, depth)),
        dtypes=(F32,),
    )

case = family("sort")
case("sort rows", lambda x: x.sort(1), lambda d: (d(*d.matrix(1 / 4)),), gradients=0)
case("sort a line", torch.sort, lambda d: (d(d.count // 8),), dtypes=(F32, I64), gradients=0)
case("topk", lambda x: x.topk(8), one, gradients=0)
case("median", lambda x: x.median(1), lambda d: (d(*d.matrix(1 / 4)),), gradients=0)
case("unique", torch.unique, lambda d: (d(d.count // 8),), dtypes=(I64,))
case(
    "searchsorted",
    torch.searchsorted,
    lambda d: (d(d.width()).sort().values, d(d.count // 8)),
    dtypes=(F32,),
    gradients=0,
)
case("bincount", torch.bincount, lambda d: (d.index(d.width(), d.count // 2),), dtypes=(I64,))
case("histc", lambda x: x.histc(100, -3, 3), one, dtypes=(F32,), gradients=0, roomy="an I64 bin for each element")


def with_factors(shape_of, axis):
    def args(d):
        shape = shape_of(d)
        return d(*shape), d(shape[axis]), d(shape[axis]), d(shape[axis]), d.positive(shape[axis])

    return args


def batch_norm(training):
    return lambda x, w, b, mean, variance: F.batch_norm(x, mean, variance, w, b, training)


LINES, CHANNELS = with_factors(lambda d: d.matrix(), -1), with_factors(lambda d: d.images(), 1)
case = family("norm")
case("softmax", lambda x: x.softmax(-1), one)
case("softmax of short rows", lambda x: x.softmax(-1), short_rows)
case("softmax over channels", lambda x: x.softmax(1), images)
case("log_softmax", lambda x: x.log_softmax(-1), one)
case("layer_norm", lambda x, w, b, *_: F.layer_norm(x, w.shape, w, b), LINES, gradients=3)
case("rms_norm", lambda x, w, *_: F.rms_norm(x, w.shape, w, 1e-6), LINES, gradients=2)
case("group_norm", lambda x, w, b, *_: F.group_norm(x, 8, w, b), CHANNELS, gradients=3)
case("instance_norm", lambda x, *_: F.instance_norm(x), CHANNELS)
case("batch_norm", batch_norm(True), CHANNELS, gradients=3)
case("batch_norm of rows", batch_norm(True), with_factors(lambda d: d.matrix(), 1), gradients=3)
case("batch_norm, inferring", batch_norm(False), CHANNELS, gradients=0)
case("normalize", F.normalize, one, dtypes=(F32, HALF))
