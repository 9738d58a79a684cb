"""The plain data that passes between the tests and their worker processes."""

import json
from typing import NamedTuple

ND = 2


class Parameter(NamedTuple):
    name: str
    c_type: str  # without const
    kind: str

    @property
    def is_output(self):
        return "Output" in self.kind


class Operator(NamedTuple):
    name: str
    family: str
    parameters: tuple[Parameter, ...]


class Tensor(NamedTuple):
    dtype: int
    size: int  # of an element in bytes; 0 for half a byte
    shape: tuple[int, ...]
    data: bytes | None  # row-major; None for an output that starts as junk
    format: int = ND
    dense: bool = False  # never placed as another view, and phase two may set its shape
    strides: tuple[int, ...] | None = None  # none negative; by default the worker chooses


class Scalar(NamedTuple):
    dtype: int
    data: bytes


class Outcome(NamedTuple):
    status: int
    message: str
    outputs: list[Tensor]  # in order, the members of lists too


def read_operators(build):
    """The table that the build generates from the headers, by name less "aclnn"."""
    return {
        entry["name"].removeprefix("aclnn"): Operator(
            entry["name"],
            entry["family"],
            tuple(
                Parameter(each["name"], each["type"].removeprefix("const ").replace(" ", ""), each["kind"])
                for each in entry["parameters"]
            ),
        )
        for entry in json.loads((build / "forwarders/operators.json").read_text())
    }
