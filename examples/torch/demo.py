"""Generates text and trains on "npu" through the torch_npu wheel, and compares results and times with "cpu"."""

import argparse
import copy
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import timm
import torch
import torch_npu  # noqa: F401
import transformers

DTYPES = {"float32": torch.float32, "float16": torch.float16, "bfloat16": torch.bfloat16}

# Does one workload on the device that it is given, and returns the result on the host.
Work = Callable[[str], Any]


def on_both(model: torch.nn.Module) -> dict[str, Any]:
    return {"cpu": model, "npu": copy.deepcopy(model).to("npu")}


def generation(model: torch.nn.Module, prompt: torch.Tensor, tokens: int) -> Work:
    models = on_both(model)

    def work(device: str) -> list[int]:
        ids = prompt.to(device)
        out = models[device].generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=tokens, do_sample=False)
        return out[0, ids.shape[1] :].tolist()

    return work


def training(steps: int) -> Work:
    config = transformers.GPT2Config(n_layer=4, n_head=4, n_embd=256, vocab_size=2048, bos_token_id=0, eos_token_id=0)
    # Dropout draws other values on each device.
    config.attn_pdrop = config.embd_pdrop = config.resid_pdrop = 0.0
    start = transformers.GPT2LMHeadModel(config)
    batch = torch.randint(config.vocab_size, (4, 128))

    def work(device: str) -> list[float]:
        model: Any = copy.deepcopy(start)
        model.to(device)
        optimiser = torch.optim.AdamW(model.parameters(), lr=1e-3)
        ids = batch.to(device)
        losses = []
        for _ in range(steps):
            loss = model(ids, labels=ids).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
        return losses

    return work


def classification() -> Work:
    models = on_both(timm.create_model("resnet18").eval())
    images = torch.randn(8, 3, 224, 224)
    return torch.no_grad()(lambda device: models[device](images.to(device)).cpu())


def best_time(work: Work, device: str, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work(device)
        times.append(time.perf_counter() - start)
    return min(times)


def print_times(workloads: dict[str, Work], repeats: int) -> None:
    print(f"\n{'Seconds':<40}{'npu':>8}{'cpu':>8}{'npu / cpu':>12}")
    for name, work in workloads.items():
        npu, cpu = best_time(work, "npu", repeats), best_time(work, "cpu", repeats)
        print(f"{name:<40}{npu:>8.2f}{cpu:>8.2f}{npu / cpu:>12.2f}", flush=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run torch", description=__doc__, epilog="./run torch --speed times whole models instead."
    )
    parser.add_argument("prompt", nargs="?", default="Why is the sky blue?")
    parser.add_argument(
        "--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name on Hugging Face, or a folder"
    )
    parser.add_argument("--dtype", type=str.lower, choices=DTYPES, default="float32", help="of that model")
    parser.add_argument("--tokens", type=positive, default=32, help="the most to generate")
    parser.add_argument("--steps", type=positive, default=5, help="of training")
    parser.add_argument("--repeats", type=positive, default=2, help="of each timing; the best counts")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    warnings.filterwarnings("ignore", "TypedStorage is deprecated")  # the wheel uses it in deepcopy
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(0)
    print(f"PyTorch {torch.__version__} on {torch.npu.get_device_name()}\n\n> {options.prompt}\n", flush=True)  # type: ignore[attr-defined]

    try:
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(options.model)
        model = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=DTYPES[options.dtype])
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot load {options.model}: {error}")
    if tokenizer.chat_template:
        messages = [{"role": "user", "content": options.prompt}]
        prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
    else:
        prompt = tokenizer(options.prompt, return_tensors="pt")
    if prompt.input_ids.numel() == 0:
        sys.exit("The prompt is empty.")

    generate = generation(model, prompt.input_ids, options.tokens)
    tokens = generate("npu")
    print(tokenizer.decode(tokens, skip_special_tokens=True), flush=True)
    print(f'\n"cpu" generates {"the same" if generate("cpu") == tokens else "other"} tokens.')

    train = training(options.steps)
    print("\nLosses of a small GPT-2, trained with AdamW:")
    for device in ("npu", "cpu"):
        print(f"  {device} ", *(f"{loss:.4f}" for loss in train(device)), flush=True)

    workloads = {
        f"Generating {len(tokens)} tokens in {options.dtype}": generate,
        f"{options.steps} training steps": train,
        "ResNet-18 on 8 images": classification(),
    }
    print_times(workloads, options.repeats)


if __name__ == "__main__":
    main()
