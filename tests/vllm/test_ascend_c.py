"""vLLM-Ascend's kernels in Ascend C, called directly: those for LoRA are served, and the others are refused by name."""

import os
import subprocess
import sys

import pytest
import torch
import torch_npu  # noqa: F401
import vllm_ascend.vllm_ascend_C  # noqa: F401

kernels = torch.ops._C_ascend
long = pytest.mark.long
ADAPTERS = 3


def whole_numbers(*shape, dtype):
    """Their products and sums are exact in F32, so a result has one right value."""
    return torch.randint(-4, 5, shape).to(dtype)


def products(x, weight, adapters):
    return torch.einsum("toi,ti->to", weight[adapters].double(), x.double())


def launch(name, x, weight, adapters, lengths, y, *numbers):
    choice = (adapters,) if lengths is None else (adapters, lengths)
    getattr(kernels, f"{'bgmv' if lengths is None else 'sgmv'}_{name}")(x, weight, *choice, y, *numbers)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize(("rank", "width"), [(8, 48), (16, 576), (64, 4112)])
@pytest.mark.parametrize(
    ("adapters", "lengths", "tokens"),
    [
        pytest.param([2], None, 1, id="one-token"),
        pytest.param([1, 1, -1, 0, 2, 2, 2, -1, 1] * 7, None, 63, id="more-tokens-than-cores"),
        pytest.param([2, 0, -1, 1, 1], [70, 0, 3, 1, 2], 76, id="segments"),
        pytest.param([0, 1], [2, 3], 8, id="tokens-after-the-last-segment"),
        pytest.param([0, 1, 2], [2, 9, 4], 8, id="segments-after-the-last-token"),
    ],
)
def test_lora_kernels(dtype, rank, width, adapters, lengths, tokens):
    torch.manual_seed(0)
    adapters = of_token = torch.tensor(adapters)
    if lengths is not None:
        of_token = torch.cat([adapters.repeat_interleave(torch.tensor(lengths)), torch.full([tokens], -1)])[:tokens]
        lengths = torch.tensor(lengths).npu()
    served = (of_token >= 0)[:, None]

    x, down = whole_numbers(tokens, width, dtype=dtype), whole_numbers(ADAPTERS, rank, width, dtype=dtype)
    before = whole_numbers(tokens, rank, dtype=torch.float32)
    narrow = before.npu()
    launch("shrink", x.npu(), down.npu(), adapters.npu(), lengths, narrow, 0.25)
    want = torch.where(served, products(x, down, of_token) / 4, before).float()
    assert torch.equal(narrow.cpu(), want)

    up, y = whole_numbers(ADAPTERS, width + 16, rank, dtype=dtype), whole_numbers(tokens, width + 64, dtype=dtype)
    wide = y.npu()
    launch("expand", narrow, up.npu(), adapters.npu(), lengths, wide, 32, width + 16)
    y[:, 32:-16] = (y[:, 32:-16] + served * products(want, up, of_token)).to(dtype)
    assert torch.equal(wide.cpu(), y)


def test_a_replay_reads_the_adapters_anew():
    torch.manual_seed(0)
    x, down = whole_numbers(4, 32, dtype=torch.bfloat16), whole_numbers(ADAPTERS, 8, 32, dtype=torch.bfloat16)
    arguments = x.npu(), down.npu(), torch.zeros(4, dtype=torch.int64).npu(), torch.zeros(4, 8).npu()
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        kernels.bgmv_shrink(*arguments, 1.0)
    assert not arguments[3].cpu().any()
    for adapters in torch.tensor([[0, 1, 2, 1], [2, 2, 0, 0]]):
        arguments[2].copy_(adapters)
        graph.replay()
        assert torch.equal(arguments[3].cpu(), products(x, down, adapters).float())


def masked():
    return kernels.get_masked_input_and_mask(torch.arange(80, dtype=torch.int32).npu(), 0, 8, 0, 8, 8)[0]


def halves(*shape):
    return torch.zeros(shape, dtype=torch.float16).npu()


def test_a_kernel_that_is_not_served_raises():
    message = '"get_masked_input_and_mask_kernel" is Ascend C machine code'
    with pytest.raises(RuntimeError, match=message):
        masked().cpu()
    with pytest.raises(RuntimeError, match="Ascend C machine code.*batch_matmul_transpose"):
        kernels.batch_matmul_transpose(halves(4, 2, 128), halves(2, 128, 128), halves(4, 2, 128))


def test_a_rank_that_a_chip_does_not_add_up_raises():
    adapters = torch.zeros(2, dtype=torch.int64).npu()
    with pytest.raises(RuntimeError, match="has rank 4"):
        kernels.bgmv_expand(torch.zeros(2, 4).npu(), halves(1, 16, 4), adapters, halves(2, 16), 0, 16).cpu()


def shrink(adapters, lengths):
    choice = torch.tensor(adapters).npu(), torch.tensor(lengths).npu()
    kernels.sgmv_shrink(halves(2, 32), halves(1, 8, 32), *choice, torch.zeros(2, 8).npu(), 1.0)


def captured():
    with torch.npu.graph(torch.npu.NPUGraph()):
        kernels.get_masked_input_and_mask(torch.empty(80, dtype=torch.int32, device="npu"), 0, 8, 0, 8, 8)


def race():
    x, down, adapters = halves(2, 32), halves(1, 8, 32), torch.zeros(2, dtype=torch.int64).npu()
    y = torch.zeros(2, 8).npu()
    kernels.bgmv_shrink(x, down, adapters, y, 1.0)
    with torch.npu.stream(torch.npu.Stream()):
        y.add_(1)


# These leave the device stopped, or need settings of their own.
@long
@pytest.mark.parametrize(
    ("call", "settings", "message"),
    [
        ("masked().cpu()", {"TASK_QUEUE_ENABLE": "0"}, "an earlier call was refused"),
        ("captured()", {}, "is Ascend C machine code"),
        ("shrink([1 << 20], [2])", {}, "of weight from offset 268435456 on, but the allocation ends"),
        ("shrink([1 << 62], [2])", {"PYTORCH_NPU_ALLOC_CONF": "expandable_segments:True"}, "the allocation ends"),
        ("shrink([0], [1, 1])", {}, "token 1 needs indices[1]"),
        ("shrink([0], [-1])", {}, "seq_len[0] is -1"),
        ("race()", {"FOOTHILL_CHECK": "1"}, "while bgmv_shrink_half writes"),
    ],
)
def test_a_mistake_ends_the_program(call, settings, message):
    script = f"from test_ascend_c import *; {call}; torch.npu.synchronize()"
    command, folder = [sys.executable, "-c", script], os.path.dirname(__file__)
    run = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True, check=False)
    assert run.returncode != 0 and message in run.stderr, run.stderr
