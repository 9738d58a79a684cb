"""Arithmetic, conversions and functions on each element."""

import pytest
import torch
import triton
import triton.language as tl
from launching import assert_same, run
from triton.language.extra.cann import extension, libdevice

INF, NAN = float("inf"), float("nan")


@triton.jit
def put(out, results, N: tl.constexpr):
    for row in tl.static_range(len(results)):
        tl.store(out + row * N + tl.arange(0, N), results[row].to(out.dtype.element_ty))


@triton.jit
def on_integers(a, b, out, N: tl.constexpr):
    x, y = tl.load(a + tl.arange(0, N)), tl.load(b + tl.arange(0, N))
    put(out, (x + y, x - y, x * y, x // y, x % y, x & y, x ^ y, x << (y & 3), x >> (y & 3), tl.maximum(x, y), x < y), N)


@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8, torch.int32, torch.int64])
def test_integers_wrap_and_never_trap(dtype):
    limits = torch.iinfo(dtype)
    x, y = torch.randint(limits.min, limits.max, (2, 128), dtype=dtype)
    x[:2], y[:2] = limits.min, torch.tensor([0, -1]).to(dtype)
    *_, got = run(on_integers, x, y, torch.zeros(11, 128, dtype=dtype), 128)
    quotients = [
        0 if b == 0 else abs(a) // abs(b) * (1 if a * b > 0 else -1) for a, b in torch.stack([x, y], 1).tolist()
    ]
    quotient = torch.tensor([q if q <= limits.max else limits.min for q in quotients], dtype=dtype)
    quotient[0] = limits.min if dtype == torch.int32 else 0  # by zero
    remainder = torch.where(y == 0, 0, x - quotient * y)
    wanted = (x + y, x - y, x * y, quotient, remainder, x & y, x ^ y, x << (y & 3), x >> (y & 3), x.maximum(y), x < y)
    assert_same(got, torch.stack(wanted))


@triton.jit
def on_floats(a, b, out, N: tl.constexpr):
    x, y = tl.load(a + tl.arange(0, N)), tl.load(b + tl.arange(0, N))
    keeping = tl.minimum(x, y, propagate_nan=tl.PropagateNan.ALL)
    put(out, (x + y, x * y, x / y, tl.maximum(x, y), keeping, tl.abs(x), x != y, x <= y, tl.where(x > 0, x, y)), N)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_floats_round_as_pytorch_does(dtype):
    x, y = (torch.randn(2, 256) * 10 ** torch.randint(-6, 5, (2, 256)).float()).to(dtype)
    x[:4], y[:4] = torch.tensor([NAN, 1, INF, 0]), torch.tensor([1, NAN, -INF, 0])
    *_, got = run(on_floats, x, y, torch.zeros(9, 256, dtype=dtype), 256)
    wanted = (x + y, x * y, x / y, x.fmax(y), x.minimum(y), x.abs(), x != y, x <= y, torch.where(x > 0, x, y))
    assert_same(got, torch.stack(wanted))


@triton.jit
def chained(a, out):
    x = tl.load(a + tl.arange(0, 64))
    put(out, (x * x + x, (x.to(tl.float32) * 1.1).to(x.dtype).to(tl.float32)), 64)


def test_bf16_is_rounded_by_a_cast_but_not_between_operations():
    x = torch.randn(64).bfloat16()
    _, got = run(chained, x, torch.zeros(2, 64))
    assert_same(got, torch.stack([x.float() * x.float() + x.float(), (x.float() * 1.1).bfloat16().float()]))


@triton.jit
def copy(x, out, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + offsets, tl.load(x + offsets).to(out.dtype.element_ty))


def converted(x, dtype):
    return run(copy, x, torch.zeros(x.shape).to(dtype), 8192, grid=(x.numel() // 8192,))[1]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_every_half_and_every_tie_between_two(dtype):
    halves = torch.arange(-32768, 32768).short().view(dtype)
    assert_same(converted(halves, torch.float32), halves)
    ties = ((halves.double() + halves.roll(1).double()) / 2).float()
    near = torch.cat([ties, ties.nextafter(torch.tensor(INF)), ties.nextafter(torch.tensor(-INF)), halves * 3.0])
    assert_same(converted(near, dtype), near)


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2])
def test_floats_of_one_byte(dtype):
    x = torch.randn(8192) * 30
    assert_same(converted(converted(x, dtype), torch.float32), x.to(dtype))


