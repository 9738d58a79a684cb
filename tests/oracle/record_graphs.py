"""Usage, in tests/: python -m oracle.record_graphs BUILD RELEASED_BUILD

Rewrites data/released_graphs.txt from a release's libraries. It changes the arguments of the oracle's cases at random,
and keeps each call whose graph shows something new of its operator.
"""

import ctypes
import json
import random
import re
import sys
from pathlib import Path

from oracle import values, wire
from oracle.case import cases
from oracle.graphs import NAMES, RECORD, Recorder, compact
from oracle.test_operators import completed, trials
from oracle.worker import arrange

TRIES = 700
NUMERIC = [NAMES[values.CODES[dtype]] for dtype in (*values.CORE, values.U16, values.U32, values.U64)]
EVERY_DTYPE = list(NAMES.values())
SCALARS = ["F64=1", "F64=0.1", "F64=-2.5", "F64=0", "F32=0.1", "F16=0.5", "I64=1", "I64=3", "I64=2049", "I32=0"]
SCALARS += ["BOOL=true", "BOOL=false", "U32=2", "C64=2", "C128=1"]


def text_of(value):
    if isinstance(value, wire.Tensor):
        return NAMES[value.dtype] + compact(value.shape)
    return "F64=0.75" if isinstance(value, wire.Scalar) else json.dumps(value)


def starting_calls(name, operator):
    borrowed = name not in cases
    found = {}
    for given in cases[name.removeprefix("Inplace") if borrowed else name]:
        case = completed(given, operator)
        for trial in trials(operator, case, case.draws(0), borrowed):
            if all(len(each.data or b"") < 1 << 16 for each in trial.values if isinstance(each, wire.Tensor)):
                found[tuple(map(text_of, trial.values))] = None
    return list(found)


def change_one(chance, operator, args):
    position = chance.randrange(len(args))
    text, parameter = args[position], operator.parameters[position]
    if parameter.c_type == "aclScalar*":
        args[position] = chance.choice(SCALARS)
    elif parameter.c_type == "char*":
        args[position] = json.dumps(chance.choice(("rint", "round", "hybrid")))
    elif parameter.c_type == "int64_t":
        args[position] = str(chance.randrange(-2, 6))
    elif tensor := re.match(r"(\w+)(\[.*?\])", text):
        dtype, shape, way = tensor[1], json.loads(tensor[2]), chance.randrange(8)
        strides = [2 * stride for stride in arrange(shape, None)[0]]
        if way == 0:
            args[position] = dtype + "[]"
        elif way in (1, 2) and shape:
            strides[chance.randrange(len(shape))] *= chance.choice((0, 1))
            args[position] = f"{dtype}{compact(shape)}/{compact(strides)}"
        elif way == 3:
            new = chance.choice(EVERY_DTYPE)
            args[:] = [re.sub(rf"^{dtype}\[", f"{new}[", each) for each in args]
        elif way == 4:
            args[:] = [re.sub(r"67\]$", "8]", each) for each in args]
        else:
            args[position] = text.replace(dtype, chance.choice(NUMERIC if way == 5 else EVERY_DTYPE), 1)


def changed(chance, operator, start):
    args = list(start)
    for _ in range(chance.randrange(4)):
        change_one(chance, operator, args)
    if operator.name == "aclnnCast":
        if chance.random() < 0.5:
            rare = ("I32", "F16", "BF16", "F32", "C64", "INT4", "C32", "E4M3", "HIFLOAT8", "E2M1", "E1M2")
            args[0], args[2] = (f"{chance.choice(rare)}[2,8]" for _ in range(2))
        args[1] = str(next(code for code, name in NAMES.items() if args[2].startswith(name + "[")))
    if operator.name == "aclnnAscendAntiQuant" and chance.random() < 0.1:
        args[0], args[1], args[2], args[5] = chance.choice(("INT4[2,8]", "I32[2,1]")), "F32[8]", "null", "F16[2,8]"
        args[3] = "1"
    return args


def features(graph):
    """Each node that computes, with its dtypes and attributes; and what feeds what."""
    bare = re.sub(r"/?\[[-\d,]*\]|(?<=#)\w+", "", re.sub(r"(:\w+)\[\]/", r"_rank0\1/", graph))
    tokens = re.findall(r"[\w:#-]+\(?|\)", bare)
    found, stack = {graph == "nothing"}, []
    for token in tokens:
        if token == ")":
            node, *operands = stack.pop()
            kind = re.match(r"\w+", node)[0]
            found.update(
                (kind, slot, re.match(r"[\w-]+", each)[0]) for slot, each in enumerate(operands) if "#" not in each
            )
            if not kind.startswith(("Contiguous", "Cast", "ViewCopy", "Reshape")) or len(tokens) < 8:
                found.add((node, *(each for each in operands if "#" in each)))
                found.update((kind, slot, each.split(":")[-1].rstrip("(")) for slot, each in enumerate(operands))
            continue
        if stack:
            stack[-1].append(token)
        if token.endswith("("):
            stack.append([token])
    return found


def record(build, released):
    recorder, library = Recorder(build, released), ctypes.CDLL(str(released / "lib64/libopapi.so"))
    lines = []
    for name, operator in sorted(recorder.operators.items()):
        if not hasattr(library, operator.name):
            continue
        chance, starts, graphs = random.Random(name), starting_calls(name, operator), {}
        for _ in range(TRIES):
            call = " ".join([name, *changed(chance, operator, chance.choice(starts))])
            if not (graph := recorder.graph_of(call)).startswith("status"):
                graphs[f"{call} -> {graph}\n"] = features(graph)
        seen = set()
        while new := (best := max(graphs.items(), key=lambda each: (len(each[1] - seen), -len(each[0]))))[1] - seen:
            seen |= new
            lines.append(best[0])
    recorder.close()
    RECORD.write_text("".join(sorted(lines)))


if __name__ == "__main__":
    record(*(Path(each).resolve() for each in sys.argv[1:]))
