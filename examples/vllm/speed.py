"""Generates one batch with vLLM on "npu" and with transformers on "cpu", in turns, and prints tokens a second."""

import argparse
import ctypes
import os
import statistics
import time
from collections.abc import Callable

from demo import MODEL


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run vllm --speed", description=__doc__)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--requests", type=int, nargs="+", default=[16])
    parser.add_argument("--prompt", type=int, nargs="+", default=[32], help="tokens in each prompt")
    parser.add_argument("--tokens", type=int, default=64, help="in each answer")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ.setdefault("VLLM_LOGGING_LEVEL", "ERROR")

    start = time.perf_counter()
    import torch
    import transformers

    from vllm import LLM, SamplingParams

    llm = LLM(options.model)
    print(f"vLLM started in {time.perf_counter() - start:.0f} s")

    # Keep freed memory, as the wheel keeps the device's. Otherwise "cpu" would pay for fresh pages in each call.
    trim_threshold, most_mappings = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_mappings, 0)

    def with_vllm(prompts: torch.Tensor, tokens: int) -> object:
        sampling = SamplingParams(temperature=0, max_tokens=tokens, ignore_eos=True)
        return llm.generate([{"prompt_token_ids": prompt} for prompt in prompts.tolist()], sampling, use_tqdm=False)

    def with_transformers(dtype: torch.dtype) -> Callable[[torch.Tensor, int], object]:
        model = transformers.AutoModelForCausalLM.from_pretrained(options.model, dtype=dtype)
        return lambda prompts, tokens: model.generate(
            prompts, attention_mask=prompts >= 0, do_sample=False, min_new_tokens=tokens, max_new_tokens=tokens
        )

    def rate(generate: Callable[[torch.Tensor, int], object], requests: int, length: int, tokens: int) -> float:
        prompts = torch.randint(100, 500, (requests, length))  # fresh ones, which the prefix cache does not know
        time.sleep(0.25)  # for the other side's threads to stop spinning
        start = time.perf_counter()
        generate(prompts, tokens)
        return requests * tokens / (time.perf_counter() - start)

    peers = {"F32": with_transformers(torch.float32), "BF16": with_transformers(torch.bfloat16)}
    # On most processors BF16 is so much slower that it would take minutes to lose.
    trials = {name: max(rate(peer, 16, 1, 1) for _ in range(2)) for name, peer in peers.items()}
    peers = {name: peer for name, peer in peers.items() if trials[name] > max(trials.values()) / 4}

    print("| Requests | Prompt | vLLM | transformers | Its faster dtype | Ratio |\n|--:|--:|--:|--:|---|--:|")
    for requests in options.requests:
        for length in options.prompt:
            rounds = [
                [rate(side, requests, length, options.tokens) for side in (with_vllm, *peers.values())]
                for _ in range(options.rounds)
            ]
            ours, *theirs = map(statistics.median, zip(*rounds, strict=True))
            best, dtype = max(zip(theirs, peers, strict=True))
            print(f"| {requests} | {length} | {ours:.0f} | {best:.0f} | {dtype} | {ours / best:.2f} |", flush=True)


if __name__ == "__main__":
    main()
