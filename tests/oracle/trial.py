"""One call, with what PyTorch says that it gives."""

import torch

from oracle import bounds, wire
from oracle.values import C64, C128, F32, F64, Special, decode_tensor, encode, encode_tensor, is_half_byte, special

INVALID = 161002


def is_inexact(tensor):
    return tensor.is_floating_point() or tensor.is_complex()


def members_of(value):
    return list(value) if isinstance(value, list | tuple) and not isinstance(value, wire.Tensor) else [value]


def as_seen(parameter, value, widen, magnitude=False):
    """An argument as the expression gets it: a copy, which it may change."""
    if isinstance(value, list | tuple) and "List" in parameter.c_type:
        return [as_seen(parameter, member, widen, magnitude) for member in value]
    if isinstance(value, Special):
        value = value.values if value.meaning is None else value.meaning
    if not isinstance(value, torch.Tensor):
        return value
    if "Scalar" in parameter.c_type:
        return value.item()
    if not (widen and is_inexact(value)):
        return value.clone()
    wide = value.to(C128 if value.is_complex() else F64, copy=True)
    return wide.abs().to(wide.dtype) if magnitude else wide


def default_dtype(result, swept):
    """The swept dtype in place of the F64 or C128 that the expression worked in."""
    if result.dtype == F64:
        return swept.to_real() if swept.is_floating_point or swept.is_complex else F32
    if result.dtype == C128:
        return C128 if swept in (F64, C128) else C64
    return result.dtype


class Trial:
    def __init__(self, operator, case, draw, args):
        self.operator, self.case, self.draw, self.args = operator, case, draw, args
        self.refused = bool(case.refuses and case.refuses(draw))
        outputs = [each for each in operator.parameters if each.is_output]
        read = len(args) - len(operator.parameters) + len(outputs)
        assert 0 <= read <= len(outputs), f"{len(args)} arguments for {[each.name for each in operator.parameters]}"
        self.given = [each for each in operator.parameters if each not in outputs[read:]]
        try:
            results = self.evaluate(outputs)
        except (RuntimeError, IndexError, ValueError, TypeError):
            if not self.refused:
                raise
            results = [[draw()] if "List" in each.c_type else draw() for each in outputs]
        summed = any(bound.summed for bound in members_of(case.bound))
        magnitudes = self.evaluate(outputs, magnitude=True) if summed and not self.refused else results

        given = dict(zip(self.given, args, strict=True))
        values = {parameter: encode(parameter, value) for parameter, value in given.items()}
        self.expected = []
        # Whether each output that is given has the dtype and shape that its result would otherwise get.
        self.fits = True
        for i, (output, result, magnitude) in enumerate(zip(outputs, results, magnitudes, strict=True)):
            if output in given and given[output] is None:
                continue
            if result is None:
                assert output not in given, f"{output.name} needs a result, or unchecked(...)"
                values[output] = None
                continue
            blanks = [self.blank(member, self.option("out", i)) for member in members_of(result)]
            if output in given:
                self.fits &= [each[:3] for each in blanks] == [each[:3] for each in members_of(values[output])]
            else:
                values[output] = blanks if "List" in output.c_type else blanks[0]
            for member, size in zip(members_of(result), members_of(magnitude), strict=True):
                self.expected.append((output.name, special(member), self.option("bound", i), special(size).values))
        self.values = [values[parameter] for parameter in operator.parameters]

    def option(self, name, output):
        value = getattr(self.case, name)
        value = value(self.draw) if callable(value) else value
        return value[output] if isinstance(value, tuple) else value

    def seen_args(self, magnitude=False):
        return [as_seen(*each, self.case.widen, magnitude) for each in zip(self.given, self.args, strict=True)]

    def evaluate(self, outputs, magnitude=False):
        torch.set_default_dtype(F64 if self.case.widen else F32)
        try:
            results = self.case.expression(*self.seen_args(magnitude))
        finally:
            torch.set_default_dtype(F32)
        return [results] if len(outputs) == 1 else results

    def blank(self, result, dtype):
        result = special(result)
        if result.code is not None:
            dtype = result.values.dtype
        dtype = dtype or (default_dtype(result.values, self.draw.dtype) if self.case.widen else result.values.dtype)
        dtype = C64 if dtype == torch.complex32 else dtype  # The vendor never promotes to this one.
        tensor = encode_tensor(special(result, values=torch.empty(0, dtype=dtype)))
        shape = tuple(result.values.shape) if result.room is None else result.room
        data = None if tensor.size else bytes(result.values.numel() // 2)
        return tensor._replace(shape=shape, data=data, dense=result.room is not None)

    def fault_in(self, outcome):
        """What is wrong with the outcome, or None."""
        if self.refused:
            return None if outcome.status == INVALID else f"should be refused, but gave status {outcome.status}"
        if outcome.status != 0:
            return f"gave status {outcome.status} from {outcome.message}"
        actuals = [decode_tensor(output) for output in outcome.outputs]
        for actual, (name, truth, bound, magnitude) in zip(actuals, self.expected, strict=True):
            values = truth.values.detach() & 15 if is_half_byte(truth.code) else truth.values.detach()
            if not truth.checked and actual.shape == values.shape:
                continue
            if wrong := bounds.difference(actual, values, bound, magnitude.detach()):
                return f"{name}: {wrong[1]}, for {self.describe(wrong[0], values.shape)}"
        if self.case.holds and not self.case.holds(actuals, *self.seen_args()):
            return f"`holds` is false for {self.describe((), None)}"
        return None

    def describe(self, position, shape):
        """The arguments, with the element at `position` of those that have the result's shape."""

        def show(value):
            if isinstance(value, list | tuple):
                return f"[{', '.join(map(show, value[:8]))}]"
            if not isinstance(value, torch.Tensor | Special):
                return repr(value)
            tensor = special(value).values
            there = (
                f" with {tensor[position].item()!r}" if tensor.shape == shape and len(position) == len(shape) else ""
            )
            return f"{str(tensor.dtype).removeprefix('torch.')}{list(tensor.shape)}{there}"

        return ", ".join(f"{each.name}={show(value)}" for each, value in zip(self.given, self.args, strict=True))
