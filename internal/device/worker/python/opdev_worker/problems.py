"""Turns whatever went wrong into the form of worker.Problem in Go."""

from __future__ import annotations

import os
import traceback
from typing import Any

_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))
_LONGEST_MESSAGE = 4000


class Problem(Exception):
    """Something that the worker can explain. Its status is "error" (could not check) or "fail"."""

    def __init__(
        self, message: str, remedy: str = "", *, status: str = "error", path: str = "", line: int = 0, code: str = ""
    ) -> None:
        super().__init__(message)
        self.opdev_status = status
        self.opdev_remedy = remedy
        self.opdev_path = path
        self.opdev_line = line
        self.code = code


def describe(error: BaseException, document: str) -> dict[str, Any]:
    """Describes an exception. One that does not name its place is put at the document's last line in its traceback."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_OWN_FOLDER, "<frozen"))
    ]
    status = getattr(error, "opdev_status", "")
    message = (str(error) if status else f"{type(error).__name__}: {error}")[:_LONGEST_MESSAGE]
    path, line = getattr(error, "opdev_path", ""), getattr(error, "opdev_line", 0)
    for frame in reversed(frames):
        if not path and frame.filename == document:
            path, line = document, frame.lineno
    return {
        "status": status or "",
        "message": message,
        "path": path or "",
        "line": line or 0,
        "remedy": getattr(error, "opdev_remedy", "") or "",
        "code": error.code if isinstance(error, Problem) else "",
        "traceback": "Traceback (most recent call last):\n" + "".join(traceback.format_list(frames)) if frames else "",
    }
