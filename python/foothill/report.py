"""The porting report: what ran, what ran on the host, and what each chip would refuse."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence

from foothill.journal import Entry

REPLACED_ON_950 = ("aclnnMaxPool2dWithMask", "aclnnMaxPool2dWithMaskBackward")
HOST_WORK = re.compile("to run on the CPU|is running on CPU|will fall back to CPU")
# The ways in which its warnings name an operator.
HOST_OPERATOR = re.compile(r"operator '?(\w+::[\w.]+)|kernel \[([\w.]+)\]|([\w.]+) is not supported by NPU")
MOST_REASONS_SHOWN = 3


def wrapped(names: Iterable[str]) -> list[str]:
    return textwrap.wrap(", ".join(sorted(names)), 100, initial_indent="  ", subsequent_indent="  ")


def host_work(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind == "warning" and HOST_WORK.search(entry.text)]


def host_lines(entries: Sequence[Entry]) -> list[str]:
    found = set()
    for entry in entries:
        named = HOST_OPERATOR.search(entry.text)
        found.add((named[named.lastindex or 0] if named else entry.text.strip(), entry.place()))
    title = f"Computed on the CPU by torch_npu: {len({name for name, _ in found}) or 'none'}"
    return [title, *(f"  {name}, first at {place}" for name, place in sorted(found))]


def refusal_lines(title: str, entries: Sequence[Entry]) -> list[str]:
    reasons: dict[tuple[str, str], dict[str, None]] = {}
    for entry in entries:
        reasons.setdefault((entry.call, entry.place()), {})[entry.text] = None
    lines = [f"{title}: {len(reasons) or 'none'}"]
    for (call, place), texts in reasons.items():
        lines += [f"  {call} at {place}", *(f"    {text}" for text in list(texts)[:MOST_REASONS_SHOWN])]
        if len(texts) > MOST_REASONS_SHOWN:
            lines.append(f"    and {len(texts) - MOST_REASONS_SHOWN} more")
    return lines


def chip_lines(chip: str, entries: Sequence[Entry], unjudged: set[str]) -> list[str]:
    refusals = [entry for entry in entries if (entry.kind, entry.subject) == ("refusal", chip)]
    lines = refusal_lines(f"Calls that a {chip} would refuse", [one for one in refusals if one.call not in unjudged])
    if unjudged:
        lines += [f"  On a {chip} torch_npu does not call these. To see what it does there, run as Ascend{chip}:"]
        lines += [f"  {line}" for line in wrapped(unjudged)]
    return lines


def lines(entries: Sequence[Entry]) -> list[str]:
    if not any(entry.kind in ("operator", "refusal") for entry in entries) and not host_work(entries):
        return ["No operator ran."]
    operators = {entry.call for entry in entries if entry.kind == "operator"}
    result = [f"Operators that ran: {len(operators)}", *wrapped(operators)]
    has_torch_npu = any(entry.kind == "client" for entry in entries)
    if has_torch_npu:
        result += host_lines(host_work(entries))
    if own := [entry for entry in entries if (entry.kind, entry.subject) == ("refusal", "")]:
        result += refusal_lines("Calls that Foothill refuses as any chip", own)
    # Those without the prefix were called by name, as torch_npu does only on a 910B.
    unjudged = {name for name in operators if name in REPLACED_ON_950 or not name.startswith("acl")}
    return (
        result + chip_lines("910B", entries, set()) + chip_lines("950", entries, unjudged if has_torch_npu else set())
    )
