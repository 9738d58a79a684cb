"""Times four Triton kernels on "npu" and PyTorch's own on "cpu", in turns, and prints PyTorch's time over Triton's."""

import argparse
import ctypes
import os
import statistics
import time
from collections.abc import Callable
from functools import partial


def seconds(run: Callable[[], object], finish: Callable[[], None]) -> float:
    """For one call, in a run of 100 ms, after OpenMP's threads have stopped spinning."""
    time.sleep(0.25)
    run()
    finish()
    start = time.perf_counter()
    run()
    finish()
    calls = max(1, int(0.1 / (time.perf_counter() - start)))
    start = time.perf_counter()
    for _ in range(calls):
        run()
    finish()
    return (time.perf_counter() - start) / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    os.environ["FOOTHILL_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(options.threads)
    # Keep freed memory, as the wheel keeps the device's. Otherwise "cpu" would pay for fresh pages in each call.
    trim_threshold, most_mappings = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_mappings, 0)

    import kernels
    import torch

    def layer_norm(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        return torch.layer_norm(x, weight.shape, weight, bias)

    vectors, rows, halves = torch.randn(2, 1 << 22), torch.randn(4096, 1000), torch.randn(2, 1024, 1024).half()
    cases: list[tuple[str, Callable[..., torch.Tensor], Callable[..., torch.Tensor], list[torch.Tensor]]] = [
        ("add, 4 million floats", kernels.add, torch.add, list(vectors)),
        ("softmax, 4096 x 1000", kernels.softmax, lambda x: x.softmax(1), [rows]),
        ("layer norm, 4096 x 1000", kernels.layer_norm, layer_norm, [rows, *torch.randn(2, 1000)]),
        # On most processors PyTorch's product is many times slower in F16 than in F32, so it is given F32.
        ("F16 product, 1024 cubed", kernels.matmul, torch.matmul, list(halves)),
    ]
    print("| Kernel | Triton, ms | PyTorch, ms | Ratio |\n|---|--:|--:|--:|")
    for name, ours, theirs, inputs in cases:
        on_npu, on_cpu = [x.npu() for x in inputs], [x.float() for x in inputs]
        torch.testing.assert_close(ours(*on_npu).cpu().float(), theirs(*on_cpu), rtol=2e-3, atol=2e-3)
        pairs = [
            (seconds(partial(ours, *on_npu), torch.npu.synchronize), seconds(partial(theirs, *on_cpu), lambda: None))
            for _ in range(options.rounds)
        ]
        triton_time, torch_time = (1e3 * statistics.median(times) for times in zip(*pairs, strict=True))
        print(f"| {name} | {triton_time:.2f} | {torch_time:.2f} | {torch_time / triton_time:.2f} |")


if __name__ == "__main__":
    main()
