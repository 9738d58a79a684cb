"""After a refusal every later result is right or raises, whichever thread the wheel calls from."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif("910" not in os.environ.get("FOOTHILL_SOC", ""), reason="only a 910B has the older interface")
@pytest.mark.parametrize("task_queue", ["0", "1", "2"])
def test_work_goes_on_after_a_refusal(task_queue):
    settings = os.environ | {"TASK_QUEUE_ENABLE": task_queue, "FOOTHILL_CHECK": "0"}
    script = Path(__file__).with_name("refusals.py")
    run = subprocess.run([sys.executable, script], env=settings, capture_output=True, text=True, timeout=300)
    assert "survived" in run.stdout, run.stderr[-4000:]
