import os

import pytest
from fallback import FALLBACK

os.environ.pop("TORCH_DEVICE_BACKEND_AUTOLOAD", None)
os.environ["FOOTHILL_DEVICE_COUNT"] = "2"


def pytest_addoption(parser):
    parser.addoption("--pretrained", action="store_true", help="also run models from Hugging Face")


def pytest_runtest_setup(item):
    if item.get_closest_marker("pretrained") and not item.config.getoption("pretrained"):
        pytest.skip("needs --pretrained")


@pytest.fixture(autouse=True)
def seeded_and_on_the_device(capfd, recwarn):
    import torch

    torch.manual_seed(0)
    torch.npu.conv.allow_hf32 = False  # or else a chip profile rounds the factors
    yield
    torch.npu.synchronize()
    said = [*capfd.readouterr().err.splitlines(), *(str(warning.message) for warning in recwarn)]
    assert not [line for line in said if FALLBACK.search(line) or "foothill check" in line]
