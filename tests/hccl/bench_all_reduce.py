"""Times a 64 MiB AllReduce on HCCL and on PyTorch's own Gloo with CPU tensors, turn about in one job.

torchrun --nproc-per-node 2 --master-addr 127.0.0.1 tests/hccl/bench_all_reduce.py
"""

import os
import statistics
import time

import torch
import torch.distributed as dist
import torch_npu  # noqa: F401

MEBIBYTES = 64
ROUNDS = 21

os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl")
gloo = dist.new_group(backend="gloo")


def seconds_for(tensor: torch.Tensor, group: dist.ProcessGroup | None) -> float:
    dist.barrier(gloo)
    start = time.perf_counter()
    dist.all_reduce(tensor, group=group)
    torch.npu.synchronize()
    return time.perf_counter() - start


on_cpu = torch.full((MEBIBYTES << 18,), 2.0**-60)
on_npu = on_cpu.npu()
times = [(seconds_for(on_npu, None), seconds_for(on_cpu, gloo)) for _ in range(ROUNDS)]
torch.testing.assert_close(on_npu.cpu(), on_cpu)
if dist.get_rank() == 0:
    ours, theirs = (statistics.median(column) for column in zip(*times[1:], strict=True))
    print(
        f"AllReduce of {MEBIBYTES} MiB over {dist.get_world_size()} ranks: HCCL {ours * 1e3:.1f} ms, "
        f"Gloo {theirs * 1e3:.1f} ms, so HCCL runs at {theirs / ours:.2f} times Gloo's speed"
    )
dist.destroy_process_group()
