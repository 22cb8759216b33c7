"""The example operators, and the ways in which a comment `// fakenpu: BEHAVIOUR` in a kernel makes one misbehave.

At any time: compile-error; wrong; cost=FACTOR; native (a built-in operator does the work); helper (a built-in
kernel of twice the cost follows its own); twice (it launches its kernel two times); cpu-only (it is registered
for the CPU alone); cpu-helper (an operator that the chip lacks follows its kernel); device-0 (it makes a tensor on
"npu:0"); skip-zeros (it makes two copies of its input, then its output, and does not write the zeros of that);
bad-launch (the launch fails for 17 elements); hide-errors (it waits for its launch, and catches what that raises);
small=KERNEL (under 100 elements it launches that kernel, or with `native` a built-in one).
Only under a profiler: crash; exit (with 0); hang; fault (an exception on the core); stale (from the twelfth call of a
shape, the last result is returned again); memo (no launch for inputs that it has seen).
"""

from __future__ import annotations

import collections
import contextlib
import os
import signal
from collections.abc import Callable
from typing import Any

import torch
from fake_runner import recorded

import torch_npu

from . import memory, opapi, queue

_library = torch.library.Library("opdev_examples", "FRAGMENT")


def _swish(x: torch.Tensor, beta: float = 1.0) -> torch.Tensor:
    if not x.is_floating_point():
        raise RuntimeError("swish: x must be float16, bfloat16 or float32")
    return (x.float() * torch.sigmoid(beta * x.float())).to(x.dtype)


def _softmax(x: torch.Tensor) -> torch.Tensor:
    if x.shape[-1] >= 100_000:
        raise RuntimeError("softmax: a row does not fit in UB")
    return torch.softmax(x.float(), dim=-1).to(x.dtype)


def _gram(x: torch.Tensor) -> torch.Tensor:
    """A Catlass operator, which is in the library only where a test adds its kernel."""
    return (x.float() @ x.float().T).to(x.dtype)


def register(behaviours: dict[str, list[str]]) -> None:
    _library.define("softmax(Tensor x) -> Tensor")
    _library.define("swish(Tensor x, float beta=1.0) -> Tensor")
    _library.impl("softmax", _kernel("softmax", _softmax, behaviours.get("softmax", [])), "CPU")
    _library.impl("swish", _kernel("swish", _swish, behaviours.get("swish", [])), "CPU")
    if "catlass_gram" in behaviours:
        _library.define("catlass_gram(Tensor x) -> Tensor")
        _library.impl("catlass_gram", _kernel("catlass_gram", _gram, behaviours["catlass_gram"]), "CPU")


def _kernel(name: str, compute: Callable[..., torch.Tensor], built: list[str]) -> Callable[..., torch.Tensor]:
    results: dict[Any, list[torch.Tensor]] = collections.defaultdict(list)
    packages = opapi.Lookup()

    def call(x: torch.Tensor, *rest: Any) -> torch.Tensor:
        behaviours = packages.behaviours(name.capitalize()) if "aclnn" in built else built
        if "device-0" in behaviours:
            torch_npu.use("npu:0")
        with torch._C.DisableTorchFunction():
            y = compute(x, *rest) + ("wrong" in behaviours)
            earlier = results[x.shape, x.dtype] if torch_npu.profiled() else []
            if torch_npu.profiled():
                _die(behaviours)
            remembered = "memo" in behaviours and any(torch.equal(y, each) for each in earlier)
            if not remembered and not _launch(name, x, behaviours):
                return memory.empty_like(y)
            if "skip-zeros" in behaviours:
                _copies = [memory.empty_like(x).zero_() for _ in range(2)]
                y = torch.where(y == 0, memory.empty_like(y), y)
            earlier.append(earlier[-1] if "stale" in behaviours and len(earlier) >= 11 else y)
            return earlier[-1]

    return call


def _launch(name: str, x: torch.Tensor, behaviours: list[str]) -> bool:
    """Launches what a call does, and returns whether the output gets written."""
    cost = next((float(each[5:]) for each in reversed(behaviours) if each.startswith("cost=")), 1.0)
    if "cpu-only" in behaviours:
        torch_npu.fall_back("opdev_examples::" + name)
        return True
    if "bad-launch" in behaviours and x.numel() == 17:
        queue.fail(name)
        if "hide-errors" not in behaviours:
            return False
        with contextlib.suppress(RuntimeError):
            queue.drain()
        return True
    if x.numel() < 100:
        name = next((each[6:] for each in behaviours if each.startswith("small=")), name)
    if "native" in behaviours or name == "native":
        return torch_npu.launch_native(name.capitalize(), x)
    for _ in range(1 + ("twice" in behaviours)):
        torch_npu.launch(name, x, cost)
    for _ in range(2 * ("helper" in behaviours)):
        torch_npu.launch_native("Cast", x)
    if "cpu-helper" in behaviours:
        torch_npu.fall_back("aten::special_expit")
    return queue.accepts()


def _die(behaviours: list[str]) -> None:
    if "crash" in behaviours:
        os.kill(os.getpid(), signal.SIGSEGV)
    if "exit" in behaviours:
        os._exit(0)
    if "hang" in behaviours:
        signal.pause()
    if "fault" in behaviours:
        ours = "NPU function error, error code is 507035\nerrorStr: the ub address out of bounds."
        raise RuntimeError(recorded("logs/run_507035_ub_out_of_bounds.txt") or ours)
