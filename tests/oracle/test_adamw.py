import math

import torch

from oracle.bounds import difference, ulps
from oracle.draw import Draw


def test_twenty_steps_agree_with_the_optimiser(call):
    """The calls that torch_npu makes for each step of torch.optim.AdamW."""
    rate, beta1, beta2, epsilon, decay = 1e-2, 0.9, 0.999, 1e-8, 0.1
    t = Draw(1, torch.float32, (37, 101))
    weights = t(low=-1, high=1)
    truth = weights.double()
    optimiser = torch.optim.AdamW([truth], rate, (beta1, beta2), epsilon, decay)
    mean = mean_square = torch.zeros_like(weights)
    for step in range(1, 21):
        gradient = t(high=3)
        truth.grad = gradient.double()
        optimiser.step()

        weights = call("InplaceMuls", weights, 1 - rate * decay)
        mean = call("InplaceLerps", mean, gradient, 1 - beta1)
        mean_square = call("InplaceMuls", mean_square, beta2)
        mean_square = call("InplaceAddcmul", mean_square, gradient, gradient, 1 - beta2)
        root = call("Sqrt", mean_square, t())
        denominator = call("InplaceAdds", call("Divs", root, math.sqrt(1 - beta2**step), t()), epsilon, 1)
        weights = call("InplaceAddcdiv", weights, mean, denominator, -rate / (1 - beta1**step))
    assert difference(weights, truth, ulps(8, floor=1)) is None
