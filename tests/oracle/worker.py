"""Makes calls of the C API for another process, which sends them as plain data. It does not import PyTorch.

The library reads its settings once, so each backend and thread count needs a process of its own.
"""

import ctypes as c
import faulthandler
import os
import pickle
import random
import sys
from contextlib import ExitStack

import numpy as np

from oracle.wire import Outcome, Scalar, Tensor

GUARD = 0xA5
TO_DEVICE, TO_HOST = 1, 2
NUMBERS = {
    "int64_t": c.c_int64,
    "uint64_t": c.c_uint64,
    "int32_t": c.c_int32,
    "int": c.c_int32,
    "aclDataType": c.c_int32,
    "int8_t": c.c_int8,
    "bool": c.c_bool,
    "float": c.c_float,
    "double": c.c_double,
}
ARRAYS = {"IntArray": c.c_int64, "FloatArray": c.c_float, "BoolArray": c.c_bool}


def array_of(element, values):
    return (element * len(values))(*values), c.c_uint64(len(values))


def arrange(shape, chance):
    """Strides and an offset: dense without `chance`, and otherwise with axes in any order and direction, and gaps."""
    order = list(reversed(range(len(shape))))
    strides, offset, stride = [0] * len(shape), 0, 1
    if chance:
        if chance.random() < 0.4:
            chance.shuffle(order)
        offset, stride = chance.choice((0, 3)), chance.choice((1, 1, 2))
    for axis in order:
        extent = max(shape[axis], 1)
        strides[axis] = stride
        if chance and chance.random() < 0.1:
            strides[axis] = -stride
            offset += (extent - 1) * stride
        stride = stride * extent + (chance.choice((0, 0, 1)) if chance else 0)
    return strides, offset


class Failure(Exception):
    def __init__(self, step, status):
        self.step, self.status = step, status


class Library:
    def __init__(self, folder):
        self.libraries = [c.CDLL(f"{folder}/lib{name}.so") for name in ("ascendcl", "nnopbase", "opapi")]
        self.stream = c.c_void_p()
        self.must("aclInit", None)
        self.must("aclrtSetDevice", 0)
        self.must("aclrtCreateStream", c.byref(self.stream))

    def function(self, name, result=c.c_int32):
        found = next(getattr(library, name) for library in self.libraries if hasattr(library, name))
        found.restype = result
        return found

    def must(self, name, *args):
        if status := self.function(name)(*args):
            raise Failure(name, status)

    def create(self, kind, *args):
        if handle := self.function(f"aclCreate{kind}", c.c_void_p)(*args):
            return c.c_void_p(handle)
        raise Failure(f"aclCreate{kind}", -1)

    def message(self):
        return (self.function("aclGetRecentErrMsg", c.c_char_p)() or b"").decode(errors="replace")


