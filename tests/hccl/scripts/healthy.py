"""One rank of a job that uses every call of torch.distributed, and then trains a model in three ways."""

import copy
import ctypes
import os
import sys
from pathlib import Path

import torch
import torch.distributed as dist
import torch_npu  # noqa: F401
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard
from torch.nn.parallel import DistributedDataParallel

# As in a C++ program that links PyTorch, its own Gloo now comes first in every search for a symbol.
ctypes.CDLL(str(Path(torch.__file__).parent / "lib" / "libtorch_cpu.so"), ctypes.RTLD_GLOBAL)

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl")
rank, size = dist.get_rank(), dist.get_world_size()
everyone = range(size)


def part(owner, count=3, dtype=torch.float32):
    return (torch.arange(count) + 10 * owner).to(dtype)


def blank(count=3):
    return torch.zeros(count).npu()


def expect(actual, wanted):
    torch.testing.assert_close(actual.cpu(), wanted, rtol=0, atol=0)


def collectives():
    for dtype in (torch.float32, torch.float16, torch.bfloat16, torch.int32, torch.int64):
        dist.all_reduce(data := part(rank, dtype=dtype).npu())
        expect(data, sum(part(r, dtype=dtype) for r in everyone))
    dist.all_reduce(data := part(rank).npu(), dist.ReduceOp.MAX, async_op=True).wait()
    expect(data, part(size - 1))
    dist.broadcast(data := part(rank).npu(), 1)
    expect(data, part(1))
    dist.reduce(data := part(rank).npu(), 0)
    expect(data, sum(map(part, everyone)) if rank == 0 else part(rank))
    dist.all_gather_into_tensor(data := blank(3 * size), part(rank).npu())
    expect(data, torch.cat([part(r) for r in everyone]))
    dist.all_gather(parts := [blank(r + 1) for r in everyone], part(rank, rank + 1).npu())
    expect(parts[-1], part(size - 1, size))
    dist.reduce_scatter_tensor(data := blank(), part(rank, 3 * size).npu())
    expect(data, sum(part(r, 3 * size) for r in everyone).chunk(size)[rank])
    dist.scatter(data := blank(), [part(r).npu() for r in everyone] if rank == 0 else None)
    expect(data, part(rank))
    dist.all_to_all_single(data := blank(size), part(rank, size).npu())
    expect(data, torch.stack([part(r, size)[rank] for r in everyone]))

    after, before = (rank + 1) % size, (rank - 1) % size
    ring = [dist.P2POp(dist.isend, part(rank).npu(), after), dist.P2POp(dist.irecv, data := blank(), before)]
    for work in dist.batch_isend_irecv(ring):
        work.wait()
    expect(data, part(before))
    if rank == 0:
        dist.send(part(7).npu(), 1)
    elif rank == 1:
        dist.recv(data := blank(), 0)
        expect(data, part(7))

    dist.all_gather_object(objects := [None] * size, {"rank": rank})
    assert objects == [{"rank": r} for r in everyone]
    last = dist.new_group([size - 1])
    if rank == size - 1:
        dist.all_reduce(data := part(rank).npu(), group=last)
        expect(data, part(rank))
    dist.barrier()


def losses_of(model, inputs, targets):
    optimiser = torch.optim.AdamW(model.parameters(), lr=0.02)
    losses = []
    for _ in range(10):
        optimiser.zero_grad()
        loss = torch.nn.functional.mse_loss(model(inputs), targets)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return torch.tensor(losses)


def train(wrap):
    """The ranks' mean loss must follow that of one CPU process with the whole batch."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(9, 17), torch.nn.Tanh(), torch.nn.Linear(17, 3))
    inputs, targets = torch.randn(8 * size, 9), torch.randn(8 * size, 3)
    wanted = losses_of(copy.deepcopy(model), inputs, targets)
    losses = losses_of(wrap(model.npu()), inputs.chunk(size)[rank].npu(), targets.chunk(size)[rank].npu()).npu()
    dist.all_reduce(losses)
    torch.testing.assert_close(losses.cpu() / size, wanted, rtol=1e-4, atol=0)
    assert wanted[-1] < 0.7 * wanted[0]


def shard_each_layer(model):
    for module in (model[0], model[2], model):
        fully_shard(module)
    return model


PARTS = {
    "collectives": collectives,
    "ddp": lambda: train(DistributedDataParallel),
    "fsdp": lambda: train(FullyShardedDataParallel),
    "fully_shard": lambda: train(shard_each_layer),
}
for name in sys.argv[1:] or PARTS:
    PARTS[name]()
    print(f"passed {name}.", flush=True)
dist.destroy_process_group()
