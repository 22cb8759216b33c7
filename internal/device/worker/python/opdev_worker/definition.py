"""An OpDef's ports and attributes. It mirrors worker.Definition in Go."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

# The numbers of the formats in which a tensor lies as PyTorch has it, the usual one first.
PLAIN_FORMATS = {"ND": 2, "NCHW": 0, "NHWC": 1, "NCDHW": 30, "NDHWC": 27, "NCL": 47, "HWCN": 16, "DHWCN": 31}


@dataclass(frozen=True)
class Port:
    name: str
    presence: str
    dtypes: list[str]
    formats: list[str]
    any_dtype: bool
    any_format: bool
    follows: str
    on_host: bool
    contiguous: bool
    takes_views: bool
    initial: list[str]
    version: int

    @property
    def optional(self) -> bool:
        return self.presence == "OPTIONAL"

    @property
    def dynamic(self) -> bool:
        return self.presence == "DYNAMIC"


@dataclass(frozen=True)
class Attr:
    name: str
    type: str
    default: Any
    required: bool
    version: int


@dataclass(frozen=True)
class Definition:
    type: str
    path: str
    line: int
    inputs: list[Port]
    outputs: list[Port]
    attrs: list[Attr]
    launches_empty: bool

    def input_of(self, output: Port) -> int | None:
        """Returns the position of the input that an output writes in place."""
        return next((at for at, port in enumerate(self.inputs) if port.name == output.name), None)


def definition_of(data: dict[str, Any]) -> Definition:
    def port(given: dict[str, Any]) -> Port:
        return Port(*([] if given[field.name] is None else given[field.name] for field in fields(Port)))

    def attr(given: dict[str, Any]) -> Attr:
        default = given["default"]
        if default is not None and given["type"].endswith("Float"):
            default = list(map(float, default)) if isinstance(default, list) else float(default)
        return Attr(given["name"], given["type"], default, given["required"], given["version"])

    inputs, outputs = ([port(each) for each in data[side] or []] for side in ("inputs", "outputs"))
    attrs = [attr(each) for each in data["attrs"] or []]
    return Definition(data["type"], data["path"], data["line"], inputs, outputs, attrs, data["launches_empty"])
