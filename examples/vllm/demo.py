"""Answers some questions at once with vLLM-Ascend, which takes Foothill for a 910B."""

import argparse
import os
import time

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTIONS = ["Why is the sky blue?", "What is the capital of France?", "Write a haiku about mountains."]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./run vllm",
        description=__doc__,
        epilog="./run vllm serve MODEL [OPTION...] starts the OpenAI server, and ./run vllm --speed times a batch.",
    )
    parser.add_argument("questions", nargs="*", default=QUESTIONS)
    parser.add_argument("--model", default=MODEL, help="a folder, or a name on Hugging Face (default: %(default)s)")
    parser.add_argument("--tokens", type=int, default=64, help="the most in one answer")
    parser.add_argument("--eager", action="store_true", help="start sooner, and capture no graphs")
    options = parser.parse_args()
    os.environ.setdefault("VLLM_LOGGING_LEVEL", "ERROR")

    print("Starting vLLM, which takes up to a minute.", flush=True)
    from vllm import LLM, SamplingParams

    llm = LLM(options.model, enforce_eager=options.eager)
    chats = [[{"role": "user", "content": question}] for question in options.questions]
    llm.generate("Hello", SamplingParams(max_tokens=2), use_tqdm=False)  # compiles the Triton kernels
    start = time.perf_counter()
    results = llm.chat(chats, SamplingParams(temperature=0, max_tokens=options.tokens), use_tqdm=False)
    seconds = time.perf_counter() - start
    for question, result in zip(options.questions, results, strict=True):
        print(f"\n> {question}\n{result.outputs[0].text}")
    count = sum(len(result.outputs[0].token_ids) for result in results)
    print(f"\n{count} tokens, {count / seconds:.0f} a second")


if __name__ == "__main__":
    main()
