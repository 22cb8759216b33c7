"""Loads a built operator for its own tests.

As a pytest plugin it also notes each outcome, since pytest exits with 0 when every test is skipped.
As a program it runs the script of its first argument under the file name of its second.
"""

import importlib
import json
import os
import sys
from typing import Any

SETTINGS = json.loads(os.environ["OPDEV_TESTS"])


def load() -> None:
    # The working folder, which Python puts first, may hold the sources of the package that was built.
    sys.path[:0] = SETTINGS["python_path"] or []
    torch = importlib.import_module("torch")
    importlib.import_module("torch_npu")
    for library in SETTINGS["libraries"] or []:
        torch.ops.load_library(library)
    for module in SETTINGS["imports"] or []:
        importlib.import_module(module)


def note(outcome: str) -> None:
    with open(SETTINGS["record"], "a", encoding="utf-8") as record:
        record.write(outcome + "\n")


def pytest_sessionstart() -> None:
    note("session")


def pytest_sessionfinish() -> None:
    note("finished")


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "call" or report.outcome != "passed":
        note(report.outcome)


load()
if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as script:
        code = compile(script.read(), sys.argv[2], "exec")
    sys.argv = sys.argv[2:]
    exec(code, {"__name__": "__main__", "__file__": sys.argv[0]})
    # Launches are asynchronous, so a kernel's exception has not shown yet.
    sys.modules["torch"].npu.synchronize()
