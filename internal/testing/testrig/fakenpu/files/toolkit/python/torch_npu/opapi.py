"""How an extension finds an aclnn function: in the custom packages that were named when it was loaded, else in CANN."""

from __future__ import annotations

import json
import os
from pathlib import Path

from fake_runner import RUNNER, load


class Lookup:
    def __init__(self) -> None:
        named = os.environ.get("ASCEND_CUSTOM_OPP_PATH", "").split(":")
        self._vendors = [*map(Path, filter(None, named)), *RUNNER.glob("toolkit/opp/vendors/*")]

    def behaviours(self, op_type: str) -> list[str]:
        for vendor in self._vendors:
            library = vendor / "op_api/lib/libcust_opapi.so"
            if library.exists() and op_type in (functions := json.loads(load(library))):
                return functions[op_type]
        return ["native"]
