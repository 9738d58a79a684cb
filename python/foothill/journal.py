"""Reads what the library writes to FOOTHILL_JOURNAL. src/check/journal.h gives the format."""

from __future__ import annotations

import os
import re
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

PYTHON_FRAME = re.compile(r'^    File "(.*)", line (\d+), in (.*)$', re.M)
NATIVE_FRAME = re.compile(r"^    #0 (.*)$", re.M)
INSTALLED = re.compile(rf"/(site|dist)-packages/|^<frozen |^{re.escape(sysconfig.get_path('stdlib'))}/")
TORCH = re.compile(r"/(site|dist)-packages/torch(_npu)?/")


class Entry(NamedTuple):
    kind: str  # operator, refusal, warning or mistake; torch_client.py adds one of kind client
    call: str
    subject: str
    text: str
    stack: str

    def place(self) -> str:
        """The innermost line of the user's own, or else the nearest to it."""
        frames = PYTHON_FRAME.findall(self.stack)
        for not_theirs in INSTALLED, TORCH:
            for file, line, function in frames:
                if not not_theirs.search(file):
                    here = os.path.join(os.getcwd(), "")
                    return f"{file[len(here) :] if file.startswith(here) else file}:{line}, in {function}"
        native = NATIVE_FRAME.search(self.stack)
        return native[1] if native else "an unknown place"


class Journal:
    """A new, temporary one."""

    def __init__(self) -> None:
        self._file = tempfile.NamedTemporaryFile(prefix="foothill-journal-")
        self._unfinished = b""
        self.path = Path(self._file.name)

    def close(self) -> None:
        self._file.close()

    def read(self) -> list[Entry]:
        """The entries since the last call."""
        width = len(Entry._fields)
        fields = (self._unfinished + self._file.read()).split(b"\0")
        whole = (len(fields) - 1) // width * width
        self._unfinished = b"\0".join(fields[whole:])
        texts = [field.decode(errors="replace") for field in fields[:whole]]
        return [Entry(*texts[start : start + width]) for start in range(0, whole, width)]


def append(path: str, entries: Iterable[Entry]) -> None:
    with open(path, "ab", buffering=0) as file:
        file.write(
            b"".join(field.replace("\0", "").encode(errors="replace") + b"\0" for entry in entries for field in entry)
        )
