"""Runs the function that the argument names. A comment marks the line that a report must name."""

import sys

import torch


def early_read():
    x = torch.arange(6.0, device="npu") * 2
    host = x.to("cpu", non_blocking=True)
    # Taking the raw handle empties the wheel's own queue, in which the copy would be out of Foothill's sight.
    assert torch.npu.current_stream().npu_stream
    print(host.tolist())  # early_read


def missing_wait():
    x = torch.ones(1000, device="npu") * 2
    with torch.npu.stream(torch.npu.Stream()):
        y = x + 1  # missing_wait
    torch.npu.synchronize()
    print(y.sum().item())


def alive_at_exit():
    global kept
    kept = torch.ones(1000, device="npu") * 2
    print(kept.sum().item())


if __name__ == "__main__":
    globals()[sys.argv[1]]()
