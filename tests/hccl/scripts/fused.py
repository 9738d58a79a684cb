"""One of two ranks that call torch_npu's operators with a collective inside, against formulas in F64."""

import os

import torch
import torch.distributed as dist
import torch_npu

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl")
rank, size = dist.get_rank(), dist.get_world_size()
group = dist.group.WORLD._get_backend(torch.device("npu")).get_hccl_comm_name(rank)
on_950 = "950" in torch.npu.get_device_name()
F16, F32, I8, I32, F8 = torch.float16, torch.float32, torch.int8, torch.int32, torch.float8_e4m3fn
MODES = ({}, {"comm_mode": "ai_cpu"})


def drawn(seed, *shape):
    """For each rank, small whole numbers."""
    return torch.randint(-2, 3, (size, *shape), generator=torch.Generator().manual_seed(seed)).double()


def own(values, dtype=F16):
    return values[rank].to(dtype).npu()


def expect(actual, wanted, tolerance=0.0):
    torch.testing.assert_close(actual.cpu().double(), wanted.to(actual.dtype).double(), rtol=tolerance, atol=tolerance)


x, w, bias, x3 = drawn(0, 4, 256), drawn(1, 256, 6), drawn(2, 6), drawn(3, 4, 6)
row_scale, column_scale = drawn(4, 4, 1), drawn(5, 1, 6)
plain = x @ w + bias[:, None]
scaled = plain * row_scale * column_scale


def all_reduce():
    def call(x_dtype, w_dtype, **options):
        return torch_npu.npu_mm_all_reduce_base(own(x, x_dtype), own(w, w_dtype), group, **options)

    expect(call(F16, F16, bias=own(bias)), plain.sum(0))
    codes = dict(bias=own(bias, I32), dequant_scale=own(column_scale, F32), x3=own(x3))
    expect(call(I8, I8, **codes), (plain * column_scale + x3).sum(0))
    codes["pertoken_scale"] = own(row_scale, F32).flatten()
    steps = dict(comm_quant_scale_1=own(w * 0 + 8)[0], comm_quant_scale_2=own(w * 0 + 16)[0])
    expect(call(I8, I8, **codes, **steps), (((scaled + x3) / 8).round().sum(0) / 2).round() * 16)
    weights = dict(antiquant_scale=own(column_scale), antiquant_offset=own(bias)[None], x3=own(x3))
    for mode in MODES:
        expect(call(F16, F16, bias=own(bias), x3=own(x3), **mode), (plain + x3).sum(0))
        expect(call(I8, I8, **codes, **mode), (scaled + x3).sum(0))
        expect(call(F16, I8, **weights, **mode), (x @ ((w + bias[:, None]) * column_scale) + x3).sum(0))
    if on_950:
        expect(call(F8, F8, **codes | {"bias": own(bias, F32)}, y_dtype=F16), (scaled + x3).sum(0))


def gather_and_scatter():
    product, rows = torch_npu.npu_all_gather_base_mm(own(x), own(w), group, size)
    expect(rows, x.flatten(0, 1))
    expect(product, x.flatten(0, 1) @ w[rank])
    expect(torch_npu.npu_mm_reduce_scatter_base(own(x), own(w), group, size), (x @ w).sum(0).chunk(size)[rank])
    codes = (own(x, I8), own(w, I8), group, size)
    scales = dict(x1_scale=own(row_scale, F32), x2_scale=own(column_scale, F32), output_dtype=F16, comm_mode="aiv")
    product, _ = torch_npu.npu_all_gather_base_mm(*codes, **scales, gather_output=False)
    expect(product, (x * row_scale).flatten(0, 1) @ w[rank] * column_scale[rank])
    sums = (x @ w * row_scale * column_scale).sum(0)
    expect(torch_npu.npu_mm_reduce_scatter_base(*codes, **scales), sums.chunk(size)[rank])


