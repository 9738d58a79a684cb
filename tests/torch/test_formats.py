"""Blocked formats, which are labels, under each chip's name."""

import copy
import os

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torch import nn
from torch.testing import assert_close

IS_910B = "910" in os.environ.get("FOOTHILL_SOC", "")
on_a_910b = pytest.mark.skipif(not IS_910B, reason="on a 950 the wheel refuses most uses of a blocked tensor")
ND, NC1HWC0, FRACTAL_NZ = 2, 3, 29


@pytest.fixture
def internal_formats():
    torch.npu.config.allow_internal_format = True
    yield
    torch.npu.config.allow_internal_format = False


@on_a_910b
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


@pytest.mark.parametrize(("dtype", "width"), [(torch.float16, 16), (torch.float32, 16), (torch.int8, 32)])
def test_a_cast_there_and_back(internal_formats, dtype, width, tmp_path):
    host = torch.randint(100, (3, 15, 33)).to(dtype)
    blocked = torch_npu.npu_format_cast(host.npu(), FRACTAL_NZ)
    assert blocked.untyped_storage().nbytes() == 3 * 16 * (32 + width) * dtype.itemsize
    plain = torch_npu.npu_format_cast(blocked, ND)
    assert torch_npu.get_npu_format(plain) == ND
    assert torch.equal(plain.cpu(), host)
    assert torch.equal(blocked[:2].cpu(), host[:2])
    torch.save(blocked, tmp_path / "x.pt")
    assert torch.equal(torch.load(tmp_path / "x.pt").cpu(), host)
    assert torch.equal(blocked.copy_(torch_npu.npu_format_cast(plain + 1, FRACTAL_NZ)).cpu(), host + 1)
    if IS_910B:
        assert torch.equal(plain.copy_(blocked).cpu(), host + 1)
        assert torch.equal(blocked.copy_(host).cpu(), host)


@pytest.mark.skipif(IS_910B, reason="there the wheel casts the whole storage")
def test_a_slice_that_the_wheel_would_misread_is_refused():
    with pytest.raises(RuntimeError, match="where its storage does"):
        torch_npu.npu_format_cast(torch.ones(2, 16, 16).half().npu()[1], FRACTAL_NZ)


def test_a_blocked_weight_gives_the_same_product(internal_formats):
    x, weight = torch.randn(5, 40).half().npu(), torch.randn(24, 40).half().npu()
    assert torch.equal(F.linear(x, torch_npu.npu_format_cast(weight, FRACTAL_NZ)), F.linear(x, weight))
    assert torch.equal(x @ torch_npu.npu_format_cast(weight.T, FRACTAL_NZ), x @ weight.T)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_convolutions_with_internal_formats(internal_formats, rank):
    convolve = getattr(F, f"conv{rank}d")
    operands = [torch.randn(2, 4, *[7] * rank), torch.randn(6, 2, *[3] * rank), torch.randn(6)]

    def results(device):
        leaves = [operand.detach().to(device).requires_grad_() for operand in operands]
        y = convolve(*leaves, stride=2, padding=1, groups=2)
        return [tensor.cpu() for tensor in (y, *torch.autograd.grad(y, leaves, y.detach()))]

    assert_close(results("npu"), results("cpu"), rtol=1e-4, atol=1e-3)


class Applying(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = function


@on_a_910b
@pytest.mark.parametrize(
    ("rank", "layer"),
    [
        (1, nn.Sequential(nn.GELU("tanh"), nn.Conv1d(8, 8, 3, 2, 1), Applying(lambda x: x.mT + 1), nn.LayerNorm(8))),
        (1, nn.BatchNorm1d(8)),
        (2, nn.BatchNorm2d(8)),
        (2, nn.BatchNorm2d(8).eval()),
        (3, nn.BatchNorm3d(8)),
        (2, nn.GroupNorm(2, 8)),
        (2, nn.Conv2d(8, 8, 3, padding=(1, 2), padding_mode="reflect", groups=8)),
        (2, nn.Conv2d(8, 8, 3, padding=(1, 2), padding_mode="replicate")),
        (2, nn.ConvTranspose2d(8, 4, 3, 2, 1, 1)),
        *((2, layer) for layer in (nn.ReLU(), nn.LeakyReLU(0.25), nn.SiLU(), nn.Sigmoid(), nn.Tanh())),
        (2, nn.MaxPool2d((3, 2), 2, (1, 0))),
        (2, nn.AvgPool2d((3, 2), 2, (1, 0), count_include_pad=False)),
        (2, nn.AdaptiveAvgPool2d(1)),
        (2, nn.AdaptiveAvgPool2d((2, 3))),
        (2, nn.ConstantPad2d((1, -2, -1, 3), 0.5)),
        (1, nn.ConstantPad1d((2, 0), 0)),
        (2, nn.Upsample(scale_factor=(2, 3))),
        (2, Applying(lambda x: torch.cat([x, x * x], 1).mean(2))),
    ],
    ids=lambda each: each if isinstance(each, int) else type(each).__name__,
)
def test_layers_after_a_convolution_in_f16_whose_result_is_blocked(internal_formats, rank, layer):
    # Its weights copy the channels, so that both sides meet the same maxima and signs.
    first = getattr(nn, f"Conv{rank}d")(8, 8, 1, bias=False)
    nn.init.dirac_(first.weight)
    x = torch.randn(2, 8, *[6] * rank).half()
    model = copy.deepcopy(nn.Sequential(first, layer)).half()

    def results(device, dtype):
        moved, leaf = copy.deepcopy(model).to(device, dtype), x.to(device, dtype).requires_grad_()
        y = moved(leaf)
        grad = torch.arange(y.numel()).sin().view(y.shape).half().to(device, dtype)
        return [tensor.cpu().double() for tensor in (y, *torch.autograd.grad(y, [leaf, *moved.parameters()], grad))]

    assert_close(results("npu", torch.half), results("cpu", torch.double), rtol=5e-3, atol=3e-2)


@on_a_910b
def test_batch_norm_after_a_blocked_result_keeps_its_statistics(internal_formats):
    x, norm = torch.randn(2, 3, 4, 4) + 2, nn.BatchNorm2d(3)
    on_device = copy.deepcopy(norm).npu()
    assert_close(on_device(torch_npu.npu_format_cast(x.npu(), NC1HWC0)).cpu(), norm(x))
    assert_close(on_device.cpu().state_dict(), norm.state_dict())


def test_a_number_on_the_host_may_come_first_in_a_comparison():
    assert torch.ge(torch.tensor(2.0), torch.tensor([1.0, 2, 3]).npu()).tolist() == [True, True, False]
