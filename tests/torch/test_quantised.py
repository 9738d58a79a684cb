"""torch_npu's quantisers feed its products, and the results stay near those of the floats."""

import os

import pytest
import torch
import torch.nn.functional as F
import torch_npu as npu

E4M3, E2M1, E8M0 = torch.float8_e4m3fn, npu.float4_e2m1fn_x2, npu.float8_e8m0fnu
NZ = 29
only_950 = pytest.mark.skipif("910" in os.environ.get("FOOTHILL_SOC", ""), reason="a 910B has no small floats")


def drawn(*shape, dtype=torch.bfloat16):
    return torch.randn(shape).to(dtype).npu()


def plain(tensor):
    return tensor.detach().cpu().double()


def expect_near(actual, expected, share=0.06):
    assert actual.shape == expected.shape
    assert (plain(actual) - plain(expected)).norm() < share * plain(expected).norm()


def swiglu(x):
    a, b = plain(x).chunk(2, -1)
    return F.silu(a) * b


def by_groups(x, weights, sizes):
    return torch.cat([rows @ matrix for rows, matrix in zip(plain(x).split(sizes), plain(weights), strict=True)])


def from_mx(codes, scales, axis=-1, source=292):
    return npu.npu_anti_mx_quant(codes, scales, axis=axis, dst_type=torch.float32, src_type=source)


def whole_columns(weights):
    codes, scales = npu.npu_dynamic_quant(weights.mT.contiguous())
    return codes.mT.contiguous(), scales


@pytest.fixture
def blocked_formats():
    torch.npu.config.allow_internal_format = True
    yield
    torch.npu.config.allow_internal_format = False


@only_950
@pytest.mark.parametrize(("dtype", "share"), [(E4M3, 0.06), (E2M1, 0.25)])
def test_mx_products(dtype, share):
    x, w = drawn(8, 96), drawn(16, 96)
    (a, of_a), (b, of_b) = (npu.npu_dynamic_mx_quant(side, dst_type=dtype) for side in (x, w))
    kinds = dict(x1_dtype=dtype, x2_dtype=dtype) if dtype == E2M1 else {}
    kinds |= dict(scale_dtype=E8M0, pertoken_scale_dtype=E8M0, group_sizes=[1, 1, 32], output_dtype=torch.float32)
    y = npu.npu_quant_matmul(a, b.mT, of_b.transpose(0, 1), pertoken_scale=of_a, **kinds)
    expect_near(y, plain(x) @ plain(w).mT, share)
    source = E2M1 if dtype == E2M1 else 292
    expect_near(y, plain(from_mx(a, of_a, source=source)) @ plain(from_mx(b, of_b, source=source)).mT, 1e-6)


@only_950
def test_mx_along_both_axes():
    x, gradient = drawn(40, 128), drawn(40, 64)
    leaf = plain(x).requires_grad_()
    (F.silu(leaf[:, :64]) * leaf[:, 64:]).backward(plain(gradient))
    codes, of_rows, of_columns = npu.npu_dynamic_block_mx_quant(x, dst_type=E4M3)
    for (across, of_across, down, of_down), expected in [
        (npu.npu_dynamic_mx_quant_with_dual_axis(x, dst_type=E4M3, scale_alg=1), x),
        ((codes, of_rows, codes, of_columns), x),
        (npu.npu_swiglu_mx_quant_with_dual_axis(x), swiglu(x)),
        (npu._npu_swiglu_backward_mx_quant_with_dual_axis(x, gradient, dst_type=E4M3), leaf.grad),
    ]:
        expect_near(from_mx(across, of_across), expected)
        expect_near(from_mx(down, of_down, 0), expected)


