"""From options to environment variables, which the library itself judges."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from foothill import toolkit


class SettingError(Exception):
    pass


def for_options(chip: str | None, check: str | None, devices: int | None) -> dict[str, str]:
    given = {"FOOTHILL_SOC": chip, "FOOTHILL_CHECK": check, "FOOTHILL_DEVICE_COUNT": devices}
    return {name: str(value) for name, value in given.items() if value is not None}


def for_journal(path: Path) -> dict[str, str]:
    return {
        "FOOTHILL_JOURNAL": str(path),
        # A call from torch_npu's queue has no Python line.
        "TASK_QUEUE_ENABLE": os.environ.get("TASK_QUEUE_ENABLE") or "0",
        # Its warnings are all that tells of work on the CPU.
        "TORCH_NPU_DISABLED_WARNING": "0",
        "TORCH_CPP_LOG_LEVEL": "INFO" if os.environ.get("TORCH_CPP_LOG_LEVEL") in ("0", "INFO") else "WARNING",
    }


def describe(environment: Mapping[str, str]) -> str:
    """As in "2 x Ascend910B3". Raises a SettingError with the library's words if it refuses a setting."""
    command = [str(toolkit.ROOT / "bin" / "npu-smi"), "info", "-m"]
    whole = {**environment, **toolkit.variables(environment), "FOOTHILL_JOURNAL": ""}
    answer = subprocess.run(command, env=whole, capture_output=True, text=True, errors="replace")
    if answer.returncode != 0:
        raise SettingError(answer.stderr.split("aclrtGetDeviceCount: ")[-1].strip())
    rows = answer.stdout.splitlines()[1:]
    chip = f"Ascend{rows[0].split()[-1]}"
    if not environment.get("FOOTHILL_SOC", "").strip():
        chip += " without its refusals"
    return f"{len(rows)} x {chip}"
