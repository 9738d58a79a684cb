"""Layers, dropout and optimisers that the wheel asks for by name, against their formulas in F64."""

import copy
import os

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torch.testing import assert_close

pytestmark = pytest.mark.skipif("910" not in os.environ.get("FOOTHILL_SOC", ""), reason="a 950 has aclnn only")


def agree(on_device, on_host, *operands, tolerance=1e-4):
    """In every result, and in the gradient of every operand."""

    def results(function, convert):
        leaves = [convert(operand).detach().requires_grad_() for operand in operands]
        outputs = function(*leaves)
        outputs = [outputs] if torch.is_tensor(outputs) else list(outputs)
        grads = [convert(torch.arange(y.numel()).sin().reshape(y.shape)) for y in outputs]
        return [tensor.cpu().double() for tensor in (*outputs, *torch.autograd.grad(outputs, leaves, grads))]

    got, want = results(on_device, torch.Tensor.npu), results(on_host, torch.Tensor.double)
    assert_close(got, want, rtol=tolerance, atol=tolerance)


def randn(*shapes):
    return [torch.randn(shape) / 2 for shape in shapes]


@pytest.mark.parametrize("bias", [True, False])
def test_lstm_cell(bias):
    cell = torch.nn.LSTMCell(5, 3, bias)
    names = [name for name, _ in cell.named_parameters()]

    def step(x, h, c, *weights):
        return torch.func.functional_call(copy.deepcopy(cell), dict(zip(names, weights, strict=True)), (x, (h, c)))

    agree(step, step, *randn((4, 5), (4, 3), (4, 3)), *cell.parameters())


def lstm_steps(x, weight, bias, h, c, mask=None, backwards=False):
    ys, h, c = {}, h[0], c[0]
    for t in sorted(range(len(x)), reverse=backwards):
        i, f, g, o = (torch.cat([x[t], h], 1) @ weight + bias).chunk(4, 1)
        next_c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        active = 1 if mask is None else mask[t]
        ys[t] = active * o.sigmoid() * next_c.tanh()
        h, c = ys[t] + (1 - active) * h, active * next_c + (1 - active) * c
    return torch.stack([ys[t] for t in range(len(x))]), h, c


LSTM = (4, 2, 5), (8, 12), (12,), (1, 2, 3), (1, 2, 3)


def test_lstm():
    def on_device(x, weight, bias, h, c):
        options = True, 1, 0.0, True, False, False, False, False
        y, hs, cs, *_ = torch_npu.npu_lstm(x, weight, bias, x.new_empty(0), h, c, *options)
        return y, hs[-1], cs[-1]

    agree(on_device, lstm_steps, *randn(*LSTM))


@pytest.mark.parametrize("backwards", [False, True])
def test_lstm_of_unequal_sequences(backwards):
    mask = (torch.arange(4)[:, None] < torch.tensor([4, 2]))[..., None].expand(4, 2, 3).half()

    def on_device(x, weight, bias, h, c):
        options = True, 1, 0.0, True, False, False, True, backwards
        return torch_npu.npu_lstm_data(x, torch.tensor([2, 2, 1, 1]), weight, bias, mask.npu(), h, c, *options)[0]

    agree(on_device, lambda *operands: lstm_steps(*operands, mask.double(), backwards)[0], *randn(*LSTM))


def test_gru():
    def on_device(x, *rest):
        y, hs, *_ = torch_npu.npu_gru(x, *rest, x.new_zeros(()), True, 1, 0.0, True, False, False)
        return y, hs[-1:]

    def on_host(x, h, of_input, of_hidden, *biases):
        return torch.gru(x, h[None], [of_input.T, of_hidden.T, *biases], True, 1, 0.0, True, False, False)

    agree(on_device, on_host, *randn((4, 2, 5), (2, 3), (5, 9), (3, 9), (9,), (9,)))


