"""Makes the CPU answer to the name "npu", and notes the kernels that a chip would launch."""

from __future__ import annotations

import json
import os
import sys
import types
from pathlib import Path
from typing import Any

import torch
from fake_runner import RUNNER, happens, note, recorded
from torch.overrides import TorchFunctionMode

from . import profiler

__version__ = "2.14.0"

# Views, allocations and copies to or from the host, none of which is a kernel.
_NO_KERNEL = """__get__ __getitem__ as_strided contiguous cpu detach empty empty_like flatten requires_grad_ reshape
    resolve_conj resolve_neg t tensor to unsqueeze view zeros""".split()

_state = types.SimpleNamespace(device=None, inside_kernel=False)


def profiled() -> bool:
    return "FAKENPU_LAUNCHES" in os.environ or profiler.launches is not None


def launch(name: str, tensor: torch.Tensor, cost: float = 1, op_type: str = "") -> None:
    """Notes a kernel. Its time grows with the size of the tensor."""
    shapes = '"' + ",".join(map(str, tensor.shape)) + '"'
    row = {"name": name, "type": op_type or name, "shapes": shapes, "cost": cost * (1 + tensor.nbytes / 1e6)}
    if profiler.launches is not None:
        profiler.launches.append(row)
    elif "FAKENPU_LAUNCHES" in os.environ:
        with open(os.environ["FAKENPU_LAUNCHES"], "a", encoding="utf-8") as log:
            print(json.dumps(row), file=log)


def launch_native(op_type: str, tensor: torch.Tensor) -> None:
    launch(f"aclnn{op_type}_{op_type}AiCore_{op_type}", tensor, 1, op_type)


def _set_device(index: int | None = None) -> None:
    if _state.device is not None:
        return
    if happens("busy"):
        raise RuntimeError(recorded("logs/run_device_busy.txt") or "Resource_Busy(EL0005): The resources are busy.")
    visible = os.environ.get("ASCEND_RT_VISIBLE_DEVICES")
    _state.device = visible or str(index or 0)
    note("device", _state.device)


class _Device(TorchFunctionMode):
    def __torch_function__(self, function: Any, _: Any, args: Any = (), keywords: Any = None) -> Any:
        name, keywords = getattr(function, "__name__", ""), dict(keywords or {})
        if str(keywords.get("device")).startswith("npu"):
            _set_device()
            keywords["device"] = "cpu"
        if name == "to" and isinstance(args[1:2] and args[1], str) and args[1].startswith("npu"):
            _set_device()
            return args[0].clone()
        returned = function(*args, **keywords)
        native = not isinstance(function, torch._ops.OpOverloadPacket) and not _state.inside_kernel
        if native and isinstance(returned, torch.Tensor) and name not in _NO_KERNEL:
            launch_native(name.strip("_").capitalize(), returned)
        return returned


def _interpret_triton() -> None:
    os.environ["TRITON_INTERPRET"] = "1"
    from triton.runtime import driver
    from triton.runtime.interpreter import InterpretedFunction

    utils = types.SimpleNamespace(get_device_properties=lambda _: {"num_aicore": 2, "num_vectorcore": 4})
    driver.set_active(types.SimpleNamespace(utils=utils))
    interpret = InterpretedFunction.run

    def run(kernel: Any, *args: Any, **keywords: Any) -> Any:
        launch(kernel.fn.__name__[-49:], args[0])
        _state.inside_kernel = True
        try:
            return interpret(kernel, *args, **keywords)
        finally:
            _state.inside_kernel = False

    InterpretedFunction.run = run


npu: Any = types.ModuleType("torch.npu")
npu.set_device, npu.synchronize, npu.is_available = _set_device, _set_device, lambda: True
npu.current_device = lambda: 0
npu.device_count = lambda: len(os.environ.get("ASCEND_RT_VISIBLE_DEVICES", "0,1").split(","))
torch.npu = sys.modules["torch.npu"] = npu
torch.Tensor.npu = lambda tensor: tensor.to("npu")
torch.ops.load_library = lambda path: exec(Path(path).read_text(encoding="utf-8"), {})
if any(RUNNER.glob("toolkit/python/triton_ascend-*")):
    _interpret_triton()
_Device().__enter__()
