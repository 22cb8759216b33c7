"""Finds what an operator's speed is compared with."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from .document import Document
from .inputs import call_reference, tensors_in
from .problems import Problem
from .signature import signature_of
from .spec import Spec


def baseline_of(spec: Spec, document: Document, dtype: str) -> Callable[[tuple[Any, ...]], Any] | None:
    """Returns NPU_BASELINE, else the reference; or None where the document says that there is no native operator."""
    function = document.get("NPU_BASELINE" if document.has("NPU_BASELINE") else document.reference_name() or "")
    if function is None:
        return None
    signature = signature_of(spec, document)
    return lambda args: call_reference(function, signature, args, getattr(torch, dtype))


class StayOnDevice(TorchFunctionMode):
    """Refuses a baseline that takes its data to the host, where no profiler would see the work."""

    def __torch_function__(self, function: Any, _: Any, args: Any = (), keywords: Any = None) -> Any:
        returned = function(*args, **(keywords or {}))
        on_device = any(tensor.device.type != "cpu" for tensor in tensors_in(args))
        on_host = any(tensor.device.type == "cpu" for tensor in tensors_in(returned))
        if (on_device and on_host) or getattr(function, "__name__", "") in ("cpu", "numpy"):
            raise Problem("it moves tensors to the CPU")
        return returned
