"""Runs each call of an AscendC operator under the host runtime, and turns its faults into exceptions."""

import ctypes
import functools
import itertools
import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Callable

import torch
import torch_npu
from opdev_worker.message import Message, say
from opdev_worker.problems import Problem

_SETTINGS = json.loads(os.environ["OPDEV_CPU_BRIDGE"])
# Bytes that a kernel left undefined hold the poison. A result that changes with it depends on them.
_POISON, _OTHER_POISON = 0xFF, 0x5A
_BASE_SECONDS = 20.0
# Once a kernel has hung the operator has failed, and the other cases should not take long to say so.
_SECONDS_AFTER_HANG = 1.0
_SIZES = ("CubeCores", "VectorCores", "UB", "L1", "L0A", "L0B", "L0C")


class _Chip(ctypes.Structure):
    _fields_ = [("SoC", ctypes.c_char * 32), ("Family", ctypes.c_char * 8), *((n, ctypes.c_uint64) for n in _SIZES)]


class _Fault(ctypes.Structure):
    _fields_ = [
        ("kind", ctypes.c_char_p),
        *((name, ctypes.c_char * size) for name, size in (("message", 2048), ("remedy", 2048), ("file", 512))),
        ("line", ctypes.c_uint32),
        ("core", ctypes.c_int32),
    ]


class KernelFault(Problem, RuntimeError):
    """What the emulator found wrong with a kernel, or could not do for it."""

    def __init__(self, fault: _Fault) -> None:
        self.kind, file = fault.kind.decode(), fault.file.decode(errors="replace")
        message, remedy = (
            json.loads(said.decode(errors="replace"), object_hook=Message) for said in (fault.message, fault.remedy)
        )
        self.opdev_status = "unsupported" if self.kind == "unsupported" else "fail"
        if self.opdev_status == "fail":
            on_core = say("%s on core %s", self.kind, fault.core)
            message = say("%s: %s", on_core if fault.core >= 0 else self.kind, message)
        # The operator's own files were compiled under their paths in the repository.
        path = os.path.normpath(file) if file and not os.path.isabs(file) else ""
        super().__init__(message, remedy, path=path, line=fault.line if path else 0)


def _load_runtime() -> ctypes.CDLL:
    runtime = ctypes.CDLL(_SETTINGS["runtime"])
    runtime.opdev_begin_call.argtypes = [ctypes.c_uint8, ctypes.c_double, ctypes.c_double]
    runtime.opdev_borrow.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    runtime.opdev_suppress_launches.argtypes = [ctypes.c_bool]
    runtime.opdev_launched.argtypes = [ctypes.c_size_t, ctypes.c_void_p]
    runtime.opdev_launched.restype = ctypes.c_char_p
    runtime.opdev_undefined.argtypes = [ctypes.c_void_p]
    runtime.opdev_fault.restype = runtime.opdev_undefined.restype = ctypes.POINTER(_Fault)
    chip = torch_npu.CHIP
    runtime.opdev_configure(ctypes.byref(_Chip(chip["SoC"].encode(), chip["Family"].encode(), *map(chip.get, _SIZES))))
    return runtime


_runtime = _load_runtime()
_max_seconds = float(_SETTINGS["max_seconds"])
_load_library = torch.ops.load_library
_launches: list[str] = []


def _load_own_library(path: Any) -> None:
    """The repository's Python package would load the library that was built for the chip."""
    if path == _SETTINGS["library"]:
        _load_library(path)


torch.ops.load_library = _load_own_library


def begin_launches(*, suppressed: bool) -> list[str]:
    """Returns the list to which the next call adds the symbols of its kernels."""
    _runtime.opdev_suppress_launches(suppressed)
    _launches.clear()
    return _launches


@functools.cache
def _symbols(library: bytes) -> dict[int, str]:
    """The loader does not know the name of a kernel that is static, or in a namespace without a name."""
    listing = subprocess.run([b"nm", b"--defined-only", library], capture_output=True, text=True, check=True).stdout
    return {int(fields[0], 16): fields[-1] for fields in map(str.split, listing.splitlines())}


def _launched() -> Iterator[str]:
    address = ctypes.c_uint64()
    for index in itertools.count():
        if not (library := _runtime.opdev_launched(index, ctypes.byref(address))):
            return
        yield _symbols(library)[address.value]


def _tensors(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _tensors(item)


def _bytes(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.detach().clone(memory_format=torch.contiguous_format).view(-1).view(torch.uint8)


@contextmanager
def _called(function: Callable[..., Any], args: Sequence[Any], poison: int) -> Iterator[Any]:
    """Yields the function's result while the runtime still knows the call's allocations."""
    global _max_seconds
    _runtime.opdev_begin_call(poison, _BASE_SECONDS, _max_seconds)
    try:
        for tensor in _tensors(args):
            _runtime.opdev_borrow(tensor.untyped_storage().data_ptr(), tensor.untyped_storage().nbytes())
        try:
            with torch_npu.on_cpu():
                result = function(*args)
        finally:
            # A fault explains whatever the host raised after it, and counts even if the host went on.
            if found := _runtime.opdev_fault():
                fault = KernelFault(found.contents)
                if fault.kind == "hang":
                    _max_seconds = min(_max_seconds, _SECONDS_AFTER_HANG)
                raise fault from None
        _launches[:] = _launched()
        yield result
    finally:
        _runtime.opdev_end_call()


def call(function: Callable[..., Any], args: Sequence[Any]) -> Any:
    """Returns function(*args), or raises KernelFault."""
    saved = [(tensor.untyped_storage(), tensor.untyped_storage().clone()) for tensor in _tensors(args)]
    random_state = torch.get_rng_state()
    with _called(function, args, _POISON) as result:
        if not _runtime.opdev_undefined(None):
            return result

    # Undefined bytes are no fault in a workspace, or in padding that the host cuts off.
    first = [_bytes(tensor) for tensor in _tensors((result, args))]
    for storage, contents in saved:
        if storage.nbytes() == contents.nbytes():  # else it is an output that the operator has resized
            storage.copy_(contents)
    torch.set_rng_state(random_state)
    with _called(function, args, _OTHER_POISON) as result:
        for before, tensor in zip(first, _tensors((result, args))):
            if not torch.equal(before, _bytes(tensor)) and (found := _runtime.opdev_undefined(tensor.data_ptr())):
                raise KernelFault(found.contents)
    return result
