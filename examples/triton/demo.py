"""Runs a fused softmax and a matrix product that are written in Triton on "npu", and compares them with PyTorch's."""

import kernels
import torch


def report(name: str, got: torch.Tensor, wanted: torch.Tensor, tolerance: float) -> None:
    torch.testing.assert_close(got.cpu().float(), wanted, rtol=tolerance, atol=tolerance)
    print(f"{name}: within {(got.cpu() - wanted).abs().max():.1e} of PyTorch on the CPU")


def main() -> None:
    torch.manual_seed(0)
    print(f"Compiling for {torch.npu.get_device_name()}. The first time, the wheel also builds its launcher.")
    x = torch.randn(1021, 1000)
    report("softmax of 1021 x 1000", kernels.softmax(x.npu()), x.softmax(1), 1e-6)
    a, b = torch.randn(300, 500).half(), torch.randn(500, 200).half()
    report("F16 product of 300 x 500 x 200", kernels.matmul(a.npu(), b.npu()), a.float() @ b.float(), 1e-3)


if __name__ == "__main__":
    main()
