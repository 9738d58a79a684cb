from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from typing import NoReturn


# Not at import: PyTorch must load its C++ library first.
@functools.lru_cache(maxsize=None)
def runtime() -> ctypes.CDLL:
    return ctypes.CDLL("libascendcl.so")


def refusal(module: str) -> Callable[[str], NoReturn]:
    def refuse(name: str) -> NoReturn:
        raise AttributeError(f"Foothill does not support {module}.{name}; it has acl.get_soc_name and acl.rt.memcpy")

    return refuse
