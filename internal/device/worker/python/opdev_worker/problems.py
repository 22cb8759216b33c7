"""Turns whatever went wrong into the form of worker.Problem in Go."""

from __future__ import annotations

import os
import traceback
from typing import Any

from .message import Message, english, say, verbatim

_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))


class Problem(Exception):
    """Something that opdev can explain. As it is, it means that the operator could not be checked."""

    opdev_status = "error"
    opdev_remedy: Message | None = None
    # One of worker.Kind in Go, or the kind of a fault.
    opdev_kind = ""

    def __init__(
        self, message: Message, remedy: Message | None = None, *, path: str = "", line: int = 0, code: str = ""
    ) -> None:
        self.opdev_message, self.opdev_remedy = message, remedy or self.opdev_remedy
        self.opdev_path, self.opdev_line, self.code = path, line, code

    def __str__(self) -> str:
        return english(self.opdev_message)


class Failure(Problem):
    """The operator is wrong."""

    opdev_status = "fail"


class Refusal(Failure):
    """The operator's own checks do not take the inputs."""

    opdev_kind = "refusal"


class Unsupported(Problem):
    """Something that says nothing about the operator, since only the CPU device cannot do it."""

    opdev_status, opdev_remedy = "unsupported", say("Run this operator with --device npu.")


def describe(error: BaseException, files: list[str]) -> dict[str, Any]:
    """Describes an exception. One that does not name its place is put at its traceback's last line in the files."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_OWN_FOLDER, "<frozen"))
    ]
    if isinstance(error, OSError) and isinstance(error.__cause__, OSError):
        error = error.__cause__  # PyTorch's own error does not say why a library did not load
    status = getattr(error, "opdev_status", "")
    message = getattr(error, "opdev_message", "") or verbatim(error if status else f"{type(error).__name__}: {error}")
    path, line = getattr(error, "opdev_path", ""), getattr(error, "opdev_line", 0)
    for frame in reversed(frames):
        if not path and frame.filename in files:
            path, line = frame.filename, frame.lineno
    return {
        "status": status or "",
        "kind": getattr(error, "opdev_kind", ""),
        "message": message,
        "path": path or "",
        "line": line or 0,
        "remedy": getattr(error, "opdev_remedy", "") or "",
        "code": error.code if isinstance(error, Problem) else "",
        "traceback": "Traceback (most recent call last):\n" + "".join(traceback.format_list(frames)) if frames else "",
    }


def missing_module(error: BaseException) -> Message | None:
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return None
    if error.name.startswith(("torch_npu.", "torch.npu.")):
        return say("%s is not emulated on the CPU", error.name)
    said = say("this Python has no module %s", error.name)
    return say("%s; install it, or put a stand-in for it in a folder, and name that as shims in .opdev.yml", said)
