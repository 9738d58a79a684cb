"""Products and factorisations."""

from oracle.case import *

# Rows, depth and columns: empty; few rows, few columns and packed; each with ragged edges and with several slabs.
SIZES = ((2, 0, 3), (0, 2, 3), (1, 1, 1), (1, 67, 133), (5, 1100, 70), (131, 37, 2), (13, 330, 71), (57, 9, 300))
SMALL = ((2, 0, 3), (2, 19, 5), (11, 35, 18))
PRODUCT = dict(shapes=SMALL, large=(130, 340, 150), bound=summed())
NUMBERS = (*FLOATS, F64, I32, I64, C64)


def sides(t, left=(), right=()):
    rows, depth, columns = t.shape
    return t((*left, rows, depth)), t((*right, depth, columns))


def product(a, b, *_):
    return a @ b


def mixed(t):
    """With a right side of any floating dtype, and under any cubeMathType."""
    a, b = sides(t)
    return a, b.to(t.pick(*FLOATS)), t.pick(0, 1, 2, 3, 4)


case("Mm", lambda t: (*sides(t), 0), product, **PRODUCT | dict(shapes=SIZES))
case("Mm", mixed, product, **PRODUCT | dict(shapes=SIZES[3:], dtypes=(F16, F32), out=F32, large=(3, 2100, 700)))
case("Mm", lambda t: (*sides(t), 0), product, **PRODUCT | dict(dtypes=(F64, *COMPLEX, I8, U8, I16, I32, I64)))
case("Mm", lambda t: (*sides(t), 0), product, dtypes=(F64, I64), shapes=((55, 331, 70),), large=None, bound=summed())
case("Mm", lambda t: (*sides(t), 0), product, shapes=((99, 3, 3),), large=None, bound=summed())
case(
    "BatchMatMul",
    lambda t: (*sides(t, (19,), (19,)), 0),
    product,
    shapes=((4, 3, 11), (1, 5, 2)),
    large=None,
    bound=summed(),
)
case("Mv", lambda t: (t(t.shape[:2]), t(t.shape[1:2]), 0), product, **PRODUCT | dict(large=(900, 700, 1)))
case("Dot", lambda t: (t(), t()), torch.dot, dtypes=NUMBERS[:-1], shapes=((0,), (5,), (4500,)), bound=summed())
case(
    "BatchMatMul BatchMatMulWeightNz",
    lambda t: (*sides(t, *t.batches), 0),
    product,
    batches=(((3,), (3,)), ((1,), (2,)), ((4,), (1,))),
    **PRODUCT,
)
case(
    "Matmul",
    lambda t: (*sides(t, *t.batches), 1),
    product,
    batches=(((2, 3, 3), (2, 3, 1)), ((2, 1), (3,)), ((), (2,)), ((5,), ()), ((0,), ())),
    **PRODUCT | dict(dtypes=(F16, F32), shapes=((1, 19, 5), *SMALL)),
)
case(
    "Matmul MatmulWeightNz",
    lambda t: (t(t.ranks[0]), t(t.ranks[1]), 0),
    product,
    ranks=(((7,), (7,)), ((7,), (2, 7, 3)), ((2, 3, 7), (7,))),
    **PRODUCT | dict(shapes=((),), large=None),
)


def factors(t):
    """beta and alpha. Those of floats are positive, so that the magnitudes add."""
    return t.pick((1, 1), (0, 1), (2, 1), (1, 0), (3, 2))


def addend(t, shape):
    """For the in-place forms too, unless it is made to broadcast."""
    return t(shape[-1:] if t.broadcast else shape)


def with_sum(function):
    return lambda x, a, b, beta, alpha, *_: function(x, a, b, beta=beta, alpha=alpha)


def matrix_sum(t, batch=(), summed_batch=()):
    shape = (*batch, t.shape[0], t.shape[2])
    return addend(t, shape), *sides(t, batch + summed_batch, batch + summed_batch), *factors(t), 0


SUMS = PRODUCT | dict(dtypes=NUMBERS, broadcast=(False, True))
case("Addmm AddmmWeightNz", matrix_sum, with_sum(torch.addmm), **SUMS)
case("Baddbmm", lambda t: matrix_sum(t, (3,)), with_sum(torch.baddbmm), **SUMS)
case("Addbmm", lambda t: matrix_sum(t, (), (3,)), with_sum(torch.addbmm), **SUMS)
case(
    "Addmv",
    lambda t: (t((1,) if t.broadcast else t.shape[:1]), t(t.shape[:2]), t(t.shape[1:2]), *factors(t), 0),
    lambda x, a, b, alpha, beta, _: beta * x + alpha * (a @ b),
    **SUMS,
)
case(
    "Addr",
    lambda t: (addend(t, t.shape[1:]), t(t.shape[1:2]), t(t.shape[2:]), *factors(t)),
    with_sum(torch.addr),
    **SUMS,
)


