"""Builds a C++ extension, starts children, and prints which libraries the process has."""

import ctypes
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import torch
import torch_npu
from torch.utils.cpp_extension import include_paths


def double(value):
    return (torch.tensor(value, device="npu") * 2).item()


if __name__ == "__main__":
    toolkit, wheel = os.environ["ASCEND_HOME_PATH"], Path(torch_npu.__file__).parent
    includes = [
        f"-I{path}"
        for path in (f"{toolkit}/include", wheel / "include", *include_paths(), f"{sys.base_prefix}/include")
    ]
    libraries = [f"-L{toolkit}/lib64", f"-L{wheel}/lib", "-lascendcl", "-ltorch_npu"]
    compiler = ["c++", "-std=c++20", "-shared", "-fPIC", "extension.cpp", *includes, *libraries]
    subprocess.run([*compiler, "-o", "extension.so"], check=True)
    filled = torch.zeros(4, dtype=torch.uint8, device="npu")
    fill = ctypes.CDLL("./extension.so").fillOnCurrentStream
    assert fill(ctypes.c_void_p(filled.data_ptr()), 7, ctypes.c_size_t(3)) == 0
    assert filled.tolist() == [7, 7, 7, 0]

    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(double, [21]) == 42
    subprocess.run(["npu-smi", "info", "-l"], check=True, stdout=subprocess.DEVNULL)
    print(Path("/proc/self/maps").read_text())
