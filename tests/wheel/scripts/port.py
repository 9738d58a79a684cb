import torch

wide = torch.ones(3, 3, dtype=torch.float64).npu().requires_grad_()
for _ in range(100):
    product = wide @ wide  # neither chip
product.backward(product)  # its gradient
x = torch.ones(2, 64, dtype=torch.bfloat16, device="npu")
torch.ops.npu.npu_dynamic_mx_quant(x)  # only a 950
torch.special.i0e(x.float())  # no kernel
torch.nn.functional.adaptive_max_pool3d(wide.detach().view(1, 1, 3, 3), 1)  # told through Python
