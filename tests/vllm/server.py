"""Runs `vllm serve` as examples/vllm/run starts it."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import openai
import psutil
import requests
from engine import family_of

RUN = Path(__file__).parents[2] / "examples/vllm/run"


class Server:
    def __init__(self, model, process, port, log):
        self.model, self.process, self.log_file = model, process, log
        self.url = f"http://127.0.0.1:{port}"
        self.client = openai.OpenAI(base_url=f"{self.url}/v1", api_key="none", max_retries=0)

    def log(self):
        return self.log_file.read_text(errors="replace")

    def wait_until_ready(self):
        while True:
            assert self.process.poll() is None, self.log()[-20000:]
            with contextlib.suppress(requests.ConnectionError):
                if requests.get(f"{self.url}/health").ok:
                    return
            time.sleep(0.2)

    def metric(self, name):
        lines = requests.get(f"{self.url}/metrics").text.splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name + "{"))

    def listening_addresses(self):
        connections = [one for member in family_of(self.process) for one in member.net_connections()]
        return {one.laddr.ip for one in connections if one.status == psutil.CONN_LISTEN}


@contextlib.contextmanager
def serve(model, *options, settings=None):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [RUN, "serve", model, "--port", str(port), *options]
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(command, env={**os.environ, **(settings or {})}, stdout=log, stderr=log)
        try:
            server = Server(model, process, port, Path(log.name))
            server.wait_until_ready()
            yield server
        finally:
            process.terminate()
            process.wait()
