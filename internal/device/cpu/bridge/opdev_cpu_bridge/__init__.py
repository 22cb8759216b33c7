"""Runs each call of an AscendC operator under the host runtime, and turns its faults into exceptions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import torch_npu
from opdev_worker.inputs import tensors_in
from opdev_worker.message import say
from opdev_worker.problems import describe

from . import binding, opdef, reach, runtime
from .interception import interception
from .opdef import run as run_opdef
from .runtime import SETTINGS, KernelFault

__all__ = ["begin_call", "begin_tests", "binding", "call", "reached", "run_opdef", "testing", "tile_opdef"]

# Bytes that a kernel left undefined hold the poison. A result that changes with it depends on them.
_POISON, _OTHER_POISON = 0xFF, 0x5A
_BASE_SECONDS = 20.0
# Once a kernel has hung the operator has failed, and the other cases should not take long to say so.
_SECONDS_AFTER_HANG = 1.0

_max_seconds = float(SETTINGS["max_seconds"])
_load_library = torch.ops.load_library
_seen: dict[str, list[Any]] = {}


def _load_own_library(path: Any) -> None:
    """The repository's Python package would load the library that was built for the chip."""
    if path == SETTINGS["library"]:
        _load_library(path)


torch.ops.load_library = _load_own_library


def begin_call(*, idle: bool, waits: bool, counts: bool = False) -> dict[str, list[Any]]:
    """Returns where the next call puts its kernels, findings and work. An idle call's launches do nothing."""
    runtime.library.opdev_suppress_launches(idle)
    runtime.library.opdev_count_work(counts)
    opdef.kernels.waits = waits
    _seen.update(kernels=[], findings=[], work=[])
    reach.begin()
    return _seen


reached = reach.end


def call(function: Callable[..., Any], args: Sequence[Any]) -> Any:
    """Returns function(*args), or raises KernelFault."""
    restore = _saved(args)
    try:
        return _checked(function, args, restore, keeps_buffers=False)
    except KernelFault as fault:
        if fault.opdev_kind != "uninitialised":
            raise
        first = fault
    # On the chip a buffer that is allocated again still holds what it did.
    restore()
    try:
        result = _checked(function, args, restore, keeps_buffers=True)
    except KernelFault:
        raise first from None
    stale = {
        "kind": "stale-buffer",
        "message": say("this reads what a buffer held before AllocTensor gave it out again"),
    }
    remedy = say("fill the buffer first, or keep what must last in a TBuf")
    _seen.setdefault("findings", []).append({**describe(first, []), **stale, "remedy": remedy})
    return result


def begin_tests() -> None:
    """From now on the process runs tests, which make their own tensors and calls."""

    def watched(function: Callable[..., Any], args: Sequence[Any]) -> tuple[Any, dict[str, list[Any]]]:
        seen = begin_call(idle=False, waits=True)
        return call(function, args), seen

    torch_npu.on_cpu().__enter__()
    torch_npu.placement.begin()
    interception.begin(watched)


testing = interception.testing


def tile_opdef(*call: Any) -> dict[str, Any]:
    """Does what run_opdef does, up to the launch."""
    reach.begin()
    runtime.library.opdev_begin_call(_POISON, False, _BASE_SECONDS, _max_seconds)
    try:
        return opdef.run(*call, launches=False)
    finally:
        runtime.library.opdev_end_call()


def _saved(args: Sequence[Any]) -> Callable[[], None]:
    """Returns a function that undoes what a call has done."""
    saved = [(tensor.untyped_storage(), tensor.untyped_storage().clone()) for tensor in tensors_in(args)]
    random_state = torch.get_rng_state()

    def restore() -> None:
        for storage, contents in saved:
            if storage.nbytes() == contents.nbytes():  # else it is an output that the operator has resized
                storage.copy_(contents)
        torch.set_rng_state(random_state)

    return restore


def _checked(
    function: Callable[..., Any], args: Sequence[Any], restore: Callable[[], None], keeps_buffers: bool
) -> Any:
    with _called(function, args, _POISON, keeps_buffers) as result:
        if not runtime.library.opdev_undefined(None):
            return result

    # Undefined bytes are no fault in a workspace, or in padding that the host cuts off.
    first = [_bytes(tensor) for tensor in tensors_in((result, args))]
    restore()
    with _called(function, args, _OTHER_POISON, keeps_buffers) as result:
        for before, tensor in zip(first, tensors_in((result, args))):
            if not torch.equal(before, _bytes(tensor)) and (
                found := runtime.library.opdev_undefined(tensor.data_ptr())
            ):
                raise KernelFault(found.contents)
    return result


def _bytes(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.detach().clone(memory_format=torch.contiguous_format).view(-1).view(torch.uint8)


@contextmanager
def _called(function: Callable[..., Any], args: Sequence[Any], poison: int, keeps_buffers: bool) -> Iterator[Any]:
    """Yields the function's result while the runtime still knows the call's allocations."""
    global _max_seconds
    runtime.library.opdev_begin_call(poison, keeps_buffers, _BASE_SECONDS, _max_seconds)
    try:
        for tensor in tensors_in(args):
            runtime.library.opdev_borrow(tensor.untyped_storage().data_ptr(), tensor.untyped_storage().nbytes())
        try:
            with torch_npu.on_cpu():
                result = function(*args)
        finally:
            # A fault explains whatever the host raised after it, and counts even if the host went on.
            opdef.raise_if_stopped()
            runtime.raise_if_faulted()
        findings = [{**describe(found, []), "message": found.said} for found in runtime.findings()]
        _seen.update(kernels=list(runtime.launched()), findings=findings, work=runtime.work())
        yield result
    except KernelFault as fault:
        if fault.opdev_kind == "hang":
            _max_seconds = min(_max_seconds, _SECONDS_AFTER_HANG)
        raise
    finally:
        runtime.library.opdev_end_call()
