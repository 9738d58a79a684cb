"""Dtypes, and PyTorch's values as the C API takes them."""

from dataclasses import dataclass, replace

import torch

from oracle import wire

BOOL, U8, U16, U32, U64 = torch.bool, torch.uint8, torch.uint16, torch.uint32, torch.uint64
I8, I16, I32, I64 = torch.int8, torch.int16, torch.int32, torch.int64
F16, BF16, F32, F64 = torch.float16, torch.bfloat16, torch.float32, torch.float64
C64, C128 = torch.complex64, torch.complex128
E4M3, E5M2, E8M0 = torch.float8_e4m3fn, torch.float8_e5m2, torch.float8_e8m0fnu
# PyTorch has none of these, so they are the values of aclDataType: see `coded`.
INT4, HIFLOAT8, FLOAT4_E2M1, FLOAT4_E1M2 = 29, 34, 40, 41
NCHW, NHWC, ND, NDHWC, FRACTAL_NZ, NCDHW, NCL = 0, 1, wire.ND, 27, 29, 30, 47

FLOATS = (F16, BF16, F32)
INTEGERS = (U8, I8, I16, I32, I64)
COMPLEX = (C64, C128)
REAL = (*INTEGERS, *FLOATS, F64)
CORE = (BOOL, *REAL, *COMPLEX)

CODES = {F32: 0, F16: 1, I8: 2, I32: 3, U8: 4, I16: 6, U16: 7, U32: 8, I64: 9, U64: 10, F64: 11, BOOL: 12}
CODES |= {C64: 16, C128: 17, BF16: 27, E5M2: 35, E4M3: 36, E8M0: 37}
DTYPES = {code: dtype for dtype, code in CODES.items()}
PYTHON_DTYPES = {bool: BOOL, int: I64, float: F64, complex: C128}


@dataclass(frozen=True)
class Special:
    """A tensor, with something that PyTorch cannot say about it."""

    values: torch.Tensor
    code: int | None = None
    meaning: torch.Tensor | None = None
    format: int = ND
    room: tuple[int, ...] | None = None
    checked: bool = True


def special(tensor, **changes):
    return replace(tensor if isinstance(tensor, Special) else Special(tensor), **changes)


def labelled(format, tensor):
    """An argument or a result with a format other than ND."""
    return special(tensor, format=format)


def coded(dtype, codes, meaning=None):
    """An argument or a result of a dtype that PyTorch lacks, from a code for each element.

    The expression sees `meaning`, or else the codes.
    """
    return special(codes.to(U8), code=dtype, meaning=codes if meaning is None else meaning)


def resized(result, room):
    """A result whose shape phase two sets, in an output that starts with the shape `room`."""
    return special(result, room=tuple(room))


def unchecked(result):
    """A result of which only the dtype and the shape count."""
    return special(result, checked=False)


def is_half_byte(code):
    return code in (INT4, FLOAT4_E2M1, FLOAT4_E1M2)


def bytes_of(tensor):
    dense = torch.empty(tensor.numel(), dtype=tensor.dtype).copy_(tensor.detach().reshape(-1))
    return dense.view(U8).numpy().tobytes()


def encode_tensor(tensor):
    given = special(tensor)
    values, size = given.values, given.values.element_size()
    shape = tuple(values.shape)
    if is_half_byte(given.code):
        pairs = values.reshape(-1, 2) & 15
        values, size = pairs[:, 0] | pairs[:, 1] << 4, 0
    code = CODES[values.dtype] if given.code is None else given.code
    return wire.Tensor(code, size, shape, bytes_of(values), given.format)


def decode_tensor(tensor):
    dtype = DTYPES.get(tensor.dtype, U8)
    if not tensor.data:
        return torch.empty(tensor.shape, dtype=dtype)
    values = torch.frombuffer(bytearray(tensor.data), dtype=dtype)
    if not tensor.size:
        values = torch.stack((values & 15, values >> 4), -1)
    return values.reshape(tensor.shape)


def encode_scalar(value):
    """A number has the dtype that torch_npu gives it, and a tensor of rank 0 keeps its own."""
    if not isinstance(value, torch.Tensor):
        value = torch.tensor(value, dtype=PYTHON_DTYPES[type(value)])
    return wire.Scalar(CODES[value.dtype], bytes_of(value))


def encode(parameter, value):
    if isinstance(value, torch.dtype):
        return CODES[value]
    if value is None or not parameter.c_type.startswith(("aclTensor", "aclScalar")):
        return list(value) if isinstance(value, torch.Size | range) else value
    one = encode_tensor if "Tensor" in parameter.c_type else encode_scalar
    if "List" in parameter.c_type:
        return [None if member is None else one(member) for member in value]
    return one(value)
