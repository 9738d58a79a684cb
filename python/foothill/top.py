"""The time by operator in a trace."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any


class TraceError(Exception):
    pass


def slices_of(path: Path) -> list[tuple[str, float, str]]:
    """The name, microseconds and kernel path of each."""
    try:
        trace: Any = json.loads(path.read_bytes())
        # Those of torch.profiler hold the host's work too.
        events = (
            trace if isinstance(trace, list) else [one for one in trace["traceEvents"] if one.get("cat") == "kernel"]
        )
        slices = [(event, event.get("args", {})) for event in events if event["ph"] == "X"]
        return [
            (str(event["name"]), float(event["dur"]), args.get("path", args.get("type", ""))) for event, args in slices
        ]
    except OSError as error:
        raise TraceError(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise TraceError(f"{path} is not a trace of Foothill's or torch.profiler's: {error!r}") from None


def lines(path: Path) -> list[str]:
    calls: Counter[str] = Counter()
    by_path: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for name, microseconds, kernel_path in slices_of(path):
        calls[name] += 1
        by_path[name][kernel_path] += microseconds
    times = {name: sum(paths.values()) for name, paths in by_path.items()}
    total = sum(times.values())
    width = max(map(len, [*times, "operator"]))
    result = [f"{'operator':{width}}  {'calls':>8}  {'total ms':>10}  {'share':>6}  {'mean us':>10}  costliest path"]
    for name, time in sorted(times.items(), key=lambda row: -row[1]):
        figures = f"{calls[name]:8}  {time / 1000:10.3f}  {time / (total or 1):6.1%}  {time / calls[name]:10.1f}"
        result.append(f"{name:{width}}  {figures}  {max(by_path[name], key=by_path[name].__getitem__)}".rstrip())
    return [*result, f"{'all':{width}}  {sum(calls.values()):8}  {total / 1000:10.3f}"]
