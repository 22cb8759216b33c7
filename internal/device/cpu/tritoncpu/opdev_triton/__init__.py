"""Runs kernels that were written for triton-ascend in upstream Triton's interpreter."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Callable

os.environ["TRITON_INTERPRET"] = "1"  # Triton reads it while it is imported

import torch  # noqa: E402
import torch_npu  # noqa: E402
from opdev_worker.message import say  # noqa: E402

from . import arithmetic, extensions, faults, host, language, launch, memory, reach, tiles, work  # noqa: E402
from .faults import FailedStaticAssertion, Unsupported  # noqa: E402
from .watchdog import watchdog  # noqa: E402

for _part in (arithmetic, memory, language, extensions, tiles, work, launch, host):
    _part.install()


def begin_call(*, idle: bool, waits: bool, counts: bool = False) -> dict[str, list[Any]]:
    """Returns where the next call puts its kernels, findings and work. Nothing is compiled, so it never waits."""
    launch.launches.finished, launch.launches.suppressed = [], idle
    faults.findings = []
    reach.begin()
    return {"kernels": launch.launches.finished, "findings": faults.findings, "work": work.begin_call(counts)}


reached = reach.end


def call(function: Callable[..., Any], args: Sequence[Any]) -> Any:
    """Returns function(*args), or raises an exception that says what is wrong and where."""
    # In this mode torch.empty fills its memory with NaN, so that an element which no kernel writes shows.
    torch._C._set_deterministic_algorithms(True, warn_only=True)
    launch.launches.error = None
    try:
        with watchdog.timing(), host.SeenAsNpu(), reach.tracing(reach.trace_host):
            result = function(*args)
    except AttributeError as error:
        if "_OpNamespace" in str(error):
            raise Unsupported(say("a native operator (%s) is not emulated on the CPU", error)) from error
        raise
    # A chip would have run that kernel, so what the host did instead says nothing.
    if isinstance(launch.launches.error, Unsupported):
        raise launch.launches.error
    return result


def begin_tests() -> None:
    """From now on the process runs tests, which make their own tensors and calls."""
    torch_npu.placement.begin()


@contextmanager
def testing() -> Iterator[dict[str, list[Any]]]:
    """Yields what one test launches, and what goes wrong in a launch even if the test catches that."""
    seen: dict[str, list[Any]] = {**begin_call(idle=False, waits=True), "faults": []}
    torch._C._set_deterministic_algorithms(True, warn_only=True)
    launch.launches.error = None
    with watchdog.timing(), host.SeenAsNpu():
        yield seen
    # A test may expect that Triton rejects its arguments.
    if launch.launches.error and not isinstance(launch.launches.error, FailedStaticAssertion):
        seen["faults"].append(launch.launches.error)
