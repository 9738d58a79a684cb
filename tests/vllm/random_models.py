"""Small models with seeded weights, saved as vLLM loads them."""

import json

import tokenizers
import torch
import transformers
from safetensors.torch import load_file, save_file

VOCABULARY = 512
SIZES = {
    "vocab_size": VOCABULARY,
    "hidden_size": 256,
    "intermediate_size": 384,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 512,
    "initializer_range": 0.06,
}
DECODER = {**SIZES, "num_key_value_heads": 2, "head_dim": 128}

QWEN3 = transformers.Qwen3Config(**DECODER)
MIXTURE = {**DECODER, "num_experts": 8, "num_experts_per_tok": 2, "moe_intermediate_size": 128, "norm_topk_prob": True}
EXPERTS = transformers.Qwen3MoeConfig(**MIXTURE)
# vLLM-Ascend does not tell which quantised experts it chose, but the logits show those of the last layer.
LAST_EXPERTS = transformers.Qwen3MoeConfig(**MIXTURE, mlp_only_layers=[0])
LATENT = transformers.DeepseekV3Config(
    **SIZES,
    num_key_value_heads=4,
    q_lora_rank=64,
    first_k_dense_replace=2,
    n_routed_experts=8,
    n_group=1,
    topk_group=1,
    num_experts_per_tok=2,
    moe_intermediate_size=64,
)
# Every token takes all of its experts, so no tie can decide anything.
LINEAR_ATTENTION = transformers.Qwen3NextConfig(
    **DECODER | {"head_dim": 256, "num_experts": 4, "num_experts_per_tok": 4},
    moe_intermediate_size=128,
    shared_expert_intermediate_size=128,
    linear_num_key_heads=2,
    linear_num_value_heads=4,
    layer_types=["linear_attention", "full_attention"],
)
BERT = transformers.BertConfig(**SIZES)

# Of the static quantiser, which reaches from -4.1 to 3.9.
INPUT_SCALE = 2.0**-5
INPUT_OFFSET = 3


def prompts(*lengths):
    random = torch.Generator().manual_seed(1)
    return [torch.randint(VOCABULARY, (length,), generator=random).tolist() for length in lengths]


def make(config, folder, kind=transformers.AutoModelForCausalLM):
    torch.manual_seed(0)
    model = kind.from_config(config, dtype=torch.bfloat16)
    for weight in model.parameters():
        if weight.dim() == 1:  # or else a norm's weights and a bias could be left out unseen
            weight.data += 0.2 * torch.randn_like(weight)
    for name, weight in model.named_parameters():
        if name.endswith("A_log"):  # or else the state would be forgotten at once
            weight.data = torch.linspace(-4, 0, len(weight), dtype=weight.dtype)
    model.save_pretrained(folder)
    return folder


def add_tokenizer(folder):
    words = tokenizers.models.WordLevel({f"w{token}": token for token in range(VOCABULARY)}, "w0")
    transformers.TokenizersBackend(tokenizer_object=tokenizers.Tokenizer(words)).save_pretrained(folder)


def quantise(plain, folder, scheme):
    """Writes the model in `plain` with 8-bit projections, and leaves in `plain` the weights that those stand for."""
    weights = load_file(plain / "model.safetensors")
    saved, description = dict(weights), dict.fromkeys(weights, "FLOAT")
    for name in [name for name in weights if name.endswith("_proj.weight")]:
        # Powers of two keep the weights exact in BF16.
        scale = (weights[name].float().abs().amax(1, keepdim=True) / 127).log2().ceil().exp2()
        whole = (weights[name] / scale).round()
        weights[name] = (whole * scale).bfloat16()
        parts = {"weight": whole.char(), "weight_scale": scale.bfloat16(), "weight_offset": 0 * scale.bfloat16()}
        if scheme == "W8A8":
            parts["input_scale"] = torch.tensor([INPUT_SCALE], dtype=torch.bfloat16)
            parts["input_offset"] = torch.tensor([INPUT_OFFSET], dtype=torch.int8)
            parts["deq_scale"] = scale[:, 0] * INPUT_SCALE
            parts["quant_bias"] = (-INPUT_OFFSET * whole.sum(1)).int()
        for part, tensor in parts.items():
            saved[name.removesuffix("weight") + part] = tensor
            description[name.removesuffix("weight") + part] = scheme
    folder.mkdir()
    save_file(weights, plain / "model.safetensors", {"format": "pt"})
    save_file(saved, folder / "model.safetensors", {"format": "pt"})
    (folder / "quant_model_description.json").write_text(json.dumps(description))
    (folder / "config.json").write_text((plain / "config.json").read_text())
    return folder
