"""Seeded arguments."""

import math
import random

import torch

from oracle.values import BF16, BOOL, F16, F32, F64, I16, I32, I64


class Draw:
    """One point of a case's sweep, `t` in the cases: t.dtype, t.shape, and an attribute for each further axis."""

    def __init__(self, seed, dtype, shape, edges=False, **axes):
        self.dtype, self.shape, self.edges = dtype, shape, edges
        vars(self).update(axes)
        self.label = ", ".join(f"{name}={value}" for name, value in vars(self).items() if value is not False)
        self._chance = random.Random(f"{seed} {self.label}")
        self._generator = torch.Generator().manual_seed(self._chance.getrandbits(62))

    def __call__(self, shape=None, dtype=None, low=-2, high=2, step=None):
        """Uniform values from `low` up to `high`, in multiples of `step` if there is one. Integers may be `high`."""
        shape, dtype = tuple(self.shape if shape is None else shape), dtype or self.dtype
        if dtype == BOOL:
            return self.mask(shape)
        if dtype.is_complex:
            return torch.complex(*(self._uniform(shape, low, high, step) for _ in range(2))).to(dtype)
        if self.edges:
            return self._edge_values(shape, dtype)
        if dtype.is_floating_point:
            return self._uniform(shape, low, high, step).to(dtype)
        low = math.ceil(max(low, torch.iinfo(dtype).min))
        return torch.randint(low, math.floor(high) + 1, shape, generator=self._generator).to(dtype)

    def _uniform(self, shape, low, high, step):
        values = torch.rand(shape, dtype=F64, generator=self._generator) * (high - low) + low
        return (values / step).floor() * step if step else values

    def _edge_values(self, shape, dtype):
        if dtype.is_floating_point:
            pool = [0.0, -0.0, 1, -1, 0.25, 4, math.inf, -math.inf, math.nan]
        else:
            info = torch.iinfo(dtype)
            pool = [0, 1, 2, 7, info.max, info.max - 1, info.max // 2 + 1, info.min, info.min + 1, max(info.min, -1)]
        return torch.tensor(pool, dtype=dtype)[self.index(len(pool), shape)]

    def every(self):
        """Every value of a 16-bit float. Of a wider one, every BF16 value, and each again with random low bits."""
        bits = torch.arange(-32768, 32768)
        if self.dtype in (F16, BF16):
            return bits.to(I16).view(self.dtype)
        bits = torch.cat((bits << 16, bits << 16 | self.index(65536, bits.shape)))
        return bits.to(I32).view(F32).to(self.dtype)

    def positive(self, shape=None, dtype=None):
        return self(shape, dtype, low=0.25, high=3, step=None)

    def mask(self, shape=None):
        return self.index(2, shape, BOOL)

    def index(self, count, shape=None, dtype=I64):
        """Values from 0 to count - 1."""
        shape = tuple(self.shape if shape is None else shape)
        return torch.randint(max(count, 1), shape, generator=self._generator).to(dtype)

    def permutation(self, count):
        return torch.randperm(count, generator=self._generator)

    def broadcastable(self):
        """A shape that broadcasts to t.shape."""
        shape = self.shape if self.edges else self.shape[self.pick(0, 0, 1) :]
        return tuple(extent if self.edges else self.pick(extent, extent, 1) for extent in shape)

    def dim(self):
        """An axis of t.shape, which may count from the end."""
        rank = max(len(self.shape), 1)
        return self._chance.randrange(-rank, rank)

    def scalar(self):
        """A number of the dtype's category that every dtype of it holds exactly."""
        if self.dtype == BOOL:
            return True
        return self.pick(0.75, -1.5, 2.0) if self.dtype.is_floating_point or self.dtype.is_complex else self.pick(2, 3)

    def pick(self, *choices):
        return self._chance.choice(choices)
