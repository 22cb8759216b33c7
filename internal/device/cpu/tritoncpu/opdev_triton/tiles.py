"""Estimates the UB that a kernel needs, from the tiles that its first program computes.

It errs low. Addresses and masks take nothing, since the compiler folds them into its copies. Nor do views and
constants. A result takes the place of an operand that is not needed again. A load in a loop has a second buffer.
"""

import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Callable, Optional

import triton.language as tl
from opdev_worker.message import say
from triton.runtime import interpreter
from triton.runtime.interpreter import TensorHandle

from . import rewrite, work
from .arithmetic import builder
from .faults import SETTINGS, Fault, kernel_frames, note

# A loop shows what it keeps within its first rounds.
_MOST_STEPS = 5000
# A smaller tile is not worth a place of its own in a message.
_SMALLEST_PLACED = 1024
_VIEWS = {"create_" + name for name in "splat unsplat broadcast expand_dims reshape bitcast".split()} | {
    "extract_slice"
}


@dataclass(eq=False)
class _Tile:
    shape: tuple[int, ...]
    dtype: tl.dtype
    operands: list["_Tile"]
    made: int
    frames: list[tuple[str, int]]
    is_loaded_in_loop: bool
    # The step that last needs it on the way to a store, or 0.
    needed: int = 0
    size: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        self.size = functools.reduce(int.__mul__, self.shape, self.dtype.primitive_bitwidth) // 8


class _Trace:
    def __init__(self) -> None:
        self.tiles: list[_Tile] = []
        self.steps = 0
        self.is_within_step = self.uses_cube = False

    def record(self, name: str, args: Any, result: Any) -> None:
        self.steps += 1
        self.uses_cube |= name.startswith("create_dot")
        given = [handle for handle in _handles(args) if not handle.dtype.is_ptr()]
        if "store" in name or "atomic" in name:
            for tile in _tiles_of(given[:1]):
                tile.needed = self.steps
            return
        operands = [] if "load" in name else _tiles_of(given)
        for handle in _handles(result):
            if name in _VIEWS:
                handle.attr = {**handle.attr, "tile": operands[0] if operands else None}
            elif not handle.dtype.is_ptr() and (operands or "load" in name or handle.dtype.is_floating()):
                frames = kernel_frames(sys._getframe()) if handle.data.nbytes >= _SMALLEST_PLACED else []
                self.tiles.append(
                    _Tile(
                        handle.data.shape,
                        handle.dtype.scalar,
                        operands,
                        self.steps,
                        frames,
                        "load" in name and rewrite.open_loops > 0,
                    )
                )
                handle.attr = {**handle.attr, "tile": self.tiles[-1]}

    def end(self) -> None:
        """Works back from the stores, and drops the tiles that none of them needs."""
        for tile in reversed(self.tiles):
            for operand in tile.operands if tile.needed else []:
                operand.needed = max(operand.needed, tile.made)
        self.tiles = [tile for tile in self.tiles if tile.needed]

    def fullest(self) -> list[_Tile]:
        """Returns the tiles that are live at the step where they take the most."""
        live: list[_Tile] = []
        most: list[_Tile] = []
        for tile in self.tiles:
            live = [*(other for other in live if other.needed > tile.made), tile]
            most = max(most, live, key=_total)
        return most

    def second_buffers(self) -> list[_Tile]:
        """Returns a tile for each line that loads in a loop, whose next tile the compiler fetches meanwhile."""
        loaded = (tile for tile in self.tiles if tile.is_loaded_in_loop and tile.frames)
        return list({tuple(tile.frames): tile for tile in loaded}.values())


_trace: Optional[_Trace] = None


def _total(tiles: list[_Tile]) -> int:
    return sum(tile.size for tile in tiles)


def _handles(value: Any) -> Iterator[TensorHandle]:
    if isinstance(value, (tuple, list, tl.tuple)):
        for item in value:
            yield from _handles(item)
    elif isinstance(value, (tl.tensor, TensorHandle)):
        handle = getattr(value, "handle", value)
        if isinstance(handle, TensorHandle):  # that of a block pointer is not
            yield handle


def _tiles_of(handles: list[TensorHandle]) -> list[_Tile]:
    return [tile for handle in handles if (tile := handle.attr.get("tile"))]


def traced(function: Callable[..., Any], name: str = "") -> Callable[..., Any]:
    """Makes a function one step of the trace, whatever it calls."""

    def step(*args: Any, **options: Any) -> Any:
        trace = _trace
        if trace is None or trace.is_within_step or trace.steps >= _MOST_STEPS:
            return function(*args, **options)
        trace.is_within_step = True
        try:
            result = function(*args, **options)
        finally:
            trace.is_within_step = False
        trace.record(name or function.__name__, (*args, *options.values()), result)
        return result

    return step


@contextmanager
def measuring(kernel: str, multibuffer: bool) -> Iterator[None]:
    """Traces one program, and notes a finding if its tiles do not fit."""
    global _trace
    trace = _trace = _Trace()
    # Only for now, since a step through these would slow the other programs.
    names = [name for name in dir(type(builder)) if name.startswith("create_") and name not in vars(builder)]
    vars(builder).update({name: traced(getattr(builder, name), name) for name in names})
    try:
        yield
    finally:
        _trace = None
        for name in names:
            delattr(builder, name)
    # The operands of tl.dot lie in other memories, and the rest may be shared out between two vector cores.
    if not trace.uses_cube:
        trace.end()
        _judge(kernel, trace, multibuffer)


def _judge(kernel: str, trace: _Trace, multibuffer: bool) -> None:
    capacity = SETTINGS["ub_bytes"]
    remedy = say("Make the tiles smaller, and loop over sub-blocks inside the kernel.")
    largest = max(trace.tiles, key=lambda tile: tile.size, default=None)
    if largest and largest.size > capacity:
        facts = kernel, list(largest.shape), largest.dtype, largest.size // 1024, capacity // 1024
        said = say("%s makes a tile %s of %s, which takes %s KiB, and UB has %s", *facts)
        return note("ub-overflow", Fault(said, remedy, largest.frames))
    live = [tile for tile in trace.fullest() if tile.frames]
    spare = trace.second_buffers() if multibuffer and _total(live) <= capacity else []
    if work.current:
        work.current.tiles = [(tile.frames[0], tile.size) for tile in live + spare]
    if (size := _total(live + spare)) > capacity:
        tiles = say("%s tiles at once", len(live)) if len(live) > 1 else say("a tile")
        if spare:
            tiles = say("%s, and a second buffer for each load in a loop", tiles)
            remedy = say("Make the tiles smaller, or launch it with multibuffer=False.")
        said = say(
            "%s keeps %s: that takes at least %s KiB, and UB has %s", kernel, tiles, size // 1024, capacity // 1024
        )
        note("live-tiles", Fault(said, remedy, (live + spare)[-1].frames))


def install() -> None:
    interpreter.ReduceScanOpInterface.apply = traced(interpreter.ReduceScanOpInterface.apply)
