"""The `foothill` command."""

from __future__ import annotations

import argparse
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib import metadata
from pathlib import Path

from foothill import doctor, report, settings, toolkit, top
from foothill.journal import Journal


def run_and_report(command: Sequence[str], environment: dict[str, str]) -> int:
    with closing(Journal()) as journal:
        child = subprocess.Popen(command, env={**environment, **settings.for_journal(journal.path)}, close_fds=False)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to the child too
        for ending in signal.SIGTERM, signal.SIGHUP:
            signal.signal(ending, lambda number, _: child.send_signal(number))
        status = child.wait()
        found = report.lines(journal.read())
    print("", "Foothill's porting report", *found, sep="\n", file=sys.stderr)
    if status != 0:
        print("The command failed, so there may be calls that it did not come to.", file=sys.stderr)
    return status if status >= 0 else 128 - status


def run(options: argparse.Namespace) -> int:
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        options.parser.error("a command must follow")
    chosen = settings.for_options(options.chip, "1" if options.check else None, options.devices)
    environment = {**os.environ, **toolkit.variables(os.environ), **chosen}
    if options.trace:
        environment["FOOTHILL_TRACE"] = str(options.trace.absolute())
    settings.describe(environment)
    try:
        if options.report:
            return run_and_report(command, environment)
        for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execvpe(command[0], command, environment)
    except OSError as error:
        print(f"foothill: {command[0]} cannot be run: {error.strerror}", file=sys.stderr)
        return 127 if isinstance(error, FileNotFoundError) else 126


def print_variables(_: argparse.Namespace) -> int:
    for name, value in toolkit.variables(os.environ).items():
        print(f"export {name}={shlex.quote(value)}")
    return 0


def print_findings(_: argparse.Namespace) -> int:
    status = 0
    for finding in doctor.examine():
        print("ok     " if finding.is_fine else "PROBLEM", finding.text, flush=True)
        status |= not finding.is_fine
    return status


def print_times(options: argparse.Namespace) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # for `| head`
    print(*top.lines(options.trace), sep="\n")
    return 0


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foothill", description="Runs programs written for Ascend NPUs on a CPU.")
    parser.add_argument("--version", action="version", version=f"Foothill {metadata.version('foothill')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    usage = "foothill run [--chip NAME] [--check] [--devices N] [--trace FILE] [--report] -- COMMAND..."
    running = commands.add_parser("run", usage=usage, help="run a command with Foothill as its toolkit")
    running.add_argument("--chip", metavar="NAME", help="behave as this chip, such as Ascend910B3 or Ascend950")
    running.add_argument("--check", action="store_true", help="report a mistake that a chip hides, and exit with 86")
    running.add_argument("--devices", metavar="N", type=int, help="offer this many devices")
    running.add_argument("--trace", metavar="FILE", type=Path, help="write a timeline for Perfetto or `foothill top`")
    running.add_argument("--report", action="store_true", help="list what ran, and what each chip would refuse")
    running.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    running.set_defaults(action=run, parser=running)

    printing = commands.add_parser("env", help='print the toolkit\'s variables, for eval "$(foothill env)"')
    printing.set_defaults(action=print_variables)
    commands.add_parser("doctor", help="find why torch_npu does not start").set_defaults(action=print_findings)
    summing = commands.add_parser("top", help="print the time by operator in a trace")
    summing.add_argument("trace", metavar="TRACE", type=Path)
    summing.set_defaults(action=print_times)
    return parser


def main() -> int:
    options = make_parser().parse_args()
    try:
        return int(options.action(options))
    except (settings.SettingError, top.TraceError) as error:
        print(f"foothill: {error}", file=sys.stderr)
        return 2
