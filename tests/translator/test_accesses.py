"""Loads and stores: masks, strides, overlaps, large results and idle programs."""

import pytest
import torch
import triton
import triton.language as tl
from launching import assert_same, run


@triton.jit(do_not_specialize=["stride", "period"])
def masked_copy(x, masks, out, stride, period):
    rows, columns = tl.arange(0, 4)[:, None], tl.arange(0, 32)[None, :]
    mask = tl.load(masks + rows * 32 + columns) != 0
    loaded = tl.load(x + rows * 64 + columns % period * stride, mask, other=-1.0)
    tl.store(out + rows * 32 + columns, loaded)
    tl.store(out + 128 + rows * 32 + columns, loaded + 1, mask & (rows != 2))


@pytest.mark.parametrize("stride, period", [(1, 32), (2, 32), (0, 32), (1, 20)])
def test_any_mask_and_any_stride(stride, period):
    x, columns = torch.randn(4, 64), torch.arange(32)
    stretches = [columns >= 0, columns < 0, columns < 9, columns > 20, (columns > 3) & (columns < 30), columns == 31]
    for mask in [*stretches, columns % 2 == 0, columns != 7, torch.rand(4, 32) < 0.5, torch.ones(4, 32).tril(5) > 0]:
        mask = mask.expand(4, 32)
        *_, got = run(masked_copy, x, mask.int(), torch.zeros(2, 4, 32), stride, period)
        loaded = torch.where(mask, x[:, columns % period * stride], -1)
        assert_same(got[0], loaded)
        assert_same(got[1], torch.where(mask & (torch.arange(4)[:, None] != 2), loaded + 1, 0))


@triton.jit(do_not_specialize=["count"])
def with_others(x, out, count):
    rows, columns = tl.arange(0, 2)[:, None], tl.arange(0, 16)[None, :]
    places = rows * 16 + columns
    tl.store(out + places, tl.load(x + places, columns < count, other=(-1 - rows).to(x.dtype.element_ty)))
    tl.store(out + 32 + places, tl.load(x + places, columns < count, other=(-1 - columns).to(x.dtype.element_ty)))


@pytest.mark.parametrize("dtype", [torch.int8, torch.bfloat16, torch.int64])
def test_what_stands_in_for_a_masked_lane_may_vary(dtype):
    x, columns = torch.arange(32).view(2, 16).to(dtype), torch.arange(16)
    for count in (0, 5, 16):
        _, got = run(with_others, x, torch.zeros(2, 2, 16, dtype=dtype), count)
        assert_same(got[0], torch.where(columns < count, x, torch.tensor([[-1], [-2]])))
        assert_same(got[1], torch.where(columns < count, x, -1 - columns))


@triton.jit(do_not_specialize=["start", "low", "high"])
def between(x, out, start, low, high):
    lanes = tl.arange(0, 256)
    counter = start + lanes
    tl.store(out + lanes, tl.load(x + lanes, (low <= counter) & (counter < high), other=-1.0))
    tl.store(out + 256 + lanes, tl.load(x + lanes, (counter > low) & (counter <= high), other=-1.0))


def test_masks_that_are_bounds():
    x = torch.randn(256)
    for start, low, high in [(0, 0, 256), (0, -1, 255), (5, 0, 200), (0, 7, 8), (0, 9, 3), (-300, 0, 9), (7, 262, 999)]:
        _, got = run(between, x, torch.zeros(2, 256), start, low, high)
        counter = start + torch.arange(256)
        masks = torch.stack([(low <= counter) & (counter < high), (counter > low) & (counter <= high)])
        assert_same(got, torch.where(masks, x, -1))
    _, got = run(between, x, torch.zeros(2, 256), 2**31 - 100, -(2**31), 0)  # the counter wraps
    assert_same(got[0], torch.where(torch.arange(256) >= 100, x, -1))


@triton.jit(do_not_specialize=["first", "count"])
def widen_and_copy(x, wide, same, first, count):
    offsets = tl.program_id(0) * 2048 + tl.arange(0, 2048)
    mask = (offsets >= first) & (offsets < count)
    tl.store(wide + offsets, tl.load(x + offsets, mask).to(tl.int64) * 3, mask)
    tl.store(same + offsets, tl.load(x + offsets), mask)


