"""Compares Foothill with llama.cpp's own CPU backend on SmolLM2: perplexity on a page of text, and speed.

It fails if a perplexity is more than 1% away. A speed never fails it.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import llama_cpp
import models
import numpy as np

PAGE = Path(__file__).parents[2] / "LICENSE"
PAGE_TOKENS = 512
DECODED_TOKENS = 32
TURNS = 3


def page_for(model: llama_cpp.Llama) -> list[int]:
    return list(model.tokenize(b" ".join(PAGE.read_bytes().split()))[:PAGE_TOKENS])


def perplexity(path: Path, on_foothill: bool, flash_attention: bool) -> float:
    model = models.load(path, on_foothill, flash_attn=flash_attention, logits_all=True, n_ctx=PAGE_TOKENS)
    tokens = page_for(model)
    model.eval(tokens)
    logits = model.scores[: len(tokens) - 1].astype(np.float64)
    model.close()
    logits -= logits.max(axis=1, keepdims=True)
    surprises = np.log(np.exp(logits).sum(axis=1)) - logits[np.arange(len(logits)), tokens[1:]]
    return float(np.exp(surprises.mean()))


def rates(model: llama_cpp.Llama) -> tuple[float, float]:
    """Tokens a second: of a prompt, and of decoding from an empty context."""
    tokens = page_for(model)
    seconds = []
    for batches in ([tokens], [[token] for token in tokens[:DECODED_TOKENS]]):
        model.reset()
        start = time.perf_counter()
        for batch in batches:
            model.eval(batch)
            llama_cpp.llama_synchronize(model.ctx)
        seconds.append(time.perf_counter() - start)
    return len(tokens) / seconds[0], DECODED_TOKENS / seconds[1]


def compare_perplexities(weight_types: list[str]) -> bool:
    print("| Weights | Flash attention | Foothill | CPU backend | Difference |\n|---|---|--:|--:|--:|")
    worst = 0.0
    for weight_type in weight_types:
        for flash_attention in (False, True):
            ours, theirs = (perplexity(models.smollm2(weight_type), on, flash_attention) for on in (True, False))
            worst = float(np.maximum(worst, abs(ours / theirs - 1)))
            switch = "on" if flash_attention else "off"
            print(f"| {weight_type} | {switch} | {ours:.3f} | {theirs:.3f} | {ours / theirs - 1:+.2%} |", flush=True)
    return worst <= 0.01


def compare_speeds(weight_types: list[str]) -> None:
    print("| Weights | Work | Foothill | CPU backend | Ratio |\n|---|---|--:|--:|--:|")
    for weight_type in weight_types:
        both = [models.load(models.smollm2(weight_type), on, flash_attn=True) for on in (True, False)]
        turns = [[rates(model) for model in both] for _ in range(TURNS)]
        for column, work in enumerate((f"prompt of {PAGE_TOKENS}", "decode")):
            ours, theirs = (statistics.median(turn[side][column] for turn in turns) for side in (0, 1))
            print(f"| {weight_type} | {work} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} |", flush=True)
        for model in both:
            model.close()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run llama --compare", description=__doc__)
    parser.add_argument("what", choices=("perplexity", "speed"))
    parser.add_argument("--type", type=str.upper, choices=models.WEIGHT_TYPES, action="append", help="default: each")
    options = parser.parse_args()
    weight_types = options.type or list(models.WEIGHT_TYPES)
    if options.what == "speed":
        compare_speeds(weight_types)
    elif not compare_perplexities(weight_types):
        sys.exit("A perplexity is more than 1% from that of the CPU backend.")


if __name__ == "__main__":
    main()
