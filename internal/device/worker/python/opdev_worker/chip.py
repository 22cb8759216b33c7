"""Guards against what torch_npu does without a word: it drops launches, reuses memory and falls back to CANN."""

from __future__ import annotations

import itertools
import os

import torch

from .message import say
from .problems import Failure, Problem

_MIB = 1 << 20
# The allocator adds this to each request, and serves those of up to 1 MiB from a pool of their own.
_PADDING = 32
_SMALL_BLOCK = _MIB - _PADDING
_SMALL_RESERVE = 8
# Room for a call's copies of its inputs, in a wider dtype too, and for its workspace.
_RESERVE_FACTOR, _LEAST_RESERVE = 4, 16 * _MIB

_probes = itertools.count(1)


def computes() -> bool:
    """After a failed launch torch_npu raises once, and then drops every launch. Copies go on working."""
    number = next(_probes)  # a new one each time, so that no earlier sum can be read in its place
    values = torch.tensor([number], dtype=torch.float32, device="cpu").to("npu")
    total = values + values
    torch.npu.synchronize()
    return bool(total.cpu().item() == 2 * number)


def require_working() -> None:
    if not computes():
        said = say("a launch failed and its exception was caught; torch_npu now drops every launch of this process")
        raise Failure(said, say("Let the exception through, and mend the launch that it names."))


def poison(output_sizes: list[int]) -> None:
    """Fills all the memory that the allocator can hand out, since a request gets whichever free block fits it best."""
    torch.npu.empty_cache()
    in_use = sum(size for size, _, free in _blocks() if not free)
    held = [_filled(_SMALL_BLOCK) for _ in range(_SMALL_RESERVE)]
    try:
        held.append(_filled(_LEAST_RESERVE + _RESERVE_FACTOR * (in_use + sum(output_sizes))))
    except RuntimeError:  # the case takes most of the device's memory
        held += [_filled(size) for size in output_sizes]
    rest = []
    for size, small, free in _blocks():
        if free:
            rest += [min(_MIB, size - start) for start in range(0, size, _MIB)] if small else [size]
    held += [_filled(size - _PADDING) for size in sorted(rest, reverse=True)]
    torch.npu.synchronize()


def _blocks() -> list[tuple[int, bool, bool]]:
    """Returns the size of each of the allocator's blocks, whether it is in the small pool, and whether it is free."""
    return [
        (block["size"], segment["segment_type"] == "small", block["state"] == "inactive")
        for segment in torch.npu.memory_snapshot()
        for block in segment["blocks"]
    ]


def _filled(size: int) -> torch.Tensor:
    return torch.full([size], 0xFF, dtype=torch.uint8, device="npu")


def require_first(packages: list[str]) -> None:
    """Raises if what was imported has put another install of one of the build's custom packages before it."""
    own = {os.path.realpath(package) for package in packages}
    pending = {os.path.basename(package) for package in own}
    for entry in filter(None, os.environ.get("ASCEND_CUSTOM_OPP_PATH", "").split(":")):
        folder = os.path.realpath(entry)
        if os.path.basename(folder) in pending and folder not in own:
            raise Problem(
                say(
                    "the library puts %s in front of the package that the build made, in ASCEND_CUSTOM_OPP_PATH", entry
                ),
                say("Have it name a folder inside its own Python package, or leave the variable as it is."),
            )
        pending.discard(os.path.basename(folder))


def require_loaded(libraries: list[str]) -> None:
    """Raises unless the process has one of the shared libraries that the build made."""
    with open("/proc/self/maps", "rb") as maps:
        mapped = {os.fsdecode(line.rstrip(b"\n").split(maxsplit=5)[-1]) for line in maps}
    if mapped.isdisjoint(map(os.path.realpath, libraries)):
        names = ", ".join(sorted(set(map(os.path.basename, libraries)))[:4])
        raise Problem(
            say("the call has loaded none of what the build made (%s), so another copy or CANN did the work", names),
            say("Load the operator from the build's artifact, not an installed copy, and check the build's `imports`."),
        )