def all_to_all():
    tall = drawn(6, 256 * size, 6)
    rows = torch.cat([part.chunk(size)[rank] for part in x], 1)
    for mode in MODES:
        product = torch_npu.npu_matmul_all_to_all(own(x), own(w), group, size, bias=own(bias), **mode)
        expect(product, plain.flatten(0, 1).chunk(size, 1)[rank])
        product, traded = torch_npu.npu_all_to_all_matmul(own(x), own(tall), group, size, bias=own(bias), **mode)
        expect(traded, rows)
        expect(product, rows @ tall[rank] + bias[rank])
        if not on_950:
            continue
        options = dict(x2_scale=own(column_scale, F32)[0], **mode)
        by_rows = dict(bias=own(bias, F32), x1_scale=own(row_scale, F32).flatten())
        product = torch_npu.npu_quant_matmul_all_to_all(own(x, F8), own(w, F8), group, size, **by_rows, **options)
        expect(product, scaled.flatten(0, 1).chunk(size, 1)[rank])
        product, _ = torch_npu.npu_all_to_all_quant_matmul(own(x), own(tall, F8), group, size, **options)
        expect(product, rows @ tall[rank] * column_scale[rank], 1e-5)


def grouped():
    choices = torch.tensor([[0, 1, 1, 3], [0, 0, 2, 3]])
    counts = torch.stack([each.bincount(minlength=4) for each in choices])
    sent, received = counts[rank].tolist(), counts.chunk(size, 1)[rank].flatten().tolist()
    experts = drawn(7, 2, 256, 6)
    results = torch.einsum("rtk,rtkn->rtn", x, experts.flatten(0, 1)[choices])
    rows, there = (torch.cat([each[choices == 2 * rank + e] for e in range(2)]) for each in (x, results))
    for mode in MODES:
        shared = dict(mm_x=own(x), mm_weight=own(w), **mode)
        out = torch_npu.npu_alltoallv_gmm(
            own(x), own(experts), group, size, sent, received, permute_out_flag=True, **shared
        )
        for actual, wanted in zip(out, (there, x[rank] @ w[rank], rows), strict=True):
            expect(actual, wanted)
        expect(
            torch_npu.npu_gmm_alltoallv(out[2], own(experts), group, size, received, sent, **shared)[0], results[rank]
        )
        if not on_950:
            continue
        sides = (own(experts, torch.uint8) * 0 + 8, torch.tensor([2.0]).npu(), torch.tensor([3.0]).npu(), group, size)
        options = dict(gmm_x_dtype=torch_npu.hifloat8, gmm_weight_dtype=torch_npu.hifloat8, **mode)
        options |= dict(gmm_x_quant_mode=1, gmm_weight_quant_mode=1)
        ones = torch.full((4, 256), 8, dtype=torch.uint8).npu()  # HIFLOAT8's code for 1
        out = torch_npu.npu_alltoallv_quant_gmm(ones, *sides, sent, received, F16, permute_out_flag=True, **options)
        expect(out[0], there * 0 + 256 * 6)
        expect(
            torch_npu.npu_quant_gmm_alltoallv(out[2], *sides, received, sent, F16, **options)[0], x3[0] * 0 + 256 * 6
        )


