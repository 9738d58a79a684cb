"""torch.distributed through the unchanged torch_npu wheel. Source Foothill's set_env.sh first."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent / "scripts"


def torchrun(script, *arguments, ranks=2, **settings):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={ranks}"]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HCCL_", "TORCH_DEVICE_"))}
    return subprocess.run(
        [*launcher, "--master-addr=127.0.0.1", f"--master-port={port}", SCRIPTS / script, *arguments],
        env=inherited | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )


@pytest.mark.parametrize(
    "settings", [{}, {"FOOTHILL_CHECK": "1", "FOOTHILL_SOC": "Ascend910B3"}], ids=["plain", "checked"]
)
def test_every_call_and_both_kinds_of_training(settings):
    result = torchrun("healthy.py", **settings)
    assert result.returncode == 0, result.stdout
    for part in ("collectives", "ddp", "fsdp", "fully_shard"):
        assert result.stdout.count(f"passed {part}.") == 2, result.stdout


@pytest.mark.parametrize(
    "settings", [{}, {"FOOTHILL_CHECK": "1", "FOOTHILL_SOC": "Ascend910B3"}], ids=["plain", "checked"]
)
def test_operators_with_a_collective(settings):
    result = torchrun("fused.py", **settings)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("passed.") == 2, result.stdout


def test_workers_that_write_to_each_others_windows():
    result = torchrun("workers.py", ranks=3, FOOTHILL_CHECK="1", FOOTHILL_SOC="Ascend910B3")
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("passed.") == 3, result.stdout


def test_ranks_that_disagree_are_reported_with_their_python_lines():
    result = torchrun("disagreeing.py", FOOTHILL_CHECK="1")
    assert result.returncode != 0
    for fragment in (
        "ranks disagree",
        "rank 0 called HcclAllReduce(count 6, FP32",
        "rank 1 called HcclAllReduce(count 6, INT32",
    ):
        assert fragment in result.stdout
    evidence = result.stdout.partition("\n  rank 1 called")[2].partition("this is rank")[0]
    assert "disagreeing.py" in evidence, result.stdout
