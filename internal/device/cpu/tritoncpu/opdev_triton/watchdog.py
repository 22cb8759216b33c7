"""Stops a kernel that does not end, while it can still be said where."""

import os
import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Optional

from opdev_worker.message import say

from . import rewrite
from .arithmetic import builder
from .faults import SETTINGS, Fault, Unsupported

_TICK = 0.25
_WHILE_SECONDS = 20.0
# Once a kernel has hung the operator has failed, and the other cases should not take long to say so.
_SECONDS_AFTER_HANG = 1.0


class Watchdog:
    """A program's own time is that of the processor, so that a busy machine is not taken for a loop."""

    def __init__(self) -> None:
        # What it stopped the launch with; numpy may put an error of its own in place of a signal handler's.
        self.verdict: Optional[Exception] = None
        self._has_hung = False
        self._deadline = self._call_start = 0.0
        self._program_start: Optional[float] = None

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._deadline, self._call_start = time.monotonic() + SETTINGS["max_seconds"], time.thread_time()
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def begin_program(self) -> None:
        self._program_start = time.thread_time()

    def end_launch(self) -> None:
        self._program_start = self.verdict = None

    def _tick(self, _: int, frame: Optional[FrameType]) -> None:
        if self._program_start is None:
            return
        now, is_late = time.thread_time(), time.monotonic() > self._deadline
        spent = now - self._program_start
        places = [(outer.f_code.co_filename, line) for outer, line in traceback.walk_stack(frame)]
        loops = [loop for file, line in places for loop in rewrite.whiles if loop.file == file and line in loop.lines]
        limit = _SECONDS_AFTER_HANG if self._has_hung else _WHILE_SECONDS
        if loops and (spent > limit or (is_late and spent > 0.5 * (now - self._call_start))):
            self.verdict = self._hang(loops)
        elif is_late:
            said = say("this case is too large for Triton's interpreter within precision.case_timeout")
            self.verdict = Unsupported(said)
        if self.verdict:
            raise self.verdict

    def _hang(self, loops: list[rewrite.While]) -> Exception:
        if any(loop.waits for loop in loops) and max(builder.grid_dim) > 1:
            return Unsupported(say("a program that waits for another cannot run here, where they run in turn"))
        self._has_hung = True
        fault = Fault(
            say("endless loop: program %s has not ended", builder.grid_idx),
            say("Check this loop's condition and bounds. If it only needs longer, raise precision.case_timeout."),
        )
        outermost = max(loops, key=lambda loop: len(loop.lines))
        fault.opdev_path, fault.opdev_line = os.path.relpath(outermost.file, SETTINGS["tree"]), outermost.lines.start
        return fault


watchdog = Watchdog()
