"""The operators that wait, or follow addresses."""

from oracle.case import *

exempt(
    "AttentionWorkerCombine FfnWorkerBatching InplaceAttentionWorkerScheduler InplaceFfnWorkerScheduler",
    "Their context holds device addresses. tests/conformance/workers checks each against its formula.",
)
exempt("AttentionToFFN FFNToAttention", "These need several ranks. tests/hccl checks each against its formula.")
exempt("Sleep", "It has no result.")
