"""Activations with parameters or corners, gates, and gradients. pointwise_functions.py has the plain smooth ones."""

from oracle.case import *

aten = torch.ops.aten
FORMS = ("none", "tanh")
SMOOTH = dict(dtypes=(*FLOATS, F64), bound=ulps(8, floor=1))
# At infinities and NaN, PyTorch's vector loops and their tails may disagree.
PIECES = dict(dtypes=(*FLOATS, F64), bound=ulps(2, floor=1e-30))


def corners(t):
    """Many of these lie where the pieces meet."""
    return t(low=-4, high=4, step=0.25)


def broad(t):
    return t(low=-12, high=12)


def gradient(forward):
    """The expression of a backward operator whose arguments are the gradient, and then those of `forward`."""

    def expression(grad, x, *rest):
        return torch.autograd.grad(forward(x.requires_grad_(), *rest), x, grad)[0]

    return expression


def activation(name, forward, *parameters, values=broad, backward=None, options=SMOOTH):
    if name:
        case(name, lambda t: (values(t), *parameters), forward, **options)
    case(backward or f"{name}Backward", lambda t: (t(), values(t), *parameters), gradient(forward), **options)


CORNERED = dict(values=corners, options=PIECES)
case("Relu", lambda t: (t(),), dtypes=REAL, bound=ulps(0, floor=1), edges=True)
case("Threshold", lambda t: (t(step=1), 1, 7), dtypes=REAL, bound=EXACT, edges=True)
case("ThresholdBackward", lambda t: (t(), t(step=1), 0), aten.threshold_backward, dtypes=REAL, bound=EXACT, edges=True)
case("LeakyRelu", lambda t: (t(), 0.2), edges=True, **PIECES)
case("LeakyReluBackward", lambda t: (t(), corners(t), 0.2, t.pick(False, True)), aten.leaky_relu_backward, **PIECES)
activation(None, F.hardtanh, -1, 1.5, backward="HardtanhBackward", **CORNERED)
activation("Hardsigmoid", F.hardsigmoid, values=corners, options=PIECES | dict(dtypes=FLOATS))
activation("Hardswish", F.hardswish, values=corners, backward="HardswishBackwardV2")
case(
    "HardswishBackward",
    lambda t: (t(), corners(t)),
    lambda grad, x: grad * torch.where(x.abs() <= 3, x / 3 + 0.5, x > 0),
    **SMOOTH,
)
activation("Hardshrink", F.hardshrink, 0.5, **CORNERED)
activation("Softshrink", F.softshrink, 0.5, **CORNERED)
case(
    "Shrink", lambda t: (corners(t), 0.5, 2), lambda x, limit, bias: (x - bias * x.sign()) * (x.abs() > limit), **PIECES
)
case("Heaviside", dtypes=(I32, *FLOATS), bound=EXACT)


def prelu_arguments(t):
    channels = t.shape[1] if len(t.shape) > 1 and not t.shared else 1
    return corners(t), t((channels,))


def prelu_gradients(grad, x, weight):
    return torch.autograd.grad(F.prelu(x.requires_grad_(), weight.requires_grad_()), (x, weight), grad)


PRELU = dict(shared=(False, True), shapes=((), (0, 2), (5,), (3, 4, 67)))
case("Prelu", prelu_arguments, **PRELU, **PIECES)
case("PreluBackward", lambda t: (t(), *prelu_arguments(t)), prelu_gradients, bound=(PIECES["bound"], near(32)), **PRELU)


def swish(x, beta=1.702):
    return x * torch.sigmoid(x * (1 if beta is None else beta))


def gelu(x, form="none"):
    return F.gelu(x, approximate=form or "none")


activation(None, F.silu, backward="SiluBackward", options=SMOOTH | dict(bound=ulps(16, floor=2)))
activation(None, lambda x: gelu(x, "tanh"), backward="GeluBackward", options=SMOOTH | dict(bound=ulps(16, floor=2)))
for form in FORMS:
    activation(None, gelu, form, backward="GeluBackwardV2", options=SMOOTH | dict(bound=ulps(16, floor=2)))
