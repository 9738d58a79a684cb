"""The wheel's own operators, beside the steps that PyTorch takes for them."""

import torch
import torch.nn.functional as F
import torch_npu as npu
from case import BF16, F32, HALF, I8, I32, family

case = family("fusions")
EXPERTS = 8


def rows(d):
    return (d(*d.leading(2 * d.width())),)


def lines(d):
    shape = d.matrix()
    return d(*shape), d(shape[1]), d(*shape)


def swiglu(x):
    gate, value = x.chunk(2, -1)
    return F.silu(gate) * value


def rotated(x, cos, sin):
    first, second = x.chunk(2, -1)
    return x * cos + torch.cat((-second, first), -1) * sin


def angles(d):
    shape = d.leading(8, d.pick(64, 128))
    return d(1, *shape), d(1, shape[0], 1, shape[2]), d(1, shape[0], 1, shape[2])


def quantised(x):
    scales = x.abs().amax(-1, keepdim=True).float() / 127
    return (x / scales).round().to(I8), scales


def codes(d):
    side = d.side(1 / 4) // 16 * 16
    return d(d.pick(1, 16, 128), side, dtype=I8), d(side, side, dtype=I8), d(side, dtype=F32).abs() / 1e4


def routed(d):
    shape = d.matrix(1 / 2)
    return d(*shape), d.index(EXPERTS, shape[0], 2, dtype=I32)


def returning(d):
    tokens, width = d.matrix(1 / 2)
    return d(2 * tokens, width), d.permutation(2 * tokens).int(), d.fractions(tokens, 2)


def groups(d):
    side = d.side(1 / EXPERTS)
    sizes = [d.between(1, 32) for _ in range(EXPERTS)]
    return d(sum(sizes), side), d(EXPERTS, side, side), torch.tensor(sizes).cumsum(0), sizes


def nucleus(logits, p, k):
    values, order = logits.sort(descending=True)
    values = values.masked_fill(values < values.gather(1, k.long()[:, None] - 1), -torch.inf)
    shares = values.softmax(-1)
    return torch.empty_like(logits).scatter(
        1, order, values.masked_fill(shares.cumsum(-1) - shares >= p[:, None], -torch.inf)
    )


case("swiglu", npu.npu_swiglu, rows, swiglu)
case("fast_gelu", npu.npu_fast_gelu, rows, lambda x: x * (1.702 * x).sigmoid())
case(
    "npu_rms_norm",
    lambda x, w, _: npu.npu_rms_norm(x, w),
    lines,
    lambda x, w, _: F.rms_norm(x, w.shape, w, 1e-6),
    gradients=2,
)
case(
    "add_rms_norm",
    lambda x, w, y: npu.npu_add_rms_norm(x, y, w),
    lines,
    lambda x, w, y: F.rms_norm(x + y, w.shape, w, 1e-6),
    gradients=0,
)
case(
    "add_layer_norm",
    lambda x, w, y: npu.npu_add_layer_norm(x, y, w, w),
    lines,
    lambda x, w, y: F.layer_norm(x + y, w.shape, w, w),
)
case(
    "group_norm_silu",
    lambda x, w: npu.npu_group_norm_silu(x, w, w, 8),
    lambda d: (d(*(shape := d.images())), d(shape[1])),
    lambda x, w: F.silu(F.group_norm(x, 8, w, w)),
    gradients=0,
)
case("rotary_mul", npu.npu_rotary_mul, angles, rotated)
case("dynamic_quant", npu.npu_dynamic_quant, rows, quantised, dtypes=(HALF,), gradients=0)
case(
    "quant_matmul",
    lambda a, b, scale: npu.npu_quant_matmul(a, b, scale, output_dtype=BF16),
    codes,
    lambda a, b, scale: (torch._int_mm(a, b) * scale).to(BF16),
    dtypes=(BF16,),
    gradients=0,
)
case(
    "weight_quant_batchmatmul",
    npu.npu_weight_quant_batchmatmul,
    lambda d: ((each := codes(d))[0].to(d.dtype), each[1], each[2].to(d.dtype)),
    lambda x, w, scale: x @ w.to(x.dtype) * scale,
    dtypes=(HALF,),
    gradients=0,
    widens=True,
)
case(
    "grouped_matmul",
    lambda x, w, ends, _: npu.npu_grouped_matmul([x], [w], group_list=ends, split_item=2, group_type=0),
    groups,
    lambda x, w, _, sizes: torch.cat([part @ matrix for part, matrix in zip(x.split(sizes), w, strict=True)]),
    gradients=0,
    widens=True,
)
case(
    "moe_gating_top_k_softmax",
    lambda x: npu.npu_moe_gating_top_k_softmax(x, None, 4),
    lambda d: (d(*d.leading(d.pick(16, 64, 128), share=1 / 4)),),
    lambda x: x.softmax(-1).topk(4),
    gradients=0,
)
case("moe_token_permute", npu.npu_moe_token_permute, routed, lambda x, e: x[e.flatten().argsort(stable=True) // 2])
case(
    "moe_token_unpermute",
    npu.npu_moe_token_unpermute,
    returning,
    lambda x, order, shares: (x[order].unflatten(0, (-1, 2)) * shares[..., None]).sum(1),
)
case(
    "top_k_top_p",
    npu.npu_top_k_top_p,
    lambda d: (d(4, d.count // 16), torch.full((4,), 0.9), torch.full((4,), 50, dtype=I32)),
    nucleus,
    dtypes=(F32,),
    gradients=0,
)
