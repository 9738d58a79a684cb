"""The example of a mixture-of-experts block."""

import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/torch/experts.py"


def test_the_block_agrees_with_a_plain_loop():
    errors = runpy.run_path(str(EXAMPLE))["errors"]()
    assert len(errors) == 6
    assert all(error < 0.02 for error in errors.values()), errors
