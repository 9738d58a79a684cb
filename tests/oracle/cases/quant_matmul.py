"""Products with quantised weights, against the same with the weights written out."""

from oracle.case import *


def quantised_product(t):
    rows, depth, columns = t.shape
    group = t.pick(32, 32, 64) if t.scales == "group" else 0
    shape = {
        "tensor": (1,),
        "channel": t.pick((columns,), (1, columns)),
        "group": (-(-depth // max(group, 1)), columns),
    }
    limit = 8 if t.bits == 4 else 128
    weight = t((depth, columns), I8, -limit, limit - 1)
    scale = t(shape[t.scales], low=0.002, high=0.03)
    offset = t.pick(None, None, t(scale.shape, low=-3, high=3))
    bias = t.pick(None, t((columns,), F32 if t.dtype == BF16 else F16))
    weight = coded(INT4, weight & 15, weight) if t.bits == 4 else weight
    return t((rows, depth)), weight, scale, offset, None, None, bias, group


def written_out(x, weight, scale, offset, _scale, _offset, bias, group, *_):
    def for_each_row(values):
        return values.repeat_interleave(group, 0)[: len(weight)] if group else values

    weight = weight.double() + (0 if offset is None else for_each_row(offset))
    return x @ (weight * for_each_row(scale)) + (0 if bias is None else bias)


QUANTISED = dict(dtypes=(F16, BF16), large=(4, 1024, 512), bound=near(32), bits=(4, 8))
QUANTISED |= dict(shapes=((1, 96, 70), (3, 75, 6), (10, 352, 18)), scales=("tensor", "channel", "group"))
case("WeightQuantBatchMatmulV2", quantised_product, written_out, **QUANTISED)
case("WeightQuantBatchMatmulV3", lambda t: (*quantised_product(t), 1), written_out, **QUANTISED | dict(dtypes=(F16,)))
