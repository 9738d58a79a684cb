"""Times every family of operators beside "cpu", on shapes drawn from a seed. The worst come first."""

import argparse
import bisect
import ctypes
import gc
import importlib
import json
import os
import random
import re
import statistics
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from pathlib import Path

SIZES = {"small": 1 << 16, "large": 1 << 21}
ROOMY = 4
SLOW = 0.8


def keep_freed_memory():
    """As the wheel keeps the device's. Otherwise the peer would pay for fresh pages in each call."""
    trim_threshold, most_mappings = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_mappings, 0)


def clock_inside_c_api():
    """Starts this program again with the stopwatch in place of the libraries, and every call on one thread."""
    folder = str(Path(os.environ["ASCEND_HOME_PATH"]) / "stopwatch")
    if not (libraries := os.environ["LD_LIBRARY_PATH"]).startswith(folder):
        settings = {"LD_LIBRARY_PATH": f"{folder}:{libraries}", "TASK_QUEUE_ENABLE": "0"}
        os.execve(sys.executable, sys.orig_argv, os.environ | settings)
    importlib.import_module("torch")  # first, since it may need a newer C++ library than ours
    count = ctypes.c_int64.in_dll(ctypes.CDLL("libfoothill_stopwatch.so"), "foothillNanosecondsInside")
    return lambda: count.value / 1e9


def chosen_trials(options, counts):
    """Yields the title, the trial and the direction of each row."""
    from case import cases
    from trial import Trial

    for file in sorted((Path(__file__).parent / "cases").glob("*.py")):
        importlib.import_module(f"cases.{file.stem}")
    gc.freeze()
    for case in cases:
        if not re.search(options.pattern, f"{case.family}: {case.name}", re.IGNORECASE):
            continue
        for dtype in case.dtypes:
            for count in counts:
                trial = Trial(case, options.seed, dtype, count)
                yield case.name, trial, False
                if case.gradients and trial.dtype.is_floating_point:
                    yield f"{case.name}, backward", trial, True


def show_table(title, header, rows, limit):
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows[:limit]:
        print(f"| {' | '.join(row)} |")


def race(options, our_clock):
    times, slow, failures = {}, [], []

    def take(title, trial, backward):
        key = (trial.case.family, title, trial.describe())
        taken = trial.race(backward, options.turns, our_clock)
        ours, theirs = times[key] = [*map(min, taken, times.get(key, taken))]
        return theirs / ours

    for title, trial, backward in chosen_trials(options, [SIZES[size] for size in options.size or SIZES]):
        try:
            if take(title, trial, backward) < SLOW:
                slow.append((title, trial, backward))
        except (AssertionError, RuntimeError) as error:
            failures.append(f"{title}, {trial.describe()}: {str(error).strip().splitlines()[0]}")
    # A busy spell of the machine outlasts one case's turns. Both devices get the second chance.
    for each in slow:
        take(*each)
    rows = [(theirs / ours, *key, ours) for key, (ours, theirs) in times.items()]
    rows.sort()
    cells = [(f"{ratio:.2f}", title, what, f"{ours * 1e6:.0f}") for ratio, _, title, what, ours in rows]
    show_table('The time of "cpu" over that of "npu"', ("Ratio", "Case", "Tensors", "npu, us"), cells, options.rows)
    families = defaultdict(list)
    for ratio, family, *_ in rows:
        families[family].append(ratio)
        families["all"].append(ratio)
    summary = [
        (name, f"{statistics.geometric_mean(ratios):.2f}", f"{min(ratios):.2f}", str(len(ratios)))
        + tuple(str(sum(ratio < limit for ratio in ratios)) for limit in (SLOW, 0.5))
        for name, ratios in sorted(families.items())
    ]
    show_table("By family", ("Family", "Mean", "Worst", "Cases", "Below 0.8", "Below 0.5"), summary, None)
    for failure in failures:
        print("Failed:", failure, file=sys.stderr)
    return bool(failures) or not rows


def scale(options, trace):
    """Reads from Foothill's trace what each case asks for, and takes at ten times the size."""
    import torch

    turns, spans, reasons = 3, [], {}
    for title, trial, backward in chosen_trials(options, [SIZES["large"] // 10, SIZES["large"]]):
        work = trial.work("npu", backward)
        for turn in range(1 + turns):
            torch.npu.synchronize()
            start = time.monotonic()
            work()
            torch.npu.synchronize()
            if turn > 0:
                spans.append((start * 1e6, time.monotonic() * 1e6, (title, str(trial.dtype)), trial.describe()))
        reasons[title] = trial.case.roomy
    events = [event for event in json.loads(trace.read_text()) if event["ph"] == "X"]
    events.sort(key=lambda event: event["ts"])
    times, rooms = defaultdict(list), {}
    for start, end, key, what in spans:
        calls = events[slice(*(bisect.bisect(events, at, key=lambda event: event["ts"]) for at in (start, end)))]
        times[key].append(sum(call["dur"] for call in calls))
        largest = max((call["args"].get("bytes", 0) for call in calls), default=0)
        for call in calls:
            room = call["args"].get("workspace", 0) / max(largest, 1)
            rooms[key] = max(rooms.get(key, ()), (room, key[0], what, call["name"]))
    cells = [(f"{room:.1f}", *rest, reasons[rest[0]]) for room, *rest in sorted(rooms.values(), reverse=True)]
    show_table("Workspace over tensors", ("Ratio", "Case", "Tensors", "Call", "Reason"), cells, options.rows)
    growth = sorted(((min(each[turns:]) / min(each[:turns]), *key) for key, each in times.items() if min(each)))
    cells = [(f"{ratio:.0f}", *key) for ratio, *key in reversed(growth)]
    show_table("Foothill's time at ten times the size", ("Ratio", "Case", "Dtype"), cells, options.rows)
    return any(room > ROOMY and not reasons[title] for room, title, *_ in rooms.values())


def main():
    parser = argparse.ArgumentParser(prog="./run wide", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the families and cases that match this")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a new one")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--through", choices=("torch_npu", "c"), default="torch_npu", help="c counts only the time inside the C API"
    )
    parser.add_argument("--size", choices=SIZES, action="append", help="default: each")
    parser.add_argument("--turns", type=int, default=5, help="samples of each time, of which the least counts")
    parser.add_argument("--rows", type=int, default=40, help="of each table")
    parser.add_argument("--scale", action="store_true", help="list workspaces, and times at ten times the size")
    options = parser.parse_args()
    if options.scale and options.through == "c":
        parser.error("--scale reads its times from a trace, so it takes no --through")
    os.environ.update(dict.fromkeys(("FOOTHILL_NUM_THREADS", "OMP_NUM_THREADS"), str(options.threads)))
    keep_freed_memory()
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.json"
        if options.scale:
            os.environ["FOOTHILL_TRACE"] = str(trace)
        our_clock = clock_inside_c_api() if options.through == "c" else time.perf_counter
        import torch

        warnings.simplefilter("ignore")
        # Handing each gradient to a thread of the device would be timed as ours.
        torch.autograd.set_multithreading_enabled(False)
        print(f"Seed {options.seed}, threads {options.threads}, through {options.through}")
        sys.exit(scale(options, trace) if options.scale else race(options, our_clock))


if __name__ == "__main__":
    main()
