"""A kernel as a task: its arguments, its stream, its faults, and what is refused."""

import os
import subprocess
from pathlib import Path

import kernels
import pytest
import torch
import triton
import triton.language as tl
from launching import assert_same, line_of, run, script
from triton.compiler.errors import MLIRCompilationError


@triton.jit
def echo(flag, small: tl.int8, out, wide, half: tl.float16, real, short: tl.int16):
    values = (flag, small, wide >> 32, half, real, short, tl.num_programs(0), tl.num_programs(1), tl.num_programs(2))
    for place in tl.static_range(len(values)):
        tl.store(out + place, values[place].to(tl.float32))


@pytest.mark.every_chip
def test_each_kind_of_argument_arrives():
    (got,) = run(echo, True, -3, torch.zeros(9), 7 << 32, 1.5, 0.25, -300, grid=(2, 3, 4))
    assert got.tolist() == [1, -3, 7, 1.5, 0.25, -300, 2, 3, 4]


def test_a_kernel_for_simt_has_a_layout_of_its_own():
    (got,) = run(echo, False, 3, torch.zeros(9), 5 << 32, 2.5, 0.5, 9, grid=(3,), compile_mode="simt_only")
    assert got.tolist() == [0, 3, 5, 2.5, 0.5, 9, 3, 1, 1]


def test_programs_that_the_wheel_batches():
    x = torch.randn(1021, 100)
    assert_same(kernels.softmax(x.npu()).cpu(), x.softmax(1), 1e-6)


@triton.jit
def in_tiles(x, out, COUNT: tl.constexpr):
    offsets = tl.program_id(0) * 16 + tl.arange(0, 16)
    tl.store(out + offsets, tl.load(x + offsets, offsets < COUNT) + 1, offsets < COUNT)


def test_programs_that_the_wheel_merges_after_the_ir():
    x, out = torch.randn(4096).npu(), torch.zeros(4096).npu()
    compiled = in_tiles[(256,)](x, out, 4096, block_batching_factor=1)
    assert compiled.metadata.coalesce_factor > 1 and "hacc.coalesce_factor" not in compiled.asm["ttir"]
    assert_same(out.cpu(), x.cpu() + 1)


def test_a_captured_kernel_runs_at_each_replay_and_not_before():
    x = torch.ones(7000).npu()
    kernels.add(x, x)
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        out = kernels.add(kernels.add(x, x) * 3, x)
    for value in (2, 5):
        x.fill_(value)
        graph.replay()
        assert_same(out.cpu(), torch.full((7000,), 7 * value))


@triton.jit(do_not_specialize=["offset"])
def stray(x, offset):
    tl.store(x + offset + tl.arange(0, 16), 1.0)  # strays


@triton.jit
def talkative(x):
    values = tl.load(x + tl.program_id(0) * 2 + tl.arange(0, 2))
    tl.device_print('%s "*/ \\', values)
    tl.device_assert(values != 4, "%n is four")  # asserts


def test_prints_keep_their_text(capfd, monkeypatch):
    monkeypatch.setenv("TRITON_DEVICE_PRINT", "1")
    talkative[(1,)](torch.tensor([-1, 2]).int().npu(), debug=True)
    torch.npu.synchronize()
    assert 'pid (0, 0, 0) idx (0) %s "*/ \\: -1\npid (0, 0, 0) idx (1) %s "*/ \\: 2\n' in capfd.readouterr().out


@triton.jit
def with_assembly(x):
    values = tl.load(x + tl.arange(0, 8))
    values = tl.inline_asm_elementwise("ADD.s64 $0, $1, $1", "=l,l", [values], tl.int64, True, 1)  # has no translation
    tl.store(x + tl.arange(0, 8), values)


def test_what_has_no_translation_is_refused_with_its_line():
    with pytest.raises(MLIRCompilationError, match=f"{line_of(__file__, 'has no translation')}: .* inline assembly"):
        run(with_assembly, torch.zeros(8).long())


@pytest.mark.every_chip
def test_the_chips_compiler_still_refuses_too_large_a_block():
    with pytest.raises(MLIRCompilationError, match="ub overflow"):
        run(kernels.softmax_kernel, torch.zeros(1 << 17), torch.zeros(1 << 17), 1 << 17, 1 << 17)


def test_another_version_of_the_wheel_is_refused_by_name(tmp_path):
    folder = tmp_path / "triton/backends/ascend/bishengir/bin"
    folder.mkdir(parents=True)
    (folder / "bishengir-compile").touch(0o755)
    (tmp_path / "triton_ascend-3.7.0.dist-info").mkdir()
    linker = Path(os.environ["BISHENG_INSTALL_PATH"], "ld.lld")
    command = [linker, "-m", "aicorelinux", "-o", tmp_path / "kernel.o"]
    result = subprocess.run(command, env={"PATH": str(folder)}, capture_output=True, text=True)
    assert result.returncode == 1 and "triton-ascend 3.7.0" in result.stderr


def test_crashes_assertions_and_wrong_launches():
    """With no client, since torch_npu has the first fault stop its device for good."""
    x = torch.zeros(16).npu()
    compiled = stray.warmup(x, 1 << 40, grid=(1,)), talkative.warmup(x.int(), grid=(1,), debug=True)
    child = script("by_hand.py", *(kernel.metadata_group[f"{kernel.name}.npubin"] for kernel in compiled))
    assert child.returncode == 0, child.stderr
    assert f"stray failed while it ran: program (0, 0, 0) at {__file__}" in child.stderr
    assert f"{line_of(__file__, 'strays')}: it touched an address where there is no memory" in child.stderr
    assert f"{line_of(__file__, 'asserts')}: the assertion '%n is four' failed" in child.stderr.replace('"', "'")


def test_checking_and_tracing(tmp_path):
    """In one process, on a lesser processor, from the cache that this one shares."""
    trace = tmp_path / "trace.json"
    settings = {"FOOTHILL_ISA": "sse4", "FOOTHILL_TRACE": str(trace), "PYTORCH_NO_NPU_MEMORY_CACHING": "1"}
    child = script("mistakes.py", FOOTHILL_CHECK="warn", **settings)
    assert child.returncode == 0, child.stderr
    said = dict(part.split("\n", 1) for part in child.stderr.split("== ")[1:])
    mistakes = Path(__file__).with_name("mistakes.py")
    assert "foothill check" not in said["correct"] + said["disjoint columns"] + said["ordered behind a queue"]
    assert "out of bounds" in said["missing mask"]
    assert "unmasked: program (3, 0, 0) at" in said["missing mask"]
    assert f"{line_of(mistakes, 'has no mask')} loads x at offset 1000" in said["missing mask"]
    assert f"{line_of(mistakes, 'scatters')} stores out at offset -5" in said["wild index"]
    for race in ("race", "race behind a queue"):
        assert "fill_columns: writes bytes" in said[race] and "no event or synchronise orders the two" in said[race]
    assert '"fill_columns"' in trace.read_text()
