"""Runs PyTorch's operator database in F32 on "npu" against "cpu", and holds the failures to op_db_failures.toml."""

import argparse
import contextlib
import gc
import json
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import tomllib
import warnings
from collections import Counter, namedtuple
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import op_db_entry as entry
import torch
from fallback import FALLBACK

BATCH = 40
SECONDS_FOR_A_SAMPLE = 120
TARGETS = {"forward": 0.9, "backward": 0.8}
# An entry's outcome is the last of these that any of its samples had.
OUTCOMES = ["untested", "passed", "fell back", "other dtype", "refused", "crashed", "wrong"]
FAILURES = OUTCOMES[3:]

Record = namedtuple("Record", "name direction sample outcome detail")


def expected_failures():
    """Maps (entry, direction) to (outcome, a sample that shows it)."""
    expected = {}
    for group in tomllib.loads(Path(__file__).with_name("op_db_failures.toml").read_text())["failure"]:
        for direction in TARGETS:
            for name, sample in (each.split("#") for each in group.get(direction, "").split()):
                expected[name, direction] = group["outcome"], int(sample)
    return expected


def device_works():
    try:
        return torch.ones(1).to("npu").add(1).item() == 2
    except RuntimeError:
        return False


def chosen_samples(name, most, expected):
    op = entry.ENTRIES[name]
    for direction in entry.directions(op):
        samples = entry.samples_of(op, direction)
        spread = {i * (len(samples) - 1) // max(most - 1, 1) for i in range(most)}
        known = expected.get((name, direction), ("", 0))[1]
        yield from ((direction, i, sample) for i, sample in enumerate(samples) if not most or i in spread or i == known)


def use_device(names, choose, done, sender):
    """Sends a record for each sample not done. Ends early if the stream stops, or after an entry that fell back."""
    log = tempfile.TemporaryFile(buffering=0)
    os.dup2(log.fileno(), 2)
    torch.npu.conv.allow_hf32 = False  # or else a chip profile rounds the factors
    for name in names:
        # The wheel warns once in a process, so a fallback counts for the rest of the entry.
        fell_back = False
        for direction, index, sample in choose(name):
            if (name, direction, index) in done:
                continue
            record = partial(Record, name, direction, index)
            sender.send(record("crashed", sample.summary()))  # which stands unless another follows
            signal.alarm(SECONDS_FOR_A_SAMPLE)
            start = log.tell()
            try:
                outcome, message = entry.compare(entry.ENTRIES[name], sample, direction)
            except Exception as error:
                outcome, message = "refused", str(error)
            log.seek(start)
            said = log.read().decode(errors="replace")
            fell_back = fell_back or bool(FALLBACK.search(said))
            if outcome in FAILURES:
                sender.send(record(outcome, f"{sample.summary()}\n{message}\n{said}"))
            else:
                sender.send(record("fell back" if fell_back and outcome == "passed" else outcome, ""))
            if outcome == "refused" and not device_works():
                return
        if fell_back:
            return


def run_entries(names, choose):
    """Starts one process after another, each from where the last one ended."""
    records = {}
    while True:
        count = len(records)
        receiver, sender = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.Process(target=use_device, args=(names, choose, records, sender))
        process.start()
        sender.close()
        with receiver, contextlib.suppress(EOFError):
            while True:
                record = receiver.recv()
                records[record[:3]] = record
        process.join()
        if len(records) == count:
            if process.exitcode:
                raise RuntimeError(f"the samples of an entry could not be made; it is one of {names}")
            return list(records.values())
        names = names[names.index(record.name) :]


def worst_of_each(records):
    worst = {}
    for record in sorted(records, key=lambda record: -OUTCOMES.index(record.outcome)):
        worst.setdefault((record.name, record.direction), record)
    return worst


def surprises(worst, expected):
    for (name, direction), record in worst.items():
        got = record.outcome if record.outcome in FAILURES else "passed"
        want = expected.get((name, direction), ("passed",))[0]
        if got != want:
            yield f"{name}#{record.sample} {direction}: {got}, but expected: {want}\n{record.detail[:1500]}"


def print_share(worst, direction):
    counts = Counter(record.outcome for record in worst.values() if record.direction == direction)
    passes, total = counts["passed"] + counts["fell back"], max(counts.total(), 1)
    parts = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])
    print(f"{direction}: {passes} of {counts.total()} entries agree ({passes / total:.1%}): {parts}")
    return passes / total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the entries whose whole name matches")
    parser.add_argument("--samples", type=int, default=3, help="the most of each entry to run; 0 for all")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--log", default=os.devnull, help="write each sample's outcome to this file, as a line of JSON")
    options = parser.parse_args()
    names = [name for name in entry.ENTRIES if re.fullmatch(options.pattern or ".*", name)]
    if not names:
        parser.error(f"no entry matches {options.pattern}")
    expected = expected_failures()

    # Forks of this process do the work, so it starts neither the device nor OpenMP.
    multiprocessing.set_start_method("fork")
    torch.set_num_threads(1)
    warnings.simplefilter("default")
    gc.freeze()
    choose = partial(chosen_samples, most=options.samples, expected=expected)
    batches = [names[i : i + BATCH] for i in range(0, len(names), BATCH)]
    records = []
    with ProcessPoolExecutor(options.jobs) as pool, open(options.log, "w") as log:
        for batch in pool.map(partial(run_entries, choose=choose), batches):
            records += batch
            print(*(json.dumps(record._asdict()) for record in batch), sep="\n", file=log, flush=True)

    worst = worst_of_each(records)
    problems = list(surprises(worst, expected))
    for direction, target in TARGETS.items():
        if print_share(worst, direction) < target and not options.pattern:
            problems.append(f"fewer than {target:.0%} agree {direction}")
    sys.exit("\n\n".join(problems) or 0)


if __name__ == "__main__":
    main()
