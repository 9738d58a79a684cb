"""vLLM-Ascend's own operators."""

from oracle.case import *

exempt(
    """CausalConv1d ChunkFwdO ChunkGatedDeltaRuleFwdH CopyAndExpandEagleInputs DequantSwigluQuantV2OfVllm FusedGdnGating
    GroupedMatmulSwigluQuantWeightNZOfVllm GroupedMatmulSwigluQuantWeightNzTensorList
    GroupedMatmulSwigluQuantWeightNzV2OfVllm
    MatmulAllreduceAddRmsnorm NgramSpecDecode RecurrentGatedDeltaRuleOfVllm TransposeKvCacheByBlock""",
    "PyTorch has no such operator. The conformance rows check each by arithmetic.",
)
