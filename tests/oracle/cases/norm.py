from oracle.case import *

aten = torch.ops.aten
EPSILON = 1e-5
WITH_F64 = (*FLOATS, F64)
# Shorter than a vector, whole vectors, a tail, and more than one run of a sum.
LINES = ((0, 3), (5,), (2, 4201), (4, 64), (3, 4, 67), (37, 5), (2, 3, 35))
IMAGES = {"shapes": ((5, 4), (3, 4, 5, 7)), "large": (16, 4, 90, 91), "bound": near(32)}


def logits(t):
    return t(low=-20, high=20), t.pick(-1, t.dim())


SOFTMAX = {"dtypes": WITH_F64, "shapes": ((), *LINES), "edges": True}
case("Softmax", logits, torch.softmax, bound=within(1e-37, 4e-6), **SOFTMAX)
case("LogSoftmax", logits, torch.log_softmax, bound=near(), **SOFTMAX)
case(
    "SoftmaxBackward",
    lambda t: (t(), t(low=0, high=0.1), t.dim()),
    lambda grad, y, dim: aten._softmax_backward_data(grad, y, dim, F64),
    bound=near(),
)
case(
    "LogSoftmaxBackward",
    lambda t: (t(), t(low=-5, high=-2), t.dim()),
    lambda grad, y, dim: aten._log_softmax_backward_data(grad, y, dim, F64),
    bound=near(),
)


for name, function, bound in (("Softmax", torch.softmax, near()), ("LogSoftmax", torch.log_softmax, near())):
    case(name, lambda t: (t(), 1), function, shapes=((2, 5, 37), (300, 3)), edges=True, bound=bound)

# A result this large is written around the cache.
case("Softmax", lambda t: (t(), -1), torch.softmax, dtypes=(F32,), shapes=((2, 16),), large=(2049, 1024), bound=near())


def trailing(t):
    return list(t.shape[-t.pick(1, 1, 2) :])


def rms_norm(x, gamma, epsilon):
    rstd = (x.square().mean(list(range(-gamma.dim(), 0)), True) + epsilon).rsqrt()
    return x * rstd * gamma, rstd


def then_f32(t, count=1):
    return (t.dtype, *[F32] * count)


case(
    "RmsNorm",
    lambda t: (t(), t(trailing(t), t.pick(t.dtype, F32)), EPSILON),
    rms_norm,
    shapes=LINES,
    out=then_f32,
    bound=near(),
)
case(
    "AddRmsNorm",
    lambda t: (t(step=0.125), t(step=0.125), t(trailing(t)), EPSILON),
    lambda a, b, *rest: (*rms_norm(a + b, *rest), a + b),
    shapes=LINES,
    out=lambda t: (t.dtype, F32, t.dtype),
    bound=near(),
)
case(
    "AddRmsNormBias",
    lambda t: (t(step=0.125), t(step=0.125), t(trailing(t)), None, EPSILON),
    lambda a, b, gamma, _, epsilon: (*rms_norm(a + b, gamma, epsilon), a + b),
    shapes=LINES,
    out=lambda t: (t.dtype, F32, t.dtype),
    bound=near(),
)


def gradients(grad, y, *inputs):
    return torch.autograd.grad(y, inputs, grad)


def rms_norm_grad_args(t):
    x, gamma = t(), t(trailing(t))
    return t(), x, rms_norm(x.double(), gamma, EPSILON)[1].float(), gamma


def rms_norm_grad(grad, x, _, gamma):
    x, gamma = x.clone().requires_grad_(), gamma.clone().requires_grad_()
    with torch.enable_grad():
        return gradients(grad, rms_norm(x, gamma, EPSILON)[0], x, gamma)


case("RmsNormGrad", rms_norm_grad_args, rms_norm_grad, shapes=LINES, out=then_f32, bound=near(32))


def layer_norm_args(t):
    shape = trailing(t)
    return t(), shape, t.pick(t(shape), None), t.pick(t(shape), None), EPSILON


LAYER = {"shapes": LINES, "out": lambda t: then_f32(t, 2), "bound": near(16)}
case("LayerNorm FastLayerNorm", layer_norm_args, torch.native_layer_norm, **LAYER)
case("LayerNorm", layer_norm_args, torch.native_layer_norm, dtypes=(F64,), shapes=LINES, bound=near())
case("LayerNormWithImplMode", lambda t: (*layer_norm_args(t), 0), lambda *a: torch.native_layer_norm(*a[:5]), **LAYER)


def layer_norm_backward_args(t):
    x, shape = t(), trailing(t)
    _, mean, rstd = torch.native_layer_norm(x.float(), shape, None, None, EPSILON)
    return t(), x, shape, mean, rstd, t(shape), t(shape), [True] * 3


case("LayerNormBackward", layer_norm_backward_args, aten.native_layer_norm_backward, **LAYER)


