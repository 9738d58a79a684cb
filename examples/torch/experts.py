"""Builds a mixture-of-experts block from torch_npu's own operators, and compares it with a plain loop on "cpu"."""

import sys
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
import torch_npu
from torch import Tensor

TOKENS, WIDTH, HIDDEN, EXPERTS, CHOICES = 96, 128, 64, 8, 2
# BF16 keeps 8 bits, and the block rounds to it several times.
TOLERANCE = 0.02


def grouped(x: Tensor, weights: Tensor, ends: Tensor, group_type: int = 0, **options: Any) -> Tensor:
    """A product for each expert, whose rows of x (or terms of the sums, with group_type 2) run up to its end."""
    return torch_npu.npu_grouped_matmul(
        [x], [weights], group_list=ends, split_item=2, group_type=group_type, group_list_type=0, **options
    )[0]


class GroupedProduct(torch.autograd.Function):
    """The wheel has no gradient for its grouped product, but two more such products give it."""

    @staticmethod
    def forward(context: Any, x: Tensor, weights: Tensor, ends: Tensor) -> Tensor:
        context.save_for_backward(x, weights, ends)
        return grouped(x, weights, ends)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        x, weights, ends = context.saved_tensors
        gradient = gradients[0].contiguous()
        return grouped(gradient, weights.mT, ends), grouped(x.mT, gradient, ends, group_type=2), None


def choose(x: Tensor, router: Tensor) -> tuple[Tensor, Tensor]:
    shares, experts, _ = torch_npu.npu_moe_gating_top_k(x.float() @ router, CHOICES, norm_type=1, out_flag=True)
    return shares, experts


def block(x: Tensor, router: Tensor, up: Tensor, down: Tensor) -> Tensor:
    shares, experts = choose(x, router)
    rows, row_of_choice = torch_npu.npu_moe_token_permute(x, experts)
    ends = torch_npu.npu_moe_compute_expert_tokens(experts.flatten().float().sort().values.int(), EXPERTS).long()
    hidden = torch_npu.npu_swiglu(GroupedProduct.apply(rows, up, ends))
    return torch_npu.npu_moe_token_unpermute(GroupedProduct.apply(hidden, down, ends), row_of_choice, shares)


def quantised(values: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """Codes of 8 bits, and the scale that they share along dim."""
    scales = values.float().abs().amax(dim, keepdim=True) / 127
    return (values / scales).round().to(torch.int8), scales


def w8a8_block(x: Tensor, router: Tensor, up: Tensor, down: Tensor) -> Tensor:
    shares, experts = choose(x, router)
    rows, row_of_choice, ends, row_scales = torch_npu.npu_moe_init_routing_v2(
        x, experts, expert_num=EXPERTS, active_expert_range=[0, EXPERTS], expert_tokens_num_flag=True, quant_mode=1
    )

    def product(codes: Tensor, scales: Tensor, weights: Tensor) -> Tensor:
        weight_codes, weight_scales = quantised(weights, 1)
        column_scales = weight_scales.squeeze(1).bfloat16()
        return grouped(codes, weight_codes, ends, scale=[column_scales], per_token_scale=[scales], output_dtype=x.dtype)

    codes, scales = torch_npu.npu_dynamic_quant(torch_npu.npu_swiglu(product(rows, row_scales, up)))
    results = product(codes, scales, down)
    # Mode 2 says that the rows are listed token by token.
    return torch_npu.npu_moe_finalize_routing(results, None, None, None, shares.to(x.dtype), row_of_choice, None, 2)


def w8a8_product(row: Tensor, weights: Tensor) -> Tensor:
    (codes, scale), (weight_codes, column_scales) = quantised(row.bfloat16(), 0), quantised(weights, 0)
    return (codes.float() @ weight_codes.float() * column_scales[0].bfloat16() * scale).bfloat16().float()


def plain_loop(
    x: Tensor, router: Tensor, up: Tensor, down: Tensor, product: Callable[[Tensor, Tensor], Tensor] = torch.matmul
) -> Tensor:
    results = []
    for token in x:
        scores, experts = torch.sigmoid(token @ router).topk(CHOICES)
        result = torch.zeros_like(token)
        for share, expert in zip(scores / scores.sum(), experts, strict=True):
            gate, linear = product(token, up[expert]).chunk(2)
            result = result + share * product(F.silu(gate) * linear, down[expert])
        results.append(result)
    return torch.stack(results)


def errors() -> dict[str, float]:
    """For each result, its greatest distance from the loop's, as a share of the loop's greatest magnitude."""
    torch.manual_seed(0)
    inputs = {
        "tokens": torch.randn(TOKENS, WIDTH).bfloat16(),
        "router": torch.randn(WIDTH, EXPERTS) / WIDTH**0.5,
        "up weights": (torch.randn(EXPERTS, WIDTH, 2 * HIDDEN) / WIDTH**0.5).bfloat16(),
        "down weights": (torch.randn(EXPERTS, HIDDEN, WIDTH) / HIDDEN**0.5).bfloat16(),
    }
    on_npu = [tensor.to("npu").requires_grad_() for tensor in inputs.values()]
    on_cpu = [tensor.float().requires_grad_() for tensor in inputs.values()]

    got, wanted = block(*on_npu), plain_loop(on_cpu[0], on_cpu[1], on_cpu[2], on_cpu[3])
    gradient = torch.randn(TOKENS, WIDTH).bfloat16()
    pairs = {"BF16 result": (got, wanted)}
    for name, ours, theirs in zip(
        inputs,
        torch.autograd.grad(got, on_npu, gradient.to("npu")),
        torch.autograd.grad(wanted, on_cpu, gradient.float()),
        strict=True,
    ):
        pairs[f"BF16 gradient of the {name}"] = ours, theirs
    with torch.no_grad():
        pairs["W8A8 result"] = w8a8_block(*on_npu), plain_loop(on_cpu[0], on_cpu[1], on_cpu[2], on_cpu[3], w8a8_product)
        return {name: float((a.cpu() - b).abs().max() / b.abs().max()) for name, (a, b) in pairs.items()}


def main() -> None:
    found = errors()
    for name, error in found.items():
        print(f"{name:36} differs from the loop's by {error:.2%}")
    if not all(error < TOLERANCE for error in found.values()):
        sys.exit(f"That is more than {TOLERANCE:.0%}.")


if __name__ == "__main__":
    main()
