"""Each kind of model in checking mode, against transformers, logit by logit."""

import engine
import pytest
import random_models
import torch
import transformers
from engine import EAGER, FEW_GRAPHS
from random_models import BERT, EXPERTS, LAST_EXPERTS, LATENT, QWEN3, VOCABULARY
from reference import assert_as_near, assert_logits_agree

CHECKED = {"FOOTHILL_CHECK": "1", "FOOTHILL_DEVICE_MEMORY": "1G", "FOOTHILL_DEVICE_COUNT": "2"}
# The longest is cut into pieces, and crosses from one block of the cache to the next as it decodes.
PROMPTS = random_models.prompts(1, 7, 37, 130, 250)
# Importing the kernels of linear attention starts the device, after which torch_npu allows no fork.
SPAWNED = {"VLLM_WORKER_MULTIPROC_METHOD": "spawn"}
TWO_RANKS = {"tensor_parallel_size": 2}
PAGED_ATTENTION = {
    "compilation_config": {"cudagraph_mode": "FULL_DECODE_ONLY", "cudagraph_capture_sizes": [8]},
    "additional_config": {"pa_shape_list": [8]},
}
long = pytest.mark.long


@pytest.mark.parametrize(
    ("config", "scheme", "options"),
    [
        pytest.param(QWEN3, None, FEW_GRAPHS, id="qwen3", marks=long),
        pytest.param(QWEN3, None, EAGER, id="qwen3-eager", marks=long),
        pytest.param(QWEN3, None, FEW_GRAPHS | TWO_RANKS, id="qwen3-two-ranks", marks=long),
        pytest.param(QWEN3, "W8A8", FEW_GRAPHS, id="static-w8a8", marks=long),
        pytest.param(QWEN3, "W8A8", EAGER, id="static-w8a8-eager", marks=long),
        pytest.param(QWEN3, "W8A8_DYNAMIC", FEW_GRAPHS, id="dynamic-w8a8", marks=long),
        pytest.param(QWEN3, None, PAGED_ATTENTION, id="paged-attention", marks=long),
        pytest.param(LATENT, None, FEW_GRAPHS, id="latent-attention", marks=long),
        pytest.param(random_models.LINEAR_ATTENTION, None, FEW_GRAPHS, id="linear-attention", marks=long),
        pytest.param(random_models.LINEAR_ATTENTION, None, EAGER, id="linear-attention-eager", marks=long),
        pytest.param(EXPERTS, None, FEW_GRAPHS, id="experts", marks=long),
        pytest.param(EXPERTS, None, EAGER, id="experts-eager", marks=long),
        pytest.param(LAST_EXPERTS, "W8A8_DYNAMIC", FEW_GRAPHS, id="experts-w8a8", marks=long),
        pytest.param(EXPERTS, None, FEW_GRAPHS | TWO_RANKS | {"enable_expert_parallel": True}, id="experts-split"),
    ],
)
def test_logits(tmp_path, config, scheme, options):
    plain = random_models.make(config, tmp_path / "plain")
    model = random_models.quantise(plain, tmp_path / "quantised", scheme) if scheme else plain
    is_linear = config is random_models.LINEAR_ATTENTION
    prompts = PROMPTS[1:] if is_linear and options is not EAGER else PROMPTS  # see the manual's faults of vLLM
    call = engine.generate(prompts, temperature=0, max_tokens=10, logprobs=VOCABULARY, detokenize=False)
    (results,) = engine.run(
        model,
        [call],
        CHECKED | (SPAWNED if is_linear else {}),
        skip_tokenizer_init=True,
        max_logprobs=VOCABULARY,
        max_num_batched_tokens=96,
        max_num_seqs=8,
        enable_return_routed_experts=config is EXPERTS,
        **options,
    ).good_results()
    assert_logits_agree(results, plain, scheme)


@long
@pytest.mark.parametrize(("config", "place"), [(BERT, 0), (QWEN3, -1)], ids=["bert", "qwen3"])
def test_embeddings(tmp_path, config, place):
    model = random_models.make(config, tmp_path, transformers.AutoModel)
    random_models.add_tokenizer(model)
    call = ("embed", [{"prompt_token_ids": prompt} for prompt in PROMPTS], {})
    options = {"runner": "pooling", "dtype": "bfloat16", **FEW_GRAPHS}
    (results,) = engine.run(model, [call], CHECKED, **options).good_results()

    @torch.no_grad()
    def embeddings(dtype):
        encoder = transformers.AutoModel.from_pretrained(model, dtype=dtype)
        states = [encoder(torch.tensor([prompt])).last_hidden_state[0, place] for prompt in PROMPTS]
        return torch.nn.functional.normalize(torch.stack(states).float())

    ours = torch.tensor([result.outputs.embedding for result in results])
    assert_as_near(ours, embeddings(torch.bfloat16), embeddings(torch.float32))


def sample_on_two_ranks(folder, options):
    call = engine.generate(PROMPTS[1:2], seed=3, max_tokens=40, ignore_eos=True, detokenize=False)
    model = random_models.make(QWEN3, folder)
    return engine.run(model, [call] * 4, CHECKED, skip_tokenizer_init=True, max_num_seqs=8, **TWO_RANKS, **options)


@long
@pytest.mark.parametrize("options", [FEW_GRAPHS, EAGER | {"async_scheduling": False}], ids=["graphs", "eager"])
def test_a_seed_decides_the_sample_on_two_ranks(tmp_path, options):
    results = sample_on_two_ranks(tmp_path, options).good_results()
    assert len({tuple(result.outputs[0].token_ids) for (result,) in results}) == 1


@long
def test_checking_finds_the_race_in_the_sampler(tmp_path):
    run = sample_on_two_ranks(tmp_path, EAGER)
    assert run.status != 0 and "race between streams" in run.log and "in random_sample" in run.log
