"""Shapes, reductions, products and control flow."""

import os

import kernels
import pytest
import torch
import triton
import triton.language as tl
from launching import assert_same, run
from triton.language.extra.cann import extension


@pytest.mark.every_chip
def test_the_examples():
    x, (weight, bias) = torch.randn(7, 1000), torch.randn(2, 1000)
    assert_same(kernels.add(x.npu(), x.flip(0).npu()).cpu(), x + x.flip(0))
    assert_same(kernels.softmax(x.npu()).cpu(), x.softmax(1), 1e-6)
    normalised = kernels.layer_norm(x.npu(), weight.npu(), bias.npu())
    assert_same(normalised.cpu(), torch.layer_norm(x, (1000,), weight, bias), 1e-5)
    a, b = torch.randint(-4, 5, (150, 300)).half(), torch.randint(-4, 5, (300, 130)).half()
    assert_same(kernels.matmul(a.npu(), b.npu()).cpu(), a.float() @ b.float())


@triton.jit
def reshaping(a, places, out):
    flat = tl.arange(0, 64)
    x = tl.load(a + flat)
    even, odd = tl.split(x.reshape(32, 2))
    tl.store(out + flat, x.reshape(2, 4, 8).permute(2, 0, 1).reshape(64))
    tl.store(out + 64 + flat, tl.join(odd, even).reshape(64))
    tl.store(out + 128 + flat, tl.gather(x, tl.load(places + flat), 0))


def test_shapes():
    x, places = torch.randn(64), torch.randperm(64).int()
    *_, got = run(reshaping, x, places, torch.zeros(192))
    assert_same(
        got, torch.cat([x.view(2, 4, 8).permute(2, 0, 1).flatten(), x.view(32, 2).flip(1).flatten(), x[places]])
    )


@triton.jit
def slicing(a, out, row):
    square = tl.arange(0, 8)[:, None] * 8 + tl.arange(0, 8)[None, :]
    x = tl.load(a + square)
    part = extension.extract_slice(x, (row, 0), (2, 8), (1, 1))
    tl.store(out + square, extension.insert_slice(x, -part, (5, 0), (2, 8), (1, 1)) + x)
    tl.store(out + 64 + square, extension.sort(x, 1, True))
    tl.store(out + 128 + square, extension.flip(x, 1) + extension.get_element(x, (row, 3)))


def test_ascends_slices_and_sorts():
    x = torch.randn(8, 8)
    _, got = run(slicing, x, torch.zeros(3, 8, 8), 2)
    inserted = x.slice_scatter(-x[2:4], 0, 5, 7)
    assert_same(got, torch.stack([inserted + x, x.sort(1, True).values, x.flip(1) + x[2, 3]]))


@triton.jit
def compose(scale, shift, later_scale, later_shift):
    return scale * later_scale, shift * later_scale + later_shift


