"""Randomly initialised models. Each function returns one, and the arguments of a call that gives its loss."""

import timm
import torch
import transformers as hf

VOCABULARY = 211
TOKENS = dict(vocab_size=VOCABULARY, pad_token_id=0, bos_token_id=1, eos_token_id=2)
LAYERS = dict(hidden_size=64, intermediate_size=96, num_hidden_layers=2, num_attention_heads=4)
# Weights large enough for the next token to depend on all earlier ones.
DECODER = TOKENS | LAYERS | dict(num_key_value_heads=2, initializer_range=0.2)


def text(padded=True):
    ids = torch.randint(3, VOCABULARY, (3, 19))
    mask = torch.ones_like(ids)
    if padded:
        mask[1, :5] = 0
    labels = ids.clone()
    labels[1, :6] = -100
    return dict(input_ids=ids, attention_mask=mask, labels=labels)


def images(size=32):
    return dict(pixel_values=torch.randn(8, 3, size, size), labels=torch.randint(10, (8,)))


class Timm(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, pixel_values, labels):
        logits = self.model(pixel_values)
        return hf.modeling_outputs.ImageClassifierOutput(torch.nn.functional.cross_entropy(logits, labels), logits)


def gpt2(dropout=0.0):
    drops = dict(attn_pdrop=dropout, embd_pdrop=dropout, resid_pdrop=dropout)
    return hf.GPT2LMHeadModel(hf.GPT2Config(n_layer=2, n_head=4, n_embd=64, **TOKENS, **drops)), text(padded=False)


def llama():
    return hf.LlamaForCausalLM(hf.LlamaConfig(**DECODER)), text(padded=False)


def qwen2():
    return hf.Qwen2ForCausalLM(hf.Qwen2Config(**DECODER)), text()


def gemma2():
    config = hf.Gemma2Config(head_dim=16, sliding_window=8, **DECODER)
    return hf.Gemma2ForCausalLM(config), text()


def mixtral():
    return hf.MixtralForCausalLM(hf.MixtralConfig(num_local_experts=4, **DECODER)), text()


def bert():
    return hf.BertForMaskedLM(hf.BertConfig(**TOKENS, **LAYERS)), text()


def t5():
    config = hf.T5Config(d_model=64, d_kv=16, d_ff=96, num_layers=2, num_heads=4, decoder_start_token_id=0, **TOKENS)
    return hf.T5ForConditionalGeneration(config), text()


def whisper():
    sizes = dict(layers=1, attention_heads=4, ffn_dim=96)
    halves = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    config = hf.WhisperConfig(d_model=64, max_source_positions=20, decoder_start_token_id=1, **halves, **TOKENS)
    inputs = dict(input_features=torch.randn(3, config.num_mel_bins, 40), labels=text()["labels"])
    return hf.WhisperForConditionalGeneration(config), inputs


def vit():
    return hf.ViTForImageClassification(hf.ViTConfig(image_size=32, patch_size=8, num_labels=10, **LAYERS)), images()


def resnet(dropout=0.0):
    blocks = timm.models.resnet.BasicBlock, (1, 1, 1, 1)
    return Timm(timm.models.ResNet(*blocks, channels=(8, 16, 16, 32), num_classes=10, drop_rate=dropout)), images(64)


def mobilenet():
    return Timm(timm.create_model("mobilenetv3_small_050", num_classes=10)), images()


def convnext():
    return Timm(timm.models.ConvNeXt(depths=(1, 1, 1, 1), dims=(8, 16, 24, 32), num_classes=10)), images()


def swin():
    sizes = dict(img_size=32, embed_dim=16, depths=(2, 2), num_heads=(2, 4), window_size=4)
    return Timm(timm.models.SwinTransformer(num_classes=10, **sizes)), images()


def moved(inputs, device):
    return {name: value.to(device) for name, value in inputs.items()}
