"""Compares one sample of an entry of PyTorch's operator database on "npu" and on "cpu"."""

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_leaves, tree_map

ENTRIES = {op.full_name: op for op in op_db if torch.float32 in op.supported_dtypes("cpu")}
TOLERANCE = dict(rtol=1e-3, atol=1e-4)

# Random or uninitialised results, of which only the shape and dtype can be compared.
UNREPEATABLE = set(
    """bernoulli cauchy exponential geometric log_normal multinomial normal normal.in_place normal.number_mean rand_like
    randint randint_like randn randn_like uniform empty empty_like empty_permuted empty_strided new_empty
    new_empty_strided pca_lowrank svd_lowrank nn.functional.alpha_dropout nn.functional.dropout nn.functional.dropout2d
    nn.functional.dropout3d nn.functional.feature_alpha_dropout.with_train""".split()
)


def directions(op):
    differentiable = op.supports_autograd and torch.float32 in op.supported_backward_dtypes("cpu")
    return ("forward", "backward") if differentiable else ("forward",)


def samples_of(op, direction):
    torch.manual_seed(0)
    return list(op.sample_inputs("cpu", torch.float32, requires_grad=direction == "backward"))


def is_repeatable(op, sample):
    if op.name == "nn.functional.rrelu":
        return not sample.kwargs.get("training")
    if op.name.startswith("nn.functional.fractional_max_pool"):
        return "_random_samples" in sample.kwargs
    if op.name == "nn.functional.multi_head_attention_forward":
        return not (sample.args[9] and sample.kwargs.get("training", True))
    return op.full_name not in UNREPEATABLE and not sample.kwargs.get("dropout_p")


def copied(value, device):
    """A tensor keeps its strides and its offset."""
    if isinstance(value, str | torch.device) and str(value) == "cpu":
        return device
    if not isinstance(value, torch.Tensor):
        return value
    data = value.detach()
    if data.layout != torch.strided or data.numel() == 0 or (data.is_contiguous() and not data.storage_offset()):
        data = data.to(device, copy=True)
    else:
        storage = data.new_empty(0).set_(data.untyped_storage())
        data = storage.to(device, copy=True).as_strided(data.shape, data.stride(), data.storage_offset())
    return data.requires_grad_(value.requires_grad)


def arguments_on(op, sample, device):
    def place(value):
        return copied(value, device)

    # PyTorch wants the places of a split on the host.
    args = sample.args if op.name == "tensor_split" else tree_map(place, sample.args, is_leaf=is_size)
    return tree_map(place, sample.input, is_leaf=is_size), args, tree_map(place, sample.kwargs, is_leaf=is_size)


def is_size(value):
    return isinstance(value, torch.Size)


def differentiable(values):
    return [value for value in tree_leaves(values) if isinstance(value, torch.Tensor) and value.requires_grad]


def on_host(value):
    if not isinstance(value, torch.Tensor):
        return value
    value = value.detach().cpu()
    return value if value.layout == torch.strided else value.to_dense()


def weight_for(output, generator):
    drawn = torch.randn(output.shape, dtype=torch.cfloat if output.is_complex() else torch.float, generator=generator)
    return drawn.to(output.dtype).to(output.device)


def evaluate(op, sample, direction, device):
    first, args, kwargs = arguments = arguments_on(op, sample, device)
    # This takes out what is not unique, such as the signs of singular vectors.
    results = sample.output_process_fn_grad(op(first, *args, **kwargs))
    if direction == "backward":
        inputs, outputs = differentiable(arguments), differentiable(results)
        if not outputs:
            return []
        generator = torch.Generator().manual_seed(0)
        outputs = [out if out.layout == torch.strided else out.to_dense() for out in outputs]
        weights = [weight_for(out, generator) for out in outputs]
        gradients = torch.autograd.grad(outputs, inputs, weights, allow_unused=True)
        results = [
            torch.zeros(x.shape, dtype=x.dtype) if g is None else g for x, g in zip(inputs, gradients, strict=True)
        ]
    return [on_host(value) for value in tree_leaves(results)]


def difference(got, want):
    try:
        torch.testing.assert_close(got, want, equal_nan=True, check_dtype=False, **TOLERANCE)
    except (AssertionError, TypeError) as error:
        return str(error)
    return None


def agrees_with_f64(op, sample, direction, got):
    """Whether the rounding error was the CPU's."""

    def widened(value):
        if isinstance(value, torch.Tensor) and value.dtype == torch.float32:
            return value.double().requires_grad_(value.requires_grad)
        return value

    try:
        return not difference(got, evaluate(op, sample.transform(widened), direction, "cpu"))
    except Exception:
        return False


def compare(op, sample, direction):
    """Returns an outcome and what differs. Raises the device's own errors."""
    try:
        want = evaluate(op, sample, direction, "cpu")
    except Exception:
        return "untested", ""
    got = evaluate(op, sample, direction, "npu")
    torch.npu.synchronize()
    if not is_repeatable(op, sample):
        got, want = ([torch.zeros_like(value) for value in each if value is not None] for each in (got, want))
    problem = difference(got, want)
    if problem and not agrees_with_f64(op, sample, direction, got):
        return "wrong", problem
    dtypes = [[getattr(value, "dtype", None) for value in each] for each in (got, want)]
    return ("passed", "") if dtypes[0] == dtypes[1] else ("other dtype", "{} for {}".format(*dtypes))
