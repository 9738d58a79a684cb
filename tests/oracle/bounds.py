"""How far a result may be from the true value: one bound for each class of result.

The true value rounded to the output's dtype always passes, any NaN equals any other, and integers are exact.
"""

import math
from dataclasses import dataclass

import torch

from oracle.values import C128, F32, F64


@dataclass(frozen=True)
class Bound:
    ulps: float = 0  # of the output's dtype
    floor: float = 0  # below which a value's ulp shrinks no further
    summed: float = 0  # in the accumulator's epsilon, times the result for the inputs' magnitudes
    near: float = 0  # in the accumulator's epsilon, times the largest result or 1
    absolute: float = 0
    relative: float = 0
    steps: int = 0

    @property
    def sees_sign_of_zero(self):
        return not (self.floor or self.summed or self.near or self.absolute or self.relative)


EXACT = Bound()


def ulps(count, floor=0):
    """For functions. With `floor`, a smaller value has the ulp of that one: for formulas that cancel."""
    return Bound(ulps=count, floor=floor)


def summed(count=4):
    """For sums and products: `count` epsilons of F32 (F64 for F64) of the sum of magnitudes, then one rounding."""
    return Bound(ulps=0.5, summed=count)


def near(count=8):
    """For composites: `count` epsilons of F32 (F64 for F64) of the largest result or of 1, then one rounding."""
    return Bound(ulps=0.5, near=count)


def within(absolute, relative=0):
    return Bound(ulps=0.5, absolute=absolute, relative=relative)


def steps(count):
    """For quantised integers, where a value near a tie may round either way."""
    return Bound(steps=count)


def allowance(bound, dtype, size, magnitude):
    info = torch.finfo(dtype)
    exponent = torch.frexp(size.clamp(min=max(bound.floor, info.smallest_normal))).exponent
    # PyTorch's own F64 results are not correctly rounded.
    count = bound.ulps + (1 if bound.ulps and info.bits == 64 else 0)
    allowed = count * info.eps * torch.exp2(exponent.double() - 1) + bound.absolute + bound.relative * size
    epsilon = torch.finfo(F64 if info.bits == 64 else F32).eps
    if bound.near:
        allowed += bound.near * epsilon * size.nan_to_num(0, 0).max().clamp(min=1)
    if bound.summed:
        allowed += bound.summed * epsilon * torch.maximum(magnitude.abs().double(), size)
    return allowed


def wrong_elements(actual, truth, bound, magnitude):
    if not (actual.is_floating_point() or actual.is_complex()):
        truth = truth.to(actual.dtype)
        return (actual.long() - truth.long()).abs() > bound.steps if bound.steps else actual != truth

    def parts(tensor):
        return torch.view_as_real(tensor.to(C128).resolve_conj()) if actual.is_complex() else tensor.double()[..., None]

    got, rounded = parts(actual), parts(truth.to(actual.dtype))
    right = (got == rounded) | (got.isnan() & rounded.isnan())
    if bound != EXACT and not right.all():
        size = truth.to(C128 if truth.is_complex() else F64).abs()
        allowed = allowance(bound, actual.dtype, size, magnitude)[..., None]
        # An infinity stands for the first value past the largest, so a result may overflow within its bound.
        info = torch.finfo(actual.dtype)
        beyond = math.inf if info.bits == 64 else 2.0 ** math.frexp(info.max)[1]
        right |= ((got.clamp(-beyond, beyond) - parts(truth)).abs() <= allowed) & allowed.isfinite()
    if bound.sees_sign_of_zero and not actual.is_complex():
        right &= (got != 0) | (rounded != 0) | (got.signbit() == rounded.signbit())
    return ~right.all(-1)


def difference(actual, truth, bound=EXACT, magnitude=None):
    """None if the result is right; otherwise the first wrong element's position, and what is wrong."""
    if actual.shape != truth.shape:
        return (), f"the shape is {list(actual.shape)} and should be {list(truth.shape)}"
    wrong = wrong_elements(actual, truth, bound, magnitude)
    if not wrong.any():
        return None
    first = tuple(wrong.nonzero()[0].tolist())
    return first, (
        f"{int(wrong.sum())} of {wrong.numel()} elements are wrong; "
        f"{list(first)} is {actual[first].item()!r} and should be {truth[first].item()!r}"
    )
