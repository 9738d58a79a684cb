"""Quantised and grouped products, against their formulas in F64."""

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


# Fixed point keeps 15 bits of evenly spread activations, and 256 epsilons are 2^-15.
QUANTISED = dict(dtypes=(F16, BF16), large=(4, 1024, 512), bound=near(256), bits=(4, 8))
QUANTISED |= dict(shapes=((1, 96, 70), (3, 75, 6), (10, 352, 18)), scales=("tensor", "channel", "group"))
case("WeightQuantBatchMatmulV2", quantised_product, written_out, **QUANTISED)
case("WeightQuantBatchMatmulV3", lambda t: (*quantised_product(t), 1), written_out, **QUANTISED | dict(dtypes=(F16,)))


def packed(scale):
    """A scale that 19 bits hold, as TransQuantParamV2 gives it."""
    return special(scale.view(I32).long() | 1 << 46, meaning=scale)


def saturated(values, dtype=I8):
    return values.round().clamp(torch.iinfo(dtype).min, torch.iinfo(dtype).max).to(dtype)


def scaled(sums, scale, token_scale, bias):
    before = bias is not None and not bias.is_floating_point()
    values = (sums + bias if before else sums) * scale * (1 if token_scale is None else token_scale[..., None])
    return values if bias is None or before else values + bias


def integer_product(t):
    *batch, rows, depth, columns = t.shape
    x1, x2 = t((*batch, rows, depth), I8, -128, 127), t((depth, columns), I8, -128, 127)
    token_scale = t.pick(None, t.positive((rows,), F32))
    scale = t(t.pick((1,), (columns,)), t.pick(F32, BF16), 1e-4, 1e-3)
    bias = t.pick(None, t((columns,), I32, -9999, 9999), t((columns,), F32), t((columns,), BF16))
    if t.dtype == I8:
        token_scale, scale = None, packed(scale.bfloat16().float())
    x1, x2 = (x1.mT.contiguous() if t.turned else x1), (x2.mT.contiguous() if t.turned else x2)
    return x1, x2, token_scale, scale, None, None, None, None, bias, t.turned, t.turned, 0


def integer_sums(x1, x2, token_scale, scale, _y, _x1, _x2, _offset, bias, turned, *_):
    x1, x2 = (x1.mT, x2.mT) if turned else (x1, x2)
    return scaled(x1.double() @ x2.double(), scale, token_scale, bias)


INTEGER = dict(shapes=((1, 200, 70), (5, 33, 130), (2, 3, 19, 64, 9), (50, 1300, 66)), turned=(False, True))
INTEGER |= dict(large=(100, 700, 300))
for name in ("QuantMatmulV5", "QuantMatmulWeightNz"):
    case(name, integer_product, integer_sums, bound=near(4), **INTEGER)
case("QuantMatmulV5", integer_product, lambda *a: saturated(integer_sums(*a)), dtypes=(I8,), bound=steps(1), **INTEGER)


def packed_scale(scale, offset, rounds=0):
    bits = scale.view(I32).long() & 0xFFFFFFFF
    kept = (bits.double() / 8192).round().long() if rounds else bits // 8192
    return kept * 8192 + (1 << 46) + (0 if offset is None else offset.round().clamp(-256, 255).long() % 512 << 37)


def scale_and_offset(t):
    return t(), t.pick(None, t(low=-300, high=300))


PACKING = dict(dtypes=(F32,), shapes=((1,), (3, 67)), widen=False, bound=EXACT)
case("TransQuantParamV2", scale_and_offset, packed_scale, **PACKING)
case("TransQuantParamV3", lambda t: (*scale_and_offset(t), 1), packed_scale, **PACKING)


def group_sizes(t, groups, total):
    """With empty groups among them."""
    cuts = torch.cat((t.index(total + 1, (groups - 2,)), torch.tensor([0, total]))).sort().values
    return torch.cat((cuts.diff(), torch.zeros(1, dtype=I64)))[t.permutation(groups)]


