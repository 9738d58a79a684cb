"""Lays each mistake and each device fault to the test that made it, and leaves a working device for the next."""

from __future__ import annotations

import re
from collections.abc import Generator
from typing import Any

import pytest

from foothill import toolkit, torch_client
from foothill.testing.findings import Findings

RUNNER_FRAME = re.compile(r'^    File "(.*/(_pytest|pluggy|pytest|xdist|execnet)/|<frozen runpy>).*\n', re.M)
LOST = "The device cannot be recovered, so later tests that use it fail too. TASK_QUEUE_ENABLE=0 avoids this."


class Verdicts:
    def __init__(self, findings: Findings | None) -> None:
        self._findings = findings
        self._faults: list[str] = []
        self._device_is_lost = False

    def _recover(self, waits: bool) -> None:
        """Notes the faults that no call has raised yet. One that a test has already met is its own business."""
        runtime = toolkit.loaded_runtime() if torch_client.uses_device() and not self._device_is_lost else None
        if runtime is None:
            return
        errors = []
        try:
            torch_client.empty_queue()
        except RuntimeError as error:
            errors.append(str(error))
        runtime.foothillRecover()
        if waits:
            errors += torch_client.synchronise()
        self._faults += [f"Work that was never waited for failed on the device: {error}" for error in errors]
        if errors:
            runtime.foothillRecover()
            if torch_client.synchronise():
                self._device_is_lost = True
                self._faults.append(LOST)

    def _take_problems(self) -> str:
        mistakes = self._findings.new_mistakes() if self._findings else []
        faults, self._faults = self._faults, []
        return "\n".join([*(f"{one.place()}: {RUNNER_FRAME.sub('', one.text)}" for one in mistakes), *faults])

    # These three are innermost, so that pytest still captures what the library logs.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Generator[None, Any, None]:
        yield
        self._recover(waits=False)  # a wait between a fixture and its test would hide a missing one

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, Any, None]:
        yield
        self._recover(waits=True)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_teardown(self) -> Generator[None, Any, None]:
        yield
        self._recover(waits=True)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        self._recover(waits=True)
        if (problems := self._take_problems()) and not report.failed:
            report.outcome, report.longrepr = "failed", problems

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        problems = self._take_problems()
        if problems and (call.excinfo is None or call.excinfo.errisinstance(pytest.skip.Exception)):
            call.excinfo = pytest.CallInfo.from_call(lambda: pytest.fail(problems, pytrace=False), call.when).excinfo
            problems = ""
        report = (yield).get_result()
        if self._findings:
            report.sections = [(title, RUNNER_FRAME.sub("", text)) for title, text in report.sections]
        if problems:
            report.sections.append(("Foothill", problems))
