"""Sparse and latent attention through the wheel, at sizes whose work goes in several chunks."""

import pytest
import torch
import torch_npu
from torch.testing import assert_close

ON_950 = "950" in torch.npu.get_device_name()


def halves(*shapes):
    return [torch.randn(shape).half() for shape in shapes]


def on_device(tensors):
    return [x.npu().requires_grad_() for x in tensors]


def in_doubles(tensors):
    return [x.double().requires_grad_() for x in tensors]


def assert_near(got, want):
    for ours, theirs in zip(got, want, strict=True):
        assert_close(ours.cpu().double(), theirs, rtol=0, atol=4e-3 * theirs.abs().max().item())


def assert_same_both_ways(got, inputs, want, doubles):
    dy = torch.randn(want.shape).half()
    assert_near([got], [want])
    assert_near(torch.autograd.grad(got, inputs, dy.npu()), torch.autograd.grad(want, doubles, dy.double()))


def causal(queries, keys):
    return torch.ones(queries, keys, dtype=torch.bool).tril(keys - queries)


def shares(q, k, seen, scale):
    """[heads, queries, keys], for one head of keys."""
    return (torch.einsum("ihd,jd->hij", q, k[:, 0]) * scale).masked_fill(~seen, -torch.inf).softmax(-1)


def mixed(weights, v):
    return torch.einsum("hij,jd->ihd", weights, v[:, 0])


def index_scores(q, k, weights, seen):
    return (torch.einsum("ihd,jd->ihj", q, k[:, 0]).relu() * weights[..., None]).sum(1).masked_fill(~seen, -torch.inf)


def marks(indices, keys):
    return torch.zeros(len(indices), keys + 1, dtype=torch.bool).scatter(1, indices[:, 0].long() % (keys + 1), True)[
        :, :-1
    ]


def totals(*lengths):
    return torch.tensor(lengths, dtype=torch.int32).npu()


def test_the_indexer_chooses_what_attention_reads():
    indexer = halves((8, 8, 128), (2100, 1, 128), (8, 8))
    packed = dict(layout_query="TND", actual_seq_lengths_query=totals(8))
    inputs = on_device(indexer)
    indices, values = torch_npu.npu_lightning_indexer(
        *inputs, layout_key="TND", actual_seq_lengths_key=totals(2100), return_value=True, **packed
    )
    doubles = in_doubles(indexer)
    scores = index_scores(*doubles, causal(8, 2100))
    chosen = scores.gather(1, indices.cpu().long()[:, 0])
    assert_close(chosen, scores.topk(2048).values, rtol=0, atol=1e-3)
    assert_same_both_ways(values, inputs, chosen[:, None], doubles)

    operands = halves((8, 2, 512), (2100, 1, 512), (2100, 1, 512), (8, 2, 64), (2100, 1, 64))
    q, k, v, q_rope, k_rope = inputs = on_device(operands)
    options = dict(layout_kv="TND", actual_seq_lengths_kv=totals(2100), attention_mode=2, **packed)
    got = torch_npu.npu_sparse_flash_attention(q, k, v, indices, 0.1, query_rope=q_rope, key_rope=k_rope, **options)[0]
    q, k, v, q_rope, k_rope = doubles = in_doubles(operands)
    weights = shares(torch.cat([q, q_rope], -1), torch.cat([k, k_rope], -1), marks(indices.cpu(), 2100), 0.1)
    assert_same_both_ways(got, inputs, mixed(weights, v), doubles)


