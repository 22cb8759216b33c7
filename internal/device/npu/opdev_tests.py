"""Loads a built operator for its own tests.

As a pytest plugin it also notes what became of each test, since a conftest.py can set any outcome and exit status.
As a program it runs the script of its first argument under the file name of its second.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import json
import os
import sys
from collections.abc import Callable, Generator
from typing import Any

from opdev_worker import chip, problems

SETTINGS = json.loads(os.environ["OPDEV_TESTS"])

# What was seen of a test before any other plugin could change it, where that is no pass.
_seen: dict[str, str] = {}


def load() -> None:
    # The working folder, which Python puts first, may hold the sources of the package that was built.
    sys.path[:0] = SETTINGS["python_path"] or []
    torch = importlib.import_module("torch")
    importlib.import_module("torch_npu")
    for library in SETTINGS["libraries"] or []:
        torch.ops.load_library(library)
    for module in SETTINGS["imports"] or []:
        importlib.import_module(module)
    require(chip.require_first, SETTINGS["packages"] or [])


def note(word: str, *tests: str) -> None:
    with open(SETTINGS["record"], "a", encoding="utf-8", errors="replace") as record:
        record.writelines(f"{word} {' '.join(test.splitlines())}\n" for test in tests or [""])


def require(guard: Callable[..., None], *args: Any) -> None:
    try:
        guard(*args)
    except problems.Problem as problem:
        note("problem", json.dumps(problems.describe(problem, [])))
        raise


def innermost_wrapper(hook: Callable[..., Any]) -> Callable[..., Any]:
    """Does what pytest.hookimpl would, since a README's example runs without pytest."""
    vars(hook)["pytest_impl"] = {"hookwrapper": True, "trylast": True}
    return hook


def pytest_sessionstart() -> None:
    note("session")


def pytest_sessionfinish() -> None:
    note("finished")


def pytest_itemcollected(item: Any) -> None:
    note("collected", item.nodeid)


def pytest_collection_finish(session: Any) -> None:
    if session.items:
        note("selected", *(item.nodeid for item in session.items))


def pytest_collectreport(report: Any) -> None:
    if not report.passed:
        note(report.outcome, report.nodeid)


@innermost_wrapper
def pytest_runtest_call(item: Any) -> Generator[None, Any, None]:
    _seen.pop(item.nodeid, None)  # of an earlier attempt
    works = device_works()
    if (yield).excinfo:
        _seen[item.nodeid] = "overruled"
    elif not works:
        _seen[item.nodeid] = "dead-device"


def device_works() -> bool:
    try:
        # Opening the device here would break a test that forks.
        return not sys.modules["torch"].npu.is_initialized() or chip.computes()
    except RuntimeError:
        return False


@innermost_wrapper
def pytest_pyfunc_call(pyfuncitem: Any) -> Generator[None, Any, None]:
    test, name = pyfuncitem.obj, pyfuncitem.nodeid

    @functools.wraps(test)
    def watched(*args: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        _seen[name] = "overruled"
        returned = test(*args, **keywords)
        del _seen[name]
        return returned

    # A coroutine is left to the plugin that runs it.
    if not inspect.iscoroutinefunction(test):
        _seen[name], pyfuncitem.obj = "not-called", watched
    yield
    pyfuncitem.obj = test


def pytest_runtest_logreport(report: Any) -> None:
    if hasattr(report, "wasxfail") and not report.failed:
        note("xfail", report.nodeid)
    elif not report.passed:
        note(report.outcome, report.nodeid)
    elif report.when == "call" and not hasattr(report, "context"):  # only a subtest's has a context
        note(_seen.get(report.nodeid, "passed"), report.nodeid)


load()
if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as script:
        code = compile(script.read(), sys.argv[2], "exec")
    sys.argv = sys.argv[2:]
    exec(code, {"__name__": "__main__", "__file__": sys.argv[0]})
    # Launches are asynchronous, so a kernel's exception has not shown yet.
    if sys.modules["torch"].npu.is_initialized():
        require(chip.require_working)
