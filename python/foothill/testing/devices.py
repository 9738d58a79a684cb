"""The marker for several devices.

A process's devices are fixed once torch_npu has counted them, which importing a test's module often does. So a test
that needs more than there are runs in a pytest of its own, whose reports stand for it here.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pytest

from foothill import toolkit, torch_client

MARKER = "foothill_devices"
# Tells such a pytest which test to run, with how many devices, and where its reports go. Its children do not see it.
ERRAND_VARIABLE = "FOOTHILL_PYTEST_ERRAND"
errand: dict[str, Any] | None = json.loads(os.environ.pop(ERRAND_VARIABLE, "null"))


def count_for_this_process(option: int | None) -> int | None:
    return option if errand is None or option is None else int(errand["count"])


def count_needed(item: pytest.Item) -> int:
    marker = item.get_closest_marker(MARKER)
    if marker is None:
        return 0
    given = [*marker.args, *marker.kwargs.values()]
    if len(given) != 1 or type(given[0]) is not int or given[0] < 1 or set(marker.kwargs) - {"count"}:
        raise pytest.UsageError(f"{item.nodeid}: {MARKER} takes one count of 1 or more, but was given {given}")
    return given[0]


def count_here() -> int:
    if torch_client.is_imported():
        return torch_client.device_count()
    setting = os.environ.get("FOOTHILL_DEVICE_COUNT", "").strip()
    return int(setting) if setting.isdecimal() else 1


def is_on_chips() -> bool:
    return toolkit.reason_to_yield() is not None and not toolkit.is_foothills(toolkit.other_runtime())


def run_apart(item: pytest.Item, count: int) -> list[pytest.TestReport]:
    config = item.config
    with tempfile.TemporaryDirectory() as scratch:
        written = Path(scratch, "reports")
        written.touch()
        order = {"test": item.nodeid, "file": str(item.path), "count": count, "reports": str(written)}
        environment = {**os.environ, "FOOTHILL_DEVICE_COUNT": str(count), ERRAND_VARIABLE: json.dumps(order)}
        environment.pop("ASCEND_RT_VISIBLE_DEVICES", None)
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        command = [sys.executable, "-m", "pytest", *config.invocation_params.args, f"--basetemp={scratch}/tmp"]
        command += ["-n0", "--dist=no"] if config.pluginmanager.has_plugin("xdist") else []
        child = subprocess.run(
            command,
            cwd=config.invocation_params.dir,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        lines = written.read_text().splitlines()
    reports = [config.hook.pytest_report_from_serializable(config=config, data=json.loads(line)) for line in lines]
    for report in reports:
        report.nodeid = item.nodeid
        if isinstance(report.longrepr, list):  # a skip's, which JSON has no tuple for
            report.longrepr = tuple(report.longrepr)
    if not reports or reports[-1].when != "teardown":
        text = f"Its process, with {count} devices, ended with status {child.returncode}:\n{child.stdout}"
        reports.append(pytest.TestReport(item.nodeid, item.location, {}, "failed", text, "call"))
    return reports


class Devices:
    def pytest_configure(self, config: pytest.Config) -> None:
        self._config = config

    def pytest_sessionstart(self) -> None:
        if errand:
            self._config.args = [errand["file"]]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if errand:
            # xdist adds the name of a test's group.
            items[:] = [item for item in items if f"{errand['test']}@".startswith(f"{item.nodeid}@")][:1]
        for item in items:
            count_needed(item)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if errand:
            data = self._config.hook.pytest_report_to_serializable(config=self._config, report=report)
            with open(errand["reports"], "a") as file:
                print(json.dumps(data, default=repr), file=file)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        needed = count_needed(item)
        if needed and torch_client.is_imported() and needed > count_here():
            text = f"it needs {needed} NPUs, but torch_npu sees {count_here()}"
            pytest.skip(text) if is_on_chips() else pytest.fail(text, pytrace=False)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        needed = count_needed(item)
        if errand or not needed or needed <= count_here() or is_on_chips():
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in run_apart(item, needed):
            item.ihook.pytest_runtest_logreport(report=report)
        # The last test left standing whatever fixtures it shares with this one.
        ending = pytest.CallInfo.from_call(lambda: item.session._setupstate.teardown_exact(nextitem), "teardown")
        if ending.excinfo:
            item.ihook.pytest_runtest_logreport(report=pytest.TestReport.from_item_and_call(item, ending))
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True