@pytest.mark.parametrize("sparse", [False, True])
def test_the_indexer_learns_from_attention(sparse):
    tokens = 320
    q, k, *indexer = halves((tokens, 32, 16), (tokens, 1, 16), (tokens, 64, 128), (tokens, 1, 128), (tokens, 64))
    indexer[2] /= 100
    seen = causal(tokens, tokens)
    if sparse:
        order = torch.rand(tokens, tokens).masked_fill(~seen, -1).topk(200)
        indices = order.indices.masked_fill(order.values < 0, -1).int()[:, None]
        seen = marks(indices, tokens)
    scores = (torch.einsum("ihd,jd->ihj", q.float(), k[:, 0].float()) / 4).masked_fill(~seen[:, None], -torch.inf)
    statistics = [x[None].npu() for x in (scores.amax(2), (scores - scores.amax(2, True)).exp().sum(2))]
    given = [x.npu() for x in (q, k, *indexer)]
    packed = dict(actual_seq_qlen=[tokens], actual_seq_klen=[tokens], layout="TND")
    if sparse:
        got = torch_npu.npu_sparse_lightning_indexer_grad_kl_loss(*given, indices.npu(), *statistics, 0.25, **packed)
    else:
        statistics += torch_npu.npu_dense_lightning_indexer_softmax_lse(*given[2:], **packed)
        got = torch_npu.npu_dense_lightning_indexer_grad_kl_loss(*given, *statistics, 0.25, **packed)
    doubles = in_doubles(indexer)
    wanted = scores.double().softmax(2).mean(1)[seen]
    loss = (wanted * (wanted.log() - index_scores(*doubles, seen).log_softmax(1)[seen])).sum()
    assert_near(got, [*torch.autograd.grad(loss, doubles), loss[None]])


def test_attention_reads_the_tiles_that_the_prolog_writes():
    x, down, absorbed, of_keys = (
        torch.randn(s).bfloat16() for s in ((5, 1024), (1024, 1536), (2, 128, 512), (1024, 576))
    )
    ones = [torch.ones(size).bfloat16() for size in (1536, 512)]
    angles = [torch.full((5, 64), number).bfloat16() for number in (0.0, 1.0)]
    up = torch.randint(-9, 9, (1536, 384), dtype=torch.int8)
    cache = torch.full((2, 16, 1, 656), -1, dtype=torch.int8).npu()
    query, rotary, *_ = torch_npu.npu_mla_prolog_v3(
        *(given.npu() for given in (x, down, up, absorbed, of_keys, *ones, *angles)),
        cache,
        torch.empty(0).bfloat16().npu(),
        cache_index=torch.arange(16, 21).npu(),
        dequant_scale_w_uq_qr=torch.full((1, 384), 1e-4).npu(),
        k_nope_clip_alpha=torch.ones(1).npu(),
        weight_quant_mode=1,
        kv_cache_quant_mode=3,
        ckvkr_repo_mode=1,
        quant_scale_repo_mode=1,
    )
    query = torch.cat([query, rotary], -1)
    got = torch_npu.npu_kv_quant_sparse_flash_attention(
        *(query, cache, cache, torch.arange(8).int().repeat(5, 1, 1).npu(), 0.05, 2, 2),
        block_table=totals(1)[None],
        actual_seq_lengths_query=totals(5),
        actual_seq_lengths_kv=totals(5),
        layout_query="TND",
        layout_kv="PA_BSND",
        attention_mode=2,
    )
    latent, turned = (x.double() @ of_keys.double())[:, None].split([512, 64], -1)
    latent = torch.nn.functional.rms_norm(latent, [512])
    keys = torch.cat([latent, turned[..., ::2], turned[..., 1::2]], -1)
    assert_close(
        got.cpu().double(), mixed(shares(query.cpu().double(), keys, causal(5, 5), 0.05), latent), rtol=0, atol=0.04
    )


