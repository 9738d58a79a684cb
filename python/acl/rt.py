"""The runtime's functions, on addresses as integers."""

from __future__ import annotations

from ctypes import c_size_t, c_void_p

from acl._library import refusal, runtime

__getattr__ = refusal(__name__)


def memcpy(dst: int, dest_max: int, src: int, count: int, kind: int) -> int:
    """Returns the status of aclrtMemcpy."""
    status: int = runtime().aclrtMemcpy(c_void_p(dst), c_size_t(dest_max), c_void_p(src), c_size_t(count), kind)
    return status
