"""Loads the binaries of two kernels of test_launches.py with no client, and launches them rightly and wrongly."""

import ctypes
import struct
import sys
from pathlib import Path

acl = ctypes.CDLL("libascendcl.so")
acl.aclGetRecentErrMsg.restype = ctypes.c_char_p
size = ctypes.c_size_t
binary, function, memory = (ctypes.c_void_p() for _ in range(3))


def refused(status, words):
    message = acl.aclGetRecentErrMsg().decode()
    assert status != 0 and words in message, message


def load(data):
    return acl.aclrtBinaryLoadFromData(data, size(len(data)), None, ctypes.byref(binary))


def find(name):
    return acl.aclrtBinaryGetFunction(binary, name, ctypes.byref(function))


def launch(blocks, grid, *numbers):
    packed = struct.pack(f"QQQ{len(numbers)}q3iQ", 0, 0, memory.value, *numbers, *grid, 0)
    return acl.aclrtLaunchKernelWithHostArgs(function, blocks, None, None, packed, size(len(packed)), None, size())


stray, talkative = (Path(name).read_bytes() for name in sys.argv[1:])
assert acl.aclInit(None) == acl.aclrtSetDevice(0) == acl.aclrtMalloc(ctypes.byref(memory), size(64), 0) == 0
refused(load(stray[:400]), "malformed")
refused(load(stray + b" "), "metadata")
assert load(stray) == 0
refused(find(b"other"), "holds only")
assert find(b"stray") == 0
refused(launch(1, (1, 1, 1)), "argsSize is 48")
refused(launch(1, (1, 0, 1), 0), "does not fit the grid")
refused(launch(5, (2, 2, 1), 0), "does not fit the grid")
for offset in (1 << 50, -memory.value // 4):
    assert launch(1, (1, 1, 1), offset) == 0
    refused(acl.aclrtSynchronizeDevice(), "no memory")
assert launch(1, (1, 1, 1), 0) == acl.aclrtBinaryUnLoad(binary) == acl.aclrtSynchronizeDevice() == 0
result = (ctypes.c_float * 16)()
assert acl.aclrtMemcpy(result, size(64), memory, size(64), 2) == 0 and list(result) == [1] * 16
refused(launch(1, (1, 1, 1), 0), "destroyed")

assert acl.aclrtMemcpy(memory, size(64), struct.pack("4i", 1, 2, 3, 4), size(16), 1) == 0
assert load(talkative) == find(b"talkative") == launch(2, (2, 1, 1)) == 0
refused(acl.aclrtSynchronizeDevice(), "program (1, 0, 0)")
