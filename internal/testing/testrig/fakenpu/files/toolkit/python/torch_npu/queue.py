"""The task queue. After a launch has failed it raises once, and from then on drops every launch without a word."""

from __future__ import annotations

import types

_queue = types.SimpleNamespace(error="", stopped=False)


def fail(operator: str) -> None:
    _queue.stopped = True
    _queue.error = (
        "The Inner error is reported as above. The process exits for this inner error, "
        f"and the current working operator name is {operator}.\n"
        "[ERROR] 2026-01-01-00:00:00 (PID:1, Device:0, RankID:-1) ERR00100 PTA call acl api failed.\n"
        "EE1001: [PID: 1] 2026-01-01-00:00:00.000.000 The argument is invalid.Reason: blockDim is 0\n"
    )


def drain() -> None:
    error, _queue.error = _queue.error, ""
    if error:
        raise RuntimeError(error)


def accepts() -> bool:
    drain()
    return not _queue.stopped
