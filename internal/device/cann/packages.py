"""Prints the versions of Python and of the packages that opdev uses, without importing them."""

import json
import platform
import sys
from importlib import metadata, util


def version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        # A package that was built in place has no metadata.
        return "unknown" if util.find_spec(package) else ""


if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("Python " + platform.python_version())
packages = {name: version(name) for name in ("torch", "torch_npu", "triton-ascend", "pytest")}
print(json.dumps({"version": platform.python_version(), "packages": packages}))
