"""Finds which of an OpDef's combinations of dtypes a call has."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import torch

from .cases import dtype_name
from .definition import PLAIN_FORMATS, Definition, Port
from .inputs import tensors_in
from .message import say
from .problems import Refusal


@dataclass(frozen=True)
class Combination:
    """For each input and then each output, a dtype such as DT_FLOAT and a format such as ND."""

    column: int
    dtypes: list[str]
    formats: list[str]


class Matcher:
    def __init__(self, definition: Definition, cann_types: dict[str, dict[str, Any]]) -> None:
        self._definition, self._types = definition, cann_types
        self._ports = ports = definition.inputs + definition.outputs
        lengths = [len(port.dtypes) for port in ports if not port.any_dtype]
        self._columns = max([1, *lengths, *(len(port.formats) for port in ports if not port.any_format)])

    def torch_dtype(self, name: str) -> torch.dtype | None:
        return next((getattr(torch, ours, None) for ours, cann in self._types.items() if cann["name"] == name), None)

    def code(self, dtype: torch.dtype) -> int:
        return self._types[dtype_name(dtype)]["code"]

    def find(self, values: list[Any]) -> Combination | None:
        """values has one for each port: tensors or dtypes, or anything else where the dtype is open."""
        given = [self._names_in(value) for value in values]
        found = [match for column in range(self._columns) if (match := self._match(column, given))]
        unusual = [*PLAIN_FORMATS]

        def rank(combination: Combination) -> int:
            return sum(unusual.index(name) if name in unusual else 100 for name in combination.formats)

        return min(found, key=rank, default=None)

    def require(self, values: list[Any]) -> Combination:
        if found := self.find(values):
            return found
        dtypes = (", ".join(sorted({dtype_name(each.dtype) for each in tensors_in(value)})) for value in values)
        given = "; ".join(f"{port.name}: {names}" for port, names in zip(self._ports, dtypes) if names)
        raise Refusal(
            say("the OpDef has no combination of these dtypes: %s", given),
            say("Add it to each port's DataType list, or correct the case's dtypes."),
            path=self._definition.path,
            line=self._definition.line,
        )

    def _names_in(self, value: Any) -> set[str]:
        dtypes = [value] if isinstance(value, torch.dtype) else [tensor.dtype for tensor in tensors_in(value)]
        return {self._types.get(dtype_name(dtype), {}).get("name", "") for dtype in dtypes}

    def _match(self, column: int, given: list[set[str]]) -> Combination | None:
        dtypes: list[str] = []
        for port, names in zip(self._ports, given):
            allowed = self._allowed(port, column, dtypes)
            if not allowed or not names <= set(allowed):
                return None
            dtypes.append(min(names, default=allowed[0]))
        return Combination(column, dtypes, [_format(port, column) for port in self._ports])

    def _allowed(self, port: Port, column: int, earlier: list[str]) -> list[str]:
        if not port.dtypes:
            return [dtype for other, dtype in zip(self._ports, earlier) if other.name == port.follows][:1]
        return port.dtypes if port.any_dtype else port.dtypes[column : column + 1]


def _format(port: Port, column: int) -> str:
    if port.any_format:
        return next((name for name in PLAIN_FORMATS if name in port.formats), port.formats[0])
    return port.formats[column] if column < len(port.formats) else "ND"
