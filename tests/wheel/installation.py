import importlib.util
import subprocess
import sys
import venv
from pathlib import Path


class Installation:
    """A new virtual environment, over the Python that has PyTorch."""

    def __init__(self, folder):
        venv.create(folder, system_site_packages=True, symlinks=True)
        self.folder = folder
        (self.packages,) = folder.glob("lib/python*/site-packages")
        self.toolkit = self.packages / "foothill/toolkit"

    def borrow_torch_npu(self):
        source = Path(importlib.util.find_spec("torch_npu").origin).parents[1]
        for package in [*source.glob("torch*npu*"), source / "yaml"]:
            (self.packages / package.name).symlink_to(package)

    def pip(self, *arguments):
        command = [sys.executable, "-m", "pip", "--python", self.folder / "bin/python", *arguments]
        subprocess.run(command, check=True, cwd=Path(__file__).parents[2])

    def run(self, program, *arguments, status=0, **variables):
        """Runs one of its programs with no variables but those given."""
        command = [
            "env",
            "-i",
            *(f"{name}={value}" for name, value in variables.items()),
            self.folder / "bin" / program,
        ]
        result = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=600)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def run_python(self, *arguments, options=(), **keywords):
        return self.run("foothill", "run", *options, "--", self.folder / "bin/python", *arguments, **keywords)


def line_of(script, comment):
    """As in "train.py:12", for the line that ends with the comment."""
    (number,) = (n for n, text in enumerate(Path(script).read_text().splitlines(), 1) if text.endswith(f"# {comment}"))
    return f"{script}:{number}"
