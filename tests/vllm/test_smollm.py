"""A pretrained model with default settings, offline and through the OpenAI server, against transformers."""

import functools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass

import engine
import pytest
import server
import torch
import transformers
from reference import Reference, assert_as_near

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
long = pytest.mark.long


def asked(question):
    return tokenizer.apply_chat_template([{"role": "user", "content": question}], add_generation_prompt=True).input_ids


def ledger(days):
    sales = " ".join(f"On day {day} the shop sold {day * 7 % 23} apples." for day in range(days))
    return asked(f"{sales} What does this list describe?")


# The last is longer than a step of the server, which is 2,048 tokens.
MIXED = [
    tokenizer.encode("The"),
    asked("Why is the sky blue?"),
    asked("Write a Python function that sorts."),
    ledger(9),
]
MIXED += [ledger(40), ledger(165)]
OPEN_ENDED = [tokenizer.encode("My favourite animal is the")]
GREEDY = {"temperature": 0, "max_tokens": 24, "logprobs": 5, "ignore_eos": True}
SEEDED = {"temperature": 1.0, "max_tokens": 16, "seed": 7}
SAMPLES = 300
REQUESTS = {
    "greedy": (MIXED, GREEDY),
    "again": (MIXED, GREEDY),
    "seeded": (OPEN_ENDED, SEEDED),
    "seeded again": (OPEN_ENDED, SEEDED),
    "other seed": (OPEN_ENDED, {**SEEDED, "seed": 8}),
    "sampled": (OPEN_ENDED, {"temperature": 0.7, "top_k": 8, "top_p": 0.8, "max_tokens": 1, "n": SAMPLES, "seed": 1}),
}


@dataclass
class Answer:
    tokens: list[int]
    logprobs: list[dict[int, float]]


@dataclass
class Outcome:
    answers: dict[str, list[Answer]]
    cached_tokens: float
    peak_bytes: int


def offline(options, settings):
    calls = [engine.generate(prompts, **sampling) for prompts, sampling in REQUESTS.values()]
    run = engine.run(MODEL, calls, settings, **options)
    results = dict(zip(REQUESTS, run.good_results(), strict=True))

    def answer(output):
        steps = [{token: entry.logprob for token, entry in step.items()} for step in output.logprobs or []]
        return Answer(list(output.token_ids), steps)

    answers = {name: [answer(one) for result in batch for one in result.outputs] for name, batch in results.items()}
    return Outcome(answers, sum(result.num_cached_tokens for result in results["again"]), run.peak_bytes)


def streamed(running, prompts, sampling):
    extras = {"return_token_ids": True, "return_tokens_as_token_ids": True, **sampling}
    answers, pieces = defaultdict(lambda: Answer([], [])), 0
    for chunk in running.client.completions.create(model=MODEL, prompt=prompts, stream=True, extra_body=extras):
        for choice in chunk.choices:
            pieces += 1
            answers[choice.index].tokens += choice.token_ids
            for step in choice.logprobs.top_logprobs if choice.logprobs else []:
                answers[choice.index].logprobs.append({int(name.split(":")[1]): step[name] for name in step})
    assert pieces > 1
    return [answers[index] for index in sorted(answers)]


def served(options, settings):
    with server.serve(MODEL, *(f"--{name.replace('_', '-')}" for name in options), settings=settings) as running:
        answers = {name: streamed(running, *request) for name, request in REQUESTS.items()}
        question = [{"role": "user", "content": "What is the capital of France?"}]
        chat = running.client.chat.completions.create(model=MODEL, messages=question, temperature=0, max_tokens=16)
        assert "Paris" in chat.choices[0].message.content
        assert running.listening_addresses() <= {"127.0.0.1", "::ffff:127.0.0.1"}
        assert not engine.lines_of_foothill(running.log()), running.log()[-20000:]
        return Outcome(answers, running.metric("vllm:prefix_cache_hits_total"), engine.resident_bytes(running.process))


