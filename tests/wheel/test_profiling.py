import json
import pickle
from pathlib import Path


def test_both_profilers_and_a_memory_snapshot(installed):
    said = installed.run("python", "profiles.py").stderr

    ((name, (calls, microseconds)),) = json.loads(Path("rows.json").read_text()).items()
    assert (name, calls) == ("aclnnMatmul", 3)
    assert microseconds > 3, "three products of 33 million operations each"
    assert installed.run("foothill", "top", "kineto.json").stdout.splitlines()[1].split()[:2] == ["aclnnMatmul", "3"]

    first, second = sorted(Path("profiles").glob("*/foothill_trace.json"))
    assert said.count("foothill_trace.json") == 1
    assert str(first) in said
    for trace in first, second:
        assert installed.run("foothill", "top", trace).stdout.splitlines()[1].split()[:2] == ["aclnnSin", "2"]
        assert "aten::sin" in (trace.parent / "ASCEND_PROFILER_OUTPUT/operator_details.csv").read_text()

    (events,) = pickle.loads(Path("snapshot.pickle").read_bytes())["device_traces"]
    (allocation,) = (event for event in events if event["action"] == "alloc")
    assert allocation["size"] >= 12345 * 512
    assert any(frame["filename"].endswith("profiles.py") for frame in allocation["frames"])
