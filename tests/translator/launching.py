import os
import subprocess
import sys
from pathlib import Path

import torch


def run(kernel, *arguments, grid=(1,), **options):
    """Launches on copies of the tensors, and returns those as they are afterwards."""
    moved = [x.npu() if isinstance(x, torch.Tensor) else x for x in arguments]
    kernel[grid](*moved, **options)
    return [x.cpu() for x in moved if isinstance(x, torch.Tensor)]


def assert_same(got, wanted, tolerance=0.0):
    torch.testing.assert_close(got, wanted.to(got.dtype), rtol=tolerance, atol=tolerance, equal_nan=True)


def script(name, *arguments, **settings):
    """Runs a script of this folder in a process of its own."""
    command = [sys.executable, Path(__file__).with_name(name), *arguments]
    settings["PYTHONPATH"] = os.pathsep.join(sys.path)
    return subprocess.run(command, env={**os.environ, **settings}, capture_output=True, text=True, timeout=600)


def line_of(path, text):
    """As a message names the line that ends with this comment."""
    lines = Path(path).read_text().splitlines()
    (number,) = [n for n, line in enumerate(lines, 1) if line.endswith(f"# {text}")]
    return f"{Path(path).name}:{number}"
