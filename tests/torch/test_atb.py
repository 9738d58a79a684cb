"""The wheel's ATB calls agree with their formulas on "cpu". tests/atb has the options that the wheel cannot set."""

import pytest
import torch
import torch_npu
from torch.testing import assert_close
from torch_npu import atb

HEADS, GROUPS, SIZE, SLOTS, SCALE = 4, 2, 32, 16, 0.25
NAMED = dict(num_heads=HEADS, num_kv_heads=GROUPS, scale_value=SCALE)
FRACTAL_NZ = 29
HALVES = pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])


def ints(numbers):
    return torch.tensor(numbers, dtype=torch.int32)


def placed(*tensors):
    return [x.npu() for x in tensors]


def codes(*shape):
    return torch.randint(-5, 6, shape, dtype=torch.int8)


def expect(got, want):
    error = 2 * torch.finfo(got.dtype).eps
    assert_close(got.cpu().double(), want.double(), atol=error, rtol=error)


def expect_codes(got, numbers):
    assert got.dtype == torch.int8
    assert (got.cpu() - numbers.clamp(-128, 127)).abs().max() < 0.501


def in_pieces(x):
    """[count, rows, ...] as [count, pieces, rows, 32 bytes]."""
    return x.flatten(2).unflatten(2, (-1, 32 // x.element_size())).transpose(1, 2).contiguous().npu()


@pytest.fixture(params=["ND", "NZ"])
def place(request):
    """Puts a cache on the device."""
    torch.npu.config.allow_internal_format = request.param == "NZ"
    yield torch.Tensor.npu if request.param == "ND" else lambda x: torch_npu.npu_format_cast(in_pieces(x), FRACTAL_NZ)
    torch.npu.config.allow_internal_format = False


def ahead(queries, keys):
    """How far each key lies after each query, if the queries are the last keys."""
    return torch.arange(keys) - torch.arange(keys - queries, keys)[:, None]


def causal(queries, keys):
    return torch.where(ahead(queries, keys) > 0, -torch.inf, 0)


def attend(q, k, v, bias=0):
    """The result and the log of the sum, for one sequence of [tokens, heads, size]."""
    k, v = (x.double().repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = torch.einsum("ihd,jhd->hij", q.double(), k) * SCALE + bias
    return torch.einsum("hij,jhd->ihd", scores.softmax(-1), v), scores.logsumexp(-1)


def attend_each(q, lengths, keys, values, bias=lambda number, queries, keys: 0):
    each = enumerate(zip(q.split(lengths), keys, values, strict=True))
    results = [attend(q, k, v, bias(number, len(q), len(k))) for number, (q, k, v) in each]
    return torch.cat([out for out, _ in results]), torch.cat([lse for _, lse in results], 1)


class Pages:
    def __init__(self, lengths, dtype=torch.float16, groups=GROUPS, sizes=(SIZE, SIZE)):
        make = codes if dtype == torch.int8 else lambda *shape: torch.randn(shape).to(dtype)
        self.key, self.value = (make(4 * len(lengths), SLOTS, groups, size) for size in sizes)
        self.table = torch.randperm(len(self.key)).int().view(len(lengths), 4)
        self.lengths = lengths
        self.on_device = placed(self.key, self.value, self.table)

    def of(self, cache):
        return [cache[row].flatten(0, 1)[:length] for row, length in zip(self.table, self.lengths, strict=True)]

    def attend(self, q, lengths=1, **bias):
        return attend_each(q, lengths, self.of(self.key), self.of(self.value), **bias)[0]


def rotated(x, cos, sin):
    first, second = x.double().chunk(2, -1)
    return x * cos + torch.cat([-second, first], -1) * sin


def unit(x, gamma):
    return x.double() * (x.double().square().mean(-1, keepdim=True) + 1e-5).rsqrt() * gamma


def test_a_product_is_added_in_place():
    x, weight, total = torch.randn(5, 3).half(), torch.randn(5, 7).half(), torch.randn(3, 7)
    torch_npu._npu_matmul_add_fp32(x.npu(), weight.npu(), got := total.npu())
    assert_close(got.cpu(), total + x.float().T @ weight.float())


def test_rope_turns_halves_or_neighbours():
    table, positions = torch.randn(9, SIZE).bfloat16(), torch.tensor([4, 0, 8])  # the wheel keeps its first table
    cos, sin = (x.repeat(1, 2)[:, None] for x in table[positions].double().chunk(2, -1))
    for order in torch.arange(SIZE), torch.arange(SIZE).view(-1, 2).T.flatten():
        given = [torch.randn(3, heads, SIZE).bfloat16() for heads in (HEADS, GROUPS)]
        got = [x.flatten(1).npu() for x in given]
        torch_npu._npu_rotary_embedding(positions.npu(), *got, SIZE, table.npu(), bool(order[1] == 1))
        for ours, x in zip(got, given, strict=True):
            expect(ours.cpu().view_as(x)[..., order], rotated(x[..., order], cos, sin))


def test_tokens_go_to_their_slots(place):
    slots = ints([17, -1, 0, 63])
    tokens = [codes(5, GROUPS, SIZE), torch.randn(5, GROUPS, 16).bfloat16()]
    caches = [torch.ones(4, SLOTS, *x.shape[1:], dtype=x.dtype) for x in tokens]
    got = [place(cache) for cache in caches]
    torch_npu._npu_reshape_and_cache(*(x.npu()[1:] for x in tokens), *got, ints([9, *slots]).npu()[1:])
    for ours, cache, x in zip(got, caches, tokens, strict=True):
        cache.flatten(0, 1)[slots[slots >= 0]] = x[1:][slots >= 0]
        assert torch.equal(ours.cpu(), place(cache).cpu())


@pytest.mark.parametrize("totals", [False, True])
def test_sequences_are_gathered_from_their_starts(totals):
    pages = Pages([SLOTS + 20, 3])
    lengths = ints([0, 20, 23] if totals else [20, 3]).npu()
    got = atb.npu_paged_cache_load(*pages.on_device, lengths, seq_starts=ints([SLOTS, 0]).npu(), cumsum=totals)
    for ours, cache in zip(got, [pages.key, pages.value], strict=True):
        assert torch.equal(ours.cpu(), torch.cat(pages.of(cache))[SLOTS:])


def test_quantisers():
    x, gamma, beta = torch.randn(3, 40).half(), torch.randn(1, 40).half(), torch.randn(1, 40).half()
    scale, offset = torch.tensor([0.02]).half(), codes(1)
    out = torch.empty(3, 40, dtype=torch.int8, device="npu")
    torch_npu._npu_quantize_per_tensor(x.npu(), scale.npu(), offset.npu(), out)
    expect_codes(out, x.double() / scale + offset)
    torch_npu._npu_quant_rms_norm(*placed(x, gamma, beta, scale, offset), out, 1e-5)
    expect_codes(out, (unit(x, gamma) + beta) / scale + offset)


def in_best_groups(merits, n):
    groups = merits.view(len(merits), 4, -1)
    order = groups.topk(n).values.double().sum(-1).argsort(descending=True).argsort()
    return (groups * (order < 2)[..., None]).flatten(1)


@pytest.mark.parametrize("n", [1, 3])
def test_experts_come_from_the_best_groups(n):
    x, added = torch.randn(6, 16), torch.rand(16)
    torch_npu._npu_group_topk(got := x.npu(), k=2, group_num=4, n=n)
    assert torch.equal(got.cpu(), in_best_groups(x, n))

    experts = in_best_groups(x.sigmoid() + added, n).topk(3).indices
    weights = x.sigmoid().gather(1, experts)
    options = dict(group_num=4, group_topk=2, n=n, k=3, scale=2.5)
    got = atb.npu_fused_add_topk_div(x.npu(), added.npu(), **options)
    assert_close([x.cpu() for x in got], [2.5 * weights / weights.sum(1, keepdim=True), experts.int()])
    counts, copies = torch.randint(1, 4, (16,)).int(), torch.randperm(48).int().view(16, 3)
    options |= dict(mapping_num=counts.npu(), mapping_table=copies.npu(), enable_expert_mapping=True, is_norm=False)
    got = atb.npu_fused_add_topk_div(x.npu(), added.npu(), **options)
    assert_close([x.cpu() for x in got], [2.5 * weights, copies[experts, torch.arange(6)[:, None] % counts[experts]]])


@HALVES
def test_prompts_under_each_mask(dtype):
    lengths = [7, 1, 20]
    q, k, v = (torch.randn(28, heads, SIZE).to(dtype) for heads in (HEADS, GROUPS, GROUPS))
    given, out = placed(q, k, v), torch.empty_like(q, device="npu")

    def check(bias):
        expect(out, attend_each(q, lengths, k.split(lengths), v.split(lengths), bias)[0])

    torch_npu._npu_flash_attention_unpad(*given, ints(lengths), **NAMED, out=out)
    check(lambda *_: 0)
    hidden = (torch.rand(3, 24, 24) < 0.5) & (ahead(24, 24) != 0)
    mask = hidden if dtype == torch.bfloat16 else torch.where(hidden, -torch.inf, 0)
    torch_npu._npu_flash_attention(*given, mask.to("npu", dtype), ints(lengths), **NAMED, out=out)
    check(lambda number, s, t: torch.where(hidden[number, :s, :t], -torch.inf, 0))
    added = (torch.randn(HEADS, 20, 20) + causal(20, 20)).to(dtype)
    atb._npu_flash_attention_v2(*given, lengths, mask=added.npu(), mask_type=2, **NAMED, out=out)
    check(lambda _, s, t: added[:, :s, :t])
    triangle = torch.ones(128, 128).triu(1).to("npu", dtype)
    torch_npu._npu_flash_attention_v3(*given, triangle, ints(lengths), **NAMED, out=out)
    check(lambda _, s, t: causal(s, t))


@pytest.mark.parametrize("mask_type, power", [(4, 1), (5, 0.5)])
def test_compressed_alibi_stands_for_longer_sequences(mask_type, power):
    pages, lengths, slopes = Pages([40, 9, 64]), [24, 9, 1], torch.tensor([0.5, 0.25, 0.125, 1])
    q = torch.randn(34, HEADS, SIZE).half()
    distances = ahead(8, 8).abs() ** power
    want = pages.attend(
        q, lengths, bias=lambda _, s, t: causal(s, t) - slopes.view(-1, 1, 1) * ahead(s, t).abs() ** power
    )
    for mask, sign in (distances, -1), (-distances, 1), (-distances * slopes.view(-1, 1, 1), 1):
        options = dict(slopes=sign * slopes.npu(), mask_type=mask_type, out=torch.empty_like(q, device="npu"))
        given = q.npu(), *pages.on_device, mask.half().npu(), lengths, pages.lengths
        expect(atb._npu_flash_attention_prefix_v2(*given, **NAMED, **options), want)


@HALVES
def test_pieces_of_prompts_see_their_prefixes(dtype):
    pages, lengths = Pages([33, 5, 64, 17], dtype), [1, 1, 20, 3]
    q = torch.randn(25, HEADS, SIZE).to(dtype)
    want = pages.attend(q, lengths, bias=lambda _, s, t: causal(s, t))
    given, out = [q.npu(), *pages.on_device], torch.empty_like(q, device="npu")
    triangle = torch.ones(128, 128).triu(1).to("npu", dtype)
    torch_npu._npu_flash_attention_qlens(*given, triangle, ints(lengths), ints(pages.lengths), **NAMED, out=out)
    expect(out, want)
    expect(atb.npu_self_attention_prefix_encoder(*given, lengths, pages.lengths, HEADS, SCALE, GROUPS), want)
    added = torch.randn(25, 64).to(dtype)
    torch_npu._npu_paged_attention_splitfuse(*given, ints(pages.lengths), added.npu(), ints(lengths), **NAMED, out=out)
    expect(out, pages.attend(q, lengths, bias=lambda number, _, t: added.split(lengths)[number][:, :t]))


def test_decoding(place):
    pages, q = Pages([33, 1, 64], sizes=(SIZE, 16)), torch.randn(3, HEADS, SIZE).half()
    key, value, table = place(pages.key), place(pages.value), pages.table.npu()
    out = torch.empty(3, HEADS, 16, dtype=torch.float16, device="npu")
    options = dict(NAMED, block_table=table, context_lens=ints(pages.lengths), out=out)
    torch_npu._npu_paged_attention(q.npu(), key, value, **options)
    expect(out, pages.attend(q))
    added = torch.randn(3, HEADS, 1, 64).half()
    masked = dict(NAMED, value_cache=value, mask=added.npu(), mask_type=2, out=out)
    atb._npu_paged_attention_v2(q.npu(), key, table, pages.lengths, **masked)
    expect(out, pages.attend(q, bias=lambda number, _, t: added[number, ..., :t]))
    torch_npu._npu_paged_attention_mla(q.npu(), key, mla_vheadsize=16, **options)
    pages.value = pages.key[..., :16]
    expect(out, pages.attend(q))


def test_decoding_from_codes():
    pages, q = Pages([33, 5], torch.int8), codes(2, HEADS, SIZE)
    key, value, table = pages.on_device
    out = torch.empty(q.shape, dtype=torch.float16, device="npu")
    options = dict(NAMED, block_table=table, context_lens=ints(pages.lengths), outdata_type=1, out=out)
    k, v = torch.rand(2, HEADS, 1) / 8
    scales = dict(k_descale=k.flatten().npu(), v_descale=v.flatten().npu())
    torch_npu._npu_paged_attention_quant(q.npu(), key, value, quant_type=3, **scales, **options)
    expect(out, pages.attend(q * k) * v)
    k, v = torch.rand(2, GROUPS, SIZE) / 8
    scales = dict(k_descale=k.flatten().npu(), v_descale=v.flatten().npu())
    torch_npu._npu_paged_attention_quant(q.half().npu(), key, value, quant_type=1, **scales, **options)
    pages.key, pages.value = pages.key * k, pages.value * v
    expect(out, pages.attend(q))


def test_a_captured_step_is_updated_with_other_lengths():
    pages, q = Pages([1, 1]), torch.randn(2, HEADS, SIZE).half()
    key, value, table = pages.on_device
    out, slots = torch.empty_like(q, device="npu"), ints([-1, -1]).npu()
    tokens = torch.randn(2, GROUPS, SIZE).half()
    new = tokens.npu()
    options = dict(NAMED, query=q.npu(), key_cache=key, value_cache=value, block_table=table, out=out)
    options["workspace"] = torch_npu._npu_paged_attention_get_workspace(context_lens=ints([1, 1]), **options)
    graph, event, side = torch.npu.NPUGraph(), torch.npu.ExternalEvent(), torch.npu.Stream()
    with torch.npu.graph(graph):
        stream = torch.npu.current_stream()
        torch_npu._npu_reshape_and_cache(new, new, key, value, slots)
        event.wait(stream)
        event.reset(stream)
        torch.npu.graph_task_group_begin(stream)
        torch_npu._npu_paged_attention(context_lens=ints([6144, 6144]), **options)  # as vLLM-Ascend does
        handle = torch.npu.graph_task_group_end(stream)
    for pages.lengths in [17, 2], [64, 50]:
        last = ints(pages.lengths) - 1
        slots.copy_(places := pages.table[range(2), last // SLOTS] * SLOTS + last % SLOTS)
        pages.key.flatten(0, 1)[places] = pages.value.flatten(0, 1)[places] = tokens
        torch.npu.synchronize()
        with torch.npu.stream(side):
            torch.npu.graph_task_update_begin(side, handle)
            torch_npu._npu_paged_attention(context_lens=ints(pages.lengths), **options)
            torch.npu.graph_task_update_end(side)
            event.record(side)
        graph.replay()
        expect(out, pages.attend(q))


@pytest.mark.parametrize("mode", ["krope_ctkv", "nzcache", "int8_nzcache"])
def test_latent_attention_eager_and_captured(mode):
    pages = Pages([33, 5], groups=1, sizes=(64, 16))
    q, rope, options = torch.randn(2, HEADS, 64).half(), torch.randn(2, HEADS, 16).half(), dict(cache_mode=mode)
    ofq = ofv = 1
    if mode == "int8_nzcache":
        q, pages.key, (ofq, ofv) = codes(*q.shape), codes(*pages.key.shape), torch.rand(2, HEADS, 1) / 8
        options |= dict(qk_descale=ofq.flatten().npu(), pv_descale=ofv.flatten().npu())
    keys = pages.of(torch.cat([pages.key.double(), pages.value], -1))
    want, lse = attend_each(torch.cat([q.double() * ofq, rope], -1), 1, keys, pages.of(pages.key))
    caches = map(torch.Tensor.npu if mode == "krope_ctkv" else in_pieces, [pages.key, pages.value])
    given = q.npu(), rope.npu(), *caches, pages.table.npu(), pages.lengths, HEADS, SCALE, 1
    expect(atb.npu_multi_head_latent_attention(*given, **options), want * ofv)
    with torch.npu.graph(graph := torch.npu.NPUGraph()):
        got = atb.npu_multi_head_latent_attention(*given, True, calc_type="calc_type_ring", **options)
    graph.replay()
    expect(got[0], want * ofv)
    expect(got[1], lse.T[..., None])


def test_a_ring_joins_parts_of_the_keys_in_place():
    lengths, earlier = [5, 3], [9, 0]
    q, k, v, oldk, oldv = (torch.randn(count, HEADS, 48).half() for count in (8, 8, 8, 9, 9))
    triangle = torch.ones(512, 512).triu(1).half().npu()

    def ring(k, v, seqlen, **options):
        parts = placed(*q.split(32, -1), *k.split(32, -1), v)
        return atb.npu_ring_mla(*parts, triangle, ints(seqlen), HEADS, HEADS, qk_scale=SCALE, **options)

    out, lse = ring(k, v, lengths, mask_type="mask_type_triu")
    places = dict(pre_out=out, prev_lse=lse, output=out, softmax_lse=lse)
    ring(oldk, oldv, [lengths, earlier], calc_type="calc_type_default", **places)
    keys, values = (torch.cat([old, new]).split([14, 3]) for old, new in [(oldk, k), (oldv, v)])
    want = attend_each(q, lengths, keys, values, lambda _, s, t: causal(s, t))
    expect(out, want[0])
    assert_close(lse.cpu(), want[1].float())


@pytest.mark.parametrize("mode", ["krope_ctkv", "nzcache", "int8_nzcache"])
@pytest.mark.parametrize("static", [False, True])
def test_the_latent_prolog(mode, static):
    def halves(*shape):
        return torch.randn(shape).half()

    given = {}

    def projected(x, number, name, columns):
        size = x.shape[1]
        gamma, beta, weight = halves(size), halves(size), codes(columns, size)
        descale, bias = torch.rand(columns) / 8, codes(columns).int()
        named = dict(gamma=gamma, beta=beta, descale=descale, bias=bias)
        x = unit(x, gamma) + beta
        if static:
            named |= dict(quant_scale=torch.tensor([0.5]).half(), quant_offset=codes(1))
            x, scale = (x / 0.5 + named["quant_offset"]).round(), 1
        else:
            x = (x / (scale := x.abs().amax(1, keepdim=True) / 127)).round()
        given.update({f"{key}{number}": value.npu() for key, value in named.items()})
        given[name] = in_pieces(weight[None]) if static else weight.npu()
        return (x @ weight.double().T + bias) * descale * scale

    x, gamma, cos, sin, wuk = halves(3, 96), halves(64), halves(3, 16), halves(3, 16), halves(2, 8, 64)
    latent, key, query = projected(x, 0, "wdqkv", 112).split([64, 16, 32], 1)
    plain, turned = projected(query, 1, "wuq", 48).view(3, 2, 24).split([8, 16], 2)
    absorbed, latent = torch.einsum("thp,hpl->thl", plain, wuk.double()), unit(latent, gamma)
    slots, has_codes = ints([20, 3, 9]), mode == "int8_nzcache"
    place = torch.Tensor.npu if mode == "krope_ctkv" else in_pieces
    dtype = torch.int8 if has_codes else torch.float16
    caches = [place(torch.zeros(2, SLOTS, 1, n, dtype=t)) for n, t in [(64, dtype), (16, torch.float16)]]
    outs = [torch.empty(3, 2, n, dtype=t, device="npu") for n, t in [(64, dtype), (16, torch.float16)]]
    scales = dict(ctkv_scale=torch.tensor([0.125]).half(), q_nope_scale=torch.tensor([2, 0.5]).half())
    others = dict(input=x, gamma2=gamma, cos=cos, sin=sin, wuk=wuk, slotmapping=slots, **scales)
    given |= {name: tensor.npu() for name, tensor in others.items()}
    given |= dict(kv_cache=caches[0], kv_cache_rope=caches[1], kv_cache_out0=caches[0], kv_cache_out1=caches[1])
    quant_mode = "per_tensor_quant_asymm" if static else "per_token_quant_symm"
    atb.npu_mla_preprocess(**given, q_out0=outs[0], q_out1=outs[1], cache_mode=mode, quant_mode=quant_mode)

    rows = [(x.cpu() if mode == "krope_ctkv" else x.cpu().transpose(1, 2)).reshape(2 * SLOTS, -1) for x in caches]
    if has_codes:
        expect_codes(outs[0], absorbed * scales["q_nope_scale"][:, None])
        expect_codes(rows[0][slots], latent / 0.125)
    else:
        expect(outs[0], absorbed)
        expect(rows[0][slots], latent)
    expect(outs[1], rotated(turned, cos[:, None], sin[:, None]))
    expect(rows[1][slots], rotated(key, cos, sin))
    assert [int(x.any(1).sum()) for x in rows] == [3, 3]
