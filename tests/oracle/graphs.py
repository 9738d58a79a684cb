"""The graph that a backend is given for a call, with both written as text.

A call is "Mul F32[2,3] F16[3]/[2] F32[2,3]", where strides follow a slash, and a scalar is "F64=0.75". A graph is one
expression for each output, so the numbering of values and the order of independent nodes do not show.
"""

import json
import re
import tempfile
from pathlib import Path

import torch

from oracle import values, wire
from oracle.device import Device

RECORD = Path(__file__).parents[1] / "data/released_graphs.txt"
NAMES = {
    code: next(name for name, each in vars(values).items() if each is dtype) for dtype, code in values.CODES.items()
}
NAMES |= {29: "INT4", 33: "C32", 34: "HIFLOAT8", 40: "E2M1", 41: "E1M2"}
CODES = {name: code for code, name in NAMES.items()}


def compact(numbers):
    return str(list(numbers)).replace(" ", "")


def parse_argument(text):
    if tensor := re.fullmatch(r"(\w+)(\[.*?\])(?:/(.*))?", text):
        code = CODES[tensor[1]]
        size = values.DTYPES[code].itemsize if code in values.DTYPES else {33: 4, 34: 1}.get(code, 0)
        shape, strides = tuple(json.loads(tensor[2])), tensor[3] and tuple(json.loads(tensor[3]))
        return wire.Tensor(code, size, shape, None if size else bytes(torch.Size(shape).numel() // 2), strides=strides)
    if scalar := re.fullmatch(r"(\w+)=(.*)", text):
        return values.encode_scalar(torch.tensor(json.loads(scalar[2]), dtype=values.DTYPES[CODES[scalar[1]]]))
    return json.loads(text)


def describe(graph):
    """Arguments show their dtype and view. A node shows its dtype, and its shape if that is new."""
    every, texts, statements = graph["values"], {}, []
    for number, value in enumerate(every):
        dtype = NAMES[value["dtype"]]
        if "name" in value:
            texts[number] = f"{value['name']}:{dtype}{compact(value['shape'])}/{compact(value['strides'])}"
        elif "bytes" in value:
            texts[number] = f"{dtype}#{bytes(reversed(value['bytes'])).hex()}"
    unread = set()
    for node in graph["nodes"]:
        (number,) = node["outputs"]
        output, inputs = every[number], node["inputs"]
        assert all(every[each].get("access", 1) & 1 for each in inputs), "An input lacks read access"
        shape = "" if inputs and output["shape"] == every[inputs[0]]["shape"] else compact(output["shape"])
        operands = ", ".join([*(texts[each] for each in inputs), *map(str, node["attributes"])])
        unread -= set(inputs)
        if "name" in output:
            assert output["access"] & 2, "An output lacks write access"
            statements.append(f"{texts[number]} = {node['op']}{node['number']}({operands})")
        else:
            texts[number] = f"{node['op']}{node['number']}:{NAMES[output['dtype']]}{shape}({operands})"
            unread.add(number)
    return "; ".join(sorted(statements + [f"unused {texts[number]}" for number in unread]))


class Recorder:
    """The libraries of `libraries_build` on the recording backend of `build`."""

    def __init__(self, build, libraries_build):
        self.operators = wire.read_operators(build)
        self.folder = tempfile.TemporaryDirectory()
        self.file = Path(self.folder.name) / "graph.json"
        self.device = Device(libraries_build, str(build / "tests/librecording_backend.so"), 1)
        self.device.settings["RECORDED_GRAPH"] = str(self.file)

    def graph_of(self, call):
        name, *args = call.split()
        self.file.unlink(missing_ok=True)
        outcome = self.device.call(self.operators[name], [parse_argument(each) for each in args])
        if outcome.status != 0:
            return f"status {outcome.status}: {outcome.message}"
        return (self.file.exists() and describe(json.loads(self.file.read_text()))) or "nothing"

    def close(self):
        self.device.close()
        self.folder.cleanup()
