import json
import re
import socket
import subprocess
import zipfile
from pathlib import Path

import pytest
from installation import Installation

LOAD = "import foothill, os; print(foothill.load(), 'libfoothill' in open('/proc/self/maps').read())"


def test_a_script_trains(installed):
    result = installed.run("python", "train.py")
    assert result.stdout == "rank 0 of 1 agrees\n"
    assert "ASCEND" not in result.stderr


def test_two_ranks_train(installed):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    result = installed.run("python", *launcher, "train.py")
    assert sorted(result.stdout.splitlines()) == ["rank 0 of 2 agrees", "rank 1 of 2 agrees"]


def test_extensions_and_children_work_and_torch_keeps_its_own_libraries(installed):
    maps = installed.run("python", "host.py").stdout
    sleefs = {Path(path).parent.name for path in re.findall(r"(/.*/libsleef[^/\n]*)$", maps, re.M)}
    assert sleefs == {"foothill.libs", "lib"}


def test_it_needs_only_the_c_and_cpp_libraries_of_the_system(installed):
    (tag,) = re.findall("^Tag: (.*)", next(installed.packages.glob("foothill-*/WHEEL")).read_text(), re.M)[:1]
    assert tag.startswith("py3-none-manylinux_")
    for library in installed.toolkit.glob("lib64/*.so"):
        needs = subprocess.run(["ldd", library], env={"PATH": "/usr/bin"}, capture_output=True, text=True).stdout
        outside = {name for name, path in re.findall(r"(\S+) => (.*)", needs) if str(installed.folder) not in path}
        assert outside <= {"libc.so.6", "libm.so.6", "libgcc_s.so.1", "libstdc++.so.6"}, library


def test_it_holds_all_that_the_install_rules_install(installed, requirement, tmp_path):
    if not zipfile.is_zipfile(requirement):
        pytest.skip("needs the wheel's build folder")
    subprocess.run(["cmake", "--install", Path(requirement).parent, "--prefix", tmp_path / "rules"], check=True)
    for path in (tmp_path / "rules").rglob("*"):
        ours = installed.toolkit / path.relative_to(tmp_path / "rules")
        if path.name != "foothill-conformance":
            assert ours.stat().st_mode & 0o100 == path.stat().st_mode & 0o100, ours


def test_other_programs_import_nothing_of_it(installed):
    code = "import sys, os; print([n for n in [*sys.modules, *os.environ] if 'foothill' in n or 'ASCEND' in n])"
    assert installed.run("python", "-c", code).stdout == "[]\n"


@pytest.mark.parametrize("variable, tail", [("LD_LIBRARY_PATH", "lib64"), ("ASCEND_HOME_PATH", "")])
def test_it_yields_to_another_toolkit(installed, tmp_path, variable, tail):
    chosen = {variable: tmp_path / tail}
    assert installed.run("python", "-c", LOAD, **chosen).stdout == "True True\n"
    (tmp_path / "lib64").mkdir()
    (tmp_path / "lib64/libascendcl.so").touch()
    assert installed.run("python", "-c", LOAD, **chosen).stdout == "False False\n"
    assert installed.run_python("-c", LOAD, **chosen).stdout == "True True\n"
    assert "another toolkit" in installed.run("python", "-m", "pytest", "--foothill-check", status=4, **chosen).stderr


def test_its_variables_are_those_of_set_env(installed):
    earlier = {"PATH": "/usr/bin:/bin", "LD_LIBRARY_PATH": "/it's $earlier", "ASCEND_HOME_PATH": "/gone"}
    show = [installed.folder / "bin/python", "-c", "import json, os; print(json.dumps({**os.environ, '_': ''}))"]
    exports = installed.run("foothill", "env", **earlier).stdout
    ours, theirs = (
        json.loads(subprocess.check_output(["bash", "-c", f'{how} "$0"; "$@"', what, *show], env=earlier))
        for how, what in [("eval", exports), ("source", installed.toolkit / "set_env.sh")]
    )
    assert ours == theirs


def test_uninstalling_leaves_nothing(requirement, tmp_path):
    if not zipfile.is_zipfile(requirement):
        pytest.skip("would compile it again")
    fresh = Installation(tmp_path / "fresh")
    before = set(fresh.folder.rglob("*"))
    fresh.pip("install", requirement)
    fresh.run_python("-c", LOAD)
    fresh.pip("uninstall", "--yes", "foothill")
    assert set(fresh.folder.rglob("*")) <= before
