"""Usage: examples/torch/run -m pytest tests/wheel --install WHEEL_OR_URL"""

import shutil
from pathlib import Path

import pytest
from installation import Installation


def pytest_addoption(parser):
    parser.addoption("--install", required=True, help="the path of Foothill's wheel, or a git URL")


@pytest.fixture(scope="session")
def requirement(pytestconfig):
    return pytestconfig.getoption("install")


@pytest.fixture(scope="session")
def installed(tmp_path_factory, requirement):
    installation = Installation(tmp_path_factory.mktemp("wheel") / "new environment")
    installation.borrow_torch_npu()
    installation.pip("install", requirement)
    return installation


@pytest.fixture(autouse=True)
def in_a_users_folder(tmp_path, monkeypatch):
    folder = tmp_path / "a project"
    shutil.copytree(Path(__file__).with_name("scripts"), folder)
    monkeypatch.chdir(folder)
