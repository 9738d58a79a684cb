import json
import subprocess
from pathlib import Path

import pytest
from installation import line_of


def test_cmake_finds_it_and_the_program_is_traced(installed):
    consumer, example = Path(__file__).parents[1] / "packaging/consumer", "share/doc/foothill/examples/mul.c"
    installed.run(
        "foothill", "run", "--", "cmake", "-S", consumer, "-B", "b", f"-DEXAMPLE={installed.toolkit / example}"
    )
    subprocess.run(["cmake", "--build", "b"], check=True)
    result = installed.run("foothill", "run", "--trace", "a trace", "--report", "--", "sh", "-c", "cd b; ./program")
    assert result.stdout == "Mul: 10 1 -3 40 2.5 -6\n"
    assert "Operators that ran: 1\n  aclnnMul\nCalls that a 910B would refuse: none\n" in result.stderr
    assert "\naclnnMul " in installed.run("foothill", "top", "a trace").stdout


def test_options_become_settings(installed):
    listing = installed.run("foothill", "run", "--chip", "ascend910b", "--devices", "3", "--", "npu-smi", "info", "-m")
    assert listing.stdout.count("Ascend 910B3") == 3
    assert installed.run("foothill", "run", "--check", "printenv", "FOOTHILL_CHECK").stdout == "1\n"
    assert "Ascend910_93" in installed.run("foothill", "run", "--chip", "H100", "--", "true", status=2).stderr
    assert "1 to 64" in installed.run("foothill", "run", "--devices", "0", "--", "true", status=2).stderr


@pytest.mark.parametrize("options", [[], ["--report"]])
def test_the_commands_status_is_passed_on(installed, options):
    installed.run("foothill", "run", *options, "--", "sh", "-c", "exit 7", status=7)
    assert "absent cannot be run" in installed.run("foothill", "run", *options, "--", "absent", status=127).stderr


def test_top_sums_by_operator(installed):
    slices = [("aclnnAdd", 1000, "rows"), ("aclnnMm", 2500, "packed"), ("aclnnMm", 500, "thin")]
    events = [{"ph": "X", "name": name, "dur": time, "args": {"path": path}} for name, time, path in slices]
    Path("trace").write_text(json.dumps([{"ph": "M", "name": "thread_name"}, *events]))
    assert [line.split() for line in installed.run("foothill", "top", "trace").stdout.splitlines()[1:]] == [
        ["aclnnMm", "2", "3.000", "75.0%", "1500.0", "packed"],
        ["aclnnAdd", "1", "1.000", "25.0%", "1000.0", "rows"],
        ["all", "3", "4.000"],
    ]
    assert "is not a trace" in installed.run("foothill", "top", "train.py", status=2).stderr
    assert "cannot be read" in installed.run("foothill", "top", "absent", status=2).stderr


def test_one_run_tells_what_each_chip_would_refuse(installed):
    report = installed.run_python("port.py", options=["--report"], TORCH_NPU_DISABLED_WARNING="1").stderr
    host, rest = report.split("Computed on the CPU by torch_npu: 2\n")[1].split("Calls that a 910B would refuse: 3\n")
    on_910b, on_950 = rest.split("Calls that a 950 would refuse: 2\n")
    assert f"aten::special_i0e.out, first at {line_of('port.py', 'no kernel')}," in host
    assert f"adaptive_max_pool3d, first at {line_of('port.py', 'told through Python')}," in host
    for refusals in on_910b, on_950:
        assert (
            f"aclnnMatmul at {line_of('port.py', 'neither chip')}, in <module>\n    self has dtype DOUBLE" in refusals
        )
        assert f" at {line_of('port.py', 'its gradient')}," in refusals
    assert f" at {line_of('port.py', 'only a 950')}," in on_910b


def test_the_report_owns_up_to_what_only_a_910b_is_asked(installed):
    code = "import torch; torch.max_pool2d(torch.ones(1, 1, 4, 4, device='npu'), 2).cpu()"
    report = installed.run_python("-c", code, options=["--report", "--chip", "Ascend910B3"]).stderr
    assert report.endswith("run as Ascend950:\n    aclnnMaxPool2dWithMask\n")
    assert "Calls that a 950 would refuse: none" in report


def test_the_doctor_passes_a_sound_environment(installed):
    assert 'ok      a product on "npu" is right' in installed.run("foothill", "doctor").stdout


@pytest.mark.parametrize(
    "release, cuda, cause",
    [
        ("2.13.0+cu130", "13.0", "torch 2.13.0 is a CUDA build"),
        ("2.13.1", None, "2.13.1 does not match torch_npu 2.13.0"),
    ],
)
def test_the_doctor_names_a_wrong_torch(installed, tmp_path, release, cuda, cause):
    files = {
        "torch/__init__.py": "",
        "torch/version.py": f"cuda: Optional[str] = {cuda!r}\nhip: Optional[str] = None\n",
        f"torch-{release}.dist-info/METADATA": f"Name: torch\nVersion: {release}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    findings = installed.run("foothill", "doctor", status=1, PYTHONPATH=tmp_path).stdout
    assert cause in findings
    assert findings.count("PROBLEM") == 1


def test_the_doctor_names_another_toolkit_and_a_bad_setting(installed, tmp_path):
    (tmp_path / "libascendcl.so").touch()
    findings = installed.run("foothill", "doctor", status=1, LD_LIBRARY_PATH=tmp_path, FOOTHILL_ISA="mmx").stdout
    assert f"PROBLEM another toolkit is on the path: {tmp_path}/libascendcl.so" in findings
    assert "PROBLEM FOOTHILL_ISA is" in findings
