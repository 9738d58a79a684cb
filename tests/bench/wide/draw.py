"""Seeded shapes and values, which every case takes as `d`."""

import functools
import math
import random

import torch

POOL = 1 << 23


@functools.cache
def normal_pool():
    return torch.randn(POOL, generator=torch.Generator().manual_seed(0))


class Draw:
    """Its choices depend on the seed alone, so that a case keeps its proportions at every size."""

    def __init__(self, seed, dtype, count):
        self.dtype = dtype
        self._chance = random.Random(seed)
        self._generator = torch.Generator().manual_seed(self._chance.getrandbits(62))
        self.count = int(count * self._chance.uniform(0.7, 1.4))

    def pick(self, *choices):
        return self._chance.choice(choices)

    def between(self, low, high):
        return self._chance.randint(low, high)

    def __call__(self, *shape, dtype=None):
        """Normal values; of an integer type, a hundred times those."""
        dtype, count = dtype or self.dtype, math.prod(shape)
        if dtype.is_complex:
            return torch.complex(*(self(*shape, dtype=dtype.to_real()) for _ in range(2)))
        pool = normal_pool().repeat(count // POOL + 2) if count > POOL // 2 else normal_pool()
        start = self.between(0, POOL // 2)
        values = pool[start : start + count].view(shape)
        return (values if dtype.is_floating_point else values * 100).to(dtype, copy=True)

    def positive(self, *shape):
        return self(*shape).abs() + (0.25 if self.dtype.is_floating_point else 1)

    def fractions(self, *shape):
        return self(*shape).sigmoid()

    def mask(self, *shape, share=0.5):
        return torch.rand(shape, generator=self._generator) < share

    def index(self, count, *shape, dtype=torch.int64):
        return torch.randint(count, shape, generator=self._generator, dtype=dtype)

    def permutation(self, count):
        return torch.randperm(count, generator=self._generator)

    def leading(self, *rest, share=1.0):
        """A shape that ends in `rest` and has about that share of `count` elements."""
        return (max(2, round(self.count * share / math.prod(rest))), *rest)

    def width(self):
        return self.pick(128, 256, 384, 512, 768, 1024, self.between(100, 1000))

    def matrix(self, share=1.0):
        return self.leading(self.width(), share=share)

    def images(self, channels=None, axes=2, share=1.0):
        """[N, C, ...], whose sides grow with the size."""
        batch, channels = self.pick(1, 2, 4, 8), channels or self.pick(16, 24, 32, 64, 96)
        side = (self.count * share / batch / channels) ** (1 / axes)
        return (batch, channels, *(max(7, round(side * self._chance.uniform(0.9, 1.1))) for _ in range(axes)))

    def side(self, share=1.0):
        """Of a square matrix."""
        return max(8, round(math.sqrt(self.count * share)))