@triton.jit
def folds(a, b, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    rows, columns = tl.arange(0, ROWS), tl.arange(0, COLUMNS)
    grid = rows[:, None] * COLUMNS + columns[None, :]
    x, signs = tl.load(a + grid), tl.load(b + grid)
    tl.store(out + grid, tl.cumsum(x, 0))
    tl.store(out + ROWS * COLUMNS + grid, tl.associative_scan((signs, x), 1, compose)[1])
    out += 2 * ROWS * COLUMNS
    tl.store(out + columns, tl.sum(x, 0))
    tl.store(out + COLUMNS + rows, tl.sum(x, 1))
    tl.store(out + COLUMNS + ROWS + rows, tl.min(x, 1))
    tl.store(out + COLUMNS + 2 * ROWS + rows, tl.argmax(x, 1))


@pytest.mark.parametrize("rows, columns", [(4, 8), (3, 37), (2, 300)])
def test_reductions_and_scans(rows, columns):
    x, signs = torch.randint(-50, 50, (rows, columns)).float(), torch.randint(0, 2, (rows, columns)) * 2.0 - 1
    *_, got = run(folds, x, signs, torch.zeros(2 * rows * columns + columns + 3 * rows), rows, columns)
    recurrence = x.clone()
    for column in range(1, columns):
        recurrence[:, column] += recurrence[:, column - 1] * signs[:, column]
    wanted = (x.cumsum(0), recurrence, x.sum(0), x.sum(1), x.amin(1), x.argmax(1))
    assert_same(got, torch.cat([w.flatten() for w in wanted]))


@triton.jit
def better(value, index, other, other_index):
    wins = (value > other) | ((value == other) & (index < other_index))
    return tl.where(wins, value, other), tl.where(wins, index, other_index)


@triton.jit
def labelled_maximum(values, labels, bins):
    offsets = tl.arange(0, 64)
    given = tl.load(labels + offsets)
    tl.store(bins + tl.arange(0, 8), tl.histogram(given % 8, 8))
    tl.store(labels, tl.reduce((tl.load(values + offsets), given), 0, better)[1])


def test_a_reduction_keeps_the_indices_that_it_is_given():
    values, labels = torch.randn(64), torch.randint(100, 200, (64,)).int()
    _, got, bins = run(labelled_maximum, values, labels, torch.zeros(8).int())
    assert got[0] == labels[values.argmax()]
    assert_same(bins, (labels % 8).bincount(minlength=8))


@triton.jit
def products(a, b, c):
    square = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    x, y, addend = tl.load(a + square), tl.load(b + square), tl.load(c + square)
    tl.store(c + square, tl.dot(x, y.T, addend, out_dtype=addend.dtype) + addend)


@pytest.mark.parametrize("dtype, sums", [(torch.bfloat16, torch.float32), (torch.int8, torch.int32)])
def test_a_product_leaves_its_addend_alone(dtype, sums):
    a, b, c = torch.randint(-100, 100, (3, 32, 32))
    *_, got = run(products, a.to(dtype), b.to(dtype), c.to(sums))
    assert_same(got, a @ b.T + 2 * c)


@triton.jit
def in_hf32(a, b, c):
    places = tl.arange(0, 256).reshape(16, 16)
    tl.store(c + places, tl.dot(tl.load(a + places), tl.load(b + places), input_precision="hf32"))


@pytest.mark.every_chip
def test_hf32_rounds_the_factors_under_a_profile():
    """A 910B keeps 11 bits of the fraction, and ties go away from zero."""
    fine = torch.diag(-1 - torch.arange(16) / 2**13)
    rounded = torch.diag(-1 - (torch.arange(16) + 2) // 4 / 2**11)
    wanted = rounded if os.environ.get("FOOTHILL_SOC") == "Ascend910B3" else fine
    assert_same(run(in_hf32, fine, torch.eye(16), torch.zeros(16, 16))[2], wanted)
    assert_same(run(in_hf32, torch.eye(16), fine, torch.zeros(16, 16))[2], wanted)


@triton.jit
def scaled_product(a, a_scales, b, b_scales, c, FORMAT: tl.constexpr, BYTES: tl.constexpr):
    rows, depth, groups = tl.arange(0, 32), tl.arange(0, BYTES), tl.arange(0, 2)
    x, y = tl.load(a + rows[:, None] * BYTES + depth[None, :]), tl.load(b + depth[:, None] * 32 + rows[None, :])
    scales = rows[:, None] * 2 + groups[None, :]
    total = tl.dot_scaled(x, tl.load(a_scales + scales), FORMAT, y, tl.load(b_scales + scales), FORMAT)
    tl.store(c + rows[:, None] * 32 + rows[None, :], total)


def test_a_scaled_product_of_four_bits():
    codes, scales = torch.randint(0, 16, (2, 32, 64)), torch.randint(125, 130, (2, 32, 2))
    a, b = (codes[..., ::2] + 16 * codes[..., 1::2]).to(torch.uint8)
    a_scales, b_scales = scales.to(torch.uint8)
    *_, got = run(scaled_product, a, a_scales, b.T.contiguous(), b_scales, torch.zeros(32, 32), "e2m1", 32)
    magnitudes = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6])
    x, y = torch.cat([magnitudes, -magnitudes])[codes] * (scales - 127.0).exp2().repeat_interleave(32, 2)
    assert_same(got, x @ y.T)


