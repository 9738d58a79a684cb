"""Finds a GGUF file, and loads it on Foothill's devices or on llama.cpp's own CPU backend."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import ml_dtypes  # noqa: F401  It teaches NumPy the BF16 of the weights.
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHT_TYPES = ("F16", "Q8_0", "Q4_0")


def describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def describe_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], weight_type: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in load_file(folder / "model.safetensors").items():
        weights = stored.astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # The checkpoint rotates a head's two halves against each other, and llama.cpp rotates neighbours.
            neighbours = np.arange(head).reshape(2, -1).T.flatten()
            weights = weights.reshape(-1, head, weights.shape[1])[:, neighbours].reshape(weights.shape)
        kind = gguf.GGMLQuantizationType[weight_type if weights.ndim == 2 else "F32"]
        writer.add_tensor(str(names.get_name(name, (".weight",))), gguf.quantize(weights, kind), raw_dtype=kind)


def smollm2(weight_type: str) -> Path:
    """Downloads and converts the model the first time."""
    path = Path(sys.prefix) / f"SmolLM2-135M-Instruct-{weight_type}.gguf"
    if path.exists():
        return path
    folder = Path(snapshot_download(SMOLLM2, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    unfinished = path.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, "llama")
    describe_network(writer, config)
    describe_tokenizer(writer, folder)
    add_weights(writer, folder, config, weight_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return unfinished.rename(path)


def load(path: Path, on_foothill: bool, **options: Any) -> llama_cpp.Llama:
    threads = int(os.environ.get("FOOTHILL_NUM_THREADS", len(os.sched_getaffinity(0))))
    options = {"n_ctx": 2048, "n_threads": threads, "n_threads_batch": threads, "verbose": False} | options
    if on_foothill:
        return llama_cpp.Llama(str(path), n_gpu_layers=-1, **options)
    # With no layers on a device, llama.cpp would still send it large batches.
    return llama_cpp.Llama(str(path), split_mode=llama_cpp.LLAMA_SPLIT_MODE_NONE, main_gpu=-1, **options)
