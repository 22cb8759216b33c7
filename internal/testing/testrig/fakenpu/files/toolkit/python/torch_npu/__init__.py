"""Makes the CPU answer to the name "npu", and notes the kernels that a chip would launch."""

from __future__ import annotations

import ctypes
import json
import os
import sys
import types
from pathlib import Path
from typing import Any

import torch
from fake_runner import RUNNER, happens, load, note, recorded
from torch.overrides import TorchFunctionMode

from . import memory, profiler, queue

__version__ = "2.14.0"

# Views, allocations and copies to or from the host, none of which is a kernel.
_NO_KERNEL = """__get__ __getitem__ as_strided contiguous cpu detach empty empty_like flatten requires_grad_ reshape
    resolve_conj resolve_neg t tensor to unsqueeze view zeros""".split()

# An operator for which torch_npu has no kernel.
_UNSUPPORTED = "special_expit"

_state = types.SimpleNamespace(device=None, inside_kernel=False, opened=set(), warned=set())


def profiled() -> bool:
    return "FAKENPU_LAUNCHES" in os.environ or profiler.launches is not None


def launch(name: str, tensor: torch.Tensor, cost: float = 1, op_type: str = "") -> bool:
    """Notes a kernel, and returns whether it runs. Its time grows with the size of the tensor."""
    if not queue.accepts():
        return False
    shapes = '"' + ",".join(map(str, tensor.shape)) + '"'
    row = {"name": name, "type": op_type or name, "shapes": shapes, "cost": cost * (1 + tensor.nbytes / 1e6)}
    row["device"] = _state.device
    if profiler.launches is not None:
        profiler.launches.append(row)
    elif "FAKENPU_LAUNCHES" in os.environ:
        with open(os.environ["FAKENPU_LAUNCHES"], "a", encoding="utf-8") as log:
            print(json.dumps(row), file=log)
    return True


def launch_native(op_type: str, tensor: torch.Tensor) -> bool:
    return launch(f"aclnn{op_type}_{op_type}AiCore_{op_type}", tensor, 1, op_type)


@ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_int64, ctypes.c_double)
def _stream(op_type: bytes, elements: int, cost: float) -> None:
    """What an aclnn function in C gets as its stream, and calls to note its kernel."""
    launch(f"{op_type.decode()}_0123456789abcdef_1", torch.empty(elements, device="meta"), cost, op_type.decode())


def fall_back(operator: str) -> None:
    """Runs on the CPU what the chip has no kernel for. That is said once in a process, and not through Python."""
    if operator not in _state.warned and os.environ.get("TORCH_NPU_WARNING_DISABLE") != "1":
        _state.warned.add(operator)
        caution = f"The operator '{operator}' is not currently supported on the NPU backend"
        os.write(2, f"[W101] Warning: CAUTION: {caution} and will fall back to run on the CPU.\n".encode())


def _visible() -> list[str]:
    return os.environ.get("ASCEND_RT_VISIBLE_DEVICES", "0,1").split(",")


def _open(index: int) -> str:
    """Returns the host's number of a device. A process numbers those that it can see from 0."""
    if index >= len(_visible()):
        raise RuntimeError("NPU function error: aclrtSetDevice, error code is 107001")
    device = _visible()[index]
    if device not in _state.opened:
        if happens("busy"):
            raise RuntimeError(recorded("logs/run_device_busy.txt") or "Resource_Busy(EL0005): The resources are busy.")
        _state.opened.add(device)
        note("device", device)
    return device


def _set_device(index: int) -> None:
    _state.device = _open(index)


def use(name: str) -> None:
    if index := name.partition(":")[2]:
        _open(int(index))
    if _state.device is None:
        _set_device(0)


def _synchronize() -> None:
    use("npu")
    queue.drain()


def _copy_in(tensor: torch.Tensor) -> torch.Tensor:
    """A copy from the host does not go through the queue."""
    queue.drain()
    return memory.empty_like(tensor).copy_(tensor)


class _Device(TorchFunctionMode):
    def __torch_function__(self, function: Any, _: Any, args: Any = (), keywords: Any = None) -> Any:
        name, keywords = getattr(function, "__name__", ""), dict(keywords or {})
        if name == "to" and isinstance(args[1:2] and args[1], str) and args[1].startswith("npu"):
            use(args[1])
            return _copy_in(args[0])
        made_there = str(keywords.get("device")).startswith("npu")
        if made_there:
            use(str(keywords["device"]))
            keywords["device"] = "cpu"
        returned = function(*args, **keywords)
        native = not isinstance(function, torch._ops.OpOverloadPacket) and not _state.inside_kernel
        if not native or not isinstance(returned, torch.Tensor):
            return returned
        if name == _UNSUPPORTED:
            fall_back("aten::" + name)
        elif name not in _NO_KERNEL and not launch_native(name.strip("_").capitalize(), returned):
            return memory.empty_like(returned)
        return _copy_in(returned) if made_there else returned


def _interpret_triton() -> None:
    os.environ["TRITON_INTERPRET"] = "1"
    from triton.runtime import driver
    from triton.runtime.interpreter import InterpretedFunction

    utils = types.SimpleNamespace(get_device_properties=lambda _: {"num_aicore": 2, "num_vectorcore": 4})
    driver.set_active(types.SimpleNamespace(utils=utils))
    interpret = InterpretedFunction.run

    def run(kernel: Any, *args: Any, **keywords: Any) -> Any:
        # A test gives its module this function, to make the time depend on a block size.
        cost = kernel.fn.__globals__.get("fakenpu_cost", lambda: 1)()
        launch(kernel.fn.__name__[-49:], args[0], cost)
        _state.inside_kernel = True
        try:
            return interpret(kernel, *args, **keywords)
        finally:
            _state.inside_kernel = False

    InterpretedFunction.run = run


npu: Any = types.ModuleType("torch.npu")
npu.set_device, npu.synchronize, npu.is_available = _set_device, _synchronize, lambda: True
npu.is_initialized = lambda: _state.device is not None
npu.empty_cache, npu.memory_snapshot = memory.empty_cache, memory.snapshot
npu.current_stream = lambda: types.SimpleNamespace(npu_stream=ctypes.cast(_stream, ctypes.c_void_p).value)
npu.current_device = lambda: 0
npu.device_count = lambda: len(_visible())
torch.npu = sys.modules["torch.npu"] = npu
torch.Tensor.npu = lambda tensor: tensor.to("npu")
torch.ops.load_library = lambda path: exec(load(Path(path)), {})
if any(RUNNER.glob("toolkit/python/triton_ascend-*")):
    _interpret_triton()
_Device().__enter__()
