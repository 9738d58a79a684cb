"""Names the cause of the usual failures. It imports PyTorch only in a child, which may well crash."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path
from typing import NamedTuple

from foothill import settings, toolkit

TRIAL = "import torch, torch_npu; assert (torch.arange(3.0, device='npu') * 2).tolist() == [0, 2, 4]"
TRIAL_SECONDS = 300


class Finding(NamedTuple):
    is_fine: bool
    text: str


def release_of(package: str) -> str | None:
    """As in 2.13.0, less any +cpu or .post1."""
    try:
        return re.sub(r"^(\d+(\.\d+){0,2}).*", r"\1", metadata.version(package))
    except metadata.PackageNotFoundError:
        return None


def examine_toolkit() -> Iterator[Finding]:
    try:
        yield Finding(True, f"Foothill {release_of('foothill')} in {toolkit.ROOT}: {settings.describe(os.environ)}")
    except settings.SettingError as error:
        yield Finding(False, str(error))
    other = toolkit.other_runtime()
    if toolkit.is_foothills(other):
        yield Finding(True, f"another Foothill is on the path, and is used in place of this one: {other}")
    elif reason := toolkit.reason_to_yield():
        yield Finding(False, f"{reason}. Foothill yields to it; `foothill run -- COMMAND` puts Foothill first")
    if not any(type(finder).__name__ == "FoothillHook" for finder in sys.meta_path):
        yield Finding(False, "Python did not read foothill.pth, as after pip's --target. Use `foothill run -- COMMAND`")


def accelerator_of_torch() -> str | None:
    spec = util.find_spec("torch")
    if spec is None or spec.origin is None:
        return None
    facts = Path(spec.origin).with_name("version.py").read_text()
    built_for = re.search(r"^(cuda|hip|xpu)\b[^=\n]*= *['\"]", facts, re.M)
    return built_for[1].upper() if built_for else None


def examine_torch() -> Iterator[Finding]:
    torch, torch_npu = release_of("torch"), release_of("torch_npu")
    wanted = torch_npu or torch
    where = f"conda-forge's pytorch-cpu={wanted}, or torch=={wanted} from PyTorch's own index for the CPU"
    if torch is None:
        yield Finding(torch_npu is None, "torch is not installed" + (f". Install {where}" if torch_npu else ""))
        return
    if accelerator := accelerator_of_torch():
        yield Finding(
            False, f"torch {torch} is a {accelerator} build, but torch_npu needs a CPU build. Install {where}"
        )
    if torch_npu is None:
        yield Finding(False, f"torch_npu is not installed: pip install 'torch-npu=={torch}.*'")
    elif torch != torch_npu:
        yield Finding(False, f"torch {torch} does not match torch_npu {torch_npu}. Install {where}")
    elif not accelerator:
        yield Finding(True, f"torch {torch} is a CPU build, and matches torch_npu")


def try_device() -> Finding:
    environment = {**os.environ, "FOOTHILL_TRACE": ""}  # which would empty the user's trace
    command = [sys.executable, "-c", TRIAL]
    try:
        trial = subprocess.run(
            command, env=environment, capture_output=True, text=True, errors="replace", timeout=TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired:
        return Finding(False, f'a product on "npu" took over {TRIAL_SECONDS} seconds')
    if trial.returncode == 0:
        return Finding(True, 'a product on "npu" is right')
    return Finding(False, f'a product on "npu" ended with status {trial.returncode}:\n{trial.stderr.rstrip()}')


def examine() -> Iterator[Finding]:
    findings = [*examine_toolkit(), *examine_torch()]
    yield from findings
    if release_of("torch_npu") and all(finding.is_fine for finding in findings):
        yield try_device()