@only_950
def test_mx_after_other_steps():
    x, other, gamma, turn = drawn(4, 128), drawn(4, 128), drawn(128), drawn(32, 32)
    norm = F.rms_norm(plain(x), (128,), plain(gamma))
    expect_near(from_mx(*npu.npu_rms_norm_dynamic_mx_quant(x, gamma, dst_type=E4M3)[:2]), norm)
    codes, total, scales, _ = npu.npu_add_rms_norm_dynamic_mx_quant(x, other, gamma, dst_type=E4M3)
    expect_near(total, x + other, 1e-6)
    expect_near(from_mx(codes, scales), F.rms_norm(plain(total), (128,), plain(gamma)))
    expect_near(from_mx(*npu.npu_swiglu_mx_quant(x, activate_left=True, dst_type=E4M3, scale_alg=1)), swiglu(x))
    turned = (plain(x).view(-1, 32) @ plain(turn)).view(4, 128)
    expect_near(from_mx(*npu.npu_rotate_quant(x, turn, dst_dtype=E4M3)), turned)


@only_950
def test_products_of_blocks():
    x, w = drawn(4, 200), drawn(200, 130)
    a, of_a = npu.npu_dynamic_block_quant(x, dst_type=E4M3)
    b, of_b = npu.npu_dynamic_block_quant(w, dst_type=E4M3, row_block_size=128)
    y = npu.npu_quant_matmul(a, b, of_b, pertoken_scale=of_a, group_sizes=[1, 128, 128], output_dtype=torch.float32)
    expect_near(y, plain(x) @ plain(w))
    codes, peak = npu.npu_quant_max(x, torch.tensor([4.0]).npu(), dst_dtype=E4M3)
    expect_near(codes, plain(x) * 4)
    assert peak.item() == x.abs().max().item()


@only_950
def test_gradients_of_weights_accumulate():
    x, gradient, ends = drawn(140, 8), drawn(140, 16), torch.tensor([5, 140]).npu()
    parts = torch.stack(
        [a.mT @ b for a, b in zip(plain(x).split([5, 135]), plain(gradient).split([5, 135]), strict=True)]
    )
    mx = dict(x1_scale_dtype=E8M0, x2_scale_dtype=E8M0)
    (a, of_a), (b, of_b) = (npu.npu_grouped_dynamic_mx_quant(side, ends.int(), dst_type=E4M3) for side in (x, gradient))
    ones = torch.ones(2, 8, 16).npu()
    expect_near(npu.npu_add_quant_gmm(ones, a.mT, b, of_b, ends, x1_scale=of_a.transpose(0, 1), **mx), parts + 1)
    (a, of_a), (b, of_b) = (npu.npu_dynamic_mx_quant(side, axis=0, dst_type=E4M3) for side in (x, gradient))
    total = npu.npu_add_quant_matmul(
        ones[0], a.mT, b, of_b, x1_scale=of_a.transpose(0, 1), group_sizes=[1, 1, 32], **mx
    )
    expect_near(total, parts.sum(0) + 1)
    codes, scales = npu.npu_grouped_dynamic_block_quant(x, ends.int(), dst_type=E4M3, row_block_size=128)
    expect_near(plain(codes) * plain(scales).repeat_interleave(torch.tensor([5, 128, 7]), 0), x)


def test_experts_in_eight_bits():
    x, up, down, sizes = drawn(6, 64), drawn(2, 64, 64) / 8, drawn(2, 32, 32), [2, 4]
    ends, tokens, logits = torch.tensor([2, 6]).npu(), torch.tensor([0, 2, 1, 0, 2, 1]), drawn(6, dtype=torch.float32)
    (a, of_a), (b, of_b), (c, of_c) = npu.npu_dynamic_quant(x), whole_columns(up), whole_columns(down)
    hidden = swiglu(by_groups(x, up, sizes))
    codes, scales, _ = npu.npu_grouped_matmul_swiglu_quant(a, b, ends, of_b, of_a)
    expect_near(plain(codes) * plain(scales)[:, None], hidden, 0.03)
    again = npu.npu_grouped_matmul_swiglu_quant_v2(a, [b], [of_b], of_a, ends, dequant_dtype=torch.float32)
    assert torch.equal(again[0], codes)
    shared = drawn(2, 32)
    routing = dict(logit=logits, row_index=tokens.npu(), output_bs=3, group_list_type=0)
    routing |= dict(shared_input=shared, shared_input_weight=4.0, shared_input_offset=1)
    y = npu.npu_grouped_matmul_finalize_routing(codes, c, ends, scale=of_c, pertoken_scale=scales, **routing)
    start = F.pad(plain(shared) * 4, (0, 0, 1, 0))
    expect_near(y, start.index_add(0, tokens, by_groups(hidden, down, sizes) * plain(logits)[:, None]), 0.03)


