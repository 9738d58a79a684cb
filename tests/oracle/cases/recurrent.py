"""Recurrences and causal convolutions."""

from oracle.case import *

exempt(
    "LSTM LstmBackward GRU GRUBackward ThnnFusedLstmCell ThnnFusedLstmCellBackward",
    "PyTorch's CPU forms keep no gates. The rows have the formulas, and tests/torch compares whole layers",
)
exempt(
    "RecurrentGatedDeltaRule ChunkGatedDeltaRule FusedCausalConv1d InplaceFusedCausalConv1d MaskedCausalConv1d "
    "MaskedCausalConv1dBackward",
    "PyTorch lacks these. The rows have their formulas in F64",
)
