"""What is particular to torch_npu. Nothing here imports it."""

from __future__ import annotations

import functools
import os
import sys
import traceback
import warnings

from foothill import journal, toolkit


def note_warnings(path: str) -> None:
    """Some work on the host is told of through Python. The public `showwarning` would not do, as pytest resets it."""
    show = vars(warnings)["_showwarnmsg"]

    def note_and_show(warning: warnings.WarningMessage) -> None:
        if "CPU" in str(warning.message) and os.path.exists(path):
            frames = traceback.extract_stack()[-2::-1]
            stack = "".join(f'    File "{one.filename}", line {one.lineno}, in {one.name}\n' for one in frames)
            journal.append(path, [journal.Entry("warning", "torch_npu", "", str(warning.message), stack)])
        show(warning)

    vars(warnings)["_showwarnmsg"] = note_and_show


# A virtual environment reads its .pth files twice.
@functools.lru_cache(maxsize=None)
def prepare() -> None:
    """foothill.pth calls this just before torch_npu's library loads, and so after PyTorch's own."""
    toolkit.load()
    if path := os.environ.get("FOOTHILL_JOURNAL", "").strip():
        journal.append(path, [journal.Entry("client", "torch_npu", "", "", "")])
        note_warnings(path)
        # On autograd's own threads, the calls of a backward pass would have no Python line.
        sys.modules["torch"].autograd.set_multithreading_enabled(False)


def is_imported() -> bool:
    return "torch_npu._C" in sys.modules


def uses_device() -> bool:
    npu = getattr(sys.modules.get("torch"), "npu", None)
    return is_imported() and npu is not None and npu.is_initialized() is True


def device_count() -> int:
    return int(sys.modules["torch"].npu.device_count())


def empty_queue() -> None:
    """Waits until torch_npu's own queue has handed all its work over, as it must before it gives out a stream."""
    npu = sys.modules["torch"].npu
    for device in used_devices():
        _ = npu.current_stream(device).npu_stream


def used_devices() -> list[int]:
    npu = sys.modules["torch"].npu
    return [device for device in range(device_count()) if npu.memory_reserved(device)] or [npu.current_device()]


def synchronise() -> list[str]:
    """Waits for every device that is in use, and returns the errors."""
    errors = []
    for device in used_devices():
        try:
            sys.modules["torch"].npu.synchronize(device)
        except RuntimeError as error:
            errors.append(str(error))
    return errors