CHECKED = {"FOOTHILL_CHECK": "1"}
DEFAULTS = {"TASK_QUEUE_ENABLE": "1"}  # torch_npu's own, which examples/vllm/run changes


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((served, {}, DEFAULTS), id="server"),
        pytest.param((served, {}, CHECKED), id="server-checked", marks=long),
        pytest.param((served, engine.EAGER, CHECKED), id="server-eager-checked", marks=long),
        pytest.param((offline, {}, DEFAULTS), id="offline", marks=long),
        pytest.param((offline, {}, CHECKED), id="offline-checked", marks=long),
        pytest.param((offline, engine.EAGER, DEFAULTS), id="offline-eager", marks=long),
    ],
)
def outcome(request):
    way, options, settings = request.param
    return way(options, settings)


@functools.cache
def reference(dtype):
    return Reference(MODEL, dtype)


@functools.cache
def logits(dtype, prompt, tokens):
    return reference(dtype).logits(prompt, tokens)


@pytest.mark.parametrize("name", ["greedy", "again"])
def test_greedy_tokens_and_their_log_probabilities(outcome, name):
    answers = outcome.answers[name]
    assert [len(answer.tokens) for answer in answers] == [GREEDY["max_tokens"]] * len(MIXED)
    texts = [(tuple(prompt), tuple(answer.tokens)) for prompt, answer in zip(MIXED, answers, strict=True)]
    wanted = torch.cat([logits(torch.float32, *text) for text in texts])
    in_bf16 = torch.cat([logits(torch.bfloat16, *text) for text in texts])
    tokens = torch.tensor([token for answer in answers for token in answer.tokens])
    best = wanted.amax(1)
    last_place = best.abs().log2().floor().exp2() * torch.finfo(torch.bfloat16).eps
    shortfall = (best - wanted.gather(1, tokens[:, None])[:, 0]) / last_place
    print(f"{(shortfall > 0).sum()} of {len(tokens)} tokens differ, by at most {shortfall.max():.2f} last places")
    assert shortfall.max() <= 2  # one for each of the two logits

    steps = [step for answer in answers for step in answer.logprobs]
    rows, columns, ours = zip(*((row, *entry) for row, step in enumerate(steps) for entry in step.items()), strict=True)
    assert_as_near(torch.tensor(ours), in_bf16.log_softmax(1)[rows, columns], wanted.log_softmax(1)[rows, columns])


def test_whole_blocks_of_a_repeated_prompt_come_from_the_cache(outcome):
    assert outcome.cached_tokens >= sum((len(prompt) - 1) // 128 * 128 for prompt in MIXED) > 2048


def test_a_seed_decides_the_sample(outcome):
    assert outcome.answers["seeded"] == outcome.answers["seeded again"] != outcome.answers["other seed"]


def test_samples_follow_the_narrowed_distribution(outcome):
    (prompt,), sampling = REQUESTS["sampled"]
    scores = logits(torch.float32, tuple(prompt), (0,))
    for narrow in (
        transformers.TemperatureLogitsWarper(sampling["temperature"]),
        transformers.TopKLogitsWarper(sampling["top_k"]),
        transformers.TopPLogitsWarper(sampling["top_p"]),
    ):
        scores = narrow(None, scores)
    chances = {token: chance for token, chance in enumerate(scores.softmax(1)[0].tolist()) if chance > 0}
    counts = Counter(answer.tokens[0] for answer in outcome.answers["sampled"])
    assert counts.keys() == chances.keys() and counts.total() == SAMPLES
    for token, chance in chances.items():
        assert abs(counts[token] - SAMPLES * chance) < 4 * math.sqrt(SAMPLES * chance * (1 - chance))


def test_memory(outcome):
    print(f"{outcome.peak_bytes / 2**30:.2f} GiB")
    assert 2**28 < outcome.peak_bytes < 4 * 2**30