def grouped_product(t):
    """The arguments of V3."""
    groups, rows, depth, columns = t.shape
    bias = scale = weight_scale = weight_offset = None
    x = t((rows, depth), I8, -128, 127) if t.codes == "both" else t((rows, depth))
    shape = (depth, columns) if t.axis == 2 else (groups, depth, columns)
    weight = t(shape) if t.codes == "none" else t(shape, I8, -128, 127)
    if t.codes == "both":
        scale, bias = t((groups, columns), F32, 1e-4, 1e-3), t((groups, columns), I32, -9999, 9999)
    elif t.axis == 2 and t.codes == "weights":
        return None
    elif t.codes == "weights":
        weight_scale = t(t.pick((groups, columns), (groups, 2, columns)), low=0.002, high=0.03)
        weight_offset = t.pick(None, t(weight_scale.shape))
    elif t.axis == 0:
        bias = t.pick(None, t((groups, columns)))
    members = t.axis == 0 and t.pick(False, True)
    terms = (weight, bias, scale, None, weight_scale, weight_offset)
    lists = [None if term is None else list(term) if members else [term] for term in terms]
    return [x], *lists, group_sizes(t, groups, depth if t.axis == 2 else rows).cumsum(0), 3, t.axis


def grouped(x, weight, bias, scale, _offset, weight_scale, weight_offset, ends, _split=3, axis=0, token_scale=None):
    def own(terms, group):
        return None if terms is None else terms[group] if len(terms) > 1 else terms[0][group]

    results = []
    for group, (begin, end) in enumerate(itertools.pairwise([0, *ends])):
        left, right = (x[0][:, begin:end], weight[0][begin:end]) if axis == 2 else (x[0][begin:end], own(weight, group))
        if weight_scale is not None:
            parts = own(weight_scale, group).reshape(-1, 1, right.shape[1])
            offset = 0 if weight_offset is None else own(weight_offset, group).reshape(parts.shape)
            right = ((right.reshape(len(parts), -1, right.shape[1]) + offset) * parts).reshape(right.shape)
        tokens = None if token_scale is None else token_scale[0][begin:end]
        sums = left.double() @ right.double()
        results.append(scaled(sums, 1 if scale is None else own(scale, group), tokens, own(bias, group)))
    return [torch.stack(results) if axis == 2 else torch.cat(results)]


def with_host_list(t):
    args = grouped_product(t)
    return args and (*args[:7], args[7].tolist(), *args[8:])


def with_sizes(t, *more):
    """The arguments of V4, and then `more`."""
    if (args := grouped_product(t)) is None:
        return None
    token_scale = [t.positive(t.shape[1:2], F32)] if t.codes == "both" and t.axis == 0 else None
    sizes = args[7].diff(prepend=torch.zeros(1, dtype=I64))
    return *args[:7], token_scale, sizes, None, None, None, *args[8:], 1, 0, *more


def grouped_by_sizes(*args):
    return grouped(*args[:7], args[8].cumsum(0), *args[12:14], args[7]), None, None


GROUPED = dict(shapes=((3, 5, 6, 7), (9, 70, 66, 35)), large=(24, 200, 256, 192), bound=near(32))
GROUPED |= dict(codes=("none", "weights", "both"), axis=(0, 2))
case("GroupedMatmul", lambda t: with_host_list(t)[:-1], grouped, **GROUPED | dict(axis=(0,), dtypes=(F16,)))
case("GroupedMatmulV2", with_host_list, grouped, dtypes=(F32,), **GROUPED)
case("GroupedMatmulV3", grouped_product, grouped, dtypes=(BF16,), **GROUPED)
case("GroupedMatmulV4", with_sizes, grouped_by_sizes, **GROUPED)
case(
    "GroupedMatmulV5", lambda t: with_sizes(t, [8]), grouped_by_sizes, dtypes=(BF16,), **GROUPED | dict(codes=("both",))
)
case("GroupedMatmulWeightNz", lambda t: with_sizes(t, None, 0), grouped_by_sizes, dtypes=(F16,), **GROUPED)

exempt(
    """DualLevelQuantMatmulWeightNz FusedQuantMatmul FusedQuantMatmulWeightNz GroupedMatmulFinalizeRouting
    GroupedMatmulFinalizeRoutingV2 GroupedMatmulFinalizeRoutingV3 GroupedMatmulFinalizeRoutingWeightNz
    GroupedMatmulFinalizeRoutingWeightNzV2 GroupedMatmulSwigluQuant GroupedMatmulSwigluQuantV2
    GroupedMatmulSwigluQuantWeightNZ GroupedMatmulSwigluQuantWeightNzV2 QuantBatchMatmulInplaceAdd
    QuantConvolution QuantGroupedMatmulDequant QuantGroupedMatmulDequantWeightNZ QuantGroupedMatmulInplaceAdd
    QuantMatmulDequant QuantMatmulReduceSumWeightNz TransposeQuantBatchMatMul TransposeQuantBatchMatMulWeightNz
    WeightQuantBatchMatmulNz WeightQuantPreprocess""",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
