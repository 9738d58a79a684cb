"""Kernels with mistakes and without, for checking mode. Each case begins with a line on the standard error."""

import ctypes
import sys

import kernels
import torch
import triton
import triton.language as tl


@triton.jit
def unmasked(x, out, count):
    offsets = tl.program_id(0) * 256 + tl.arange(0, 256)
    values = tl.load(x + offsets)  # has no mask
    tl.store(out + offsets, values, offsets < count)


@triton.jit
def scatter(out, places):
    tl.store(out + tl.load(places + tl.arange(0, 4)), 1.0)  # scatters


@triton.jit
def fill_columns(out, first):
    tl.store(out + tl.arange(0, 16)[:, None] * 64 + first + tl.arange(0, 32)[None, :], 1.0)


def case(name):
    torch.npu.synchronize()
    print("==", name, file=sys.stderr, flush=True)


def behind_a_queue(stream, is_ordered):
    """The first kernel has yet to run when the second is launched."""
    acl, pointer = ctypes.CDLL("libascendcl.so"), ctypes.c_void_p
    assert acl.aclrtLaunchHostFunc(pointer(stream.npu_stream), ctypes.CDLL(None).usleep, pointer(200_000)) == 0
    with torch.npu.stream(stream):
        fill_columns[(1,)](matrix, 0)
    if is_ordered:
        torch.npu.current_stream().wait_stream(stream)
    fill_columns[(1,)](matrix, 16)
    torch.npu.synchronize()


x, matrix, other = torch.randn(1000).npu(), torch.zeros(16, 64).npu(), torch.npu.Stream()
case("correct")
assert torch.equal(kernels.add(x, x).cpu(), x.cpu() * 2)
case("missing mask")
out = torch.empty_like(x)
unmasked[(4,)](x, out, 1000)
case("wild index")
places = torch.tensor([0, 1, -5, 2]).npu()
scatter[(1,)](x, places)
for name, first in (("disjoint columns", 32), ("race", 16)):
    case(name)
    fill_columns[(1,)](matrix, 0)
    with torch.npu.stream(other):
        fill_columns[(1,)](matrix, first)
case("ordered behind a queue")
behind_a_queue(other, True)
case("race behind a queue")
behind_a_queue(other, False)