def test_other_products_in_eight_bits():
    x, w = drawn(6, 32, dtype=torch.float16), drawn(2, 32, 16, dtype=torch.float16)
    (a, of_a), (b, of_b) = npu.npu_dynamic_quant(x), whole_columns(w)
    expect_near(npu.npu_quant_matmul_gelu(a, b[0], of_a, of_b[0]), F.gelu(plain(x) @ plain(w[0])), 0.03)
    expect_near(npu.npu_quant_matmul_dequant(x, b[0].mT, of_b[0]), plain(x) @ plain(w[0]), 0.03)
    grouped = npu.npu_quant_grouped_matmul_dequant(x, b.mT, of_b, torch.tensor([2, 6]).npu())
    expect_near(grouped, by_groups(x, w, [2, 4]), 0.03)


def test_kronecker_codes():
    x, left, right = drawn(2, 4, 8), drawn(4, 4), drawn(8, 8)
    words, scales = npu.npu_kronecker_quant(x, left, right)
    codes = (words.cpu() << torch.arange(28, -1, -4, dtype=torch.int32)) >> 28
    expect_near(codes * plain(scales)[:, None, None], plain(left) @ plain(x) @ plain(right), 0.2)


@only_950
def test_permuted_product_and_convolution():
    x, w = drawn(3, 2, 64), drawn(2, 64, 16)
    (a, of_a), (b, of_b) = (
        npu.npu_dynamic_mx_quant(x, dst_type=E4M3),
        npu.npu_dynamic_mx_quant(w, axis=1, dst_type=E4M3),
    )
    scales = dict(x1_scale=of_a.view(torch.float8_e8m0fnu), x2_scale=of_b.view(torch.float8_e8m0fnu))
    y = npu.npu_transpose_quant_batchmatmul(a, b, torch.bfloat16, group_sizes=[0, 0, 32], **scales)
    expect_near(y, torch.einsum("mbk,bkn->mbn", plain(x), plain(w)))

    image, taps = torch.randint(-9, 9, (1, 2, 5, 6)), torch.randint(-9, 9, (3, 2, 3, 3))
    halves = npu.npu_trans_quant_param(torch.full((3,), 0.5).npu())
    y = npu.npu_quant_conv2d(
        image.char().npu(), taps.char().npu(), halves, [2, 1], [1, 0], [1, 2], output_dtype=torch.half
    )
    expect_near(y, F.conv2d(image.double(), taps.double(), None, (2, 1), (1, 0), (1, 2)) / 2, 1e-3)


def test_sum_of_a_batch(blocked_formats):
    a, b = torch.randint(-9, 9, (2, 3, 32)), torch.randint(-9, 9, (2, 32, 32))
    of_a, of_b = drawn(2, 3, dtype=torch.float32), drawn(32)
    y = npu.npu_quant_matmul_reduce_sum(
        a.char().npu(), npu.npu_format_cast(b.char().npu(), NZ), x1_scale=of_a, x2_scale=of_b
    )
    expect_near(y, ((a @ b) * plain(of_a)[..., None] * plain(of_b)).sum(0), 0.01)


@only_950
def test_two_levels_of_scales(blocked_formats):
    x, w = drawn(4, 1024), drawn(32, 1024)
    (a, coarse_a, fine_a), (b, coarse_b, fine_b) = (npu.npu_dynamic_dual_level_mx_quant(side) for side in (x, w))
    y = npu.npu_dual_level_quant_matmul(a, npu.npu_format_cast(b, NZ), coarse_a, coarse_b.mT, fine_a, fine_b)
    expect_near(y, plain(x) @ plain(w).mT, 0.25)
