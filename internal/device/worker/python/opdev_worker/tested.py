"""The process that loads the operator and calls it. It is given inputs, and never sees a golden output."""

from __future__ import annotations

import sys
from typing import Any

from . import wire
from .call import Call
from .loader import Operator
from .record import Record
from .spec import Spec
from .suite import load


class Tested:
    def __init__(self, spec: Spec, channel: wire.Channel) -> None:
        self._spec, self._channel = spec, channel

    def open(self, _: dict[str, Any], __: list[wire.Parcel]) -> None:
        spec, suite = self._spec, load(self._spec, tested=True)
        self._operator, self._indirect = Operator(spec, suite), suite.has_call
        self._begin_call = getattr(sys.modules.get(spec.bridge), "begin_call", None)
        self._reached = getattr(sys.modules.get(spec.bridge), "reached", dict)
        self._operator.check_device()
        self._channel.send({})

    def call(self, request: dict[str, Any], parcels: list[wire.Parcel]) -> None:
        operator = self._operator
        call = Call(request, parcels, operator.device)
        operator.poison(request.get("poison") or [])
        operator.expect(call.results)
        record = Record(self._spec)
        idle, waits, counts = bool(request.get("idle")), not request.get("hurried"), bool(request.get("counts"))
        seen = self._begin_call(idle=idle, waits=waits, counts=counts) if self._begin_call else {}
        returned = record.call(operator, call.args, indirect=self._indirect)
        operator.synchronize()
        self._channel.send({"record": {**record.message(), **seen, **self._reached()}}, call.outputs(returned))

    def tile(self, request: dict[str, Any], parcels: list[wire.Parcel]) -> None:
        call = Call(request, parcels, "cpu")
        self._channel.send({"tiling": self._operator.tile(self._spec, call.args, call.results)})

    def probe(self, _: dict[str, Any], __: list[wire.Parcel]) -> None:
        """Answers only if the device still works. After a kernel's fault, a chip refuses all that the process asks."""
        self._operator.check_device()
        self._channel.send({})
