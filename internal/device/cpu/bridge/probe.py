"""Prints, as JSON, what compiling against this interpreter's PyTorch takes. With --identify it imports nothing."""

import json
import os
import sys
import sysconfig
from importlib.util import find_spec


def identify() -> dict[str, str]:
    """Returns for each package something that changes when it is installed anew, but not when a CI cache unpacks it."""
    found = {}
    for name in ("torch", "triton"):
        spec = find_spec(name)
        if spec and spec.origin:
            file = os.stat(spec.origin)
            found[name] = f"{spec.origin} {file.st_size} {int(file.st_mtime)} {sys.version}"
    return found


def describe() -> dict[str, object]:
    from importlib import metadata

    import torch

    # conda keeps PyTorch's headers in the environment's own folder.
    tops = [os.path.join(top, "include") for top in (torch.__path__[0], sys.prefix, sys.base_prefix)]
    headers = next((top for top in tops if os.path.exists(os.path.join(top, "ATen", "ATen.h"))), None)
    versions = {
        str(package.metadata["Name"]).replace("_", "-"): package.version for package in metadata.distributions()
    }
    return {
        "torch": torch.__version__,
        "triton": versions.get("triton-ascend") or versions.get("triton", ""),
        "includes": [headers, f"{headers}/torch/csrc/api/include", sysconfig.get_path("include")] if headers else [],
        "libraries": os.path.join(torch.__path__[0], "lib"),
        "cxx11_abi": int(torch.compiled_with_cxx11_abi()),
    }


print("\n" + json.dumps(identify() if "--identify" in sys.argv else describe()))
