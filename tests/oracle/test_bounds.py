"""The oracle's own comparison must be able to fail."""

import math

import pytest
import torch

from oracle.bounds import EXACT, difference, near, steps, summed, ulps, within

EPS = 2.0**-23


@pytest.mark.parametrize(
    ("bound", "truth", "passes", "fails"),
    [
        (EXACT, 1 + EPS / 4, 1, 1 + EPS),
        (EXACT, 0.0, 0.0, -0.0),
        (ulps(2), 1, 1 + 2 * EPS, 1 + 3 * EPS),
        (ulps(2), math.nan, math.nan, 0),
        (ulps(2), math.inf, math.inf, 3e38),
        (ulps(2), 1, 1, math.nan),
        (ulps(2), 1, 1, math.inf),
        (ulps(1, floor=1), 0, EPS, 2 * EPS),
        (summed(2), 0, 200 * EPS, 201 * EPS),
        (near(4), 0, 4 * EPS, 5 * EPS),
        (within(0.25, 0.5), 1, 1.75, 1.76),
    ],
)
def test_floating_bounds(bound, truth, passes, fails):
    truth, magnitude = torch.tensor([truth], dtype=torch.float64), torch.tensor([100.0])
    assert difference(torch.tensor([passes], dtype=torch.float32), truth, bound, magnitude) is None
    assert difference(torch.tensor([fails], dtype=torch.float32), truth, bound, magnitude) is not None


def test_integers_keep_every_bit():
    big = torch.tensor([1 << 60])
    assert difference(big + 1, big, ulps(2)) is not None
    assert difference(big + 1, big, steps(1)) is None
    assert difference(big + 2, big, steps(1)) is not None
