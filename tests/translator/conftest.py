import pytest
import torch
import torch_npu  # noqa: F401


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    yield
    torch.npu.synchronize()
