"""Counts what a launch loads, stores and multiplies. The rest of its work is the compiler's to decide."""

import functools
import math
import os
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Callable, Optional, Union

import numpy as np
from opdev_worker.message import Message
from triton.runtime.interpreter import InterpreterBuilder, TensorHandle

from .faults import SETTINGS, is_in_repository

# A call with more launches is not counted.
_MOST_LAUNCHES = 256
_SPAN, _FRACTAL_SIDE, _BLOCK = 512, 16, 32

_Place = tuple[str, int]
_is_own = functools.cache(is_in_repository)


@dataclass
class _Tally:
    calls: int = 0
    amount: int = 0
    pieces: int = 0
    spans: int = 0

    def add(self, calls: int, amount: int, pieces: int, spans: int) -> None:
        self.calls += calls
        self.amount += amount
        self.pieces += pieces
        self.spans += spans


@dataclass
class _Line:
    tally: _Tally = field(default_factory=_Tally)
    again: int = 0
    since: int = 0
    regular: int = 0
    last_end: int = 0
    last_step: int = 0


@dataclass
class _Ranges:
    """The bytes that were read, or written, as offsets. Those of one access are a number or an array."""

    total: int = 0
    begins: list[Any] = field(default_factory=list)
    ends: list[Any] = field(default_factory=list)

    def distinct(self) -> int:
        if not self.begins:
            return 0
        begins, ends = np.sort(np.hstack(self.begins)), np.sort(np.hstack(self.ends))
        return int(ends[-1] - begins[0] - np.maximum(begins[1:] - ends[:-1], 0).sum())


@dataclass
class _Tensor:
    name: Union[Message, str]
    number: int
    stored_first: bool
    read: _Ranges = field(default_factory=_Ranges)
    written: _Ranges = field(default_factory=_Ranges)


