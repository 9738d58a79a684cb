import os
from pathlib import Path

import pytest

from oracle.device import Device
from oracle.wire import read_operators

# The torch_npu wheel, if it is installed, must not load.
os.environ["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0"
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_addoption(parser):
    default = os.environ.get("FOOTHILL_BUILD", Path(__file__).parents[2] / "build")
    parser.addoption("--build", type=Path, default=default, help="the build folder whose libraries are checked")


def build_of(config):
    return Path(config.getoption("build")).resolve()


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        table = read_operators(build_of(metafunc.config))
        metafunc.parametrize("name", table, ids=[f"{operator.family}-{name}" for name, operator in table.items()])


@pytest.fixture(scope="session")
def operators(pytestconfig):
    return read_operators(build_of(pytestconfig))


@pytest.fixture(scope="session")
def devices(pytestconfig):
    settings = {"reference": ("reference", 1), "cpu": ("cpu", 1), "cpu2": ("cpu", 2), "cpu7": ("cpu", 7)}
    started = {name: Device(build_of(pytestconfig), *each) for name, each in settings.items()}
    yield started
    assert [device.close() for device in started.values()] == [0] * len(started)


@pytest.fixture(params=["cpu", "reference"])
def call(request, operators, devices):
    """call(name, *args) takes every argument, outputs too, and returns the last output."""
    from oracle.values import decode_tensor, encode

    def run(name, *args):
        values = [encode(*each) for each in zip(operators[name].parameters, args, strict=True)]
        outcome = devices[request.param].call(operators[name], values)
        assert outcome.status == 0, outcome.message
        return decode_tensor(outcome.outputs[-1])

    return run
