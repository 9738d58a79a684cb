"""The operators that are fused with a collective."""

from oracle.case import *

exempt(
    """AllGatherMatmul AllGatherMatmulV2 AlltoAllMatmul AlltoAllMatmulV2 AlltoAllQuantMatmul AlltoAllQuantMatmulV2
    AlltoAllvGroupedMatMul AlltoAllvGroupedMatMulV2 AlltoAllvQuantGroupedMatMul AlltoAllvQuantGroupedMatMulV2
    DistributeBarrier DistributeBarrierV2 GroupedMatMulAlltoAllv GroupedMatMulAlltoAllvV2 MatmulAllReduce
    MatmulAllReduceV2 MatmulAllReduceV3 MatmulAlltoAll MatmulAlltoAllV2 MatmulReduceScatter MatmulReduceScatterV2
    MoeDistributeCombine MoeDistributeCombineAddRmsNorm MoeDistributeCombineAddRmsNormV2 MoeDistributeCombineV2
    MoeDistributeCombineV3 MoeDistributeCombineV4 MoeDistributeDispatch MoeDistributeDispatchV2
    MoeDistributeDispatchV3 MoeDistributeDispatchV4 QuantGroupedMatMulAlltoAllv QuantGroupedMatMulAlltoAllvV2
    QuantMatmulAllReduce QuantMatmulAllReduceV2 QuantMatmulAllReduceV3 QuantMatmulAllReduceV4
    QuantMatmulAllReduceV5 QuantMatmulAlltoAll QuantMatmulAlltoAllV2 WeightQuantMatmulAllReduce
    WeightQuantMatmulAllReduceV2""",
    "These need several ranks. tests/hccl checks each against its formula.",
)
