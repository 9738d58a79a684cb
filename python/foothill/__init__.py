"""Foothill runs programs written for Ascend NPUs on an ordinary CPU.

torch_npu needs no call: it gets the libraries when it is imported. Any other client calls `load` before its own import.
"""

from foothill.toolkit import ROOT, load

__all__ = ["ROOT", "load"]
