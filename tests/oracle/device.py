"""A worker process with one backend and thread count."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from oracle.wire import Outcome


class Device:
    def __init__(self, build, backend, threads):
        self.name = f"{backend} on {threads} threads"
        self.command = [sys.executable, "-m", "oracle.worker", str(build / "lib64")]
        self.settings = {
            "FOOTHILL_BACKEND": backend,
            "FOOTHILL_NUM_THREADS": str(threads),
            "ASCEND_GLOBAL_LOG_LEVEL": "4",
            "OPENBLAS_NUM_THREADS": "1",
        }
        self.process = None

    def call(self, operator, values, view_seed=None):
        """Both phases and a synchronise. With a seed, the tensors are views; without, they are dense."""
        if self.process is None:
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=Path(__file__).parents[1],
                env=os.environ | self.settings,
            )
        try:
            pickle.dump((operator, values, view_seed), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, BrokenPipeError):
            return Outcome(-1, f"the process ended with status {self.close()}", [])

    def close(self):
        process, self.process = self.process, None
        if process is None:
            return 0
        process.communicate()
        return process.returncode