def general_product(t):
    a, b = sides(t)
    flips = t.pick(0, 1), t.pick(0, 1)
    return (a.T if flips[0] else a), (b.T if flips[1] else b), t(t.shape[::2]), 0.5, 2.0, *flips, 0


case(
    "Gemm",
    general_product,
    lambda a, b, c, alpha, beta, left, right, _: alpha * (a.T if left else a) @ (b.T if right else b) + beta * c,
    **PRODUCT,
)
case(
    "Ger",
    lambda t: (t(t.shape[:1]), t(t.shape[1:])),
    torch.outer,
    dtypes=CORE,
    shapes=((0, 2), (3, 67)),
    bound=summed(),
)
case(
    "Einsum",
    lambda t: t.pick(([t((5,)), t((7,))], "a,b->ab"), ([t((2, 3, 2, 9)), t((2, 3, 2, 4, 9))], "abcd,abced->abce")),
    lambda tensors, equation: torch.einsum(equation, *tensors),
    dtypes=(F16, F32, I16, I64),
    shapes=((1,), (2,), (3,)),
    large=None,
    bound=summed(),
)
case(
    "LinalgCross",
    lambda t: (t(), t((1, *t.shape[1:])) if t.shape[0] != 3 else t(), t.shape.index(3)),
    lambda a, b, dim: torch.linalg.cross(a, b, dim=dim),
    dtypes=NUMBERS,
    shapes=((3,), (0, 3), (3, 5), (5, 3, 67)),
    bound=near(),
)
exempt("TransMatmulWeight", "It has no result. The rows check that a weight gives the same product afterwards.")

# ---- Factorisations

SQUARE = dict(dtypes=(F32, F64, C64, C128), shapes=((0, 0), (1, 1), (4, 4), (2, 3, 9, 9), (33, 33)), large=(64, 12, 12))
SQUARE |= dict(bound=near(64))
OBLONG = SQUARE | dict(shapes=((0, 3), (3, 0), (1, 1), (5, 3), (3, 5), (2, 7, 7), (2, 37, 18), (9, 20)))


def well_conditioned(t):
    """With its large elements off the diagonal, so that rows must be exchanged."""
    size = t.shape[-1]
    return t() + (3 * size * torch.eye(size)[t.permutation(size)]).to(t.dtype)


def triangular_system(t):
    size = t.shape[-1]
    a = t(low=-0.3, high=0.3) + 2 * torch.eye(size).to(t.dtype)
    return t(t.pick((size, 3), (*t.shape[:-1], 1))), a, t.upper, t.pick(False, True), t.pick(False, True)


def triangular_solution(b, a, upper, transpose, unit):
    return torch.linalg.solve_triangular(a.mT if transpose else a, b, upper=upper != transpose, unitriangular=unit), a


def positive_definite(t):
    a = t()
    return a @ a.mH + 4 * t.shape[-1] * torch.eye(t.shape[-1]).to(t.dtype)


def q_and_r(a, mode):
    q, r = torch.linalg.qr(a, ("reduced", "complete", "r")[mode])
    return q, r


def singular_shapes(a, full, _):
    u, s, vh = torch.linalg.svd(a, full)
    return s, unchecked(u), unchecked(vh.mH)


def is_singular_decomposition(outputs, a, *_):
    s, u, v = (x.to(C128) for x in outputs)
    rank = s.shape[-1]
    rebuilt = u[..., :rank] * s[..., None, :] @ v[..., :rank].mH
    orthonormal = all(torch.allclose(x.mH @ x, torch.eye(x.shape[-1], dtype=C128), atol=1e-5) for x in (u, v))
    return orthonormal and torch.allclose(rebuilt, a.to(C128), atol=1e-5)


case("TriangularSolve", triangular_system, triangular_solution, upper=(False, True), **SQUARE)
case("Inverse", lambda t: (well_conditioned(t),), torch.linalg.inv, **SQUARE)
case("Slogdet", lambda t: (well_conditioned(t),), lambda a: tuple(torch.linalg.slogdet(a)), **SQUARE)
case("Logdet", lambda t: (well_conditioned(t),), torch.logdet, **SQUARE)
case(
    "LinalgCholesky",
    lambda t: (positive_definite(t), t.upper),
    lambda a, upper: torch.linalg.cholesky(a, upper=upper),
    upper=(False, True),
    **SQUARE,
)
case("LinalgQr", lambda t: (t(), t.mode), q_and_r, mode=(0, 1, 2), **OBLONG)
case("Qr", lambda t: (t(), t.some), lambda a, some: q_and_r(a, 0 if some else 1), some=(False, True), **OBLONG)
case(
    "Svd",
    lambda t: (t() if t.rank == "full" else t((*t.shape[:-1], 1)).expand(t.shape).clone(), t.pick(False, True), True),
    singular_shapes,
    holds=is_singular_decomposition,
    rank=("full", "one"),
    **OBLONG,
)


exempt(
    "TransposeBatchMatMul TransposeBatchMatMulWeightNz FusedMatmul GroupedMatmulAdd GroupedMatmulAddV2 AddLora",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
