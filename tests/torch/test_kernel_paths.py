"""Layouts and sizes that have kernels of their own, beside PyTorch in F64."""

import os

import pytest
import torch
import torch.nn.functional as F
import torch_npu

DILATION = 1 if "910" in os.environ.get("FOOTHILL_SOC", "") else 2  # of a max pool, which a 910B refuses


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


@pytest.mark.parametrize(
    ("image", "weight", "options"),
    [
        ((2, 16, 5, 6, 7), (12, 16, 3, 3, 3), {"padding": 1}),
        ((3, 18, 13, 12), (8, 9, 3, 2), {"stride": (1, 2), "dilation": (2, 3), "padding": 2, "groups": 2}),
        ((9, 5, 9, 14), (7, 5, 2, 3), {"stride": 2, "padding": (0, 1)}),
        ((1, 11, 40), (5, 11, 4), {"stride": 3}),
    ],
)
def test_convolutions_with_short_rows_of_results(image, weight, options):
    def function(x, w):
        return getattr(F, f"conv{x.dim() - 2}d")(x, w, **options)

    assert_agree(function, function, [torch.randn(image), torch.randn(weight)])


@pytest.mark.parametrize(
    ("pool", "numbers"),
    [(F.max_pool1d, (3, 2, 1, DILATION)), (F.avg_pool1d, (4,)), (F.avg_pool1d, (3, 7, 1))],
)
def test_pooling_long_lines(pool, numbers):
    def function(x):
        return pool(x, *numbers)

    assert_agree(function, function, [torch.randn(1, 19, 9001)])


def test_unfolding_many_planes():
    def function(x):
        return F.unfold(x, (3, 2), dilation=(1, 2), padding=(2, 1), stride=(2, 1))

    assert_agree(function, function, [torch.randn(2, 9, 11, 8)])


@pytest.mark.parametrize("width", [16, 24, 200])
def test_the_layer_norm_of_short_rows(width):
    def function(x, weight, bias):
        return F.layer_norm(x, (width,), weight, bias)

    assert_agree(function, function, [torch.randn(7, 43, width), torch.randn(width), torch.randn(width)])


def test_the_spectra_of_a_batch():
    x, window = torch.randn(3, 1000), torch.hann_window(60)
    got, want = (
        torch.stft(x.to(*place), 60, window=window.to(*place), return_complex=True).cpu()
        for place in (("npu",), ("cpu", torch.float64))
    )
    assert (got - want).abs().max() <= 1e-6 * want.abs().max()


@pytest.mark.parametrize("dtype", [torch.float32, torch.int64])
def test_the_first_greatest_of_short_rows(dtype):
    for width in (1, 2, 3, 5, 10, 16, 17, 63, 64, 65, 100):
        x = torch.randint(-width, 2, (50, width)).to(dtype)
        if dtype.is_floating_point:
            x[torch.rand(x.shape) < 0.01] = torch.nan
        assert torch.equal(x.npu().argmax(1).cpu(), x.argmax(1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("maximize", [False, True])
def test_a_fused_step_of_adamw(dtype, maximize):
    settings = {"lr": 0.25, "beta1": 0.75, "beta2": 0.875, "weight_decay": 0.125, "eps": 2**-10}
    given = [[torch.rand(shape).to(dtype) for shape in ((5,), (37, 1001), (9, 7))] for _ in range(4)]
    found = []
    for place in (("npu", dtype), ("cpu", torch.float64)):
        lists = [[x.to(*place, copy=True) for x in each] for each in given]
        for each in lists:
            each[2] = each[2].T
        steps = [torch.tensor(3.0, device=place[0])] * 3
        torch._fused_adamw_(*lists, [], steps, amsgrad=False, maximize=maximize, **settings)
        found.append([x.cpu().double() for each in lists for x in each])
    torch.testing.assert_close(*found, rtol=torch.finfo(dtype).eps, atol=1e-6)


def test_factorising_matrices_of_several_blocks():
    a = torch.randn(2, 150, 131)
    square = a.mT @ a / 131 + torch.eye(131)
    u, s, vh = (x.cpu() for x in torch.linalg.svd(a.npu(), full_matrices=False))
    torch.testing.assert_close(u * s[:, None] @ vh, a, rtol=0, atol=1e-4)
    torch.testing.assert_close(square.npu().inverse().cpu(), square.inverse(), rtol=0, atol=1e-5)
    for x in (a, a.mT, square):
        q, r = (each.cpu() for each in torch.linalg.qr(x.npu()))
        torch.testing.assert_close(q @ r, x, rtol=0, atol=1e-4)
        torch.testing.assert_close(q.mT @ q, torch.eye(131).expand(2, -1, -1), rtol=0, atol=1e-5)


@pytest.mark.parametrize("dim", [0, 1])
def test_sums_that_skip_nan(dim):
    x = torch.randint(-99, 99, (70, 173)).float()
    x[torch.rand(x.shape) < 0.3] = torch.nan
    assert torch.equal(x.npu().nansum(dim).cpu(), x.nansum(dim))


@pytest.mark.parametrize("width", [256, 288, 301, 449])
def test_a_slope_for_each_short_plane(width):
    assert_agree(F.prelu, F.prelu, [torch.randn(3, 7, width), torch.randn(7)])


def test_the_singular_values_of_awkward_matrices():
    turn = torch.linalg.qr(torch.randn(86, 86)).Q
    for a in (torch.ones(86, 86), torch.ones(86, 86).triu(), turn, turn * torch.logspace(0, -12, 86)):
        u, s, vh = (x.cpu() for x in torch.linalg.svd(a.npu()))
        torch.testing.assert_close(u * s @ vh, a, rtol=0, atol=1e-5)
        torch.testing.assert_close(s, torch.linalg.svdvals(a.double()).float(), rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("width", [2, 3, 4, 8])
@pytest.mark.parametrize("dtype", [torch.uint8, torch.float16, torch.float32])
def test_picking_short_rows(width, dtype):
    x, rows = torch.randint(200, (3, 900, width)).to(dtype), torch.randint(-900, 900, (9001,))
    assert torch.equal(x.npu()[:, rows.npu()].cpu(), x[:, rows])


def test_padding_many_planes():
    x = torch.randn(2, 37, 60, 61)
    assert torch.equal(F.pad(x.npu(), (1, 2, 3, 0), value=5).cpu(), F.pad(x, (1, 2, 3, 0), value=5))
