"""Sparse attention and the operators that choose its keys."""

from oracle.case import *

exempt(
    """SparseFlashAttention SparseFlashAttentionV2 SparseFlashAttentionGrad KvQuantSparseFlashAttention
    KvQuantSparseFlashAttentionV2 LightningIndexer LightningIndexerGrad QuantLightningIndexer
    DenseLightningIndexerSoftmaxLse DenseLightningIndexerGradKLLoss SparseLightningIndexerGradKLLoss
    SparseLightningIndexerGradKLLossV2 NsaCompress NsaCompressGrad NsaCompressWithCache NsaCompressAttention
    NsaCompressAttentionInfer NsaSelectedAttention NsaSelectedAttentionGrad NsaSelectedAttentionInfer
    FusedFloydAttention FusedFloydAttentionGrad""",
    "PyTorch has no such operator. The conformance rows check each against its formula.",
)
