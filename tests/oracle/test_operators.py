"""Runs the cases of every operator that the build exports."""

import importlib
import pkgutil
from dataclasses import replace

import pytest

import oracle.cases
from oracle import plain
from oracle.case import Case, cases, exemptions
from oracle.trial import Trial, members_of

for module in pkgutil.iter_modules(oracle.cases.__path__):
    importlib.import_module(f"oracle.cases.{module.name}")


def completed(case, operator):
    args, expression = case.args or plain.arguments_of(operator), case.expression or plain.expression_of(operator)
    if args is None or expression is None:
        pytest.fail(f"{operator.name} does not map plainly onto PyTorch, so it needs a case or an exemption", False)
    edges = case.args is None and operator.family == "pointwise" if case.edges is None else case.edges
    return replace(case, args=args, expression=expression, edges=edges)


def trials(operator, case, draws, borrowed):
    for draw in draws:
        args = case.args(draw)
        if args is None:
            continue
        try:
            trial = Trial(operator, case, draw, members_of(args))
        except Exception as error:
            error.add_note(f"With {draw.label}")
            raise
        # The case of the plain form serves the in-place one wherever the result fits its first argument.
        if not borrowed or (trial.fits and not trial.refused):
            yield trial


def faults_when_small(trial, devices, seed):
    for device, view_seed in ((devices["cpu"], None), (devices["cpu"], seed), (devices["reference"], seed + 1)):
        if fault := trial.fault_in(device.call(trial.operator, trial.values, view_seed)):
            return [f"{trial.draw.label}, {device.name}, {'dense' if view_seed is None else 'views'}: {fault}"]
    return []


def faults_when_large(trial, devices):
    first = devices["cpu"].call(trial.operator, trial.values)
    if fault := trial.fault_in(first):
        return [f"{trial.draw.label}, {devices['cpu'].name}: {fault}"]
    return [
        f"{trial.draw.label}: {device.name} gives other bits than one thread"
        for device in (devices["cpu2"], devices["cpu7"])
        if device.call(trial.operator, trial.values) != first
    ]


def test_operator(name, operators, devices):
    if name in exemptions:
        pytest.skip(exemptions[name])
    operator, plain_name = operators[name], name.removeprefix("Inplace")
    borrowed = name not in cases and plain_name in cases
    faults, compared = [], 0
    for number, given in enumerate(cases.get(plain_name if borrowed else name, [Case()])):
        case, seed, before = completed(given, operator), f"{name} {number}", compared
        for trial in trials(operator, case, case.draws(seed), borrowed):
            compared += 1
            faults += faults_when_small(trial, devices, 2 * compared)
        assert borrowed or compared > before, f"Case {number} leaves every point of its sweep out"
        for trial in trials(operator, case, case.large_draws(seed), borrowed):
            if not trial.refused:
                faults += faults_when_large(trial, devices)
                break
    assert compared > 0, "No case applies"
    if faults:
        pytest.fail("\n".join([f"{len(faults)} of {compared} calls are wrong", *faults[:8]]), False)


def test_cases_name_only_exported_operators(operators):
    assert not (cases.keys() | exemptions.keys()) - operators.keys()
