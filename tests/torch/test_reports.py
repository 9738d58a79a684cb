"""What a user is told. Each case ends its process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

MISTAKES = Path(__file__).with_name("mistakes.py")


def run(name, **settings):
    inherited = {name: value for name, value in os.environ.items() if name != "TASK_QUEUE_ENABLE"}
    settings = inherited | {"FOOTHILL_CHECK": "1"} | settings
    return subprocess.run([sys.executable, MISTAKES, name], env=settings, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize(
    "name, kind",
    [
        ("early_read", "missing synchronise"),
        ("early_read_behind_slow_work", "missing synchronise"),
        ("missing_wait", "race between streams"),
    ],
)
def test_a_mistake_is_reported_with_its_python_line(name, kind):
    (line,) = (n for n, text in enumerate(MISTAKES.read_text().splitlines(), 1) if text.endswith(f"# {name}"))
    result = run(name)
    assert result.returncode == 86, result.stderr
    assert f"foothill check: {kind}" in result.stderr
    assert f'mistakes.py", line {line}, in {name}' in result.stderr


def test_a_tensor_alive_at_exit_draws_no_warning():
    # Less its last digit, Ascend910B3 is a name that the wheel would take for an older chip.
    result = run("alive_at_exit", FOOTHILL_SOC=os.environ.get("FOOTHILL_SOC", "").removesuffix("3"))
    assert (result.returncode, result.stdout) == (0, "2000.0\n"), result.stderr
    assert "foothill" not in result.stderr
