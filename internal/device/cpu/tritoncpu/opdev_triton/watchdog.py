"""Stops a kernel that does not end, while it can still be said where."""

import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Optional

from . import rewrite
from .arithmetic import builder
from .faults import SETTINGS, Fault, Unsupported

_TICK = 0.25
_WHILE_SECONDS = 20.0
# Once a kernel has hung the operator has failed, and the other cases should not take long to say so.
_SECONDS_AFTER_HANG = 1.0


class Watchdog:
    def __init__(self) -> None:
        self._call_limit = float(SETTINGS["max_seconds"])
        self._program_limit = self._call_limit * 0.9
        self._call_start = 0.0
        self.program_start: Optional[float] = None

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._call_start = time.monotonic()
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _tick(self, _: int, frame: Optional[FrameType]) -> None:
        if self.program_start is None:
            return
        now = time.monotonic()
        places = [(outer.f_code.co_filename, line) for outer, line in traceback.walk_stack(frame)]
        loops = [loop for file, line in places for loop in rewrite.whiles if loop.file == file and line in loop.lines]
        limit = min(self._program_limit, _WHILE_SECONDS) if loops else self._program_limit
        if now - self.program_start > limit:
            self._program_limit = min(self._program_limit, _SECONDS_AFTER_HANG)
            if any(loop.waits for loop in loops) and max(builder.grid_dim) > 1:
                raise Unsupported("a program that waits for another", "cannot run here, where they run in turn")
            fault = Fault(
                f"endless loop: program {builder.grid_idx} has not ended",
                "Check this loop's condition and bounds. If it only needs longer, raise precision.case_timeout.",
            )
            if loops:
                fault.opdev_line = loops[0].lines.start
            raise fault
        if now - self._call_start > self._call_limit:
            raise Unsupported("this case", "is too large for Triton's interpreter within precision.case_timeout")


watchdog = Watchdog()
