"""Rank 0 reduces floats and the others integers."""

import os

import torch
import torch.distributed as dist
import torch_npu  # noqa: F401

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl")
values = torch.ones(6, dtype=torch.float32 if dist.get_rank() == 0 else torch.int32).npu()
dist.all_reduce(values)
print(values.cpu())
