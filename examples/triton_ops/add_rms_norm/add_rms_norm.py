"""Adds a residual and applies RMSNorm, in one pass over the rows."""

import torch
import torch_npu  # noqa: F401
import triton
import triton.language as tl

# A row is held whole, and design.md shows that this many elements fit in the Unified Buffer.
TILE_ELEMENTS = 4096


@triton.jit(do_not_specialize=["rows"])
def add_rms_norm_kernel(
    x_ptr: tl.tensor,
    residual_ptr: tl.tensor,
    weight_ptr: tl.tensor,
    out_ptr: tl.tensor,
    rows: int,
    eps: float,
    WIDTH: tl.constexpr,
    BLOCK_ROWS: tl.constexpr,
) -> None:
    columns = tl.arange(0, WIDTH)
    weight = tl.load(weight_ptr + columns).to(tl.float32)
    for first in range(tl.program_id(0) * BLOCK_ROWS, rows, tl.num_programs(0) * BLOCK_ROWS):
        inside = (first + tl.arange(0, BLOCK_ROWS) < rows)[:, None]
        # Only the scalar is widened: 64-bit vector arithmetic is slow on the chip.
        start = tl.cast(first, tl.int64) * WIDTH
        offsets = tl.arange(0, BLOCK_ROWS)[:, None] * WIDTH + columns[None, :]
        x = tl.load(x_ptr + start + offsets, mask=inside, other=0.0).to(tl.float32)
        x += tl.load(residual_ptr + start + offsets, mask=inside, other=0.0).to(tl.float32)
        scale = tl.rsqrt(tl.sum(x * x, axis=1) / WIDTH + eps)
        y = x * scale[:, None] * weight[None, :]
        tl.store(out_ptr + start + offsets, y.to(out_ptr.dtype.element_ty), mask=inside)


def add_rms_norm(x: torch.Tensor, residual: torch.Tensor, weight: torch.Tensor, eps: float = 1e-6) -> torch.Tensor:
    """Returns RMSNorm(x + residual) * weight, over the last dimension."""
    if x.dtype not in (torch.float16, torch.bfloat16, torch.float32) or {residual.dtype, weight.dtype} != {x.dtype}:
        raise TypeError("x, residual and weight must all be float16, bfloat16 or float32")
    if x.dim() == 0 or residual.shape != x.shape or weight.shape != x.shape[-1:]:
        raise ValueError("residual must have the shape of x, and weight that of its last dimension")
    width = x.shape[-1]
    if not 1 <= width <= TILE_ELEMENTS:
        raise ValueError(f"the last dimension must be from 1 to {TILE_ELEMENTS}")
    out = torch.empty(x.shape, dtype=x.dtype, device=x.device)
    rows = x.numel() // width
    if rows == 0:
        return out

    # The Unified Buffer pads each row to 32 bytes.
    block_rows = TILE_ELEMENTS // (triton.cdiv(width, 16) * 16)
    cores = triton.runtime.driver.active.utils.get_device_properties(torch.npu.current_device())["num_vectorcore"]
    grid = (min(cores, triton.cdiv(rows, block_rows)),)
    add_rms_norm_kernel[grid](
        x.contiguous(), residual.contiguous(), weight.contiguous(), out, rows, eps, width, block_rows, multibuffer=True
    )
    return out
