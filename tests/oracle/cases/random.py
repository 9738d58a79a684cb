"""Random numbers, against the distributions that they should follow. The seeds are fixed, so no test is flaky."""

import math

from oracle.case import *

SEED = (1234, 8)
SEED_IN_MEMORY = (torch.tensor([1234]), torch.tensor([4]), 4)
SAMPLE = dict(shapes=((2, 0), (50, 101)), dtypes=(F16, F32, F64), large=(2048, 128))


def follows(sample, cdf):
    """The Kolmogorov-Smirnov test at a significance of 0.1%, with room for the rounding to F16."""
    ordered = sample.double().flatten().sort().values
    count = len(ordered)
    expected = torch.arange(count, dtype=F64) / max(count, 1)
    return count == 0 or (cdf(ordered) - expected).abs().max() < 1.95 / math.sqrt(count) + 2**-9


def happens(events, probability):
    """Within 4 standard deviations."""
    count = events.numel()
    return abs(events.sum() - count * probability) <= 4 * math.sqrt(count * probability * (1 - probability))


def like_first(tensor, *_):
    return unchecked(tensor)


def is_uniform(out, _, low, high, *__):
    return follows(out[0], lambda x: (x - low) / (high - low)) and bool(((low <= out[0]) & (out[0] < high)).all())


def is_normal(out, *_):
    return follows(out[0], lambda x: torch.special.ndtr((x - 1) / 2))


def is_even_over_seven(out, *_):
    return all(happens(out[0] == number, 1 / 7) for number in range(-3, 4)) and bool((out[0].abs() <= 3).all())


def fills_its_type(out, *_):
    top = {F32: 2**24, U8: 256, I32: 2**31, I64: 2**63}[out[0].dtype]
    return follows(out[0].double() + 0.5, lambda x: x / top)


for form, seed in (("", SEED), ("Tensor", SEED_IN_MEMORY)):
    case("InplaceUniform" + form, lambda t, s=seed: (t(), -1.0, 3.0, *s), like_first, holds=is_uniform, **SAMPLE)
    case("InplaceNormal" + form, lambda t, s=seed: (t(), 1.0, 2.0, *s), like_first, holds=is_normal, **SAMPLE)
    whole = SAMPLE | dict(dtypes=(BF16, I8, I64))
    case("InplaceRandom" + form, lambda t, s=seed: (t(), -3, 4, *s), like_first, holds=is_even_over_seven, **whole)
    whole = SAMPLE | dict(dtypes=(F32, U8, I32, I64))
    case("InplaceRandomWithoutFromTo" + form, lambda t, s=seed: (t(), *s), like_first, holds=fills_its_type, **whole)


def filled(t, number):
    return torch.full(t.shape, number, dtype=t.dtype)


case("NormalTensorTensor", lambda t: (filled(t, 1), filled(t, 2), *SEED), like_first, holds=is_normal, **SAMPLE)
case("NormalTensorFloat", lambda t: (filled(t, 1), 2.0, *SEED), like_first, holds=is_normal, **SAMPLE)
case(
    "NormalFloatTensor", lambda t: (1.0, filled(t, 2), *SEED), lambda _, x, *__: unchecked(x), holds=is_normal, **SAMPLE
)
case("NormalFloatFloat", lambda t: (1.0, 2.0, *SEED), lambda *_: unchecked(torch.empty(5000)), holds=is_normal)
case(
    "SimThreadExponential",
    lambda t: (t(), math.prod(t.shape), 2.0, *SEED),
    like_first,
    holds=lambda out, *_: follows(out[0], lambda x: 1 - torch.exp(-2 * x)),
    **SAMPLE,
)

COINS = SAMPLE | dict(dtypes=(BOOL, I32, F16), holds=lambda out, *_: happens(out[0] == 1, 0.25))
case("Bernoulli", lambda t: (t(), 0.25, *SEED), like_first, **COINS)
case("BernoulliTensor", lambda t: (t(), torch.full(t.shape, 0.25), *SEED), like_first, **COINS)


def is_shuffled(out, count, *_):
    order = out[0].long()
    return torch.equal(order.sort().values, torch.arange(count)) and happens(order[1::2] > order[::2], 0.5)


