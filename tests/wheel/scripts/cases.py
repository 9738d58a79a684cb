"""A user's tests. Each one that goes wrong is followed by one that needs a working device."""

import subprocess
import sys

import pytest
import torch

# As a skipif does. It fixes the number of devices.
DEVICES = torch.npu.device_count()


def out_of_range(device="npu"):
    return torch.ones(3, device=device).index_select(0, torch.tensor([7], device=device))


@pytest.fixture(autouse=True)
def works_at_the_start():
    assert (torch.arange(3.0, device="npu") * 2).tolist() == [0, 2, 4]


@pytest.fixture(scope="class")
def shared():
    yield


def test_fault():
    out_of_range().cpu()


def test_fault_that_is_never_waited_for():
    out_of_range() + 1


def test_fault_that_is_expected():
    with pytest.raises(RuntimeError):
        (out_of_range() + 1).cpu()


@pytest.mark.parametrize("turn", [1, 2])
def test_race(turn):
    x = torch.ones(1000, device="npu") * 2
    with torch.npu.stream(torch.npu.Stream()):
        x + 1  # race
    torch.npu.synchronize()


def test_early_read():
    host = (torch.arange(6.0, device="npu") * 2).to("cpu", non_blocking=True)
    host.tolist()  # early read


def test_mistake_of_a_child():
    code = "import ctypes as c; acl = c.CDLL('libascendcl.so'); acl.aclrtSetDevice(0); acl.aclrtFree(c.c_void_p(64))"
    subprocess.run([sys.executable, "-c", code], check=True)


class TestDevices:
    def test_one(self, shared):
        assert DEVICES == 1

    @pytest.mark.foothill_devices(2)
    def test_two(self, shared):
        assert torch.full([2], 3, device="npu:1").to("npu:0").neg().tolist() == [-3, -3]


def test_chip():
    wide = torch.ones(3, 3, dtype=torch.float64).npu()
    (wide @ wide).cpu()  # refused
