"""Checks, without importing anything slow, that this Python has a suitable Triton and that the given modules parse.

It prints an outcome.Diagnosis if not.
"""

import json
import sys
from importlib import metadata
from pathlib import Path
from typing import Any, Optional

from .message import say

_OLDEST = (3, 6)
_INSTALL = say("Install upstream Triton 3.6 or later there (it needs no GPU), or name another Python with --python.")


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ""


def _problem(modules: list[str]) -> Optional[dict[str, Any]]:
    for module in modules:
        try:
            compile(Path(module).read_bytes(), module, "exec", dont_inherit=True)
        except SyntaxError as error:
            message = f"SyntaxError: {error.msg}"
            remedy = say("Correct the module.")
            return {"message": message, "path": module, "line": error.lineno, "remedy": remedy, "fault": "change"}
    version = _version("triton")
    if _version("triton-ascend"):
        lack = say("%s has triton-ascend, whose modules replace those of upstream Triton", sys.executable)
    elif not version:
        lack = say("%s has no Triton", sys.executable)
    elif tuple(int(part) for part in version.split(".")[:2]) < _OLDEST:
        lack = say("%s has Triton %s", sys.executable, version)
    else:
        return None
    return {"message": lack, "remedy": _INSTALL, "fault": "runner"}


def main(modules: list[str]) -> None:
    print(json.dumps(_problem(modules)))