class Launch:
    """As JSON, it is worker.Launch in Go."""

    def __init__(self, programs: int, multibuffer: bool) -> None:
        self._programs, self._multibuffer, self._place = programs, multibuffer, _here()
        self._cores: list[dict[str, _Tally]] = [defaultdict(_Tally) for _ in range(SETTINGS["vector_cores"])]
        self._lines: dict[tuple[_Place, str, int], _Line] = defaultdict(_Line)
        self._tensors: dict[int, _Tensor] = {}
        self._begun = self._loaded = 0
        # For each load of the running program, the bytes that it had loaded before.
        self._loads: dict[tuple[int, int, int], int] = {}
        self.tiles: list[tuple[_Place, int]] = []

    def begin_program(self) -> None:
        self._core = self._cores[self._begun % len(self._cores)]
        self._begun += 1
        self._loads.clear()

    def access(self, name: Union[Message, str], start: int, addresses: np.ndarray, size: int, pipe: str) -> None:
        """Takes the elements that one load or store reaches in the storage at `start`."""
        if start not in self._tensors:
            self._tensors[start] = _Tensor(name, len(self._tensors) + 1, pipe == "MTE3")
        tensor = self._tensors[start]
        first, last = addresses.item(0) - start, addresses.item(-1) - start
        amount = addresses.size * size
        begins: Any = first
        ends: Any = last + size
        if ends - begins == amount:
            pieces, spans = 1, last // _SPAN - first // _SPAN + 1
        else:
            begins, ends = _unbroken(addresses.ravel() - start, size)
            amount, pieces = int((ends - begins).sum()), len(begins)
            spans = int(((ends - 1) // _SPAN - begins // _SPAN).sum()) + pieces
        ranges = tensor.read if pipe == "MTE2" else tensor.written
        ranges.total += amount
        ranges.begins.append(begins)
        ranges.ends.append(ends)
        line = self._add("S" if addresses.size == 1 else pipe, tensor.number, amount, pieces, spans)
        step = last - line.last_end
        line.regular += step != 0 and step in (line.last_step, amount)
        line.last_end, line.last_step = last, step
        if pipe == "MTE2":
            key = start + first, last, amount
            if key in self._loads:
                line.again += amount
                line.since += amount * (self._loaded - self._loads[key]) // 1024
            self._loads[key] = self._loaded
            self._loaded += amount

    def multiply(self, a: np.ndarray, b: np.ndarray) -> None:
        *batch, m, k = a.shape
        sides = math.ceil(m / _FRACTAL_SIDE) * math.ceil(b.shape[-1] / _FRACTAL_SIDE)
        self._add("M", 0, math.prod(batch) * sides * math.ceil(k * a.itemsize / _BLOCK), 0, 0)

    def _add(self, pipe: str, tensor: int, amount: int, pieces: int, spans: int) -> _Line:
        line = self._lines[_here(), pipe, tensor]
        line.tally.add(1, amount, pieces, spans)
        self._core[pipe].add(1, amount, pieces, spans)
        return line

    def counts(self) -> dict[str, Any]:
        is_cube = any("M" in core for core in self._cores)
        cores: list[dict[str, _Tally]] = [
            defaultdict(_Tally)
            for _ in range(min(self._programs, SETTINGS["cube_cores" if is_cube else "vector_cores"]))
        ]
        for number, core in enumerate(self._cores):
            for pipe, tally in core.items():
                cores[number % len(cores)][pipe].add(**vars(tally))
        starts = np.cumsum([0, *(size for _, size in self.tiles)]).tolist()
        return {
            "blocks": self._programs,
            "triton": {"place": _spelt(self._place), "multibuffer": self._multibuffer},
            "cores": [{"cube": is_cube, "pipes": {pipe: vars(t) for pipe, t in core.items()}} for core in cores],
            "lines": [
                {**vars(line), "tally": vars(line.tally), "place": _spelt(place), "pipe": pipe, "tensor": tensor}
                for (place, pipe, tensor), line in self._lines.items()
            ],
            "tensors": [
                {
                    "name": tensor.name,
                    "stored_first": tensor.stored_first,
                    "read": tensor.read.total,
                    "written": tensor.written.total,
                    "distinct_read": tensor.read.distinct(),
                    "distinct_written": tensor.written.distinct(),
                }
                for tensor in self._tensors.values()
            ],
            "ub": starts[-1],
            "buffers": [
                {"place": {"path": path, "line": line}, "start": start, "bytes": size}
                for start, ((path, line), size) in zip(starts, self.tiles)
            ],
        }


def _unbroken(offsets: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns where each unbroken range of some elements begins, and where it ends."""
    offsets.sort()
    breaks = np.flatnonzero(offsets[1:] - offsets[:-1] > size)
    return np.append(offsets[0], offsets[breaks + 1]), np.append(offsets[breaks], offsets[-1]) + size


def _here() -> _Place:
    frame: Optional[FrameType] = sys._getframe(2)
    while frame and not _is_own(frame.f_code.co_filename):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else (SETTINGS["tree"], 0)


def _spelt(place: _Place) -> dict[str, Any]:
    return {"path": os.path.relpath(place[0], SETTINGS["tree"]), "line": place[1]}


# The launch that is being counted, if any.
current: Optional[Launch] = None
_counted: list[dict[str, Any]] = []
_launches_left = -1


def begin_call(counts: bool) -> list[dict[str, Any]]:
    """Returns where the counts of the call's launches go."""
    global _counted, _launches_left
    _counted, _launches_left = [], _MOST_LAUNCHES if counts else -1
    return _counted


def begin_launch(programs: int, multibuffer: bool) -> None:
    global current, _launches_left
    _launches_left -= 1
    current = Launch(programs, multibuffer) if _launches_left >= 0 and programs > 0 else None
    if _launches_left < 0:
        _counted.clear()


def end_launch() -> None:
    if current:
        _counted.append(current.counts())


def _counting(dot: Callable[..., TensorHandle]) -> Callable[..., TensorHandle]:
    @functools.wraps(dot)
    def run(self: InterpreterBuilder, a: TensorHandle, b: TensorHandle, *rest: Any) -> TensorHandle:
        if current:
            current.multiply(a.data, b.data)
        return dot(self, a, b, *rest)

    return run


def install() -> None:
    InterpreterBuilder.create_dot = _counting(InterpreterBuilder.create_dot)
