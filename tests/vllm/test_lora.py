"""A batch that mixes two adapters and none, in checking mode, against transformers with each adapter merged."""

import json
import shutil

import engine
import pytest
import random_models
import torch
import transformers
from engine import EAGER, FEW_GRAPHS
from random_models import DECODER, VOCABULARY
from reference import assert_logits_agree
from safetensors.torch import load_file, save_file
from vllm.lora.request import LoRARequest

LLAMA = transformers.LlamaConfig(**DECODER)
PROMPTS = random_models.prompts(1, 7, 37, 130, 20, 61)


def make_adapter(base, folder, rank, targets):
    """Writes it as PEFT does, and beside it the model with its weights added in F32."""
    torch.manual_seed(rank)
    weights, factors = load_file(base / "model.safetensors"), {}
    for name, weight in weights.items():
        module = name.removesuffix(".weight")
        if module.endswith(targets):
            down = (0.06 * torch.randn(rank, weight.shape[1])).bfloat16()
            up = (0.06 * torch.randn(weight.shape[0], rank)).bfloat16()
            factors[f"base_model.model.{module}.lora_A.weight"] = down
            factors[f"base_model.model.{module}.lora_B.weight"] = up
            weights[name] = weight.float() + 2 * up.float() @ down.float()
    merged = shutil.copytree(base, folder / "merged")
    save_file(weights, merged / "model.safetensors", {"format": "pt"})
    save_file(factors, folder / "adapter_model.safetensors")
    config = {"peft_type": "LORA", "r": rank, "lora_alpha": 2 * rank, "target_modules": targets}
    (folder / "adapter_config.json").write_text(json.dumps(config))
    return LoRARequest(folder.name, rank, str(folder)), merged


@pytest.mark.long
@pytest.mark.parametrize("options", [EAGER, FEW_GRAPHS], ids=["eager", "graphs"])
def test_adapters(tmp_path, options):
    base = random_models.make(LLAMA, tmp_path / "base")
    projections = ("q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj")
    variants = [
        make_adapter(base, tmp_path / "all", 16, (*projections, "lm_head")),
        (None, base),
        make_adapter(base, tmp_path / "some", 4, ("q_proj", "v_proj")),
    ]
    sampling = {"temperature": 0, "max_tokens": 10, "logprobs": VOCABULARY, "detokenize": False}
    mixed, alone = engine.run(
        base,
        [
            engine.generate(PROMPTS, lora_request=[request for request, _ in variants] * 2, **sampling),
            engine.generate(PROMPTS[1:3], lora_request=variants[0][0], **sampling),
        ],
        {"FOOTHILL_CHECK": "1", "FOOTHILL_DEVICE_MEMORY": "1G"},
        skip_tokenizer_init=True,
        max_logprobs=VOCABULARY,
        max_num_batched_tokens=96,
        max_num_seqs=8,
        enable_lora=True,
        max_loras=2,
        **options,
    ).good_results()
    assert_logits_agree(alone, variants[0][1])
    for place, (_, merged) in enumerate(variants):
        assert_logits_agree(mixed[place :: len(variants)], merged)
