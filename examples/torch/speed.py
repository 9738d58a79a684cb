"""Times whole models on "npu" and on "cpu", in turns, and prints a table. Their weights are random."""

import argparse
import copy
import statistics
import time
import warnings
from collections.abc import Callable
from typing import Any

import timm
import torch
import torch_npu  # noqa: F401
import transformers

DEVICES = ("npu", "cpu")
DTYPES = {"F32": torch.float32, "F16": torch.float16}

# Takes a model and its input on one device, and returns one run, which ends with a value on the host.
Work = Callable[[Any, torch.Tensor], Callable[[], float]]


def forward(model: Any, batch: torch.Tensor) -> Callable[[], float]:
    model.eval()

    @torch.no_grad()
    def run() -> float:
        result = model(batch)
        return float(getattr(result, "logits", result).flatten()[-1])

    return run


def training_step(model: Any, batch: torch.Tensor) -> Callable[[], float]:
    model.train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-5, eps=1e-4)  # the usual eps is 0 in F16

    def run() -> float:
        loss = model(batch, labels=batch).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        return float(loss.detach())

    return run


def median_seconds(work: Work, model: Any, batch: torch.Tensor, dtype: torch.dtype, turns: int) -> list[float]:
    batch = batch.to(dtype) if batch.is_floating_point() else batch
    runs = [work(copy.deepcopy(model).to(device, dtype), batch.to(device)) for device in DEVICES]
    seconds: list[list[float]] = [[] for _ in runs]
    for _ in range(1 + turns):  # the first allocates
        for run, times in zip(runs, seconds, strict=True):
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
    return [statistics.median(times[1:]) for times in seconds]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run torch --speed", description=__doc__)
    parser.add_argument("text", nargs="?", default="", help="only the work whose name holds this")
    parser.add_argument("--dtype", type=str.upper, choices=DTYPES, action="append", help="default: each")
    parser.add_argument("--turns", type=int, choices=range(1, 100), default=5, metavar="N")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "TypedStorage is deprecated")  # the wheel uses it in deepcopy
    transformers.logging.set_verbosity_error()
    torch.manual_seed(0)

    gpt2 = transformers.GPT2LMHeadModel(transformers.GPT2Config())
    resnet = timm.create_model("resnet18")
    print('| Work | Dtype | "npu" | "cpu" | Ratio |\n|---|---|--:|--:|--:|')
    for dtype in options.dtype or DTYPES:
        length, images = (128, 4) if dtype == "F32" else (8, 1)  # "cpu" would take minutes in F16
        tokens = torch.randint(gpt2.config.vocab_size, (1, length))
        workloads: dict[str, tuple[Work, Any, torch.Tensor]] = {
            f"GPT-2 forward, {length} tokens": (forward, gpt2, tokens),
            f"GPT-2 training step, {length} tokens": (training_step, gpt2, tokens),
            f"ResNet-18 forward, batch of {images}": (forward, resnet, torch.randn(images, 3, 224, 224)),
        }
        for name, workload in workloads.items():
            if options.text.lower() in name.lower():
                npu, cpu = median_seconds(*workload, DTYPES[dtype], options.turns)
                print(f"| {name} | {dtype} | {npu:.3f} s | {cpu:.3f} s | {cpu / npu:.2f} |", flush=True)


if __name__ == "__main__":
    main()
