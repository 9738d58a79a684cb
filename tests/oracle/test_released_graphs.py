"""A backend built against the first release knows only the graphs that it gave, so those calls must still give them.

The record comes from that release's libraries, through record_graphs.py. It says nothing of what is correct.
"""

import pytest

from oracle.conftest import build_of
from oracle.graphs import RECORD, Recorder


def test_released_operators_give_the_released_graphs(pytestconfig):
    recorder = Recorder(build_of(pytestconfig), build_of(pytestconfig))
    rows = [line.split(" -> ") for line in RECORD.read_text().splitlines()]
    changed = [(call, was, now) for call, was in rows if (now := recorder.graph_of(call)) != was]
    recorder.close()
    assert len({call.split()[0] for call, _ in rows}) == 73
    if changed:
        firsts = {call.split()[0]: f"{call}\n  was {was}\n  now {now}" for call, was, now in reversed(changed)}
        pytest.fail("\n".join([f"{len(changed)} of {len(rows)} graphs have changed", *firsts.values()]), False)
