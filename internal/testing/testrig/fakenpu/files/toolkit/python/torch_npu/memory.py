"""A caching allocator that, like torch_npu's, gives each request the smallest free block that holds it.

A block keeps what its last user left in it. Memory that is new from the driver holds zeros.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import weakref
from dataclasses import dataclass
from typing import Any

import torch

_MIB = 1 << 20
_PADDING, _GRAIN = 32, 512


@dataclass(eq=False)
class _Block:
    offset: int
    size: int
    free: bool = True


class _Segment:
    def __init__(self, request: int) -> None:
        self.small = request <= _MIB
        size = 2 * _MIB if self.small else 20 * _MIB if request < 10 * _MIB else _round_up(request, 2 * _MIB)
        self.memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        self.blocks = [_Block(0, size)]

    def merge(self) -> None:
        merged = self.blocks[:1]
        for block in self.blocks[1:]:
            if block.free and merged[-1].free:
                merged[-1].size += block.size
            else:
                merged.append(block)
        self.blocks = merged

    def take(self, block: _Block, size: int) -> None:
        rest = block.size - size
        if rest >= _GRAIN if self.small else rest > _MIB:
            self.blocks.insert(self.blocks.index(block) + 1, _Block(block.offset + size, rest))
            block.size = size
        block.free = False


_segments: list[_Segment] = []


def _round_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit


def _merged() -> list[_Segment]:
    for segment in _segments:
        segment.merge()
    return _segments


def empty_like(model: torch.Tensor) -> torch.Tensor:
    with torch._C.DisableTorchFunction():
        if model.numel() == 0:
            return torch.empty_like(model)
        flat = torch.frombuffer(_allocate(model.nbytes), dtype=model.dtype)
        return flat.as_strided(model.shape, torch.empty_like(model, device="meta").stride()).detach()


def _allocate(length: int) -> Any:
    if os.environ.get("PYTORCH_NO_NPU_MEMORY_CACHING") == "1":
        return bytearray(length)
    size = _round_up(length + _PADDING, _GRAIN)
    pool = [segment for segment in _merged() if segment.small == (size <= _MIB)]
    fitting = [(segment, block) for segment in pool for block in segment.blocks if block.free and block.size >= size]
    if not fitting:
        _segments.append(_Segment(size))
        fitting = [(_segments[-1], _segments[-1].blocks[0])]
    segment, block = min(fitting, key=lambda found: found[1].size)
    segment.take(block, size)
    buffer = (ctypes.c_uint8 * length).from_buffer(segment.memory, block.offset)
    weakref.finalize(buffer, setattr, block, "free", True)
    return buffer


def empty_cache() -> None:
    _segments[:] = [segment for segment in _merged() if not all(block.free for block in segment.blocks)]


def snapshot() -> list[dict[str, Any]]:
    return [
        {
            "segment_type": "small" if segment.small else "large",
            "blocks": [
                {"size": block.size, "state": "inactive" if block.free else "active_allocated"}
                for block in segment.blocks
            ],
        }
        for segment in _merged()
    ]
