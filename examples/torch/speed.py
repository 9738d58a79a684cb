"""Times whole models on "npu" and on "cpu", in turns, and prints a table. Their weights are random."""

import argparse
import copy
import ctypes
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
        loss = model(batch).square().mean() if batch.is_floating_point() else model(batch, labels=batch).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        return float(loss.detach())

    return run


class Block(torch.nn.Module):
    def __init__(self, given: int, width: int) -> None:
        super().__init__()
        self.skip = torch.nn.Conv2d(given, width, 1)
        self.steps = torch.nn.Sequential()
        for channels in (given, width):
            self.steps.extend([torch.nn.GroupNorm(8, channels), torch.nn.SiLU()])
            self.steps.append(torch.nn.Conv2d(channels, width, 3, padding=1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.skip(x) + self.steps(x)


class UNet(torch.nn.Module):
    """The convolutional path of a diffusion model."""

    def __init__(self, given: int = 64, widths: tuple[int, ...] = (64, 128, 256)) -> None:
        super().__init__()
        width = widths[0]
        self.down = Block(given, width)
        self.inner = UNet(width, widths[1:]) if widths[1:] else Block(width, width)
        self.up = Block(width + (widths[1:] or widths)[0], width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.down(x)
        inner = torch.nn.functional.interpolate(self.inner(torch.nn.functional.avg_pool2d(x, 2)), scale_factor=2)
        return self.up(torch.cat([x, inner], 1))


def keep_freed_memory() -> None:
    """As the wheel keeps the device's. Otherwise "cpu" would pay for fresh pages in each step."""
    trim_threshold, most_mappings = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_mappings, 0)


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
    keep_freed_memory()

    models: dict[str, Callable[[], Any]] = {
        "GPT-2": lambda: transformers.GPT2LMHeadModel(transformers.GPT2Config()),
        "BERT": lambda: transformers.BertForMaskedLM(transformers.BertConfig()),
        "ResNet-18": lambda: timm.create_model("resnet18"),
        "MobileNetV2": lambda: timm.create_model("mobilenetv2_100"),
        "ConvNeXt-T": lambda: timm.create_model("convnext_tiny"),
        "ViT-S": lambda: timm.create_model("vit_small_patch16_224"),
        "UNet": UNet,
    }
    print('| Work | Dtype | "npu" | "cpu" | Ratio |\n|---|---|--:|--:|--:|')
    for dtype in options.dtype or DTYPES:
        length, images = (128, 4) if dtype == "F32" else (8, 1)  # "cpu" would take minutes in F16
        tokens, pictures = torch.randint(30000, (1, length)), torch.randn(images, 3, 224, 224)
        workloads: list[tuple[str, Work, torch.Tensor]] = [
            ("GPT-2", forward, tokens),
            ("GPT-2", training_step, tokens),
            ("BERT", training_step, tokens),
            ("ViT-S", forward, pictures),
            ("ResNet-18", forward, pictures),
            ("UNet", forward, torch.randn(1, 64, 16 * images, 16 * images)),
            ("MobileNetV2", training_step, pictures),
            ("ConvNeXt-T", training_step, pictures),
        ]
        for model, work, batch in workloads:
            name = f"{model} {work.__name__.replace('_', ' ')}, {list(batch.shape)}"
            if options.text.lower() in name.lower():
                npu, cpu = median_seconds(work, models[model](), batch, DTYPES[dtype], options.turns)
                print(f"| {name} | {dtype} | {npu:.3f} s | {cpu:.3f} s | {cpu / npu:.2f} |", flush=True)


if __name__ == "__main__":
    main()
