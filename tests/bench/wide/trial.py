"""One case with its arguments drawn, as work for each device."""

import gc
import time

import torch
from case import BF16, F16, F32, HALF
from draw import Draw
from torch.utils._pytree import tree_leaves, tree_map_only

SAMPLE_SECONDS = 0.002


def tensors_in(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]


def widening(function, dtype):
    def widened(*args):
        result = function(*tree_map_only(torch.Tensor, lambda x: x.float() if x.dtype == dtype else x, args))
        return tree_map_only(torch.Tensor, lambda y: y.to(dtype) if y.dtype == F32 else y, result)

    return widened


def seconds_of(work, device, calls, clock=time.perf_counter):
    work()  # takes the caches back from the other device
    if device == "npu":
        torch.npu.synchronize()
    start = clock()
    for _ in range(calls):
        work()
    if device == "npu":
        torch.npu.synchronize()
    return (clock() - start) / calls


def calls_in_sample(work, device):
    """One call alone would mostly measure how long the wheel's queue takes to wake."""
    calls = 1
    while (seconds := seconds_of(work, device, calls)) * calls < SAMPLE_SECONDS / 2:
        calls = 1 + int(SAMPLE_SECONDS / seconds)
    return 1 + int(SAMPLE_SECONDS / seconds)


class Trial:
    def __init__(self, case, seed, dtype, count):
        seed = f"{seed} {case.name} {dtype}"
        self.case = case
        self.dtype = Draw(seed, F32, 0).pick(F16, BF16) if dtype == HALF else dtype
        self.draw = Draw(seed, self.dtype, count)
        self.args = case.args(self.draw)
        self.gradient = None

    def describe(self):
        shapes = " ".join("x".join(map(str, tensor.shape)) for tensor in tensors_in(self.args)[:2])
        return f"{str(self.dtype).removeprefix('torch.')} {shapes}".strip()

    def work(self, device, backward):
        function = self.case.function
        if device == "cpu":
            function = self.case.peer or function
            if self.case.widens and self.dtype in (F16, BF16):
                function = widening(function, self.dtype)
        args = tree_map_only(torch.Tensor, lambda x: x.to(device, copy=True), self.args)
        if not backward:
            return lambda: function(*args)
        leaves = [x.requires_grad_() for x in tensors_in(args[: self.case.gradients])]
        result = tensors_in(function(*args))[0]
        if self.gradient is None:
            self.gradient = self.draw(*result.shape, dtype=result.dtype)
        gradient = self.gradient.to(device, result.dtype)
        return lambda: torch.autograd.grad(result, leaves, gradient, retain_graph=True)

    def agree(self, ours, theirs):
        """Loosely, since the tests judge the digits: this only keeps a wrong result from being timed."""
        a, b = (tensors_in(results)[0].detach().cpu() for results in (ours, theirs))
        if a.shape != b.shape:
            return False
        wide = torch.complex64 if a.is_complex() else F32
        a, b = (x.flatten()[:: max(1, x.numel() // 9973)].to(wide).nan_to_num(0, 0, 0) for x in (a, b))
        return (a - b).norm() <= (0.2 if self.dtype in (F16, BF16) else 0.01) * b.norm()

    def race(self, backward, turns, our_clock):
        """The least seconds of a call on "npu" and on "cpu", which take turns."""
        works = {device: self.work(device, backward) for device in ("npu", "cpu")}
        results = [work() for work in works.values()]
        if self.case.compares and not self.agree(*results):
            raise AssertionError("the devices disagree")
        del results
        calls = {device: calls_in_sample(work, device) for device, work in works.items()}
        clocks = {"npu": our_clock, "cpu": time.perf_counter}
        gc.disable()
        samples = [[seconds_of(works[on], on, calls[on], clocks[on]) for on in works] for _ in range(turns)]
        gc.enable()
        return [min(column) for column in zip(*samples, strict=True)]
