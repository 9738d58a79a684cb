"""What the wheel asks for by name on a 910B, through aclopCompileAndExecute."""

import os

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torch.testing import assert_close

pytestmark = pytest.mark.skipif("910" not in os.environ.get("FOOTHILL_SOC", ""), reason="a 950 has aclnn only")
FRACTAL_NZ = 29


def gradient_of(function):
    return lambda x: torch.autograd.grad(function(x.requires_grad_()).view_as(x), x, x.detach())[0]


def masked_softmax_on_device(x):
    return torch_npu.npu_scaled_masked_softmax(x[None], x[None] > 1, 0.5)


def masked_softmax(x):
    return (x * 0.5).masked_fill(x > 1, -10000).softmax(-1)[None]


def adam_step(x):
    state = (x.clone(), torch.zeros_like(x), torch.zeros_like(x))
    return torch_npu.npu_apply_adam(0.5, 0.75, 0.5, 0.5, 0.75, 1.0, x, False, False, out=state)[0]


@pytest.mark.parametrize(
    ("on_device", "on_host"),
    [
        (lambda x: torch_npu.npu_format_cast(x, FRACTAL_NZ), lambda x: x),
        (lambda x: torch_npu.npu_transpose(x, (2, 0, 1)), lambda x: x.permute(2, 0, 1)),
        (lambda x: torch_npu.npu_slice(x, (1, 0, 2), (1, 3, 2)), lambda x: x[1:, :, 2:4]),
        (lambda x: torch_npu.npu_indexing(x, (0, 1, 0), (2, 3, 5), (1, 1, 2)), lambda x: x[:, 1:, ::2]),
        (lambda x: torch_npu.npu_broadcast(x, (2, 2, 3, 5)), lambda x: x.expand(2, 2, 3, 5)),
        (lambda x: torch_npu.npu_pad(x, (0, 1, 2, 0, 1, 1)), lambda x: F.pad(x, (1, 1, 2, 0, 0, 1))),
        (lambda x: torch_npu.npu_confusion_transpose(x, (1, 0), (5, 6), False), lambda x: x.reshape(5, 6).T),
        (lambda x: torch_npu.one_(x), torch.ones_like),
        (
            lambda x: torch_npu.npu_one_hot(x.argmax(2).int(), -1, 5, 7, 2),
            lambda x: F.one_hot(x.argmax(2), 5) * 5.0 + 2,
        ),
        (gradient_of(torch_npu.npu_silu), gradient_of(F.silu)),
        (gradient_of(torch_npu.npu_mish), gradient_of(F.mish)),
        (masked_softmax_on_device, masked_softmax),
        (gradient_of(masked_softmax_on_device), gradient_of(masked_softmax)),
        (adam_step, lambda x: x - 0.5 * x / (x.abs() + 2)),
        (lambda x: torch_npu.npu_sort_v2(x, 1, True), lambda x: x.sort(1, descending=True).values),
        (
            lambda x: torch_npu.npu_layer_norm_eval(x, (3, 5), x[0], x[1], 0.5),
            lambda x: F.layer_norm(x, (3, 5), x[0], x[1], 0.5),
        ),
        (
            lambda x: torch_npu.npu_sign_bits_unpack(
                torch_npu.npu_sign_bits_pack(x.flatten(), 2).flatten(), 1, x.dtype
            ),
            lambda x: F.pad(x.sign().view(1, 30), (0, 2), value=-1),
        ),
        (
            lambda x: torch_npu.npu_stride_add(x.view(1, 30, 1, 1), x.view(1, 30, 1, 1), 0, 1, 1).flatten(),
            lambda x: x.flatten()[:16] + F.pad(x.flatten()[16:], (0, 2)),
        ),
        (torch_npu.npu_alloc_float_status, lambda x: torch.zeros(8)),
        (torch_npu.npu_silu, F.silu),
        (torch_npu.npu_mish, F.mish),
        (lambda x: torch_npu.npu_max(x, 1)[0], lambda x: x.amax(1)),
        (lambda x: torch_npu.npu_min(x, 2)[1], lambda x: x.argmin(2).int()),
        (lambda x: torch_npu.npu_linear(x[0], x[1], x[0, 0, :3]), lambda x: F.linear(x[0], x[1], x[0, 0, :3])),
        (lambda x: torch_npu.npu_bmmV2(x, x.mT, []), lambda x: x @ x.mT),
    ],
)
def test_the_wheels_own_functions(on_device, on_host):
    x = torch.randn(2, 3, 5)
    assert_close(on_device(x.npu()).cpu(), on_host(x))


def test_signs_are_packed_from_the_lowest_bit():
    x = torch.tensor([5.0, -1, 0, -2, -3, -4, -5, 6, -7, 8])
    assert torch_npu.npu_sign_bits_pack(x.npu(), 2).tolist() == [[0b10000101], [0b10]]


def test_later_ranges_are_filled_over_earlier_ones():
    starts, ends, values = (
        torch.tensor([[0, 1], [1, 3]]).int(),
        torch.tensor([[2, 2], [3, 4]]).int(),
        torch.tensor([7.0, 8]),
    )
    given = [tensor.npu() for tensor in (starts, ends, values)]
    assert torch_npu.npu_masked_fill_range(torch.zeros(3, 4).npu(), *given, -1).tolist() == [
        [7, 8, 8, 0],
        [0, 7, 0, 8],
        [0] * 4,
    ]
    assert torch_npu.npu_masked_fill_range(torch.zeros(5, 1).npu(), *given, 0).flatten().tolist() == [7, 8, 8, 8, 0]


@pytest.fixture
def compiling():
    torch.npu.set_compile_mode(jit_compile=True)
    yield
    torch.npu.set_compile_mode(jit_compile=False)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x + x.flip(0),
        lambda x: x - x.flip(0),
        lambda x: x * x.flip(0),
        lambda x: x / x.flip(0),
        torch.zeros_like,
        torch.ones_like,
        lambda x: F.ctc_loss(x, torch.tensor([[1], [2], [3]]).to(x.device), [2, 2, 1], [1, 1, 1], 4, "none"),
        lambda x: x.where(x > 0, x * x),
        lambda x: x.clamp(-0.5, 1),
        F.hardtanh,
        torch.min,
        torch.max,
        lambda x: x.flip(0, 2),
        torch.Tensor.half,
        gradient_of(lambda x: x.softmax(1)),
        gradient_of(lambda x: x.log_softmax(1)),
    ],
)
def test_some_of_what_jit_compile_asks_for(compiling, function):
    x = torch.randn(2, 3, 5)
    assert_close(function(x.npu()).cpu(), function(x))
