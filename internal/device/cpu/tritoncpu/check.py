"""Checks, without importing anything slow, that this Python has a suitable Triton and that the given modules parse.

It prints a result.Diagnosis if not.
"""

import json
import sys
from importlib import metadata
from pathlib import Path
from typing import Any, Optional

_OLDEST = (3, 6)
_INSTALL = "Install upstream Triton 3.6 or later there (it needs no GPU), or name another Python with --python."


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
            remedy = "Correct the module."
            return {"message": message, "path": module, "line": error.lineno, "remedy": remedy, "fault": "change"}
    version = _version("triton")
    if _version("triton-ascend"):
        lack = "has triton-ascend, whose modules replace those of upstream Triton"
    elif not version:
        lack = "has no Triton"
    elif tuple(int(part) for part in version.split(".")[:2]) < _OLDEST:
        lack = f"has Triton {version}"
    else:
        return None
    return {"message": f"{sys.executable} {lack}", "remedy": _INSTALL, "fault": "runner"}


if __name__ == "__main__":
    print(json.dumps(_problem(sys.argv[1:])))
