from pathlib import Path
from xml.etree import ElementTree

import pytest
from installation import line_of

FAULTS = {"test_fault", "test_fault_that_is_never_waited_for"}
MISTAKES = {"test_race[1]", "test_race[2]", "test_early_read", "test_mistake_of_a_child"}


def run_pytest(installed, *options, tests):
    """Its output, and the text of each failure."""
    output = installed.run("python", "-m", "pytest", "--junitxml=results.xml", *options, status=1).stdout
    cases = list(ElementTree.parse("results.xml").iter("testcase"))
    assert len(cases) == tests, output
    assert not [case.get("name") for case in cases if case.find("error") is not None], output
    return output, {case.get("name"): failure.text for case in cases for failure in case.iter("failure")}


def test_unasked_it_only_keeps_a_fault_to_its_test(installed):
    output, failures = run_pytest(installed, "cases.py", tests=10)
    assert set(failures) == FAULTS
    assert "the index at position 0 is 7" in failures["test_fault_that_is_never_waited_for"]
    assert "8 passed" in output
    assert "porting report" not in output


@pytest.mark.parametrize("workers", [0, 2])
def test_each_mistake_fails_its_own_test(installed, workers):
    Path("conftest.py").write_text("import torch\ntorch.npu.is_available()\n")
    options = ["--foothill-chip", "Ascend910B3", "--foothill-check", f"-n{workers}"]
    output, failures = run_pytest(installed, "cases.py", *options, tests=10)
    assert set(failures) == FAULTS | MISTAKES | {"test_chip"}
    assert failures["test_race[2]"].startswith(f"{line_of('cases.py', 'race')}, in test_race: foothill check: race")
    assert failures["test_early_read"].startswith(line_of("cases.py", "early read"))
    assert "bad free" in failures["test_mistake_of_a_child"]
    assert ": 1 x Ascend910B3, checking on\n" in output
    report = output.split("porting report")[-1]
    assert "aclnnNeg" in report, "which only the test with two devices calls"
    assert f"Calls that a 950 would refuse: 1\n  aclnnMatmul at {line_of('cases.py', 'refused')}," in report


def test_a_process_for_several_devices_passes_on_every_outcome(installed):
    Path("test_apart.py").write_text(
        "import os, pytest\n"
        "pytestmark = pytest.mark.foothill_devices(3)\n"
        "def test_fails(): assert os.environ['FOOTHILL_DEVICE_COUNT'] == 'none'\n"
        "def test_skips(): pytest.skip('a reason')\n"
        "def test_dies(): os._exit(9)\n"
    )
    output, failures = run_pytest(installed, "test_apart.py", "-rs", "--foothill-devices", "2", tests=3)
    assert "'3' == 'none'" in failures["test_fails"]
    assert "ended with status 9" in failures["test_dies"]
    assert "test_apart.py:4: a reason" in output


def test_it_does_nothing_to_tests_without_a_device(installed):
    Path("test_plain.py").write_text(
        "import os, pathlib, sys\n"
        "def test_plain():\n"
        "    assert 'torch' not in sys.modules and 'libfoothill' not in pathlib.Path('/proc/self/maps').read_text()\n"
        "    assert set(os.environ) <= {'LC_CTYPE', 'PYTEST_CURRENT_TEST', 'PYTEST_VERSION'}\n"
    )
    output = installed.run("python", "-m", "pytest", "-Werror", "test_plain.py").stdout
    assert [line for line in output.splitlines() if "foothill" in line.lower() and "plugins: " not in line] == []


def test_a_chip_that_does_not_exist_is_a_usage_error(installed):
    assert "Ascend910_93" in installed.run("python", "-m", "pytest", "--foothill-chip", "H100", status=4).stderr
