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
    return lambda x: torch.autograd.grad(function(x.requires_grad_()), x, x.detach())[0]


@pytest.fixture
def internal_formats():
    torch.npu.config.allow_internal_format = True
    yield
    torch.npu.config.allow_internal_format = False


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


def test_a_blocked_format_cannot_be_told_from_its_values(internal_formats, tmp_path):
    x = torch.randn(3, 32, 48).half()
    for host in x, x[:, :20, :35].contiguous():
        blocked = torch_npu.npu_format_cast(host.npu(), FRACTAL_NZ)
        assert torch_npu.get_npu_format(blocked) == FRACTAL_NZ
        torch.save(blocked, tmp_path / "x.pt")
        assert torch.equal(torch.load(tmp_path / "x.pt").cpu(), host)
        for view in (
            lambda t: t,
            lambda t: t[1],
            lambda t: t[1:],
            lambda t: t[:, 16:],
            lambda t: t[2, :, 16:32],
            lambda t: t.mT,
        ):
            assert torch.equal(view(blocked).cpu(), view(host))
            assert torch.equal(view(blocked).clone().cpu(), view(host))
        for compare in torch.eq, torch.ne, torch.lt, torch.le, torch.gt, torch.ge:
            limit = host[0, 0, 0].item()
            assert torch.equal(compare(blocked, limit).cpu(), compare(host, limit))
        assert_close((blocked[0] @ host[1].T.npu()).cpu(), (host[0].float() @ host[1].T.float()).half())


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_convolutions_with_internal_formats(internal_formats, rank):
    convolve = getattr(F, f"conv{rank}d")
    operands = [torch.randn(2, 4, *[7] * rank), torch.randn(6, 2, *[3] * rank), torch.randn(6)]

    def results(device):
        leaves = [operand.detach().to(device).requires_grad_() for operand in operands]
        y = convolve(*leaves, stride=2, padding=1, groups=2)
        return [tensor.cpu() for tensor in (y, *torch.autograd.grad(y, leaves, y.detach()))]

    assert_close(results("npu"), results("cpu"), rtol=1e-4, atol=1e-3)