def bits_of(mask):
    return (mask.cpu()[:, None] >> torch.arange(8) & 1).flatten()


def test_attention_between_its_projections():
    mask, kept = torch.randn(1, 16, 16, 32), torch.randint(256, (1024,), dtype=torch.uint8)

    def on_device(q, k, v, wq, wk, wv, wo, *biases):
        rest = kept.npu(), 16, 16, 32, 16, 0.5, True
        return torch_npu.npu_multi_head_attention(q, k, v, wq, wk, wv, mask.npu(), wo, *biases, *rest)[0]

    def on_host(q, k, v, wq, wk, wv, wo, bq, bk, bv, bo):
        q, k, v = (F.linear(*each).view(-1, 16, 16).transpose(0, 1) for each in ((q, wq, bq), (k, wk, bk), (v, wv, bv)))
        weights = (q @ k.mT / 4 + mask[0]).softmax(-1) * bits_of(kept).view(16, 16, 32) * 2
        return F.linear((weights @ v).transpose(0, 1).flatten(1), wo, bo)

    weights = [weight / 8 for weight in randn(*[(256, 256)] * 4)]
    agree(on_device, on_host, *randn((16, 256), (32, 256), (32, 256)), *weights, *randn(*[(256,)] * 4))


def test_dropout_by_a_given_mask():
    mask = torch.randint(256, (16,), dtype=torch.uint8)
    agree(
        lambda x: torch_npu.npu_dropout_do_mask(x, mask.npu(), 0.25)[0],
        lambda x: x * bits_of(mask)[:21].view(3, 7) / 0.75,
        torch.randn(3, 7),
    )


def test_dropout_after_softmax_draws_anew_in_each_call():
    x, added, grad = randn(*[(64, 100)] * 3)
    leaf, device = x.double().requires_grad_(), x.npu().requires_grad_()
    mask, weights, y = torch_npu.npu_dropout_with_add_softmax(device, added.npu(), 0.5, 0.25, -1)
    kept = mask.cpu()[:6400].view(64, 100)
    assert abs(kept.float().mean() - 0.75) < 0.03
    exact = (added + 0.5 * leaf).softmax(-1)
    want = exact * kept / 0.75
    got = weights, y, torch.autograd.grad(y, device, grad.npu())[0]
    assert_close([t.cpu() for t in got], [t.float() for t in (exact, want, torch.autograd.grad(want, leaf, grad)[0])])
    assert not torch.equal(torch_npu.npu_dropout_with_add_softmax(device, added.npu(), 0.5, 0.25, -1)[0], mask)


def test_dropout_by_bytes():
    x = torch.ones(4000).npu().requires_grad_()
    y = torch.ops.npu.dropout_with_byte_mask(x, 0.75, True)
    assert set(y.tolist()) == {0, 4}
    assert abs(y.mean().item() - 1) < 0.15
    assert torch.equal(torch.autograd.grad(y.sum(), x)[0], y)


def test_a_random_choice_is_among_the_true_elements():
    mask = torch.arange(60).reshape(6, 10) % 3 == 0
    everyone = mask.nonzero().tolist()
    draws = [torch_npu.npu_random_choice_with_mask(mask.npu(), 8, 1, 0) for _ in range(40)]
    assert all(valid.all() and len(places.cpu().unique(dim=0)) == 8 for places, valid in draws)
    assert torch.cat([places.cpu() for places, _ in draws]).unique(dim=0).tolist() == everyone
    places, valid = torch_npu.npu_random_choice_with_mask(mask.npu(), 70, 1, 0)
    assert (places.tolist(), valid.tolist()) == (everyone + [[0, 0]] * 50, [True] * 20 + [False] * 50)


