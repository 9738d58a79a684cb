"""The toolkit inside this package: its variables, its libraries, and whether another comes first."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent / "toolkit"

RUNTIME = "libascendcl.so"
DRIVER_DEVICE = Path("/dev/davinci_manager")
LOADER_CACHE = Path("/etc/ld.so.cache")


def variables(environment: Mapping[str, str]) -> dict[str, str]:
    """What set_env.sh would set, except that a search path which begins with Foothill's folder stays as it is."""
    exports = re.findall(r'^export (\w+)="\$foothill_root([^"$]*)(.*)"$', (ROOT / "set_env.sh").read_text(), re.M)
    result = {}
    environment = {"PATH": os.defpath, **environment}  # where programs are sought without one
    for name, tail, keeps_earlier in exports:
        ours, earlier = f"{ROOT}{tail}", environment.get(name, "") if keeps_earlier else ""
        result[name] = earlier if earlier.split(":")[0] == ours else ":".join(filter(None, [ours, earlier]))
    return result


def other_runtime() -> Path | None:
    """The runtime library of another toolkit, if the user's environment or the system has chosen one."""
    folders = [folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    if home := os.environ.get("ASCEND_HOME_PATH"):
        folders.append(f"{home}/lib64")
    places = [os.path.join(folder, RUNTIME) for folder in folders]
    if os.access(LOADER_CACHE, os.R_OK):
        names = LOADER_CACHE.read_bytes().split(b"\0")
        places += [os.fsdecode(name) for name in names if name.endswith(f"/{RUNTIME}".encode())]
    first = next(filter(os.path.isfile, places), None)
    return None if first is None or os.path.samefile(first, ROOT / "lib64" / RUNTIME) else Path(first)


def reason_to_yield() -> str | None:
    if other := other_runtime():
        return f"another toolkit is on the path: {other}"
    if DRIVER_DEVICE.exists() and os.environ.get("ASCEND_HOME_PATH") != str(ROOT):
        return f"this machine has a chip's driver: {DRIVER_DEVICE}"
    return None


def is_foothills(runtime: Path | None) -> bool:
    """Whether it is that of a Foothill which has what this package needs, such as the user's own build."""
    return runtime is not None and b"foothillRecover" in runtime.read_bytes()


def load() -> bool:
    """Makes Foothill the toolkit of this process and its children. False, with nothing done, if it yields to another.

    Import PyTorch first if the program uses it, since it may need a newer C++ library than the system's.
    """
    if reason_to_yield():
        return False
    os.environ.update(variables(os.environ))
    modules = ROOT / "python" / "site-packages"
    if modules.is_dir() and str(modules) not in sys.path:
        sys.path.append(str(modules))
    # The loader read its search path at the start, but it knows a library that is already open by its name.
    for library in sorted((ROOT / "lib64").glob("*.so")):
        if not library.name.startswith("libfoothill"):  # those are opened by the others, when they need them
            ctypes.CDLL(str(library))
    return True


def loaded_runtime() -> ctypes.CDLL | None:
    """The runtime library, if this process has one open and it is that of some Foothill."""
    try:
        runtime = ctypes.CDLL(RUNTIME, mode=os.RTLD_NOLOAD)
    except OSError:
        return None
    return runtime if hasattr(runtime, "foothillRecover") else None
