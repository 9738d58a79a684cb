"""The arguments and the expression of an operator whose name and parameters map plainly onto PyTorch."""

import re

import torch
import torch.nn.functional as F

from oracle.values import BOOL


def torch_function(operator):
    """torch.neg for Neg and InplaceNeg, torch.add for Adds, torch.le for LeScalar; None if there is none."""
    name = operator.name.removeprefix("aclnn").removeprefix("Inplace")
    bare = re.sub("(Tensor|Scalar)+$", "", name)
    for stem in (name, bare, bare.removesuffix("s")):
        for spelling in (re.sub("(?<=.)([A-Z])", r"_\1", stem).lower(), stem.lower()):
            for module in (torch, F, torch.special):
                if callable(function := getattr(module, spelling, None)):
                    return function
    return None


def given_parameters(operator):
    in_place = operator.name.startswith("aclnnInplace")
    return [each for i, each in enumerate(operator.parameters) if not each.is_output or (in_place and i == 0)]


def expression_of(operator):
    function = torch_function(operator)
    if function is None:
        return None
    names = [parameter.name for parameter in given_parameters(operator)]
    keyword = "value" if "Addc" in operator.name else "alpha"
    if names[-1:] == [keyword] and len(names) > 2:
        return lambda *args: function(*args[:-1], **{keyword: args[-1]})
    return function


def maker_of(operator, position, parameter):
    if parameter.c_type == "aclTensor*":
        dtype = BOOL if parameter.name in ("mask", "condition") else None
        broadcasts = position > 0 and operator.family == "pointwise"
        return lambda t: t(t.broadcastable() if broadcasts else None, dtype)
    if parameter.c_type == "aclScalar*":
        return lambda t: t.scalar()
    if parameter.name == "dim" and parameter.c_type == "int64_t":
        return lambda t: t.dim()
    if parameter.name.lower() == "keepdim":
        return lambda t: t.pick(False, True)
    return None


def arguments_of(operator):
    makers = [maker_of(operator, *each) for each in enumerate(given_parameters(operator))]
    if None in makers:
        return None
    if len(makers) == 1:
        return lambda t: (t.every() if t.edges and t.dtype.is_floating_point else t(),)
    return lambda t: [make(t) for make in makers]