class Placed:
    """A tensor in device memory, with guard bytes around and between its elements."""

    def __init__(self, call, tensor, chance):
        self.library, self.tensor = call.library, tensor
        # Half-byte elements are placed as a dense row of their bytes.
        self.shape = tensor.shape if tensor.size else (len(tensor.data),)
        self.strides, self.offset = arrange(self.shape, chance if tensor.size and not tensor.dense else None)
        if tensor.strides and tensor.size:
            self.strides, self.offset = tensor.strides, 0
        count = 1 + self.offset + sum(max(n - 1, 0) * max(s, 0) for n, s in zip(self.shape, self.strides, strict=True))
        self.image = np.full(count * (tensor.size or 1) + 64, GUARD, np.uint8)
        view = self.view(self.image, self.shape, self.strides)
        if tensor.data is not None:
            view[...] = np.frombuffer(tensor.data, view.dtype).reshape(self.shape)
        self.address = call.allocate(self.image.size)
        self.copy(self.address, c.c_void_p(self.image.ctypes.data), TO_DEVICE)
        strides = self.strides if tensor.size else arrange(tensor.shape, None)[0]
        storage = tensor.shape if not tensor.size or not (chance or tensor.strides) else (count,)
        self.handle = self.library.create(
            "Tensor",
            *array_of(c.c_int64, tensor.shape),
            tensor.dtype,
            array_of(c.c_int64, strides)[0],
            c.c_int64(self.offset),
            tensor.format,
            *array_of(c.c_int64, storage),
            self.address,
        )

    def view(self, image, shape, strides):
        size = self.tensor.size or 1
        element = f"u{size}" if size <= 8 else f"V{size}"
        return np.ndarray(shape, element, image, self.offset * size, [stride * size for stride in strides])

    def copy(self, to, source, direction):
        size = c.c_size_t(self.image.size)
        self.library.must("aclrtMemcpy", to, size, source, size, direction)

    def read_back(self, getter):
        values, count = c.POINTER(c.c_int64)(), c.c_uint64()
        self.library.must(getter, self.handle, c.byref(values), c.byref(count))
        return tuple(values[: count.value])

    def download(self, is_output):
        """The values of an output, after checking that nothing else was written."""
        image = np.empty_like(self.image)
        self.copy(c.c_void_p(image.ctypes.data), self.address, TO_HOST)
        result = None
        if is_output:
            shape, strides = self.shape, self.strides
            if self.tensor.dense and self.tensor.size:
                shape, strides = self.read_back("aclGetViewShape"), self.read_back("aclGetViewStrides")
            data = self.view(image, shape, strides).tobytes()
            result = self.tensor._replace(shape=shape if self.tensor.size else self.tensor.shape, data=data)
            self.view(image, self.shape, self.strides)[...] = self.view(self.image, self.shape, self.strides)
        if not np.array_equal(image, self.image):
            raise Failure("a write outside the outputs", -1)
        return result


class Call:
    def __init__(self, library, stack, view_seed):
        self.library, self.stack = library, stack
        self.chance = None if view_seed is None else random.Random(view_seed)
        self.placed = []

    def allocate(self, size):
        address = c.c_void_p()
        self.library.must("aclrtMalloc", c.byref(address), c.c_size_t(size), 0)
        self.stack.callback(self.library.must, "aclrtFree", address)
        return address

    def owned(self, kind, handle):
        self.stack.callback(self.library.must, f"aclDestroy{kind}", handle)
        return handle

    def describe(self, value, is_output):
        if isinstance(value, Scalar):
            return self.library.create("Scalar", value.data, value.dtype)
        self.placed.append((Placed(self, value, self.chance), is_output))
        return self.placed[-1][0].handle

    def bind(self, parameter, value):
        kind, is_output = parameter.c_type.removeprefix("acl").removesuffix("*"), parameter.is_output
        if parameter.c_type in NUMBERS:
            return NUMBERS[parameter.c_type](value)
        if value is None:
            return None
        if kind in ARRAYS:
            return self.owned(kind, self.library.create(kind, *array_of(ARRAYS[kind], value)))
        if kind.endswith("List"):
            members = [None if member is None else self.describe(member, is_output) for member in value]
            return self.owned(kind, self.library.create(kind, *array_of(c.c_void_p, members)))
        if isinstance(value, Tensor | Scalar):
            return self.owned(kind, self.describe(value, is_output))
        return value.encode()

    def run(self, operator, values):
        args = [self.bind(parameter, value) for parameter, value in zip(operator.parameters, values, strict=True)]
        size, executor = c.c_uint64(), c.c_void_p()
        self.library.must(f"{operator.name}GetWorkspaceSize", *args, c.byref(size), c.byref(executor))
        workspace = self.allocate(size.value) if size.value else None
        self.library.must(operator.name, workspace, size, executor, self.library.stream)
        self.library.must("aclrtSynchronizeStream", self.library.stream)
        downloads = [placed.download(is_output) for placed, is_output in self.placed]
        return [tensor for tensor in downloads if tensor is not None]


def serve(folder):
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    library = Library(folder)
    while sys.stdin.buffer.peek(1):
        operator, values, view_seed = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(300, exit=True)
        with ExitStack() as stack:
            try:
                outcome = Outcome(0, "", Call(library, stack, view_seed).run(operator, values))
            except Failure as failure:
                outcome = Outcome(failure.status, f"{failure.step}: {library.message()}", [])
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(outcome, replies)
        replies.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
