"""The operators of object detection."""

from oracle.case import *

exempt(
    "ROIAlign ROIAlignBackward Iou CIoU DeformableConv2d DeformableConv2dBackward",
    "PyTorch itself lacks these. The rows have their formulas in F64",
)
