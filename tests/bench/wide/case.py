"""The table of cases, which the files of `cases` fill."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

F32, F64, F16, BF16 = torch.float32, torch.float64, torch.float16, torch.bfloat16
I8, I32, I64, C64 = torch.int8, torch.int32, torch.int64, torch.complex64
# F16 or BF16, as the seed decides.
HALF = "half"

cases = []


@dataclass(frozen=True)
class Case:
    family: str
    name: str
    function: Callable
    # args(d) gives the function's arguments, with the tensors on the CPU.
    args: Callable
    # What runs on "cpu", if that lacks the function.
    peer: Callable | None = None
    dtypes: tuple = (F32, HALF)
    # The gradients of this many leading arguments are timed too.
    gradients: int = 1
    # The peer computes F16 and BF16 in F32, since PyTorch's own products of them are many times slower.
    widens: bool = False
    # False where the two devices may rightly differ, as random numbers do.
    compares: bool = True
    # Why its workspace may be more than four times its tensors.
    roomy: str = ""


def family(name):
    def case(*fields, **options):
        cases.append(Case(name, *fields, **options))

    return case
