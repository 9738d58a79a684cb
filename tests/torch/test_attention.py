"""Fused attention through the wheel agrees with its formula on "cpu"."""

import copy

import pytest
import small_models as small
import torch
import torch_npu
from small_models import moved
from torch.testing import assert_close

TRIANGLE = torch.ones(2048, 2048, dtype=torch.bool).triu(1)


def formula(q, k, v, scale, bias=0):
    """Causal from the last key, on one sequence of [tokens, heads, size]."""
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = (torch.einsum("ihd,jhd->hij", q, k) + bias) * scale
    scores = scores.masked_fill(torch.ones(len(q), len(k), dtype=torch.bool).triu(1 + len(k) - len(q)), -torch.inf)
    return torch.einsum("hij,jhd->ihd", scores.softmax(-1), v)


def flash_and_plain():
    """A Llama whose weights F16 holds: on the device with flash attention, and on "cpu" without."""
    plain = small.llama()[0].half().float()
    flash = copy.deepcopy(plain).to("npu", torch.float16)
    flash.set_attn_implementation("flash_attention_2")
    return flash, plain


def packed_text():
    ids = torch.randint(3, small.VOCABULARY, (1, 21))
    positions = torch.cat([torch.arange(length) for length in (7, 3, 11)])[None]
    return dict(input_ids=ids, position_ids=positions, labels=ids.masked_fill(positions == 0, -100))


@pytest.mark.parametrize("make_inputs", [small.text, packed_text])
def test_flash_attention_2_trains(make_inputs):
    inputs = make_inputs()
    results = []
    for model in flash_and_plain():
        loss = model.train()(**moved(inputs, model.device), use_cache=False).loss
        loss.backward()
        results.append((loss.item(), torch.cat([p.grad.float().cpu().flatten() for p in model.parameters()])))
    (loss, gradients), (want_loss, want) = results
    assert loss == pytest.approx(want_loss, rel=1e-3)
    assert (gradients - want).norm() < 0.01 * want.norm()


def test_flash_attention_2_generates_from_padded_prompts():
    flash, plain = flash_and_plain()
    prompts = small.text()
    del prompts["labels"]
    options = dict(max_new_tokens=5, do_sample=False, output_logits=True, return_dict_in_generate=True)
    got, want = (model.eval().generate(**moved(prompts, model.device), **options) for model in (flash, plain))
    assert got.sequences.tolist() == want.sequences.tolist()
    assert_close(torch.stack(got.logits).cpu(), torch.stack(want.logits), atol=0.05, rtol=0)


@torch.no_grad()
def test_flash_attention_2_generates_from_packed_prompts():
    flash, plain = (model.eval() for model in flash_and_plain())
    texts = [torch.randint(3, small.VOCABULARY, (length,)) for length in (7, 1, 11)]
    for _ in range(3):
        positions = torch.cat([torch.arange(len(text)) for text in texts])
        ends = torch.tensor([len(text) for text in texts]).cumsum(0) - 1
        logits = flash(torch.cat(texts)[None].npu(), position_ids=positions[None].npu(), use_cache=False).logits
        got = logits[0].float().cpu()[ends]
        assert_close(got, torch.stack([plain(text[None]).logits[0, -1] for text in texts]), atol=0.05, rtol=0)
        texts = [torch.cat([text, token[None]]) for text, token in zip(texts, got.argmax(-1), strict=True)]


def test_a_step_of_vllm_writes_and_reads_pages():
    queries, table = (1, 40, 1), torch.tensor([[3, 1], [0, -1], [4, -1]], dtype=torch.int32)
    keys, values = ([torch.randn(length, 2, 64).half() for length in (130, 50, 1)] for _ in range(2))
    caches = [torch.full((5, 128, 2, 64), torch.nan, dtype=torch.float16, device="npu") for _ in range(2)]
    slots = [table[n, j // 128] * 128 + j % 128 for n, k in enumerate(keys) for j in range(len(k))]
    torch_npu.npu_scatter_pa_kv_cache(
        torch.cat(keys).npu(), torch.cat(values).npu(), *caches, torch.stack(slots).npu(), cache_mode="Norm"
    )
    q = torch.randn(sum(queries), 4, 64).half()
    arguments = q.npu(), *(cache.flatten(2) for cache in caches)
    options = dict(atten_mask=TRIANGLE.to("npu", torch.int8), sparse_mode=3, block_table=table.npu(), block_size=128)
    options |= dict(input_layout="TND", num_heads=4, num_key_value_heads=2, scale=0.125)
    options |= dict(actual_seq_lengths=[1, 41, 42], actual_seq_lengths_kv=[len(k) for k in keys])
    workspace = torch_npu._npu_fused_infer_attention_score_get_max_workspace(*arguments, **options)
    out = [torch.empty_like(q, device="npu"), torch.empty(1, dtype=torch.bfloat16, device="npu")]
    torch_npu.npu_fused_infer_attention_score.out(*arguments, **options, workspace=workspace, out=out)
    each = zip(q.split(queries), keys, values, strict=True)
    want = torch.cat([formula(*(x.double() for x in triple), 0.125) for triple in each])
    assert_close(out[0].cpu().double(), want, atol=2e-3, rtol=0)


def test_compressed_alibi_stands_for_a_longer_sequence():
    length = 1100
    inputs = [torch.randn(length, 2, 8, dtype=torch.float64, requires_grad=True) for _ in range(3)]
    ahead = torch.arange(length) - torch.arange(length)[:, None]
    alibi = ahead * torch.tensor([0.25, 0.01])[:, None, None]
    want = formula(*inputs, 0.5, alibi)
    placed = [x.detach().float()[None].npu().requires_grad_() for x in inputs]
    options = dict(pse=alibi[None, :, -1024:].npu(), atten_mask=TRIANGLE.npu(), sparse_mode=2, scale=0.5)
    got = torch_npu.npu_fusion_attention(*placed, 2, "BSND", **options)[0]
    for result in got, want:
        result.square().sum().backward()
    for ours, theirs in zip([got, *(x.grad for x in placed)], [want, *(x.grad for x in inputs)], strict=True):
        assert_close(ours[0].detach().cpu(), theirs.detach().float(), atol=1e-4, rtol=1e-4)