def experts():
    ids = (torch.arange(8).view(4, 2) * 3 + rank) % 4
    weights = drawn(8, 4, 2)
    wanted = x[rank] * (weights[rank] * (ids + 1)).sum(1, keepdim=True)
    where = dict(expert_ids=ids.int().npu(), group_ep=group, ep_world_size=size, ep_rank_id=rank, moe_expert_num=4)

    def results_of(dispatch, dtype, **options):
        """Expert e multiplies by e + 1."""
        rows, scales, turns, counts, ends, *_ = dispatch(own(x, dtype), **where, expert_token_nums_type=1, **options)
        factors = (torch.arange(2) + 2 * rank + 1).repeat_interleave(counts.cpu())
        rows = rows.cpu().double() * (scales.cpu()[:, None] if options else 1)
        rows[: len(factors)] *= factors[:, None]
        inputs = dict(expand_x=rows.to(dtype).npu(), ep_send_counts=ends, expert_scales=own(weights, F32))
        return turns, inputs | where

    turns, inputs = results_of(torch_npu.npu_moe_distribute_dispatch, F16)
    expect(torch_npu.npu_moe_distribute_combine(expand_idx=turns, **inputs), wanted)
    turns, inputs = results_of(torch_npu.npu_moe_distribute_dispatch_v2, F16, quant_mode=2)
    expect(torch_npu.npu_moe_distribute_combine_v2(assist_info_for_combine=turns, **inputs), wanted, 0.15)
    turns, inputs = results_of(torch_npu.npu_moe_distribute_dispatch_v2, torch.bfloat16)
    residual, gamma = drawn(9, 4, 1, 256), drawn(10, 256)
    inputs |= dict(residual_x=own(residual, torch.bfloat16), gamma=own(gamma, torch.bfloat16), norm_eps=0.5)
    y, rstd, total = torch_npu.npu_moe_distribute_combine_add_rms_norm(expand_idx=turns, **inputs)
    wanted = wanted[:, None] + residual[rank]
    expect(total, wanted)
    expect(rstd, (wanted.square().mean(2, keepdim=True) + 0.5).rsqrt(), 1e-6)
    expect(y, wanted * rstd.cpu() * gamma[rank], 1e-2)
    expect(torch_npu._npu_distribute_barrier(own(x), group, size), x[rank])


def scales_for_blocks():
    if not on_950:
        return
    left, right = drawn(11, 4, 4, 2), drawn(12, 4, 6, 2)
    xs = x * 2 ** left.flatten(2).repeat_interleave(32, 2)
    ws = w * 2 ** right.transpose(2, 3).flatten(1, 2).repeat_interleave(32, 1)
    e8m0 = torch_npu.float8_e8m0fnu
    mx = dict(x1_scale=own(left + 127, torch.uint8), x2_scale=own(right + 127, torch.uint8), y_dtype=F32)
    mx |= dict(x1_scale_dtype=e8m0, x2_scale_dtype=e8m0, group_sizes=[1, 1, 32])
    sides = (own(x, F8), own(w, F8), group, size)
    product, rows, _ = torch_npu.npu_all_gather_quant_mm(*sides, **mx)
    expect(product, xs.flatten(0, 1) @ ws[rank])
    expect(rows.cpu().float(), x.flatten(0, 1))
    expect(torch_npu.npu_quant_mm_reduce_scatter(*sides, **mx)[0], (xs @ ws).sum(0).chunk(size)[rank])
    product = torch_npu.npu_quant_matmul_all_to_all(*sides, **mx, x1_quant_mode=6, x2_quant_mode=6)
    expect(product, (xs @ ws).flatten(0, 1).chunk(size, 1)[rank])

    left, right = drawn(13, 1, 2), drawn(14, 2, 1)
    blocks = dict(pertoken_scale=own(left, F32), dequant_scale=own(right, F32), group_sizes=[128] * 3, y_dtype=F32)
    wanted = (x * left.repeat_interleave(128, 2)) @ (w * right.repeat_interleave(128, 1))
    expect(torch_npu.npu_mm_all_reduce_base(*sides[:3], **blocks), wanted.sum(0))

    to_next = torch.full((4, 1), 1 - rank, dtype=I32).npu()
    where = (own(x), to_next, group, size, rank, 2)
    codes, powers, *_ = torch_npu.npu_moe_distribute_dispatch_v2(*where, quant_mode=4, y_dtype=F8)
    powers = powers.cpu().view(torch.uint8).double() - 127
    expect((codes.cpu().double() * 2 ** powers.repeat_interleave(32, 1))[:4], x[1 - rank])


def captured():
    left, right, graph = own(x), own(w), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        out = torch_npu.npu_mm_all_reduce_base(left, right, group)
    for factor in (-1, 1):
        left.neg_()
        graph.replay()
        expect(out, factor * (x @ w).sum(0))


for part in (all_reduce, gather_and_scatter, all_to_all, grouped, experts, scales_for_blocks, captured):
    part()
print("passed.", flush=True)
dist.destroy_process_group()
