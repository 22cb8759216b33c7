"""The process that loads the operator and calls it. It is given inputs, and never sees a golden output."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any

from . import device, wire
from .call import Call
from .document import Document
from .loader import Operator
from .problems import Problem
from .spec import Spec


class Tested:
    def __init__(self, spec: Spec, channel: wire.Channel) -> None:
        self._spec, self._channel = spec, channel

    def open(self, _: dict[str, Any], __: list[wire.Parcel]) -> None:
        spec = self._spec
        document = Document(spec.document)
        if document.has("NPU_CALL") and document.uses("NPU_CALL", document.reference_name() or "CPU_REF"):
            raise Problem(
                "NPU_CALL uses the reference, which would then be compared with itself",
                "Let it call only the operator, and let an exception from that through.",
                status="fail",
                path=document.path,
                line=document.line("NPU_CALL"),
            )
        self._operator = Operator(spec, document)
        self._names = {schema.name for schema in spec.schemas}
        # Only a hand-written NPU_CALL can pass the operator by.
        self._reached = not (document.has("NPU_CALL") and (self._names or spec.module_file))
        device.check(self._operator)
        self._channel.send({})

    def call(self, request: dict[str, Any], parcels: list[wire.Parcel]) -> None:
        operator = self._operator
        call = Call(request, parcels, operator.device)
        device.poison(self._spec, operator, request.get("poison") or [])
        try:
            sys.setprofile(None if self._reached else self._watch)
            returned = operator.call(call.args)
        finally:
            sys.setprofile(None)
        operator.synchronize()
        self._channel.send({"reached": self._reached}, call.outputs(returned))

    def probe(self, _: dict[str, Any], __: list[wire.Parcel]) -> None:
        """Answers only if the device still works. After a kernel's fault, a chip refuses all that the process asks."""
        device.check(self._operator)
        self._channel.send({})

    def _watch(self, frame: FrameType, event: str, callee: Any) -> None:
        if event == "c_call":
            self._reached = self._reached or getattr(callee, "__name__", "") in self._names and _is_not_aten(callee)
        elif event == "call" and frame.f_code.co_name == "__call__":
            qualified = getattr(frame.f_locals.get("self"), "__dict__", {})
            name = qualified.get("_qualified_op_name") or qualified.get("_name")
            namespace, _, short = str(name).partition(".")[0].partition("::")
            self._reached = self._reached or (short in self._names and namespace != "aten")
        elif event == "call" and frame.f_code.co_name != "<module>" and self._spec.module_file:
            file = frame.f_code.co_filename  # an installed wheel holds a copy of the module
            self._reached = self._reached or os.path.basename(file) == os.path.basename(self._spec.module_file)
        if self._reached:
            sys.setprofile(None)


def _is_not_aten(callee: Any) -> bool:
    """Tells a pybind function of the library's own from PyTorch's function or method of the same name."""
    module = getattr(callee, "__module__", None) or "torch"
    return module.partition(".")[0] not in ("torch", "builtins", "math")
