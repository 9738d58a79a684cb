"""scikit-build-core, and then auditwheel, so that a wheel is whole however it was asked for.

auditwheel copies in the system's libraries under names of their own, which no library inside torch can have.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from scikit_build_core import build

build_sdist = build.build_sdist
get_requires_for_build_sdist = build.get_requires_for_build_sdist
get_requires_for_build_wheel = build.get_requires_for_build_wheel
prepare_metadata_for_build_wheel = build.prepare_metadata_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, build.build_wheel(scratch, config_settings, metadata_directory))
        whole = Path(scratch, "whole")
        subprocess.run([sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", whole, plain], check=True)
        (wheel,) = whole.iterdir()
        shutil.copy(wheel, wheel_directory)
        return wheel.name