case(
    "Randperm",
    lambda t: (t.shape[0], *SEED),
    lambda count, *_: unchecked(torch.empty(count)),
    holds=is_shuffled,
    out=lambda t: t.dtype,
    dtypes=(I32, I64, F32),
    shapes=((0,), (2000,)),
    large=(1 << 16,),
)

WEIGHTS = torch.tensor([0, 4, 1, 0, 2, 1, 0]) / 8


def follows_the_weights(out, _, __, replacement, *___):
    draws = out[0]
    if not replacement and not all(len(set(row)) == len(row) for row in draws[:99].tolist()):
        return False
    firsts = draws if replacement else draws[:, 0]
    return bool((WEIGHTS[draws] > 0).all()) and all(happens(firsts == i, p) for i, p in enumerate(WEIGHTS.tolist()))


for form, seed in (("", SEED), ("Tensor", SEED_IN_MEMORY)):
    case(
        "Multinomial" + form,
        lambda t, s=seed: ((3 * WEIGHTS).to(t.dtype).repeat(t.shape[0], 1), 3, t.replacement, *s),
        lambda weights, *_: unchecked(torch.empty(len(weights), 3, dtype=I64)),
        holds=follows_the_weights,
        replacement=(False, True),
        dtypes=(F16, F32),
        shapes=((600,),),
        large=(1 << 15,),
    )


def has_random_slopes(out, x, *_):
    # The in-place form has them in the other order; only the noise is all positive.
    y, noise = sorted((each.double() for each in out), key=lambda each: bool((each > 0).all()))
    return follows(noise[x <= 0], lambda slope: (slope - 0.25) * 2) and torch.allclose(
        y, x * noise, rtol=1e-3, atol=1e-7
    )


case(
    "RReluWithNoise",
    lambda t: (t(), 0.25, 0.75, True, *SEED),
    lambda x, *_: (unchecked(x), unchecked(x)),
    holds=has_random_slopes,
    **SAMPLE | dict(dtypes=(F16, F32)),
)


def mask_for(count):
    return torch.empty((count + 127) // 128 * 16, dtype=U8)


def kept(mask, like):
    return (mask.long()[:, None] >> torch.arange(8) & 1).flatten()[: like.numel()].reshape(like.shape)


def drops_by_its_mask(out, x, *_):
    keeps = kept(out[1], x)
    return happens(keeps, 0.25) and torch.equal(out[0].double(), x * keeps * 4)


def with_mask(x, *_):
    return unchecked(x), unchecked(mask_for(x.numel()))


DROPS = SAMPLE | dict(dtypes=FLOATS)
case("Dropout", lambda t: (t(), 0.75, True, *SEED), with_mask, holds=drops_by_its_mask, **DROPS)
case("DropoutV3Tensor", lambda t: (t(), None, 0.75, *SEED_IN_MEMORY), with_mask, holds=drops_by_its_mask, **DROPS)
case("DropoutV3", lambda t: (t(), None, 0.75, *SEED), with_mask, holds=drops_by_its_mask, **DROPS)
for form, rest in (("", SEED), ("V2", (*SEED, F16)), ("V2Tensor", (*SEED_IN_MEMORY, F16))):
    case(
        "DropoutGenMask" + form,
        lambda t, rest=rest: (list(t.shape), 0.75, *rest),
        lambda shape, *_: unchecked(mask_for(math.prod(shape))),
        holds=lambda out, shape, *_: happens(kept(out[0], torch.empty(shape)), 0.25),
        **SAMPLE | dict(dtypes=(F32,)),
    )


def masked(t, number):
    return t(), t.index(256, mask_for(math.prod(t.shape)).shape, dtype=U8), number


case("DropoutDoMask", lambda t: masked(t, 0.3), lambda x, mask, p: (x / (1 - p)).where(kept(mask, x) == 1, 0))
case("DropoutBackward", lambda t: masked(t, 1.25), lambda x, mask, scale: (x * scale).where(kept(mask, x) == 1, 0))
case("DropoutV3Grad", lambda t: masked(t, 1.25), lambda x, mask, scale: x * kept(mask, x) * scale)


case(
    "StatelessExponentialTensor",
    lambda t: (t(), *SEED_IN_MEMORY, 2.0),
    like_first,
    holds=lambda out, *_: follows(out[0], lambda x: 1 - torch.exp(-2 * x)),
    **SAMPLE,
)
exempt(
    "ApplyTopKTopP ApplyTopKTopPCustom TopKTopPSample TopKTopPSampleV2",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
