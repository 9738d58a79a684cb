"""Layouts and sizes that have kernels of their own, beside PyTorch in F64."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu


def assert_agree(ours, theirs, inputs, dtype=torch.float32):
    """Compares the result and the gradient of each input."""
    found = []
    for function, device, computed in ((ours, "npu", dtype), (theirs, "cpu", torch.float64)):
        leaves = [x.to(dtype).to(device, computed).requires_grad_() for x in inputs]
        result = function(*leaves)
        pull = torch.randn(result.shape, generator=torch.Generator().manual_seed(1)).to(dtype)
        found.append([result, *torch.autograd.grad(result, leaves, pull.to(device, computed))])
    for got, want in zip(*found, strict=True):
        bound = 2 * torch.finfo(dtype).eps + 1e-5
        assert (got.detach().cpu().double() - want).abs().max() <= bound * want.abs().max()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_the_layer_norm_of_a_sum_with_both_outputs_used(dtype):
    def ours(x, y, weight, bias):
        normalised, _, _, total = torch_npu.npu_add_layer_norm(x, y, weight, bias, 1e-5, True)
        return torch.stack([normalised, total])

    def theirs(x, y, weight, bias):
        return torch.stack([F.layer_norm(x + y, (83,), weight, bias), x + y])

    assert_agree(ours, theirs, [torch.randn(300, 83), torch.randn(300, 83), torch.randn(83), torch.randn(83)], dtype)


def test_batch_norm_with_the_channels_last():
    def function(x, weight, bias):
        return F.batch_norm(x.permute(0, 3, 1, 2), None, None, weight, bias, True)

    assert_agree(function, function, [torch.randn(3, 13, 11, 37), torch.randn(37), torch.randn(37)])


@pytest.mark.parametrize("channels", [1, 3, 8, 9])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
def test_sampling_few_channels(channels, padding):
    def function(x, grid):
        return F.grid_sample(x, grid, padding_mode=padding, align_corners=False)

    grid = (torch.randint(-90, 90, (2, 41, 29, 2)) + 0.37) / 64
    assert_agree(function, function, [torch.randn(2, channels, 16, 8), grid])


@pytest.mark.parametrize("size", [(5, 4), (17, 13)])
def test_resizing_small_planes(size):
    def function(x):
        return F.interpolate(x, size, mode="bilinear")

    assert_agree(function, function, [torch.randn(3, 7, 10, 9)])


@pytest.mark.parametrize("mode", ["reflect", "replicate"])
def test_padding_three_axes(mode):
    def function(x):
        return F.pad(x, (2, 3, 0, 1, 3, 0), mode)

    assert_agree(function, function, [torch.randn(2, 3, 4, 5, 37)])


@pytest.mark.parametrize(("layer", "gates", "states"), [(torch.lstm, 4, 2), (torch.gru, 3, 1)])
def test_recurrences_with_packed_weights(layer, gates, states):
    width = 333

    def function(x, *weights):
        start = x.new_zeros(1, 7, width)
        return layer(x, [start] * 2 if states == 2 else start, weights, True, 1, 0.0, True, False, False)[0]

    weights = [torch.randn(gates * width, depth) / 16 for depth in (5, width)]
    assert_agree(function, function, [torch.randn(4, 7, 5), *weights, *torch.randn(2, gates * width)])
