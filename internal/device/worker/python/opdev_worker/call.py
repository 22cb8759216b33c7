"""One case's arguments on the device, and what is sent back for comparison after the call."""

from __future__ import annotations

from typing import Any

import torch

from . import wire
from .message import say


class Call:
    def __init__(self, message: dict[str, Any], parcels: list[wire.Parcel], device: str) -> None:
        self._headers = [header for header, _ in parcels]
        self._placed = [wire.place(parcel, device) for parcel in parcels]
        self.args = wire.unpack_arguments(message["args"], [tensor for tensor, _ in self._placed])
        self.results = message.get("results") or []

    @classmethod
    def read(cls, path: str, device: str) -> Call:
        """Reads a file that worker.Inputs.Save wrote. Each reading has tensors of its own."""
        with open(path, "rb") as file:
            return cls(*wire.Channel(file).receive(), device)

    def outputs(self, returned: Any) -> list[wire.Parcel]:
        """Copies back the results, and then the arguments as they are now. The device must have finished."""
        results = list(wire.leaves(returned))
        parcels = [wire.by_value(say("the operator's result"), "returned", value) for value in results]
        for header, (tensor, memory) in zip(self._headers, self._placed):
            if header["role"] == "input":
                parcels.append(wire.by_value(header["name"], "input", memory))
            elif header["role"] == "written":
                parcels.append(wire.by_value(header["name"], "written", tensor))
                for value, (result, _) in zip(results, parcels):
                    if isinstance(value, torch.Tensor) and _same_view(value, tensor):
                        result["alias"] = header["name"]
        return parcels

    def save(self, path: str, returned: Any) -> None:
        """Writes the outputs for worker.ReadOutputs."""
        with open(path, "wb") as file:
            wire.Channel(file).send({}, self.outputs(returned))


def _same_view(a: torch.Tensor, b: torch.Tensor) -> bool:
    return (a.data_ptr(), a.shape, a.stride(), a.dtype) == (b.data_ptr(), b.shape, b.stride(), b.dtype)
