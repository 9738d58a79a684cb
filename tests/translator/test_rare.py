"""The corners of the language, and Ascend's extensions to it."""

import pytest
import torch
import triton
import triton.language as tl
from launching import assert_same, run
from triton.language.extra.cann import extension


@triton.jit(noinline=True)
def clipped(value, limit):
    if value > limit:
        return limit
    return value * 2


@triton.jit
def stepped(x, y):
    if x > y:
        return x - y
    return y


@triton.jit
def calling(x, out):
    lanes = tl.arange(0, 16)
    values = tl.load(x + lanes)
    tl.store(out + lanes, tl.map_elementwise(stepped, values, values % 5))
    tl.store(out + 16, clipped(tl.load(x + 3), 4) + clipped(tl.load(x + 9), 4))


def test_calls_and_mapped_functions():
    x = torch.arange(16).int()
    _, got = run(calling, x, torch.zeros(17).int())
    assert_same(got, torch.cat([torch.where(x > 4, x - x % 5, x), torch.tensor([10]).int()]))


@triton.jit
def through_a_table(table, out):
    lanes = tl.arange(0, 16)
    source = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.float32))
    tl.store(out + tl.program_id(0) * 16 + lanes, tl.cumsum(tl.load(source + lanes), 0))


def test_pointers_that_are_loaded():
    rows = [torch.randint(9, (16,)).float().npu() for _ in range(3)]
    _, got = run(through_a_table, torch.tensor([row.data_ptr() for row in rows]), torch.zeros(3, 16), grid=(3,))
    assert_same(got, torch.stack(rows).cpu().cumsum(1))


@triton.jit
def batched(a, b, c):
    places = tl.arange(0, 512).reshape(2, 16, 16)
    tl.store(c + places, tl.dot(tl.load(a + places), tl.load(b + places)))


def test_a_batch_of_products():
    a, b = torch.randint(-9, 9, (2, 2, 16, 16)).float()
    assert_same(run(batched, a, b, torch.zeros(2, 16, 16))[2], a @ b)


@triton.jit
def on_the_cube(a, b, c):
    tiles = tl.arange(0, 1024).reshape(2, 2, 16, 16)
    x, y = tl.load(a + tiles), tl.load(b + tl.arange(0, 1024).reshape(32, 32))
    tl.store(c + tiles, extension.dot(x, y, format_a="fractal", format_d="fractal"))


def test_a_product_in_the_cubes_layout():
    def tiled(matrix):
        return matrix.view(2, 16, 2, 16).permute(2, 0, 1, 3).contiguous()

    a, b = torch.randint(-9, 9, (2, 32, 32)).float()
    assert_same(run(on_the_cube, tiled(a).half(), b.half(), torch.zeros(2, 2, 16, 16))[2], tiled(a @ b))


@triton.jit
def selecting(x, rows, places, out):
    side = tl.arange(0, 8)
    square = side[:, None] * 8 + side[None, :]
    selected = extension.custom(
        "__builtin_index_select",
        x,
        tl.load(rows + side),
        dim=0,
        bound=16,
        end_offset=(8, 12),
        start_offset=(0, 4),
        src_stride=(12, 1),
        out=tl.zeros((8, 8), tl.float32),
    )
    extension.scatter_ub_to_out(out, selected, tl.load(places + square), 8, 1, (8, 1), (8, 8), (0, 0))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_selecting_rows_and_scattering():
    x, rows, places = torch.randn(16, 12), torch.randint(16, (8,)), torch.rand(8, 8).argsort(1)
    *_, got = run(selecting, x, rows.int(), places.int(), torch.zeros(8, 8))
    assert_same(got, torch.zeros(8, 8).scatter(1, places, x[rows, 4:]))


@triton.autotune([triton.Config({"BLOCK": 256}), triton.Config({"BLOCK": 1024})], key=["count"])
@triton.jit
def doubled(x, out, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + offsets, tl.load(x + offsets, offsets < count) * 2, offsets < count)


def test_autotuning():
    x = torch.randn(3000)
    assert_same(
        run(doubled, x, torch.zeros(3000), 3000, grid=lambda meta: (triton.cdiv(3000, meta["BLOCK"]),))[1], x * 2
    )
