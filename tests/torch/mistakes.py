"""Runs the function that the argument names. A comment marks the line that a report must name."""

import sys

import torch


def early_read():
    x = torch.arange(6.0, device="npu") * 2
    host = x.to("cpu", non_blocking=True)
    print(host.tolist())  # early_read


def early_read_behind_slow_work():
    x, slow = torch.arange(6.0, device="npu"), torch.ones(512, 512, device="npu")
    pinned = torch.empty(6).pin_memory()
    view = pinned.numpy()
    # Were these left in the wheel's own queue, the read would come long before the copy is passed on.
    for _ in range(4):
        slow @ slow
    pinned.copy_(x, non_blocking=True)
    print(view[0])  # early_read_behind_slow_work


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
