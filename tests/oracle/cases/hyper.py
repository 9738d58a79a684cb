"""Hyper-connections. A shape is tokens, streams and width."""

from oracle.case import *

case(
    "MhcPost",
    lambda t: (t(), t((*t.shape[:2], t.shape[1])).float(), t(t.shape[::2]), t(t.shape[:2]).float()),
    lambda x, mixing, output, weights: mixing.to(x.dtype).mT @ x + weights[..., None] * output[:, None],
    dtypes=(F32, F16, BF16),
    shapes=((0, 4, 3), (1, 1, 1), (37, 4, 67)),
    large=(300, 6, 256),
    bound=near(32),
)

exempt(
    "MhcPostBackward MhcPre MhcPreV2 MhcPreBackward MhcPreBackwardV2 MhcSinkhorn MhcSinkhornBackward",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
