import copy

import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def flat(results):
    return [results] if torch.is_tensor(results) else [tensor for part in results for tensor in flat(part)]


def expect_same_as_cpu(function, *tensors, module=None):
    """Compares the results, and the gradients of the tensors and of the module's parameters."""

    def outcomes(device):
        moved = copy.deepcopy(module or nn.Identity()).to(device)
        inputs = [tensor.detach().to(device).requires_grad_() for tensor in tensors]
        results = flat(function(moved, *inputs))
        grads = torch.autograd.grad(sum(result.sin().sum() for result in results), [*inputs, *moved.parameters()])
        return [tensor.detach().cpu() for tensor in (*results, *grads)]

    torch.testing.assert_close(outcomes("npu"), outcomes("cpu"), rtol=1e-4, atol=1e-4)


# On a 910B the wheel sends an LSTM to aclnnLSTM only if it has four parameters.
@pytest.mark.parametrize(
    "kind, options",
    [
        (nn.LSTM, {"batch_first": True}),
        (nn.LSTM, {"bias": False, "bidirectional": True}),
        (nn.LSTM, {"bias": False, "num_layers": 2}),
        (nn.GRU, {"bias": False}),
        (nn.GRU, {"num_layers": 2, "bidirectional": True, "batch_first": True}),
    ],
)
def test_layers(kind, options):
    expect_same_as_cpu(lambda layers, x: layers(x), torch.randn(7, 5, 6), module=kind(6, 20, **options))


def test_packed_lstm():
    lengths, x = [7, 4, 1], torch.randn(7, 3, 6)

    # x takes no gradient, since the wheel's gradient of packing forgets that it keeps the padding.
    def padded_results(layers, h, c):
        y, states = layers(pack_padded_sequence(x.to(h.device), lengths), (h, c))
        return pad_packed_sequence(y)[0], states

    expect_same_as_cpu(padded_results, *torch.randn(2, 2, 3, 20), module=nn.LSTM(6, 20, bias=False, bidirectional=True))


def test_packed_gru():
    # The wheel leaves this to PyTorch's own steps, which need the CPU's packing.
    def results(layers, x):
        y, h = layers(pack_padded_sequence(x.cpu(), [7, 4, 1]).to(x.device))
        return y.data, h

    expect_same_as_cpu(results, torch.randn(7, 3, 6), module=nn.GRU(6, 20, bidirectional=True))


def test_gru_cell():
    expect_same_as_cpu(lambda cell, x: cell(x[1], cell(x[0])), torch.randn(2, 5, 6), module=nn.GRUCell(6, 20))


def test_fused_lstm_cell():
    def step(cell, x, h, c):
        if x.is_cpu:
            return cell(x, (h, c))
        gates = x @ cell.weight_ih.T, h @ cell.weight_hh.T
        return torch.ops.aten._thnn_fused_lstm_cell(*gates, c, cell.bias_ih, cell.bias_hh)[:2]

    expect_same_as_cpu(step, torch.randn(5, 6), *torch.randn(2, 5, 20), module=nn.LSTMCell(6, 20))


@pytest.mark.parametrize("size", [64, 67])
def test_stft(size):
    def spectra(_, x):
        window = torch.hann_window(50).to(x.device)
        return torch.view_as_real(torch.stft(x, size, 16, 50, window, normalized=True, return_complex=True))

    expect_same_as_cpu(spectra, torch.randn(2, 300))