@triton.jit
def wandering(x, out, limit):
    program = tl.program_id(0) + 2 * tl.program_id(1) + 4 * tl.program_id(2)
    offsets = tl.arange(0, 256)
    if program > 3:
        if program == 5:
            return
        limit = tl.load(x + 256)
    a, b = tl.load(x + offsets), tl.zeros((256,), tl.int32)
    for turn in range(program):
        if turn % 3 == 2:
            a = -a
        a, b = a + b, a
    steps, n = 0, program + limit
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    tl.store(out + program * 256 + offsets, a - 2 * b + steps * tl.num_programs(2))


def test_loops_branches_and_an_early_return():
    x = torch.randint(-9, 9, (256,)).int()
    _, got = run(wandering, torch.cat([x, torch.tensor([20]).int()]), torch.zeros(12, 256).int(), 20, grid=(2, 2, 3))
    collatz = [7, 7, 15, 15, 10, 23, 10, 111, 18, 18, 18, 106]  # the steps from 20 on
    for program, steps in enumerate(collatz):
        a, b = x, torch.zeros_like(x)
        for turn in range(program):
            a = -a if turn % 3 == 2 else a
            a, b = a + b, a
        assert_same(got[program], (a - 2 * b + 3 * steps) * (program != 5))


@triton.jit
def tally(x, places, sums, extremes):
    offsets = tl.program_id(0) * 4096 + tl.arange(0, 4096)
    values = tl.load(x + offsets)
    tl.atomic_add(sums + tl.load(places + offsets), values, values != 3)
    tl.atomic_max(extremes, tl.max(values, 0))
    tl.atomic_min(extremes + 1, tl.min(values, 0))


def test_atomics_lose_no_update():
    x, places = torch.randint(-20, 20, (32 * 4096,)).float(), torch.randint(0, 5, (32 * 4096,)).int()
    *_, sums, extremes = run(tally, x, places, torch.zeros(5), torch.zeros(2), grid=(32,))
    assert_same(sums, torch.zeros(5).index_add(0, places, x * (x != 3)))
    assert extremes.tolist() == [19, -20]


@triton.jit
def in_reverse_order(turn, out):
    program = tl.program_id(0)
    while tl.atomic_cas(turn, program, program) != program:
        pass
    tl.store(out, tl.load(out) * 10 + program)
    tl.atomic_xchg(turn, program - 1)


def test_a_program_may_wait_for_a_later_one():
    _, got = run(in_reverse_order, torch.tensor([5]).int(), torch.zeros(1).int(), grid=(6,))
    assert got == 543210


@triton.jit
def indexed(x, rows, places, out):
    side = tl.arange(0, 8)
    square = side[:, None] * 8 + side[None, :]
    ids, each = tl.load(rows + side), tl.load(places + square)
    selected = extension.index_select_simd(x, 0, ids, (16, 8), (-1, 0), (-1, 8))
    tl.store(out + square, selected)
    tl.store(out + 64 + square, extension.gather_out_to_ub(x, each, 16, 0, (8, 1), (8, 8), (0, 0)))
    extension.index_put(out + 128, ids, selected, 0, 16, (8, 6), (0, 0), (8, 1))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_ascends_indexed_accesses():
    x, rows, places = torch.randn(16, 8), torch.randperm(16)[:8], torch.randint(0, 16, (8, 8))
    *_, got = run(indexed, x, rows.int(), places.int(), torch.zeros(32, 8))
    put = torch.zeros(16, 8)
    put[rows, :6] = x[rows, :6]
    assert_same(got, torch.cat([x[rows], x.gather(0, places), put]))
