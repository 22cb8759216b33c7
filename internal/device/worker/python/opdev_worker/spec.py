"""What opdev tells a worker about one operator. It mirrors worker.Spec in Go."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Fence:
    code: str
    line: int
    baseline: bool


@dataclass(frozen=True)
class Source:
    """The Python fences of a test-case document, whose path is absolute."""

    path: str
    fences: list[Fence]


@dataclass(frozen=True)
class Schema:
    namespace: str
    name: str
    text: str


@dataclass(frozen=True)
class Spec:
    name: str
    document: Source
    schemas: list[Schema]
    module_file: str
    source_path: list[str]
    max_case_bytes: int
    device: str
    python_path: list[str]
    bridge: str
    libraries: list[str]
    imports: list[str]
    packages: list[str]
    made: list[str]
    module: str


def source_of(data: dict[str, Any]) -> Source:
    return Source(data["path"], [Fence(**fence) for fence in data["fences"] or []])


def spec_of(data: dict[str, Any]) -> Spec:
    fields: dict[str, Any] = {key: [] if value is None else value for key, value in data.items()}
    fields["document"] = source_of(data["document"])
    fields["schemas"] = [Schema(**schema) for schema in fields["schemas"]]
    return Spec(**fields)
