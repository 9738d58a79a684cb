"""Streams a language model's answer, through llama.cpp's CANN backend on Foothill."""

import argparse
import sys
import time
from pathlib import Path

import models


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./run llama", description=__doc__, epilog="./run llama --compare measures perplexity or speed instead."
    )
    parser.add_argument("prompt", nargs="?", default="Why is the sky blue? Answer in a few sentences.")
    parser.add_argument("--model", type=Path, help=f"a GGUF file (default: {models.SMOLLM2}, from Hugging Face)")
    parser.add_argument(
        "--type", type=str.upper, choices=models.WEIGHT_TYPES, default="Q8_0", help="of the default model"
    )
    parser.add_argument("--tokens", type=int, default=128, help="the most to generate")
    parser.add_argument("--flash-attention", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    if options.model and not options.model.is_file():
        parser.error(f"there is no file {options.model}")

    model = models.load(options.model or models.smollm2(options.type), True, flash_attn=options.flash_attention)
    print(f"> {options.prompt}\n", flush=True)
    messages = [{"role": "user", "content": options.prompt}]
    first_token = (0.0, 0)
    for chunk in model.create_chat_completion(messages, max_tokens=options.tokens, temperature=0, stream=True):
        if not first_token[1]:
            first_token = (time.perf_counter(), model.n_tokens)
        print(chunk["choices"][0]["delta"].get("content", ""), end="", flush=True)
    count = model.n_tokens - first_token[1]
    print(f"\n\n{count} tokens, {count / (time.perf_counter() - first_token[0]):.1f} a second", file=sys.stderr)
    model.close()


if __name__ == "__main__":
    main()
