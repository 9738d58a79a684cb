import torch
import torch.nn.functional as F
from case import C64, F32, HALF, I32, family

case = family("matmul")
BOTH = {"gradients": 2, "widens": True}


def square(share):
    return lambda d: (d(side := d.side(share), side), d(side, side))


def layer(rows):
    def args(d):
        side = d.side()
        return d(rows(d), side), d(side, side), d(side)

    return args


def heads(d):
    length = d.side(1 / 32)
    return [d(2, 8, length, width := d.pick(32, 64, 128))] + [d(2, 8, length, width) for _ in range(2)]


case("mm", torch.mm, square(1 / 8), **BOTH)
case("mm of complex numbers", torch.mm, square(1 / 32), dtypes=(C64,))
case("mm of integers", torch.mm, square(1 / 32), dtypes=(I32,))
case("linear", F.linear, layer(lambda d: d.between(16, 128)), **BOTH)
case("linear of few rows", F.linear, layer(lambda d: d.between(1, 4)), **BOTH)
case("points by a 3x3", torch.mm, lambda d: (d(*d.leading(3, share=0.5)), d(3, 3)), **BOTH)
case("bmm", lambda q, k, _: q @ k.mT, heads, **BOTH)
case("bmm of tiny matrices", torch.bmm, lambda d: (d(*(s := d.leading(4, 4, share=1 / 8))), d(*s)), **BOTH)
case("mv", torch.mv, lambda d: (d(*(shape := d.matrix())), d(shape[1])), **BOTH)
case("dot", torch.dot, lambda d: (d.fractions(d.count) / 8, d.fractions(d.count) / 8), gradients=0, widens=True)
case("outer", torch.outer, lambda d: (d(d.side()), d(d.side())), gradients=0)

case = family("attention")
case("attention", F.scaled_dot_product_attention, heads, gradients=3, widens=True)
case("causal", lambda *qkv: F.scaled_dot_product_attention(*qkv, is_causal=True), heads, gradients=3, widens=True)
case(
    "one query",
    F.scaled_dot_product_attention,
    lambda d: (d(1, 8, 1, 64), d(1, 8, d.count // 1024, 64), d(1, 8, d.count // 1024, 64)),
    gradients=0,
    widens=True,
)


def positive_definite(d):
    a = d(side := d.side(1 / 16), side)
    return (a @ a.T / side + torch.eye(side),)


case = family("factorisations")
ONCE = {"dtypes": (F32,), "gradients": 0}
case("inverse", torch.inverse, positive_definite, **ONCE)
case("cholesky", torch.linalg.cholesky, positive_definite, **ONCE)
case("qr", torch.linalg.qr, positive_definite, **ONCE)
case("svd", lambda a: torch.linalg.svd(a).S, positive_definite, **ONCE)
case("slogdet", lambda a: a.slogdet()[1], positive_definite, **ONCE, roomy="three matrices of F64")
case("triangular_solve", lambda a: torch.triangular_solve(a, a), positive_definite, **ONCE)


def recurrent(function, gates, states):
    def run(x, weights):
        start = x.new_zeros(1, x.shape[1], weights[1].shape[1])
        return function(x, [start] * states if states > 1 else start, weights, True, 1, 0.0, True, False, False)

    def args(d):
        width = d.pick(64, 128, 256)
        weights = [d(gates * width, width) / width for _ in range(2)] + [d(gates * width) for _ in range(2)]
        return d(*d.leading(8, width, share=1 / 16)), weights

    return run, args


case = family("sequences")
case("lstm", *recurrent(torch.lstm, 4, 2), dtypes=(F32, HALF), gradients=2, widens=True)
case("gru", *recurrent(torch.gru, 3, 1), dtypes=(F32,), gradients=2)
case(
    "stft",
    lambda x, window: torch.stft(x, len(window), window=window, return_complex=True),
    lambda d: (d(2, d.count // 16), torch.hann_window(d.pick(256, 400, 512))),
    **ONCE,
)
