"""Attention and its rotations, against their formulas with all the scores written out."""

import math

from oracle.case import *

# ---- Rotations


def rotation(t):
    batch, tokens, _, size = t.shape
    angles = t.pick((1, tokens, 1, size), (batch, 1, 1, size), t.shape)
    return t(), t(angles), t(angles)


def rotated(x, cos, sin, mode):
    if mode == 3:
        x = torch.cat((x[..., ::2], x[..., 1::2]), -1)
    if mode == 1:
        turned = torch.stack((-x[..., 1::2], x[..., ::2]), -1).flatten(-2)
    else:
        parts = x.chunk(4 if mode == 2 else 2, -1)
        turned = torch.cat([each for p, q in zip(parts[::2], parts[1::2], strict=True) for each in (-q, p)], -1)
    return x * cos + turned * sin


def gradients(function, inputs, gradient):
    inputs = [x.detach().requires_grad_() for x in inputs]
    return torch.autograd.grad(function(*inputs), inputs, gradient)


def rotation_gradients(dy, cos, sin, x, mode):
    dx, dcos, dsin = gradients(lambda *each: rotated(*each, mode), (dy if x is None else x, cos, sin), dy)
    return (dx, None, None) if x is None else (dx, dcos, dsin)


ROTARY = dict(shapes=((2, 0, 3, 4), (2, 3, 2, 4), (2, 5, 3, 76)), mode=(0, 1, 2, 3), bound=near())
case("RotaryPositionEmbedding", lambda t: (*rotation(t), t.mode), rotated, **ROTARY)
case(
    "RotaryPositionEmbeddingGrad",
    lambda t: (*rotation(t), t.pick(None, t(), t()), t.mode),
    rotation_gradients,
    **ROTARY,
)

# ---- Attention. Shapes are batch, heads, heads of the keys, queries, keys and head size.

OPEN = 2**31 - 1
TRIANGLE = torch.ones(2048, 2048, dtype=BOOL).triu(1)


def in_layout(x, layout):
    if layout == "BNSD":
        return x
    x = x.permute(2, 0, 1, 3) if layout == "SBH" else x.transpose(1, 2)
    return x.flatten(2) if "H" in layout else x


