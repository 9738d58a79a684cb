"""What transformers computes on "cpu" for the tokens that vLLM chose, and how near vLLM must come.

The yardstick is transformers' own error in BF16 against F32.
"""

import torch
import transformers
from random_models import INPUT_OFFSET, INPUT_SCALE


def dynamically_quantised(x):
    scale = x.abs().amax(-1, keepdim=True) / 127
    return (x / scale).round() * scale


def statically_quantised(x):
    return ((x / INPUT_SCALE + INPUT_OFFSET).round().clamp(-128, 127) - INPUT_OFFSET) * INPUT_SCALE


QUANTISERS = {"W8A8": statically_quantised, "W8A8_DYNAMIC": dynamically_quantised}


class QuantisedInputs(torch.overrides.TorchFunctionMode):
    """Rounds what enters each projection. Experts are no modules, so a hook would miss them."""

    def __init__(self, model, scheme):
        self.quantised = QUANTISERS.get(scheme)
        self.storages = {w.untyped_storage().data_ptr() for name, w in model.named_parameters() if "_proj" in name}

    def __torch_function__(self, function, types, args=(), kwargs=None):
        is_projection = function is torch.nn.functional.linear and args[1].untyped_storage().data_ptr() in self.storages
        if is_projection and self.quantised:
            args = (self.quantised(args[0].float()).to(args[0].dtype), *args[1:])
        return function(*args, **(kwargs or {}))


class Reference:
    def __init__(self, folder, dtype=torch.float32, scheme=None):
        self.model = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=dtype, experts_implementation="eager"
        )
        self.scheme = scheme
        self.routes = None
        self.passed_over = []  # for each choice of experts, how far the worst falls short of the router's own
        routers = [module for name, module in self.model.named_modules() if name.endswith(".gate")]
        self.router_count = len(routers)
        for layer, router in enumerate(routers):
            router.register_forward_hook(lambda _, inputs, output, layer=layer: self.reroute(layer, *output))

    def reroute(self, layer, probabilities, weights, own):
        """Rounding decides between two experts that nearly tie, and the logits then differ by far more than it."""
        chosen = own if self.routes is None else self.routes(layer, probabilities)
        theirs = probabilities.gather(1, chosen)
        self.passed_over.append((probabilities.gather(1, own).amin(1) / theirs.amin(1)).log())
        return probabilities, theirs / theirs.sum(1, keepdim=True), chosen

    @torch.no_grad()
    def logits(self, prompt, answer, routes=None):
        """A row for each token of the answer."""
        self.routes = routes
        with QuantisedInputs(self.model, self.scheme):
            return self.model(torch.tensor([[*prompt, *answer[:-1]]]), logits_to_keep=len(answer)).logits[0].float()

    def log_probabilities(self, results, routes):
        pairs = zip(results, routes, strict=True)
        rows = [self.logits(result.prompt_token_ids, result.outputs[0].token_ids, way) for result, way in pairs]
        return torch.cat(rows).log_softmax(1)

    def routes_of(self, result):
        """A function from a layer and its router's probabilities to the experts that vLLM took."""
        answer = result.outputs[0]
        if answer.routed_experts is not None:
            return lambda layer, _: torch.as_tensor(answer.routed_experts[:, layer]).long()
        if self.router_count != 1:
            return None

        # Each token took the best expert and one of the next two, whichever gives the nearer logits.
        orders = []

        def distance(places):
            def routes(_, probabilities):
                orders.append(probabilities.argsort(1, descending=True))
                return orders[-1][:, places]

            return (self.log_probabilities([result], [routes]) - log_probabilities_in([result])).norm(dim=1)

        took_third = distance([0, 2]) < distance([0, 1])
        chosen, last = orders[0][:, :2].clone(), orders[0][-len(took_third) :]
        chosen[-len(took_third) :, 1] = last[:, 2].where(took_third, last[:, 1])
        return lambda *_: chosen


def log_probabilities_in(results):
    steps = [step for result in results for step in result.outputs[0].logprobs]
    return torch.tensor([[step[token].logprob for token in range(len(step))] for step in steps])


def assert_as_near(ours, rounded, exact):
    error, yardstick = ours - exact, rounded - exact
    print(f"error {error.std():.4f}, at most {error.abs().max():.4f}")
    print(f"transformers' {yardstick.std():.4f}, at most {yardstick.abs().max():.4f}; values {exact.std():.4f}")
    assert yardstick.std() < exact.std() / 10
    assert error.square().mean().sqrt() <= 1.5 * yardstick.square().mean().sqrt()
    assert error.abs().max() <= 2 * yardstick.abs().max()


def assert_logits_agree(results, folder, scheme=None):
    """`results` hold every log-probability of every step. vLLM-Ascend gives those even when asked for logits."""
    ours = log_probabilities_in(results)
    exact, rounded = Reference(folder, torch.float32, scheme), Reference(folder, torch.bfloat16, scheme)
    routes = [exact.routes_of(result) for result in results]
    exact.passed_over.clear()
    assert_as_near(ours, rounded.log_probabilities(results, routes), exact.log_probabilities(results, routes))
    chosen = torch.tensor([token for result in results for token in result.outputs[0].token_ids])
    assert torch.equal(ours.gather(1, chosen[:, None])[:, 0], ours.amax(1))
    if exact.passed_over:
        shortfalls = torch.cat(exact.passed_over)
        print(f"{(shortfalls > 0).sum()} of {len(shortfalls)} routes differ, by at most {shortfalls.max():.4f}")
        assert (shortfalls > 0).float().mean() < 0.05 and shortfalls.max() < 0.1  # the routers' logits spread by 1
