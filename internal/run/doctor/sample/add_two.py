"""A Triton-Ascend operator with a loop, which Triton's interpreter cannot run under every numpy."""

import torch
import torch_npu  # noqa: F401
import triton
import triton.language as tl


@triton.jit
def add_two_kernel(x_ptr: tl.tensor, y_ptr: tl.tensor, count: int, BLOCK: tl.constexpr) -> None:
    for start in range(0, count, BLOCK):
        offsets = start + tl.arange(0, BLOCK)
        inside = offsets < count
        tl.store(y_ptr + offsets, tl.load(x_ptr + offsets, mask=inside) + 2, mask=inside)


def add_two(x: torch.Tensor) -> torch.Tensor:
    y = torch.empty_like(x)
    add_two_kernel[(1,)](x, y, x.numel(), BLOCK=256)
    return y