@pytest.mark.parametrize("start, first, spare", [(0, 0, 0), (1, 5, 2040), (3, 2000, 77)])
def test_results_that_outgrow_the_cache(start, first, spare):
    programs = 1600
    x = torch.randint(-999, 999, (programs * 2048,), dtype=torch.int16)
    wide, same = (torch.full((len(x) + 8,), 7, dtype=dtype).npu() for dtype in (torch.int64, torch.int16))
    count = len(x) - spare
    widen_and_copy[(programs,)](x.npu(), wide[start:], same[start:], first, count, block_batching_factor=1)
    for got, factor in ((wide, 3), (same, 1)):
        wanted = torch.full_like(got, 7, device="cpu")
        wanted[start + first : start + count] = x[first:count] * factor
        assert torch.equal(got.cpu(), wanted)


@triton.jit(do_not_specialize=["count"])
def by_cores(x, doubled, sums, limits, count):
    """As for a chip: each program takes two turns of four rows, and the last may have none."""
    columns = tl.arange(0, 32)[None, :]
    rows = tl.program_id(0) * 8 + tl.arange(0, 4)[:, None]
    for _ in range(2):
        limit = tl.load(limits + tl.program_id(0))
        values = tl.load(x + rows * 32 + columns, rows < count, other=1.0)
        tl.store(doubled + rows * 32 + columns, values * 2, (rows < count) & (columns < 30))
        tl.store(sums + rows, tl.sum(values, 1, keep_dims=True), rows >= limit)
        rows += 4


@triton.jit
def masked_by_what_it_stored(x, out):
    rows, columns = tl.arange(0, 4)[:, None], tl.arange(0, 16)[None, :]
    tl.store(x + rows * 16 + columns, 3, (rows < tl.program_id(0) + 1) & (columns < 16))
    tl.store(out + rows * 16 + columns, 1, (rows < tl.load(x)) & (columns < 16))


@pytest.mark.parametrize("count, limit", [(0, 99), (1, 99), (13, 22), (0, 20), (24, 0)])
def test_a_turn_is_skipped_only_if_it_stores_nothing(count, limit):
    x, rows = torch.randint(9, (24, 32)).float(), torch.arange(24)[:, None]
    outputs = torch.zeros(24, 32), torch.zeros(24, 1), torch.full((3,), limit).int()
    _, doubled, sums, _ = run(by_cores, x, *outputs, count, grid=(3,))
    assert_same(doubled, torch.where((rows < count) & (torch.arange(32) < 30), x * 2, 0))
    assert_same(sums, torch.where(rows >= limit, torch.where(rows < count, x, 1).sum(1, keepdim=True), 0))


def test_a_mask_sees_the_stores_before_it():
    _, got = run(masked_by_what_it_stored, *torch.zeros(2, 4, 16).int())
    assert got[:, 0].tolist() == [1, 1, 1, 0]


@triton.jit
def shift_in_place(x, out, shift):
    offsets = tl.arange(0, 1024)
    before = tl.load(x + 64 + offsets)
    for _ in range(2):
        tl.store(x + 64 + shift + offsets, before + 1)
    tl.store(out + offsets, before)


@pytest.mark.parametrize("shift", [0, 3, -3, 1023])
def test_a_store_does_not_change_what_was_loaded(shift):
    x = torch.randn(2200)
    got, before = run(shift_in_place, x, torch.zeros(1024), shift)
    assert_same(before, x[64:1088])
    assert_same(got[64 + shift : 1088 + shift], x[64:1088] + 1)


@triton.jit
def through_block_pointers(x, out, rows, columns):
    source = tl.make_block_ptr(x, (columns, rows), (1, columns), (0, 0), (16, 16), (0, 1))
    target = tl.make_block_ptr(out, (16, 32), (32, 1), (0, 0), (16, 16), (1, 0))
    for _ in range(2):
        tl.store(target, tl.load(source, boundary_check=(0, 1), padding_option="nan"))
        source, target = tl.advance(source, (0, 16)), tl.advance(target, (0, 16))


def test_block_pointers_pad():
    x = torch.randn(20, 11)
    _, got = run(through_block_pointers, x, torch.zeros(16, 32), 20, 11)
    assert_same(got, torch.nn.functional.pad(x.T, (0, 12, 0, 5), value=float("nan")))
