from oracle.case import *
from oracle.cases.conv import gradient

aten = torch.ops.aten
REDUCED = {"reduction": (0, 1, 2), "dtypes": (F32, BF16), "bound": near(16)}
REDUCTIONS = ("none", "mean", "sum")


def loss_cases(name, operands, loss, numbers=lambda t: (), backward=(("Backward", 0),), **options):
    """`loss` takes the operands, the reduction and the numbers. `backward` pairs suffixes with operands."""
    options = {**REDUCED, **options}
    case(name, lambda t: (*operands(t), t.reduction, *numbers(t)), loss, **options)
    for suffix, place in backward:

        def expression(grad, *args, place=place):
            return gradient(lambda x: loss(*args[:place], x, *args[place + 1 :]), grad, args[place])

        case(
            name + suffix,
            lambda t: (t(() if t.reduction else None), *operands(t), t.reduction, *numbers(t)),
            expression,
            **options,
        )


def broadcast_pair(t):
    return t(), t(t.broadcastable())


def probabilities(t):
    return t(low=0.01, high=0.99)


def weight(t):
    return t.pick(None, t.positive(t.shape[-1:]))


BOTH = (("Backward", 0), ("TargetBackward", 1))
loss_cases("MseLoss", broadcast_pair, aten.mse_loss)
loss_cases("L1Loss", broadcast_pair, aten.l1_loss)
loss_cases("SmoothL1Loss", broadcast_pair, aten.smooth_l1_loss, lambda t: (t.pick(0.0, 0.5, 1.0),))
loss_cases("SoftMarginLoss", lambda t: (t(), t().sign()), aten.soft_margin_loss)
loss_cases("BinaryCrossEntropy", lambda t: (probabilities(t), probabilities(t), weight(t)), aten.binary_cross_entropy)
loss_cases(
    "BinaryCrossEntropyWithLogits",
    lambda t: (t(low=-30, high=30), probabilities(t), weight(t), weight(t)),
    aten.binary_cross_entropy_with_logits,
    backward=BOTH,
)
loss_cases(
    "KlDiv",
    lambda t: (t(), probabilities(t)),
    lambda x, y, reduction, logarithm: aten.kl_div(x, y, reduction, log_target=logarithm),
    lambda t: (t.pick(False, True),),
    backward=BOTH,
)


def likelihood_cases(name, forward, backward, shapes):
    def labelling(t):
        axis = min(1, len(t.shape) - 1)
        target = t.index(t.shape[axis], t.shape[:axis] + t.shape[axis + 1 :], t.pick(I32, I64, U8))
        return t(), target, t.positive(t.shape[axis : axis + 1]), t.reduction, t.pick(-100, 1)

    def labelling_backward(t):
        x, target, *rest = labelling(t)
        return t(() if t.reduction else target.shape), x, target, *rest, t.positive(())

    case(name, labelling, lambda x, target, *rest: forward(x, target.long(), *rest), shapes=shapes, **REDUCED)
    case(
        f"{name}Backward",
        labelling_backward,
        lambda grad, x, target, *rest: backward(grad, x, target.long(), *rest),
        shapes=shapes,
        **REDUCED,
    )


likelihood_cases("NLLLoss", aten.nll_loss_forward, aten.nll_loss_backward, ((5,), (0, 3), (9, 3), (7, 67)))
likelihood_cases("NLLLoss2d", aten.nll_loss2d_forward, aten.nll_loss2d_backward, ((2, 3, 4, 5),))

case(
    "SoftmaxCrossEntropyWithLogits",
    lambda t: (t(low=-20, high=20), probabilities(t)),
    lambda x, y: (F.cross_entropy(x, y, reduction="none"), x.softmax(1) - y),
    shapes=((0, 3), (1, 1), (4, 67)),
    bound=near(),
)


def cross_entropy(x, target, weight, reduction, ignored, smoothing):
    return F.cross_entropy(x, target, weight, reduction=reduction, ignore_index=ignored, label_smoothing=smoothing)


def classes(t):
    return t.index(t.shape[1], t.shape[:1]), t.pick(None, t.positive(t.shape[1:], F32))


SMOOTHED = {"shapes": ((9, 3), (4, 67)), "smoothing": (0.0, 0.25), **REDUCED}
case(
    "CrossEntropyLoss",
    lambda t: (t(), *classes(t), REDUCTIONS[t.reduction], 1, t.smoothing, 0.0, False),
    lambda x, *rest: (cross_entropy(x, *rest[:-2]).reshape(-1), x.log_softmax(1), None, None),
    **SMOOTHED,
)
case(
    "CrossEntropyLossGrad",
    lambda t: (
        t(() if t.reduction else t.shape[:1]),
        t().log_softmax(1),
        *classes(t),
        None,
        None,
        REDUCTIONS[t.reduction],
        1,
        t.smoothing,
        0.0,
    ),
    lambda grad, x, target, weight, _, __, *rest: gradient(
        lambda x: cross_entropy(x, target, weight, *rest[:-1]), grad, x
    ),
    **{**SMOOTHED, "dtypes": (F32,)},
)
case(
    "MultilabelMarginLoss",
    lambda t: (t(), t.index((t.shape or (1,))[-1] + 1) - 1, t.reduction),
    aten.multilabel_margin_loss_forward,
    shapes=((), (5,), (6, 9)),
    large=(900, 24),
    **REDUCED,
)


def sequences(t):
    times, samples, count = t.shape
    lengths = [(3, 0, 2, 1)[sample % 4] for sample in range(samples)]
    targets = t.index(count - 1, (samples, 4) if t.padded else (sum(lengths),))
    return t().log_softmax(2), targets, [times - sample % 3 for sample in range(samples)], lengths, count - 1, False


def ctc(*args):
    loss, alpha = aten._ctc_loss(*args)
    return loss, unchecked(alpha)


def sequences_backward(t):
    *args, blank, zero_infinity = sequences(t)
    loss, alpha = aten._ctc_loss(*args, blank)
    # PyTorch leaves the unused states unset.
    for sample, (time, length) in enumerate(zip(args[2], args[3], strict=True)):
        alpha[sample, time:] = alpha[sample, :, 2 * length + 1 :] = -math.inf
    return t(loss.shape), *args, loss, alpha, blank, zero_infinity


SEQUENCES = {
    "shapes": ((7, 4, 3),),
    "large": (7, 2000, 3),
    "padded": (False, True),
    "dtypes": (F32, F64),
    "bound": near(32),
}
case("CtcLoss", sequences, ctc, **SEQUENCES)
case("CtcLossBackward", sequences_backward, aten._ctc_loss_backward, **SEQUENCES)


exempt(
    "FusedLinearOnlineMaxSum FusedCrossEntropyLossWithMaxSum FusedLinearCrossEntropyLossGrad",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
