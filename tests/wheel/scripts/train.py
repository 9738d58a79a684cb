"""Trains on "npu" and on "cpu", alone or under torchrun, and compares the weights."""

import copy
import os

import torch

rank, ranks = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
torch.manual_seed(0)
expected = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.Tanh(), torch.nn.Linear(16, 1))
batch = torch.randn(12, 8)

torch.npu.set_device(rank)
actual = copy.deepcopy(expected).npu()
if ranks > 1:
    torch.distributed.init_process_group("hccl")
    actual = torch.nn.parallel.DistributedDataParallel(actual)

for model, rows in (expected, batch), (actual, batch.chunk(ranks)[rank].npu()):
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(5):
        optimiser.zero_grad()
        (model(rows) - rows[:, :1]).square().mean().backward()
        optimiser.step()

torch.testing.assert_close([weight.cpu() for weight in actual.parameters()], list(expected.parameters()))
print(f"rank {rank} of {ranks} agrees\n", end="")
if ranks > 1:
    torch.distributed.destroy_process_group()