def as_heads(x, layout, size):
    if layout == "BNSD":
        return x
    x = x.unflatten(2, (x.shape[2] // size, size)) if "H" in layout else x
    return x.permute(1, 2, 0, 3) if layout == "SBH" else x.transpose(1, 2)


def triple(t, layout):
    batch, heads, groups, queries, keys, size = t.shape
    shapes = (batch, heads, queries, size), (batch, groups, keys, size), (batch, groups, keys, size)
    return [in_layout(t(shape, low=-1, high=1), layout) for shape in shapes]


def masking(t):
    """The mask, preTokens, nextTokens and sparseMode."""
    batch, _, _, queries, keys, _ = t.shape
    if t.sparse is None:
        return None, 0, 0, 0
    if t.sparse >= 2:
        return TRIANGLE, 70, 2, t.sparse
    return t.mask((t.pick(1, batch), 1, queries, keys)).to(t.pick(BOOL, U8)), t.pick(OPEN, 5), t.pick(OPEN, 1), t.sparse


def hidden_keys(queries, keys, mask, before, after, mode):
    if mask is None:
        return torch.tensor(False)
    ahead = torch.arange(keys) - torch.arange(queries)[:, None] - (keys - queries if mode >= 3 else 0)
    outside = (ahead < -before) | (ahead > after)
    return (mask.bool() | outside if mode == 0 else mask.bool()) if mode < 2 else outside if mode == 4 else ahead > 0


def attended(q, k, v, scale, bias, hidden, kept=1):
    """The result, and each row's greatest score and sum of powers."""
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = (q @ k.mT * scale + bias).masked_fill(hidden, -math.inf)
    greatest = F.pad(scores, (0, 1), value=-math.inf).amax(-1, keepdim=True).detach()
    powers = (scores - greatest.nan_to_num(neginf=0)).exp()
    total = powers.sum(-1, keepdim=True)
    return (powers / total.where(total != 0, 1) * kept) @ v, greatest, total


def inference(t):
    batch, heads, groups, queries, keys, size = t.shape
    layout = t.pick("BSND", "BNSD", "BSH")
    q, k, v = triple(t, layout)
    # As ggml's mask: the keys past some point are hidden from each query.
    bias = t((1, t.pick(1, heads), queries, keys))
    bias = bias.masked_fill(torch.arange(keys) > t.index(keys, (queries, 1)), -math.inf)
    mask, before, after, mode = masking(t)
    if queries == 1 and mode >= 2:
        return None
    lengths = t.pick((None, None), (None, None), ([queries // 2 + 1], t.index(keys + 1, (batch,)).tolist()))
    options = heads, size**-0.5, before, after, layout, groups, mode, 0, 0, 0, t.pick(False, True), 0, 0
    return q, [k], [v], t.pick(None, bias), mask, *lengths, *[None] * 17, *options


def inferred(q, keys, values, bias, mask, asking, known, *rest):
    heads, scale, before, after, layout, _, mode, _, _, _, with_sums, _, _ = rest[17:]
    size = q.shape[-1] // (heads if "H" in layout else 1)
    q, k, v = (as_heads(x, layout, size) for x in (q, keys[0], values[0]))
    batch, _, queries, _ = q.shape
    hidden = torch.ones(batch, 1, queries, k.shape[2], dtype=BOOL)
    for item in range(batch):
        rows, columns = asking[0] if asking else queries, known[item] if known else k.shape[2]
        own = mask if mask is None or mode >= 2 else mask[item % len(mask), 0, :rows, :columns]
        hidden[item, 0, :rows, :columns] = hidden_keys(rows, columns, own, before, after, mode if queries > 1 else 1)
    out, greatest, total = attended(q, k, v, scale, 0 if bias is None else bias, hidden)
    return in_layout(out, layout), greatest + total.log() if with_sums else None


HEADS = ((1, 2, 2, 3, 0, 4), (2, 2, 1, 3, 5, 8), (1, 1, 1, 19, 7, 70))
ATTENTION = dict(shapes=HEADS, large=(1, 4, 2, 110, 270, 8), sparse=(None, 0, 1, 2, 3, 4), bound=near(16))
INFERENCE = ATTENTION | dict(dtypes=(F16, F32), out=lambda t: (t.dtype, F32))
# Several blocks of keys, for one token and for many; and several tasks of queries.
BLOCKS = ((1, 3, 1, 1, 300, 10), (1, 2, 1, 5, 270, 3), (1, 3, 1, 66, 9, 2))
case("FusedInferAttentionScoreV2", inference, inferred, **INFERENCE)
case("FusedInferAttentionScoreV2", inference, inferred, **INFERENCE | dict(dtypes=(BF16,), shapes=BLOCKS, large=None))


class Training:
    """One call of the training operators, in the order of any of their forms."""

    def __init__(self, t, form):
        batch, heads, _, queries, keys, size = t.shape
        layout = t.pick("BSND", "BNSD", "BSH", "SBH")
        scores = batch, heads, queries, keys
        keep = t.pick(1.0, 1.0, 0.75)
        bits = t.index(256, (math.prod(scores) // 8 + 1,), U8) if keep < 1 else None
        mask, before, after, mode = masking(t)
        pse = t.pick(None, t(t.pick(scores, (1, heads, queries, keys), (batch, heads, 1, keys)))) if keys else None
        self.form, self.pse_type = form, 1 if form == 1 else t.pick(0, 1)
        self.triple, self.masks = triple(t, layout), (pse, bits, None, mask)
        self.numbers, self.mode = (size**-0.5, keep, before, after, heads, layout), mode

    def forward(self):
        middle = [None] * {1: 1, 2: 3, 4: 11}[self.form]
        last = {1: (), 2: (self.pse_type,), 4: (0, self.pse_type, "", 0, 0)}[self.form]
        return *self.triple, *self.masks, *middle, *self.numbers, 0, self.mode, *last

    def backward(self, t):
        dy = t(self.triple[0].shape)
        # An F16 result would bring its rounding into the gradients.
        out = greatest = total = None
        if t.dtype == F32 and t.pick(False, True):
            greatest, total, _, out = trained(self.form)(*self.forward())
        middle = [None] * {1: 1, 2: 3, 4: 13}[self.form]
        last = {1: (0, self.mode), 2: (0, self.mode, self.pse_type), 4: ("", 0, self.mode, self.pse_type, 0, 0, 0)}
        return *self.triple, dy, *self.masks, greatest, total, None, out, *middle, *self.numbers, *last[self.form]


def training_results(q, k, v, pse, bits, mask, numbers, mode, pse_type):
    scale, keep, before, after, heads, layout = numbers
    size = q.shape[-1] // (heads if "H" in layout else 1)
    q, k, v = (as_heads(x, layout, size) for x in (q, k, v))
    scores = (*q.shape[:3], k.shape[2])
    kept = 1
    if bits is not None:
        kept = (bits[:, None] >> torch.arange(8) & 1).flatten()[: math.prod(scores)].view(scores).to(q.dtype) / keep
    bias = 0 if pse is None else pse * (scale if pse_type == 1 else 1)
    out, *rows = attended(q, k, v, scale, bias, hidden_keys(*scores[2:], mask, before, after, mode), kept)
    return *(x.expand(*scores[:3], 8) for x in rows), None, in_layout(out, layout)


def trained(form):
    def expression(q, k, v, pse, bits, _, mask, *rest):
        rest = rest[{1: 1, 2: 3, 4: 11}[form] :]
        pse_type = 1 if form == 1 else rest[8 if form == 2 else 9]
        return training_results(q, k, v, pse, bits, mask, rest[:6], rest[7], pse_type)

    return expression


def training_gradients(form):
    def expression(q, k, v, dy, pse, bits, _, mask, *rest):
        rest = rest[{1: 5, 2: 7, 4: 17}[form] :]
        mode, pse_type = (*rest[8 if form == 4 else 7 :], 1)[:2]

        def result(q, k, v, pse=None):
            return training_results(q, k, v, pse, bits, mask, rest[:6], mode, pse_type)[-1]

        dq, dk, dv, dpse = (*gradients(result, (q, k, v) if pse is None else (q, k, v, pse), dy), None)[:4]
        return (dq, dk, dv, None, None, dpse, None) if form == 4 else (dq, dk, dv, dpse)

    return expression


for form, suffix, dtypes in (1, "", (BF16, F32)), (2, "V2", (F16,)), (4, "V4", (F32,)):
    options = ATTENTION | dict(dtypes=dtypes, shapes=HEADS[:2])
    case(
        f"FlashAttentionScore{suffix}",
        lambda t, form=form: Training(t, form).forward(),
        trained(form),
        out=lambda t: (F32, F32, None, t.dtype),
        **options,
    )
    case(
        f"FlashAttentionScoreGrad{suffix}",
        lambda t, form=form: Training(t, form).backward(t),
        training_gradients(form),
        **options,
    )

# The gradients of one group go to separate tasks for the queries and the keys, if there are threads to spare.
case(
    "FlashAttentionScoreGrad",
    lambda t: Training(t, 1).backward(t),
    training_gradients(1),
    **ATTENTION | dict(dtypes=(F32,), shapes=((1, 1, 1, 145, 100, 2),), sparse=(2,), large=(1, 2, 1, 210, 530, 8)),
)

exempt(
    """FusedInferAttentionScoreV3 FusedInferAttentionScoreV4 FusedInferAttentionScoreV5 PromptFlashAttentionV3
    IncreFlashAttentionV4 FlashAttentionScoreV3 FlashAttentionScoreGradV3 """
    + " ".join(
        f"FlashAttention{name}{version}"
        for name in ("VarLenScore", "UnpaddingScoreGrad")
        for version in ("", "V2", "V3", "V4", "V5")
    ),
    "It shares its definition with a version above. The rows check each version against the formula in F64.",
)
exempt("ScatterPaKvCache", "PyTorch has no paged cache. The rows give each slot's contents.")
exempt(
    "ScatterPaCache GatherPaKvCache ScatterList KvRmsNormRopeCache KvRmsNormRopeCacheV2 QkvRmsNormRopeCache "
    "DequantRopeQuantKvcache ApplyRotaryPosEmb ApplyRotaryPosEmbV2 InterleaveRope RopeWithSinCosCache "
    "RopeWithSinCosCacheV2 RotaryPositionEmbeddingV2",
    "PyTorch has neither these caches nor these rotations. The rows work out each formula in F64.",
)


case(
    "ScaledMaskedSoftmax",
    lambda t: (t(), t.mask(t.shape[-2:]), 0.75, False),
    lambda x, mask, scale, _: (x * scale).masked_fill(mask, -10000).softmax(-1),
    dtypes=(F32, F16, BF16),
    shapes=((0, 1, 2, 3), (2, 3, 5, 67)),
    bound=near(16),
)
exempt(
    """ScaledMaskedSoftmaxBackward MaskedSoftmaxWithRelPosBias RingAttentionUpdateV2 AttentionUpdate AdvanceStep
    AdvanceStepV2 BlockSparseAttention BlockSparseAttentionGrad MlaProlog MlaPrologV2WeightNz MlaPrologV3WeightNz
    QuantFlashAttentionScore QuantFlashAttentionScoreGrad""",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
case(
    "TransformBiasRescaleQkv",
    lambda t: (t(), t(t.shape[2:]), 2),
    torch._transform_bias_rescale_qkv,
    dtypes=(F32, F16, BF16),
    shapes=((1, 1, 6), (3, 5, 78)),
)