@pytest.mark.parametrize(("most_norm", "step_size", "mode"), [(-1.0, None, 0), (2.0, None, 0), (16.0, 0.25, 1)])
def test_bert_adam(most_norm, step_size, mode):
    weights, first, second, grad = torch.randn(9), torch.randn(9), torch.rand(9), torch.randn(9)
    state = weights.npu(), first.npu(), second.npu()
    torch_npu.npu_bert_apply_adam(0.5, 0.75, 0.875, 0.125, grad.npu(), most_norm, 8.0, 0.25, step_size, mode, out=state)
    slope = grad.double() / (4 if most_norm == 2 else 1)
    first, second = 0.75 * first + slope / 4, 0.875 * second + slope**2 / 8
    weights = weights * (1 - 0.5 * 0.25) - (step_size or 0.5) * first / (second.sqrt() + 0.125)
    assert_close([tensor.cpu() for tensor in state], [weights.float(), first.float(), second.float()])


def test_adam_w():
    weights, grad = torch.randn(9), torch.randn(9)
    state = weights.npu(), torch.zeros(9).npu(), torch.zeros(9).npu()
    torch_npu.npu_apply_adam_w(1.0, 1.0, 0.5, 0.25, 0.5, 0.75, 0.125, grad.npu(), None, False, True, out=state)
    assert_close(state[0].cpu(), weights * 0.875 + 0.5 * grad / (grad.abs() + 0.125))


def test_cross_entropy_of_logits():
    labels = torch.rand(3, 5).softmax(1)
    agree(
        lambda x: torch_npu.npu_softmax_cross_entropy_with_logits(x, labels.npu()),
        lambda x: F.cross_entropy(x, labels.double(), reduction="none"),
        torch.randn(3, 5),
    )


@pytest.mark.parametrize("p", [1.0, 2.5, float("inf")])
def test_the_gradient_of_distances(p):
    agree(lambda a, b: torch.cdist(a, b, p), lambda a, b: torch.cdist(a, b, p), *randn((2, 3, 4), (2, 5, 4)))


def test_the_gradient_of_a_maximum():
    agree(lambda x: torch_npu.npu_max(x, 1)[0], lambda x: x.amax(1), torch.randn(2, 3, 4))


@pytest.mark.parametrize("rank", [2, 3])
def test_transposed_convolutions(rank):
    window = dict(padding=[1] * rank, output_padding=[1] * rank, stride=[2] * rank, dilation=[1] * rank, groups=2)
    operands = randn((2, 4, *[3] * rank), (4, 3, *[3] * rank), (6,))
    got = torch_npu.npu_convolution_transpose(*(operand.npu() for operand in operands), *window.values())
    assert_close(got.cpu(), getattr(F, f"conv_transpose{rank}d")(*map(torch.Tensor.double, operands), **window).float())


@pytest.mark.parametrize("kind", [0, 1])
def test_sequences_are_normalised_by_their_own_steps(kind):
    x, lengths = torch.randn(2, 3, 6), [6, 3]
    got = torch_npu.npu_normalize_batch(x.npu(), torch.tensor(lengths).int().npu(), kind).cpu()
    for ours, steps, length in zip(got, x.double(), lengths, strict=True):
        deviation, mean = torch.std_mean(steps[:, :length], (0, 1) if kind else 1, keepdim=True)
        assert_close(ours, ((steps - mean) / (deviation + 1e-5)).float())


@pytest.mark.parametrize(("has_offset", "scale", "offset"), [(False, 0.5, 0), (True, 0.25, -128)])
def test_the_search_for_a_quantiser_finds_the_one_that_loses_nothing(has_offset, scale, offset):
    # The upper percentile is half of the greatest value, and the factors are 1, 1.25 and so on to 2.75.
    data = torch.arange(256 if has_offset else 128) * scale
    given = data, data[:1], data[-1:], torch.tensor([len(data) // 2, len(data)]).int()
    got = torch_npu.npu_ifmr(*(tensor.clone().npu() for tensor in given), 0.99, 0.99, 1.0, 3.0, 0.25, has_offset)
    assert [result.item() for result in got] == [scale, offset]
