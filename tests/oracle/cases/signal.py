"""Fourier transforms."""

from oracle.case import *

NORMS = {1: "backward", 2: "forward", 3: "ortho"}

case(
    "aclRfft1D",
    lambda t: (t(), t.n, t.pick(0, -1), t.pick(*NORMS)),
    lambda x, n, dim, norm: torch.view_as_real(torch.fft.rfft(x, n, dim, NORMS[norm])),
    shapes=((5,), (3, 4, 67)),
    large=(67, 64, 67),
    bound=near(),
    n=(100, 1, 67),
)


def stft_arguments(t):
    size = t.pick(t.size, t.size - 3)
    return t(), t((size,)), t.size, t.pick(5, 16), size, t.pick(False, True), not t.dtype.is_complex, True


case(
    "aclStft",
    stft_arguments,
    lambda x, window, size, hop, length, normalized, onesided, _: torch.stft(
        x, size, hop, length, window, False, normalized=normalized, onesided=onesided, return_complex=True
    ),
    dtypes=(F32, F64, C64),
    shapes=((70,), (3, 100)),
    large=(64, 2000),
    out=lambda t: C128 if t.dtype == F64 else C64,
    bound=near(),
    size=(32, 53),
)

# Enough rows to share vectors, and some left over.
case(
    "aclRfft1D",
    lambda t: (t(), t.n, -1, 1),
    lambda x, n, dim, _: torch.view_as_real(torch.fft.rfft(x, n, dim)),
    shapes=((19, 420),),
    large=None,
    bound=near(),
    n=(2, 256, 315, 420, 5000),
)
