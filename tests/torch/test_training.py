import copy
from functools import partial

import pytest
import small_models as small
import torch
from small_models import moved

ADAMW = partial(torch.optim.AdamW, lr=3e-3)
SGD = partial(torch.optim.SGD, lr=0.02, momentum=0.9, weight_decay=1e-4)
RECIPES = pytest.mark.parametrize("make, optimiser", [(small.gpt2, ADAMW), (small.resnet, SGD)], ids=["gpt2", "resnet"])


def losses(model, inputs, make_optimiser, device, steps=20, autocast=None, scaler=None):
    model = copy.deepcopy(model).train().to(device)
    inputs = moved(inputs, device)
    optimiser = make_optimiser(model.parameters())
    scaler = scaler or torch.amp.GradScaler(device, enabled=False)
    history = []
    for _ in range(steps):
        with torch.autocast(device, autocast, enabled=autocast is not None):
            loss = model(**inputs).loss
        scaler.scale(loss).backward()
        scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        scaler.step(optimiser)
        scaler.update()
        optimiser.zero_grad()
        history.append(loss.item())
    return history


@RECIPES
def test_losses_follow_the_cpu(make, optimiser):
    run = partial(losses, *make(), optimiser)
    want = run("cpu")
    assert want[-1] < 0.7 * want[0]
    assert run("npu") == pytest.approx(want, rel=1e-3)


@RECIPES
def test_dropout_trains_and_follows_the_seed(make, optimiser):
    model, inputs = make(dropout=0.1)

    def run(seed, device, steps):
        torch.manual_seed(seed)
        return losses(model, inputs, optimiser, device, steps)

    got = run(1, "npu", 20)
    assert got[-1] < 0.8 * got[0]
    assert sum(got) == pytest.approx(sum(run(1, "cpu", 20)), rel=0.05)
    assert run(1, "npu", 2) == got[:2] != run(2, "npu", 2)


@RECIPES
def test_autocast_with_a_scaler(make, optimiser):
    run = partial(losses, *make(), optimiser, steps=10)
    want = pytest.approx(run("cpu"), rel=0.05)
    assert run("npu", autocast=torch.float16, scaler=torch.amp.GradScaler("npu", init_scale=256.0)) == want
    assert run("npu", autocast=torch.bfloat16, scaler=torch.npu.amp.GradScaler()) == want


def test_a_step_that_overflows_is_skipped():
    scaler = torch.amp.GradScaler("npu", init_scale=2.0**40)
    history = losses(*small.gpt2(), ADAMW, "npu", steps=3, autocast=torch.float16, scaler=scaler)
    assert history == [history[0]] * 3
    assert scaler.get_scale() == 2.0**37


OPTIMISERS = {
    "fused AdamW": partial(ADAMW, fused=True),
    "AdamW in a loop": partial(ADAMW, foreach=False),
    "amsgrad": partial(torch.optim.Adam, amsgrad=True),
    "Nesterov": partial(SGD, nesterov=True),
    **{name: getattr(torch.optim, name) for name in "Adadelta Adagrad Adamax NAdam RAdam RMSprop".split()},
}


@pytest.mark.parametrize("name", OPTIMISERS)
def test_other_optimisers(name):
    run = partial(losses, *small.gpt2(), OPTIMISERS[name], steps=4)
    assert run("npu") == pytest.approx(run("cpu"), rel=1e-3)


def test_checkpointing_draws_the_same_dropout_again():
    model, inputs = small.gpt2(dropout=0.2)
    torch.manual_seed(1)
    want = losses(model, inputs, ADAMW, "npu", steps=3)
    model.gradient_checkpointing_enable()
    torch.manual_seed(1)
    assert losses(model, inputs, ADAMW, "npu", steps=3) == pytest.approx(want, rel=1e-5)