@pytest.mark.skipif(ON_950, reason="the wheel has only the third version for a 950")
def test_the_first_prolog_agrees_with_the_third():
    shapes = (2, 1024), (1024, 1536), (1536, 192), (1, 128, 512), (1024, 576), (1536,), (512,), (2, 64), (2, 64)
    given = [torch.randn(shape).bfloat16().npu() for shape in shapes]
    caches = [torch.randn(1, 16, 1, size).bfloat16().npu() for size in (512, 64)]
    slots = torch.tensor([9, 2]).npu()
    options = dict(rmsnorm_epsilon_cq=100.0, rmsnorm_epsilon_ckv=900.0)
    got = torch_npu.npu_mla_prolog(*given, slots, *(cache.clone() for cache in caches), **options)
    want = torch_npu.npu_mla_prolog_v3(*given, *caches, cache_index=slots, **options)
    assert_close([x.cpu() for x in got], [x.cpu() for x in (*want[:2], *caches)], rtol=0, atol=0)


def test_native_sparse_attention_trains_and_decodes():
    operands = halves((3, 2, 192), (1024, 1, 192), (1024, 1, 128))
    inputs, doubles = on_device(operands), in_doubles(operands)
    lengths = dict(actual_seq_qlen=[3], actual_cmp_seq_kvlen=[1024], actual_sel_seq_kvlen=[256])
    got = torch_npu.npu_nsa_compress_attention(*inputs, 0.1, 2, 32, 16, 64, 16, **lengths)[0]
    everything = torch.ones(3, 1024, dtype=torch.bool)
    assert_same_both_ways(got, inputs, mixed(shares(*doubles[:2], everything, 0.1), doubles[2]), doubles)

    blocks = torch.rand(3, 1, 16).topk(4).indices.int()
    want = mixed(shares(*doubles[:2], marks(blocks, 16).repeat_interleave(64, 1), 0.1), doubles[2])
    lengths = dict(actual_seq_qlen=[3], actual_seq_kvlen=[1024])
    got = torch_npu.npu_nsa_select_attention(*inputs, blocks.npu(), 0.1, 2, 64, 4, **lengths)[0]
    assert_same_both_ways(got, inputs, want, doubles)
    pages = [x.view(16, 64, -1).flip(0).npu() for x in operands[1:]]
    paged = dict(
        layout="TND", block_table=torch.arange(16).flip(0).int().repeat(3, 1).npu(), actual_seq_kvlen=[1024] * 3
    )
    got = torch_npu.npu_nsa_select_attention_infer(
        operands[0].npu(), *pages, blocks.npu(), 0.1, 2, 1, 64, 4, 64, **paged
    )
    assert_near([got], [want])


@pytest.mark.skipif(not ON_950, reason="only a 950 has 8-bit floats")
def test_attention_trains_on_hifloat8():
    # In HIFLOAT8, 0x08 is 1 and 0x88 is -1.
    signs = [torch.randint(2, (1, 9, 1, 128)) for _ in range(4)]
    codes = [(sign * 0x80 + 0x08).byte().npu() for sign in signs]
    factors = (0.5, 0.25, 2.0, 3.0)
    scales = [torch.full((1, 1, 1, 1), factor).npu() for factor in factors]
    *doubles, dy = in_doubles([(1 - 2 * sign[0]) * factor for sign, factor in zip(signs, factors, strict=True)])
    want = mixed(shares(*doubles[:2], torch.ones(9, 9, dtype=torch.bool), 0.5), doubles[2])
    options = dict(p_scale=torch.ones(1).npu(), query_dtype=torch_npu.hifloat8)
    named = dict(zip(("d_scale_q", "d_scale_k", "d_scale_v"), scales, strict=False))
    out, peaks, sums, *_ = torch_npu.npu_quant_fusion_attention(*codes[:3], 1, "BSND", scale=0.5, **named, **options)
    options |= dict(
        softmax_max=peaks, softmax_sum=sums, attention_in=out, scale_value=0.5, ds_scale=torch.ones(1).npu()
    )
    gradients = torch_npu.npu_quant_fusion_attention_backward(*codes, 1, "BSND", *scales, **options)
    for got, wanted in zip([out, *gradients[:3]], [want, *torch.autograd.grad(want, doubles, dy)], strict=True):
        assert_close(got[0].cpu().double(), wanted, rtol=0, atol=0.02 * wanted.abs().max().item())
