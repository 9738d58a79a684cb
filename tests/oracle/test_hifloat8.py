"""HIFLOAT8 against en-dtypes, the format's published NumPy dtype."""

import numpy as np
import pytest
import torch
from en_dtypes import hifloat8

from oracle.bounds import difference
from oracle.draw import Draw
from oracle.values import BF16, F16, F32, FLOATS, HIFLOAT8, U8, coded

EVERY_CODE = torch.arange(256).to(U8)


def values_of(codes):
    return torch.from_numpy(codes.numpy().view(hifloat8).astype(np.float32))


def codes_of(values):
    with np.errstate(all="ignore"):
        return torch.from_numpy(values.float().numpy().astype(hifloat8).view(np.uint8))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_cast_decodes_every_code(call, dtype):
    decoded = call("Cast", coded(HIFLOAT8, EVERY_CODE), dtype, torch.empty(256, dtype=dtype))
    assert difference(decoded, values_of(EVERY_CODE)) is None


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_cast_encodes_every_16_bit_value(call, dtype):
    values = Draw(1, dtype, ()).every()
    encoded = call("Cast", values, HIFLOAT8, coded(HIFLOAT8, torch.zeros(values.shape)))
    assert difference(encoded, codes_of(values)) is None


@pytest.mark.parametrize("dtype", (F16, BF16), ids=str)
def test_quant_scatter_encodes_every_16_bit_value_and_saturates(call, dtype):
    values = Draw(1, dtype, ()).every().reshape(1, 256, 256)
    cache, scales = coded(HIFLOAT8, torch.zeros(values.shape)), torch.ones(256, dtype=F32 if dtype == F16 else BF16)
    encoded = call("InplaceQuantScatterV2", cache, torch.tensor([0]), values, scales, None, -2, -1, 1, "round")
    assert difference(encoded, codes_of(values.float().nan_to_num(0).clamp(-32768, 32768))) is None
