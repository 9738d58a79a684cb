import copy

import pytest
import torch
from launching import assert_same
from torch import nn
from torch._inductor import metrics


def losses(model, device, compiles):
    model = copy.deepcopy(model).to(device)
    step = torch.compile(model) if compiles else model
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    random = torch.Generator().manual_seed(0)
    x, labels = torch.randn(16, 32, generator=random).to(device), torch.randint(8, (16,), generator=random).to(device)
    seen = []
    for _ in range(5):
        loss = nn.functional.cross_entropy(step(x), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        seen.append(loss.detach().cpu())
    return torch.stack(seen), torch.cat([p.detach().cpu().flatten() for p in model.parameters()])


@pytest.mark.long
@pytest.mark.every_chip
def test_inductor_trains_as_the_cpu_does():
    model = nn.Sequential(nn.Linear(32, 64), nn.LayerNorm(64), nn.GELU(), nn.Linear(64, 8))
    before = metrics.generated_kernel_count
    got, wanted = losses(model, "npu", True), losses(model, "cpu", False)
    assert metrics.generated_kernel_count > before
    assert wanted[0][-1] < wanted[0][0]
    for ours, theirs in zip(got, wanted, strict=True):
        assert_same(ours, theirs, 1e-4)


@pytest.mark.long
def test_inductor_gathers():
    x, places = torch.randn(300, 64), torch.randint(300, (200, 64))
    got = torch.compile(lambda x, places: x.gather(0, places) + 1)(x.npu(), places.npu())
    assert_same(got.cpu(), x.gather(0, places) + 1)
