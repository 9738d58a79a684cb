"""Catches one refusal after another, and computes after each. test_refusals.py runs it with each kind of task queue."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import torch_npu


@contextlib.contextmanager
def refused(message):
    with pytest.raises(RuntimeError, match=message):
        yield
    assert (torch.tensor([1, 2, 3]).npu() + 10).tolist() == [11, 12, 13]
    event = torch.npu.Event()
    event.record()
    event.synchronize()


def first_phase():
    return torch.ones(2, dtype=torch.complex64).npu().floor()


def older_interface():
    return torch_npu.npu_sub_sample(torch.ones(8).int().npu(), 4, 0.5)


def atb_setup():
    torch_npu._npu_group_topk(scores := torch.ones(1, 4).npu(), k=1, group_num=3, n=1)
    return scores


def atb_parameter():
    return torch_npu.atb.npu_fused_add_topk_div(torch.ones(1, 4).npu(), torch.ones(4).npu(), group_num=0)[0]


def on_a_side_stream(operator):
    with torch.npu.stream(side := torch.npu.Stream()):
        result = operator()
    torch.npu.current_stream().wait_stream(side)
    return result


def allocate_after(operator):
    """The allocator asks after the events of blocks that another stream used."""
    result = operator()
    for release in (lambda: None, lambda: None, torch.npu.empty_cache):
        torch.empty(1 << 20, device="npu").record_stream(torch.npu.Stream())
        time.sleep(0.05)
        torch.empty(1 << 20, device="npu")
        release()
    return result


def read_refused(operator, name):
    with refused(name):
        operator().cpu()


for operator, name in [
    (first_phase, "aclnnFloor"),
    (older_interface, "SubSample"),
    (atb_setup, "GroupTopkOperation"),
    (atb_parameter, "AtbFusedAddTopkDiv"),
]:
    read_refused(operator, name)
    with refused(name):
        on_a_side_stream(operator).cpu()
    with refused(name):
        operator().to("cpu", non_blocking=True)
        torch.npu.current_stream().record_event().synchronize()
    with refused(name):
        allocate_after(operator).cpu()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(read_refused, operator, name).result()
    # The refusal may have been this thread's, for all that the library knows.
    with contextlib.suppress(RuntimeError):
        torch.npu.synchronize()

# A fault while work runs stops the device for good.
with pytest.raises(RuntimeError):
    torch.ones(3).npu().gather(0, torch.tensor([7]).npu()).cpu()
for _ in range(3):
    with pytest.raises(RuntimeError):
        (torch.tensor([1, 2, 3], device="npu") + 10).tolist()
    with pytest.raises(RuntimeError):
        torch.npu.current_stream().record_event().synchronize()
print("survived")
