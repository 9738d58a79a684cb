"""Operators that no model in these tests calls. Only the wheel can show that their arguments are in its order."""

import os

import pytest
import torch
import torch_npu


def plain_layer(x, phi, alpha, bias, gamma):
    n = x.shape[-2]
    rows = x.flatten(-2)
    mix = (rows * gamma.flatten()) @ phi.T * (rows.square().mean(-1, keepdim=True) + 0.125).rsqrt()
    pre, post, res = (mix * alpha.repeat_interleave(torch.tensor([n, n, n * n])) + bias).split([n, n, n * n], -1)
    res = res.unflatten(-1, (n, n)).softmax(-1) + 0.0625
    for axis in (-2, -1, -2):
        res = res / (res.sum(axis, keepdim=True) + 0.0625)
    output = ((pre.sigmoid() + 0.25)[..., None] * x).sum(-2).tanh()
    return res.mT @ x + 2 * post.sigmoid()[..., None] * output[..., None, :]


def fused_layer(x, phi, alpha, bias, gamma):
    read, post, res, *_ = torch_npu.npu_mhc_pre(
        x, phi, alpha, bias, gamma=gamma, norm_eps=0.125, hc_eps=0.25, out_flag=1
    )
    res = torch_npu.npu_mhc_sinkhorn(res, eps=0.0625, num_iters=2, out_flag=1)[0]
    return torch_npu.npu_mhc_post(x, res, read.tanh(), post)


@pytest.mark.skipif("910" in os.environ.get("FOOTHILL_SOC", ""), reason="only a 950 has hyper-connections")
def test_a_layer_with_hyper_connections():
    tensors = (
        torch.randn(2, 3, 4, 16).half(),
        torch.randn(24, 64) / 8,
        torch.rand(3),
        torch.randn(24),
        torch.rand(4, 16),
    )

    def outcomes(layer, move):
        inputs = [move(tensor).requires_grad_() for tensor in tensors]
        result = layer(*inputs)
        return [each.detach().cpu().double() for each in (result, *torch.autograd.grad(result.sin().sum(), inputs))]

    wanted = outcomes(plain_layer, torch.Tensor.double)
    torch.testing.assert_close(outcomes(fused_layer, lambda tensor: tensor.npu()), wanted, rtol=1e-2, atol=1e-2)


def test_coalesce():
    indices, values = torch.randint(3, (2, 20)), torch.randn(20, 5)
    got = torch.sparse_coo_tensor(indices.npu(), values.npu(), (3, 3, 5)).coalesce()
    wanted = torch.sparse_coo_tensor(indices, values, (3, 3, 5)).coalesce()
    torch.testing.assert_close((got.indices().cpu(), got.values().cpu()), (wanted.indices(), wanted.values()))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_hans_gives_back_what_it_took(dtype):
    x = torch.randn(32768).to(dtype)
    sizes = len(x) - len(x) // x.itemsize, 1024, 200000
    parts = [torch.empty(size, dtype=dtype, device="npu") for size in sizes]
    pdf = torch.empty(1, 256, dtype=torch.int32, device="npu")
    torch_npu.npu_hans_encode(x.npu(), True, False, out=(pdf, *parts))
    assert torch.equal(pdf.cpu()[0], x.view(torch.uint8)[x.itemsize - 1 :: x.itemsize].bincount(minlength=256))
    assert torch.equal(torch_npu.npu_hans_decode(*parts, pdf, False, out=torch.empty_like(x, device="npu")).cpu(), x)
