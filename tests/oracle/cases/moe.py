"""Mixtures of experts, against the same in PyTorch's indexing. A shape is tokens, choices, experts and width."""

from oracle.case import *

ROUTED = dict(dtypes=(F32, F16, BF16), shapes=((0, 2, 4, 3), (1, 1, 1, 1), (37, 3, 8, 67)), large=(700, 4, 16, 256))


def experts_of(t):
    return t.index(t.shape[2], t.shape[:2], I32)


def permuted(x, experts, *_):
    order = experts.flatten().argsort(stable=True)
    return x[order // experts.shape[1]], order.argsort().int()


case("MoeTokenPermute", lambda t: (t(t.shape[::3]), experts_of(t), 0, False), permuted, bound=EXACT, **ROUTED)


def results_of(t):
    tokens, choices, _, width = t.shape
    return t((tokens * choices, width)), t.permutation(tokens * choices).int(), t((tokens, choices))


def combined(rows, index, probs, *_):
    return (rows[index].view(*probs.shape, rows.shape[1]) * probs[..., None]).sum(1)


def gradients(rows, gradient, index, probs, *_):
    return torch.func.vjp(lambda rows, probs: combined(rows, index, probs), rows, probs)[1](gradient)


def with_gradient(t):
    rows, index, probs = results_of(t)
    return rows, t(t.shape[::3]), index, probs, False, None


case("MoeTokenUnpermute", lambda t: (*results_of(t), False, None), combined, bound=near(32), **ROUTED)
case("MoeTokenUnpermuteGrad", with_gradient, gradients, bound=near(32), **ROUTED)

exempt(
    """FFNV2 MoeComputeExpertTokens MoeFinalizeRouting MoeFinalizeRoutingV2 MoeFinalizeRoutingV4 MoeGatingTopK
    MoeGatingTopKBackward MoeGatingTopKSoftmax MoeGatingTopKSoftmaxV2 MoeGatingTopKV2 MoeInitRouting
    MoeInitRoutingCustom MoeInitRoutingQuantV2 MoeInitRoutingV2 MoeInitRoutingV3 MoeReRouting MoeTokenPermuteGrad
    MoeTokenPermuteWithRoutingMap MoeTokenPermuteWithRoutingMapGrad MoeTokenUnpermuteWithRoutingMap
    MoeTokenUnpermuteWithRoutingMapGrad MoeUpdateExpert""",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
