"""The same script gives the same answers on "npu" as on "cpu"."""

import copy

import pytest
import small_models as small
import timm
import torch
import transformers
from small_models import moved
from torch.testing import assert_close

DECODERS = [small.gpt2, small.llama, small.qwen2, small.gemma2, small.mixtral]
OTHERS = [small.bert, small.t5, small.whisper, small.vit, small.resnet, small.mobilenet, small.convnext, small.swin]
# The root-mean-square error of logits, as a share of their deviation.
HALVES = {torch.float16: 0.01, torch.bfloat16: 0.08}
PRETRAINED = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]


def generated(model, inputs, device, **options):
    prompt = moved({name: value for name, value in inputs.items() if name != "labels"}, device)
    options = dict(max_new_tokens=12, min_new_tokens=12, do_sample=False) | options
    return model.eval().to(device).generate(**prompt, **options).tolist()


def check_in_half(model, inputs, dtype):
    with torch.no_grad():
        want = model.eval()(**inputs).logits
        got = model.to("npu", dtype)(**moved(inputs, "npu")).logits
    assert got.dtype == dtype
    error = got.float().cpu().log_softmax(-1) - want.log_softmax(-1)
    assert error.std(-1).mean() < HALVES[dtype] * want.std(-1).mean()
    assert len(generated(model, inputs, "npu")[0]) == inputs["input_ids"].shape[1] + 12


@pytest.mark.parametrize("make", DECODERS + OTHERS)
def test_loss_and_gradients(make):
    model, inputs = make()
    results = {}
    for device in ("cpu", "npu"):
        placed = copy.deepcopy(model).eval().to(device)
        loss = placed(**moved(inputs, device)).loss
        loss.backward()
        gradients = {name: p.grad.cpu() for name, p in placed.named_parameters() if p.grad is not None}
        results[device] = {"loss": loss.detach().cpu(), **gradients}
    assert_close(results["npu"], results["cpu"], rtol=1e-3, atol=2e-5)


@pytest.mark.parametrize("make", [*DECODERS, small.t5])
def test_greedy_tokens(make):
    model, inputs = make()
    assert generated(model, inputs, "cpu") == generated(model, inputs, "npu")


def test_beam_search():
    model, inputs = small.llama()
    options = dict(num_beams=3, repetition_penalty=1.3)
    assert generated(model, inputs, "cpu", **options) == generated(model, inputs, "npu", **options)


def test_sampling_follows_the_seed():
    model, inputs = small.llama()

    def sampled(seed):
        torch.manual_seed(seed)
        return generated(model, inputs, "npu", do_sample=True, top_k=20, top_p=0.9, temperature=0.8)

    assert sampled(1) == sampled(1) != sampled(2)


@pytest.mark.parametrize("dtype", HALVES, ids=str)
@pytest.mark.parametrize("make", [small.gpt2, small.llama])
def test_half_precision(make, dtype):
    check_in_half(*make(), dtype)


def pretrained(name):
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    return model, transformers.AutoTokenizer.from_pretrained(name)("The highest mountain is", return_tensors="pt")


@pytest.mark.pretrained
@pytest.mark.parametrize("name", PRETRAINED)
def test_pretrained_greedy_tokens(name):
    model, inputs = pretrained(name)
    assert generated(model, inputs, "cpu") == generated(model, inputs, "npu")


@pytest.mark.pretrained
@pytest.mark.parametrize("dtype", HALVES, ids=str)
@pytest.mark.parametrize("name", PRETRAINED)
def test_pretrained_half_precision(name, dtype):
    check_in_half(*pretrained(name), dtype)


@pytest.mark.pretrained
@torch.no_grad()
def test_pretrained_resnet_top_five():
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    images = torch.nn.functional.interpolate(torch.randn(2, 3, 14, 14), size=224, mode="bicubic")
    want = model(images).topk(5)
    got = model.to("npu")(images.to("npu")).topk(5)
    assert got.indices.tolist() == want.indices.tolist()
    assert_close(got.values.cpu(), want.values, rtol=1e-4, atol=1e-4)
