"""The toolkit's `acl` module, as far as vLLM-Ascend and Triton call it. Any other name is refused."""

from __future__ import annotations

import ctypes

from acl import rt
from acl._library import refusal, runtime

__all__ = ["get_soc_name", "rt"]
__getattr__ = refusal(__name__)


def get_soc_name() -> str:
    name: bytes | None = ctypes.CFUNCTYPE(ctypes.c_char_p)(("aclrtGetSocName", runtime()))()
    return (name or b"").decode()
