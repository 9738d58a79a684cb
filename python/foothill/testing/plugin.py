"""The plugin's options, and which of its parts they turn on."""

from __future__ import annotations

import faulthandler
import os
from importlib import metadata

import pytest

from foothill import settings, toolkit, torch_client
from foothill.journal import Journal
from foothill.testing import devices
from foothill.testing.findings import Findings
from foothill.testing.verdicts import Verdicts


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup(
        "foothill", "Foothill, which stands in for Ascend NPUs; each of these adds a porting report"
    )
    group.addoption("--foothill-chip", metavar="NAME", help="behave as this chip, such as Ascend910B3 or Ascend950")
    group.addoption("--foothill-check", action="store_true", help="fail a test that makes a mistake which a chip hides")
    group.addoption("--foothill-devices", metavar="N", type=int, help="offer every test this many devices")
    group.addoption("--foothill-report", action="store_true", help="only add the report")


def is_checking() -> bool:
    return os.environ.get("FOOTHILL_CHECK", "").strip().lower() not in ("", "0", "off", "false")


def require_foothill() -> None:
    reason = toolkit.reason_to_yield()
    if reason and not toolkit.is_foothills(toolkit.other_runtime()):
        raise pytest.UsageError(f"the --foothill options need Foothill, but {reason}. Use `foothill run -- pytest`")
    if torch_client.is_imported():
        raise pytest.UsageError(
            "the --foothill options come too late, since torch_npu was imported before pytest read them. "
            "Turn off the plugin that imports it, with -p no:NAME"
        )


# The library reads its settings once, and a conftest.py may well start it.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    options = early_config.known_args_namespace
    check = "warn" if options.foothill_check else None
    chosen = settings.for_options(
        options.foothill_chip, check, devices.count_for_this_process(options.foothill_devices)
    )
    if check or is_checking():
        # pytest enables it later, and it would then take the page faults by which the checker sees the host's reads.
        faulthandler.enable(file=2)
    if not chosen and not options.foothill_report:
        return
    require_foothill()
    try:
        settings.describe({**os.environ, **chosen})
    except settings.SettingError as error:
        raise pytest.UsageError(str(error)) from None
    journal = Journal()
    early_config.add_cleanup(journal.close)
    early_config.pluginmanager.register(Findings(journal, os.environ.get("FOOTHILL_JOURNAL")), "foothill-findings")
    patch = pytest.MonkeyPatch()
    early_config.add_cleanup(patch.undo)
    for name, value in {**chosen, **settings.for_journal(journal.path)}.items():
        patch.setenv(name, value)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{devices.MARKER}(count): the test needs this many NPUs")
    findings = config.pluginmanager.get_plugin("foothill-findings")
    config.pluginmanager.register(Verdicts(findings), "foothill-verdicts")
    config.pluginmanager.register(devices.Devices(), "foothill-devices")


def pytest_report_header(config: pytest.Config) -> list[str]:
    if not config.pluginmanager.has_plugin("foothill-findings") and not toolkit.loaded_runtime():
        return []
    try:
        machine = settings.describe(os.environ)
    except settings.SettingError as error:
        machine = str(error)
    return [f"foothill {metadata.version('foothill')}: {machine}, checking {'on' if is_checking() else 'off'}"]
