"""Runs the smallest Triton kernel on the NPU."""

import torch
import torch_npu  # noqa: F401
import triton
import triton.language as tl


@triton.jit
def add(x, y, out, BLOCK: tl.constexpr):  # type: ignore[no-untyped-def]  # Triton reads annotations as argument types
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + offsets, tl.load(x + offsets) + tl.load(y + offsets))


left, right = torch.randn(1024), torch.randn(1024)
total = torch.zeros(1024).to("npu")
add[(4,)](left.to("npu"), right.to("npu"), total, BLOCK=256)
torch.testing.assert_close(total.cpu(), left + right)