@triton.jit
def casts(a, out):
    x = tl.load(a + tl.arange(0, 8))
    whole = x.to(tl.int32)
    limited = extension.cast(whole, tl.int8, overflow_mode="saturate")
    cut = (x / 3).to(tl.float16, fp_downcast_rounding="rtz").to(tl.int16, bitcast=True)
    put(out, (whole, (whole + 1).to(tl.int8), limited, cut), 8)


def test_casts_past_the_range():
    _, got = run(casts, torch.tensor([-2.9, 300, -300, 1e20, -1e20, NAN, 5, 0]), torch.zeros(4, 8).int())
    assert got[0].tolist() == [-2, 300, -300, 2**31 - 1, -(2**31), 0, 5, 0]
    assert got[1].tolist() == [-1, 45, -43, 0, 1, 1, 6, 1]
    assert got[2].tolist() == [-2, 127, -128, 127, -128, 0, 5, 0]
    assert got[3, [3, 6]].short().view(torch.float16).tolist() == [65504, 1706 / 1024]


@triton.jit
def functions(a, out):
    x = tl.load(a + tl.arange(0, 64))
    common = (tl.exp(x), tl.exp2(x), tl.log(x), tl.sin(x), tl.erf(x), tl.sqrt(x), tl.sigmoid(x), libdevice.tanh(x))
    put(out, common, 64)
    put(out + 8 * 64, (libdevice.pow(x, x + 1), libdevice.atan2(x, 1 - x), libdevice.lgamma(x), libdevice.sinh(x)), 64)
    put(out + 12 * 64, (libdevice.erfinv(x), libdevice.normcdfinv(x), libdevice.erfcx(x), libdevice.cospi(x)), 64)
    put(out + 16 * 64, (libdevice.cyl_bessel_i1(x), libdevice.j0(x), libdevice.hypot(x, x), libdevice.cbrt(x)), 64)
    tl.store(out + 20 * 64, tl.exp(tl.load(a + 3)))


def test_functions():
    x = torch.cat([torch.tensor([0, 1, 1e-7]), torch.rand(61)])
    _, got = run(functions, x, torch.zeros(21, 64))
    x, special = x.double(), torch.special
    wanted = [x.exp(), x.exp2(), x.log(), x.sin(), x.erf(), x.sqrt(), x.sigmoid(), x.tanh()]
    wanted += [x ** (x + 1), x.atan2(1 - x), x.lgamma(), x.sinh()]
    wanted += [x.erfinv(), special.ndtri(x), special.erfcx(x), (x * torch.pi).cos()]
    wanted += [special.i1(x), special.bessel_j0(x), x.hypot(x), x ** (1 / 3)]
    assert_same(got[:20], torch.stack(wanted), 1e-6)
    assert got[20, 0] == got[0, 3]


@triton.jit
def on_bits(a, b, out):
    n, x = tl.load(a + tl.arange(0, 4)), tl.load(b + tl.arange(0, 4))
    put(out, (libdevice.clz(n), libdevice.popc(n), libdevice.brev(n), libdevice.ffs(n), libdevice.float2int_rd(x)), 4)
    up, down = libdevice.add_ru(x, x * 1e-10), libdevice.add_rd(x, x * 1e-10)
    put(out + 20, (libdevice.float_as_int(up) - libdevice.float_as_int(down), libdevice.int2float_rz(n)), 4)


def test_bits_and_rounding_modes():
    whole = torch.tensor([0, 1, -1, 2**24 + 3]).int()
    *_, got = run(on_bits, whole, torch.tensor([1.5, -1.5, 0, 7]), torch.zeros(7, 4).int())
    assert got[:4].tolist() == [[32, 31, 0, 7], [0, 1, 32, 3], [0, -(2**31), -1, -(2**30) + 128], [0, 1, 1, 1]]
    assert got[4:].tolist() == [[1, -2, 0, 7], [1, -1, 0, 1], [0, 1, -1, 2**24 + 2]]


@triton.jit
def to_whole(a, out):
    x = tl.load(a + tl.arange(0, 4))
    put(out, (libdevice.round(x), libdevice.rint(x)), 4)


def test_ties_between_whole_numbers():
    _, got = run(to_whole, torch.tensor([-2.5, 0.5, 1.5, 0.49999997]), torch.zeros(2, 4))
    assert got.tolist() == [[-3, 1, 2, 0], [-2, 0, 2, 0]]


@triton.jit
def draw(out):
    offsets = tl.arange(0, 64)
    tl.store(out + offsets, tl.randint(0, offsets).to(tl.int32, bitcast=True))


def test_random_numbers_are_philox():
    (got,) = run(draw, torch.zeros(64).int())
    assert got[0] == 0x6627E8D5  # the published answer for a counter and a key of zeros
    assert len(got.unique()) == 64
