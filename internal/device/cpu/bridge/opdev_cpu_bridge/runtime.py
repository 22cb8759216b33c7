"""The host runtime's library, and its faults as exceptions."""

from __future__ import annotations

import ctypes
import functools
import itertools
import json
import os
import subprocess
from collections.abc import Iterator
from typing import Any

import torch_npu
from opdev_worker.message import Message, say
from opdev_worker.problems import Problem

SETTINGS = json.loads(os.environ["OPDEV_CPU_BRIDGE"])

_SIZES = ("CubeCores", "VectorCores", "UB", "L1", "L0A", "L0B", "L0C")


class _Chip(ctypes.Structure):
    _fields_ = [("SoC", ctypes.c_char * 32), ("Family", ctypes.c_char * 8), *((n, ctypes.c_uint64) for n in _SIZES)]


class _Fault(ctypes.Structure):
    _fields_ = [
        ("kind", ctypes.c_char_p),
        *((name, ctypes.c_char * size) for name, size in (("message", 2048), ("remedy", 2048), ("file", 512))),
        ("line", ctypes.c_uint32),
        ("core", ctypes.c_int32),
        ("on_cube_core", ctypes.c_bool),
    ]


class KernelFault(Problem, RuntimeError):
    """What the emulator found wrong with an operator, or could not do for it."""

    def __init__(self, fault: _Fault) -> None:
        self.opdev_kind, file = fault.kind.decode(), fault.file.decode(errors="replace")
        self.said, remedy = (
            json.loads(said.decode(errors="replace"), object_hook=Message) for said in (fault.message, fault.remedy)
        )
        self.opdev_status = "unsupported" if self.opdev_kind == "unsupported" else "fail"
        message = self.said
        if self.opdev_kind not in ("unsupported", "refusal"):
            on_core = say("%s on core %s", self.opdev_kind, fault.core)
            if fault.on_cube_core:
                on_core = say("%s on Cube core %s", self.opdev_kind, fault.core)
            message = say("%s: %s", on_core if fault.core >= 0 else self.opdev_kind, message)
        # The operator's own files were compiled under their paths in the repository.
        path = os.path.normpath(file) if file and not os.path.isabs(file) else ""
        super().__init__(message, remedy, path=path, line=fault.line if path else 0)


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(SETTINGS["runtime"])
    loaded.opdev_begin_call.argtypes = [ctypes.c_uint8, ctypes.c_bool, ctypes.c_double, ctypes.c_double]
    loaded.opdev_borrow.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    loaded.opdev_suppress_launches.argtypes = [ctypes.c_bool]
    loaded.opdev_count_work.argtypes = [ctypes.c_bool]
    loaded.opdev_counted_work.restype = ctypes.c_char_p
    loaded.opdev_launched.argtypes = [ctypes.c_size_t, ctypes.c_void_p]
    loaded.opdev_launched.restype = ctypes.c_char_p
    loaded.opdev_undefined.argtypes = [ctypes.c_void_p]
    loaded.opdev_finding.argtypes = [ctypes.c_size_t]
    loaded.opdev_fault.restype = loaded.opdev_finding.restype = loaded.opdev_undefined.restype = ctypes.POINTER(_Fault)
    chip = torch_npu.CHIP
    loaded.opdev_configure(ctypes.byref(_Chip(chip["SoC"].encode(), chip["Family"].encode(), *map(chip.get, _SIZES))))
    return loaded


library = _load()


def raise_if_faulted() -> None:
    if found := library.opdev_fault():
        raise KernelFault(found.contents) from None


def findings() -> Iterator[KernelFault]:
    """Yields the faults after which the call went on."""
    for found in itertools.takewhile(bool, map(library.opdev_finding, itertools.count())):
        yield KernelFault(found.contents)


def work() -> list[Any]:
    """Returns the counts of each launch of the call."""
    return json.loads(library.opdev_counted_work().decode(errors="replace"))


def launched() -> Iterator[str]:
    """Yields the symbols of the kernels that the call ran."""
    address = ctypes.c_uint64()
    for index in itertools.count():
        if not (path := library.opdev_launched(index, ctypes.byref(address))):
            return
        yield _symbols(path)[address.value]


@functools.cache
def _symbols(path: bytes) -> dict[int, str]:
    """The loader does not know the name of a kernel that is static, or in a namespace without a name."""
    listing = subprocess.run([b"nm", b"--defined-only", path], capture_output=True, text=True, check=True).stdout
    return {int(fields[0], 16): fields[-1] for fields in map(str.split, listing.splitlines())}
