"""The process that loads the operator and calls it. It is given inputs, and never sees a golden output."""

from __future__ import annotations

import sys
from typing import Any

from . import device, wire
from .call import Call
from .document import Document
from .loader import Operator
from .problems import Problem
from .record import Record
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
        self._indirect = document.has("NPU_CALL")
        self._begin_launches = getattr(sys.modules.get(spec.bridge), "begin_launches", None)
        device.check(self._operator)
        self._channel.send({})

    def call(self, request: dict[str, Any], parcels: list[wire.Parcel]) -> None:
        operator = self._operator
        call = Call(request, parcels, operator.device)
        device.poison(self._spec, operator, request.get("poison") or [])
        record = Record(self._spec)
        launches = self._begin_launches(suppressed=bool(request.get("idle"))) if self._begin_launches else None
        returned = record.call(operator, call.args, indirect=self._indirect)
        operator.synchronize()
        self._channel.send({"record": {**record.message(), "kernels": launches}}, call.outputs(returned))

    def probe(self, _: dict[str, Any], __: list[wire.Parcel]) -> None:
        """Answers only if the device still works. After a kernel's fault, a chip refuses all that the process asks."""
        device.check(self._operator)
        self._channel.send({})
