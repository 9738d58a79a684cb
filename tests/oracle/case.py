"""What a file of cases uses: `from oracle.case import *`."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F

from oracle.bounds import EXACT, Bound, near, steps, summed, ulps, within
from oracle.draw import Draw
from oracle.values import *

# Rank 0, empty, shorter than a vector, and whole vectors with a tail.
SHAPES = ((), (2, 0), (5,), (3, 4, 67))
LARGE_COUNT = 1 << 19
AUTOMATIC = object()

cases = defaultdict(list)
exemptions = {}


@dataclass(frozen=True)
class Case:
    # args(t) gives the arguments in order, less the outputs. Outputs that the operator also reads are given in their
    # places, and must be the first outputs. To leave a point of the sweep out, return None.
    args: Callable | None = None
    # expression(*args) gives the result, or a tuple with one for each output. None stands for a null optional output.
    expression: Callable | None = None
    dtypes: tuple = FLOATS
    shapes: tuple = SHAPES
    # A tuple has one for each output, as for `out`.
    bound: Bound | tuple = ulps(2)
    # The output's dtype, or out(t). By default it is t.dtype for a floating result, and the result's for any other.
    out: object = None
    # The shape that is run at several thread counts. By default the last of `shapes`, with its first extent grown.
    large: object = AUTOMATIC
    # Whether each dtype also runs with zeros, infinities, NaN or the integers' limits. By default, without `args`.
    edges: bool | None = None
    # Whether the expression sees floating tensors as F64. If not, the output has the dtype that PyTorch gives.
    widen: bool = True
    # refuses(t) says that phase one must return 161002.
    refuses: Callable | None = None
    # holds(outputs, *args) must be true: for results that PyTorch does not fix, such as random ones.
    holds: Callable | None = None
    axes: tuple = ()

    def large_shape(self):
        if self.large is not AUTOMATIC:
            return self.large
        last = self.shapes[-1]
        if not last or not all(isinstance(extent, int) and extent > 0 for extent in last):
            raise ValueError("The case must state `large`, since its last shape cannot be grown")
        return (max(last[0], LARGE_COUNT // math.prod(last[1:]) + 1), *last[1:])

    def points(self):
        names = [name for name, _ in self.axes]
        return [dict(zip(names, each, strict=True)) for each in itertools.product(*(v for _, v in self.axes))]

    def draws(self, seed):
        for dtype, point in itertools.product(self.dtypes, self.points()):
            for shape in self.shapes:
                yield Draw(seed, dtype, shape, **point)
            if self.edges and not dtype.is_complex:
                yield Draw(seed, dtype, self.shapes[-1], edges=True, **point)

    def large_draws(self, seed):
        """Candidates, of which the first that the case does not leave out is run."""
        if (shape := self.large_shape()) is not None:
            for dtype, point in itertools.product(sorted(self.dtypes, key=lambda d: d != F32), self.points()):
                yield Draw(seed, dtype, shape, **point)


def case(names, args=None, expression=None, **options):
    """Adds a case to each operator of `names`: less "aclnn", with spaces between. It serves their in-place forms too.

    An option that `Case` lacks is a further axis of the sweep: with dim=(0, -1), the arguments may use t.dim.
    """
    axes = tuple((name, options.pop(name)) for name in list(options) if name not in Case.__dataclass_fields__)
    for name in names.split():
        cases[name].append(Case(args, expression, axes=axes, **options))


def exempt(names, reason):
    """Says why PyTorch cannot check these operators, and what does."""
    exemptions.update(dict.fromkeys(names.split(), reason))