for beta in (None, 0.5):
    activation("Swish", swish, beta, options=SMOOTH | dict(bound=ulps(16, floor=2)))
activation("FastGelu", swish, options=SMOOTH | dict(bound=ulps(16, floor=2)))
activation(None, F.mish, backward="MishBackward", options=SMOOTH | dict(bound=ulps(16, floor=2)))
activation("Softplus", F.softplus, 2, 5)
case("SigmoidBackward", None, aten.sigmoid_backward, edges=False, **SMOOTH | dict(dtypes=(*FLOATS, F64, C64)))
case("TanhBackward", None, aten.tanh_backward, edges=False, **SMOOTH | dict(dtypes=(*FLOATS, F64, C64)))
case("LogSigmoidForward", lambda t: (broad(t),), lambda x: (F.logsigmoid(x), None), **SMOOTH)
case("LogSigmoidBackward", lambda t: (t(), broad(t), t((0,))), gradient(lambda x, _: F.logsigmoid(x)), **SMOOTH)
case("Elu", lambda t: (broad(t), 1.5, 0.75, 2), aten.elu, edges=True, **SMOOTH)
case("Celu", lambda t: (corners(t), t.pick(2, -1)), **SMOOTH)
case(
    "EluBackward",
    lambda t: (t(), 1.5, 0.75, 2, t.result, corners(t)),
    aten.elu_backward,
    result=(False, True),
    **SMOOTH,
)
case(
    "SeluBackward",
    lambda t: (t(), corners(t)),
    lambda grad, y: aten.elu_backward(grad, 1.6732632423543772, 1.0507009873554805, 1, True, y),
    **SMOOTH,
)


def doubled(t):
    """A tensor whose halves have t.shape, and the axis."""
    dim = t.dim()
    return torch.cat((t(), t()), dim), dim


def swi_glu(x, dim):
    gate, linear = x.tensor_split(2, dim)
    return F.silu(gate) * linear


def ge_glu(x, dim, form, left=False):
    gate, linear = x.tensor_split(2, dim)[:: 1 if left else -1]
    return gelu(gate, FORMS[form]) * linear, gelu(gate, FORMS[form])


def ge_glu_gradient_arguments(t, *left):
    x, dim = doubled(t)
    return t(), x, ge_glu(x.double(), dim, t.form, *left)[1].to(t.dtype), dim, t.form, *left


ge_glu_gradient = gradient(lambda x, _, *options: ge_glu(x, *options)[0])
GATED = dict(shapes=((0, 3), (5,), (3, 4, 67)), bound=ulps(8, floor=2))
case("Glu", doubled, lambda x, dim: swi_glu(x, dim) if x.numel() == 0 else F.glu(x, dim), **GATED)
case("GluBackward", lambda t: (t(), *doubled(t)), aten.glu_backward, **GATED)
case("SwiGlu", doubled, swi_glu, **GATED)
case("SwiGluGrad", lambda t: (t(), *doubled(t)), gradient(swi_glu), **GATED)
case("GeGlu", lambda t: (*doubled(t), t.form), ge_glu, form=(0, 1), **GATED)
case("GeGluV3", lambda t: (*doubled(t), t.form, t.left), ge_glu, form=(0, 1), left=(False, True), **GATED)
case("GeGluBackward", ge_glu_gradient_arguments, ge_glu_gradient, form=(0, 1), **GATED)
case("GeGluV3Backward", lambda t: ge_glu_gradient_arguments(t, True), ge_glu_gradient, form=(0, 1), **GATED)
case(
    "GeluMul",
    lambda t: (torch.cat((t(), t()), -1), t.form),
    lambda x, form: ge_glu(x, -1, form == "tanh", True)[0],
    form=(None, *FORMS),
    **GATED,
)
