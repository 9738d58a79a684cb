"""Follows the journal of one pytest process and its children, and ends the run with the porting report."""

from __future__ import annotations

from typing import Any

from foothill import journal, report


class Findings:
    def __init__(self, own: journal.Journal, outer: str | None) -> None:
        """`outer` is the journal of whatever started this process, such as xdist."""
        self._own = own
        self._outer = outer
        self._for_report: dict[journal.Entry, None] = {}

    def new_mistakes(self) -> list[journal.Entry]:
        entries = self._own.read()
        news = [entry for entry in entries if entry.kind != "mistake" and entry not in self._for_report]
        self._for_report.update(dict.fromkeys(news))
        if news and self._outer:
            journal.append(self._outer, news)
        return [entry for entry in entries if entry.kind == "mistake"]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        self.new_mistakes()
        terminalreporter.section("Foothill's porting report")
        for line in report.lines(list(self._for_report)):
            terminalreporter.line(line)
