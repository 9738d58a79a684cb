"""Runs vLLM in a process of its own, as a user's script would, and watches its output and its memory."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import psutil

# A start captures 70 graphs by default, and most tests need only some.
FEW_GRAPHS = {"compilation_config": {"cudagraph_capture_sizes": [2, 8]}}
EAGER = {"enforce_eager": True}


def family_of(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def resident_bytes(process):
    """Of the process and its children, with shared pages counted once."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return sum(member.memory_full_info().pss for member in family_of(process))
    return 0


def lines_of_foothill(log):
    return [line for line in log.splitlines() if "[foothill]" in line or "foothill check" in line]


@dataclass
class Run:
    status: int
    log: str
    peak_bytes: int
    results: list | None

    def good_results(self):
        assert self.status == 0, self.log[-20000:]
        assert not lines_of_foothill(self.log), self.log[-20000:]
        return self.results


def run(model, calls, settings=None, **options):
    """Makes `LLM(model, **options)`, and then each call: a method's name, its prompts, and its other arguments."""
    with tempfile.TemporaryDirectory() as folder:
        job, log = Path(folder, "job"), Path(folder, "log")
        job.write_bytes(pickle.dumps((str(model), options, calls)))
        environment = {**os.environ, **(settings or {})}
        peak = 0
        with log.open("w") as output:
            process = subprocess.Popen([sys.executable, __file__, job], env=environment, stdout=output, stderr=output)
        while process.poll() is None:
            peak = max(peak, resident_bytes(process))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(2)
        results = pickle.loads(job.read_bytes()) if process.returncode == 0 else None
        return Run(process.returncode, log.read_text(errors="replace"), peak, results)


def generate(prompts, **sampling):
    return "generate", [{"prompt_token_ids": prompt} for prompt in prompts], sampling


def main(job):
    from vllm import LLM, SamplingParams

    model, options, calls = pickle.loads(job.read_bytes())
    llm = LLM(model, **options)
    results = []
    for method, prompts, arguments in calls:
        if method == "generate":
            adapters = arguments.pop("lora_request", None)
            arguments = {"sampling_params": SamplingParams(**arguments), "lora_request": adapters}
        results.append(getattr(llm, method)(prompts, use_tqdm=False, **arguments))
    job.write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