def per_channel(t, dtype=F32):
    return t.positive(t.shape[1:2], dtype)


def grouping(t):
    return t.shape[0], t.shape[1], math.prod(t.shape[2:]), t.pick(1, 2)


def group_norm_backward_args(t):
    sizes = grouping(t)
    statistics = (sizes[0], sizes[3])
    return t(), t(), t(statistics), t.positive(statistics), per_channel(t, t.dtype), *sizes, [True] * 3


case(
    "GroupNorm",
    lambda t: (t(), t.pick(per_channel(t, t.dtype), None), t.pick(per_channel(t, t.dtype), None), *grouping(t), 0.01),
    torch.native_group_norm,
    **IMAGES,
)
case("GroupNormBackward", group_norm_backward_args, aten.native_group_norm_backward, **IMAGES)
case(
    "InstanceNorm",
    lambda t: (t(), per_channel(t, t.dtype), per_channel(t, t.dtype), "NCHW", EPSILON),
    lambda x, gamma, beta, _, eps: (
        F.instance_norm(x, weight=gamma, bias=beta, eps=eps),
        *torch.var_mean(x, (2, 3), correction=0, keepdim=True)[::-1],
    ),
    shapes=((3, 4, 5, 7),),
    bound=near(),
)


def batch_norm(x, weight, bias, mean, variance, training, momentum, eps):
    mean, variance = mean.clone(), variance.clone()
    y, *saved = torch.native_batch_norm(x, weight, bias, mean, variance, training, momentum, eps)
    return mean, variance, y, *(saved if training else (None, None))


case(
    "BatchNorm",
    lambda t: (t(), t.pick(per_channel(t), None), *(per_channel(t) for _ in range(3)), t.training, 0.1, EPSILON),
    batch_norm,
    training=(True, False),
    out=lambda t: (F32, F32, t.dtype, F32, F32),
    **IMAGES,
)
case(
    "BatchNormBackward",
    lambda t: (t(), t(), *(per_channel(t) for _ in range(5)), t.training, EPSILON, [True] * 3),
    aten.native_batch_norm_backward,
    training=(True, False),
    out=lambda t: then_f32(t, 2),
    **IMAGES,
)


def off_channels(x):
    return [0, *range(2, x.dim())]


case(
    "BatchNormStats",
    lambda t: (t(), EPSILON),
    lambda x, eps: torch.native_batch_norm(x, None, None, None, None, True, 0, eps)[1:],
    out=F32,
    **IMAGES,
)
case(
    "BatchNormReduce",
    lambda t: (t(),),
    lambda x: (x.sum(off_channels(x)), x.square().sum(off_channels(x))),
    out=F32,
    **IMAGES,
)
case(
    "BatchNormElemt",
    lambda t: (t(), *(per_channel(t) for _ in range(4)), EPSILON),
    lambda x, weight, bias, mean, invstd, _: F.batch_norm(x, mean, invstd**-2 - EPSILON, weight, bias, eps=EPSILON),
    **IMAGES,
)
exempt(
    "BatchNormGatherStatsWithCounts BatchNormReduceBackward BatchNormElemtBackward",
    "PyTorch has these steps only for GPUs. The conformance rows check them by arithmetic.",
)
exempt(
    "InplaceAddRmsNorm GemmaRmsNorm AddRmsNormCast AddLayerNorm AddLayerNormGrad DeepNorm DeepNormGrad RmsNormQuant "
    "RmsNormQuantV3 AddRmsNormQuant AddRmsNormQuantV2 AddRmsNormDynamicQuantV2 RmsNormGradQuant GroupNormSilu "
    "GroupNormSiluV2 GroupNormSwish GroupNormSwishGrad SyncBatchNormGatherStats",
    "PyTorch has no such fusions. The rows work out each formula in F64, and each gradient by differences.",
)

# Lines of whole vectors, with a tail, and longer than one run of a sum.
LONG_LINES = {"shapes": ((3, 16), (2, 3, 67), (2, 4201)), "bound": near(32)}
case(
    "SoftmaxBackward",
    lambda t: (t(), t(low=0, high=0.1), -1),
    lambda grad, y, dim: aten._softmax_backward_data(grad, y, dim, F64),
    **LONG_LINES,
)
case(
    "LogSoftmaxBackward",
    lambda t: (t(), t(low=-5, high=-2), -1),
    lambda grad, y, dim: aten._log_softmax_backward_data(grad, y, dim, F64),
    **LONG_LINES,
)
# The channels lie side by side.
case(
    "BatchNormBackward",
    lambda t: (t(), t(), *(per_channel(t) for _ in range(5)), True, EPSILON, [True] * 3),
    aten.native_batch_norm_backward,
    shapes=((16, 16), (301, 37)),
    large=(5000, 100),
    out=lambda t: then_f32(t, 2),
    bound=near(32),
)
