"""The rows of TTK's and ATK's files, as Go has read them. They mirror casedata.Row there."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import torch

from ..cases import Case, dtype_of
from ..inputs import Inapplicable
from ..message import say


@dataclass(frozen=True)
class Item:
    dtype: str
    shape: tuple[int, ...]
    format: str
    values: Any

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class Argument:
    name: str
    kind: str
    is_list: bool
    items: list[Item] = field(default_factory=list)
    for_reference: bool = False

    def of(self, values: list[Any]) -> Any:
        """Makes the argument from a value for each item."""
        return values if self.is_list else values[0] if values else None


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    path: str
    line: int
    modules: list[str]
    form: str
    function: str
    executor: str
    api: str
    arguments: list[Argument]
    outputs: list[Argument]
    attributes: dict[str, Any]
    in_place: list[int | None]
    written: list[int]
    derived: bool = False

    def tensors(self) -> Iterator[Item]:
        return (item for each in self.arguments + self.outputs if each.kind == "tensor" for item in each.items)

    def case(self) -> Case:
        tensors = list(self.tensors())
        first = tensors[0] if tensors else Item("", (), "", None)
        place = f"{os.path.basename(self.path)}:{self.line}"
        return Case(
            "derived" if self.derived else os.path.basename(self.path),
            f"{self.name} ({place})" if self.name else place,
            first.shape,
            dtype_of(first.dtype) or torch.float32,
            boundary=first.size == 0 or _is_flat(first.values) or any(is_special(item.values) for item in tensors),
            name=self.id,
            file=self.path,
            elements=sum(item.size for item in tensors),
        )

    def resized(self, id: str, shape: tuple[int, ...]) -> Row:
        """Gives the first tensor another shape, and the others the sizes that seem to follow from that."""
        old = next(self.tensors()).shape

        if any(before == 1 != after for before, after in zip(old, shape)) and any(
            item.size > 1 and item.shape != old for item in self.tensors()
        ):
            raise Inapplicable(say("a size of 1 does not show which other sizes follow it"))

        def following(item: Item) -> Item:
            values = item.values if item is next(self.tensors()) else _indexing(item, old, shape)
            return replace(item, shape=_following(item.shape, old, shape), values=values)

        return replace(self.with_tensors(following), id=id, derived=True)

    def with_tensors(self, change: Callable[[Item], Item]) -> Row:
        def argument(each: Argument) -> Argument:
            return replace(each, items=list(map(change, each.items))) if each.kind == "tensor" else each

        return replace(self, arguments=list(map(argument, self.arguments)), outputs=list(map(argument, self.outputs)))


def row_of(data: dict[str, Any]) -> Row:
    def argument(given: dict[str, Any]) -> Argument:
        items = [
            Item(item["dtype"], tuple(item["shape"] or ()), item.get("format", "ND"), _plain(item.get("values")))
            for item in given["items"] or []
        ]
        return Argument(given.get("name", ""), given["kind"], "list" in given, items, "for_reference" in given)

    fields: dict[str, Any] = {
        **{key: data.get(key, "") for key in ("id", "name", "path", "line", "form", "function", "executor", "api")},
        **{key: list(map(argument, data.get(key) or [])) for key in ("arguments", "outputs")},
        **{key: data.get(key) or [] for key in ("modules", "in_place", "written")},
    }
    return Row(**fields, attributes=_plain(data.get("attributes", {})))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return float(value["$float"]) if "$float" in value else {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


def exact(value: Any) -> Any:
    """Undoes _plain."""
    if isinstance(value, dict):
        return {key: exact(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(exact, value))
    return {"$float": repr(value)} if isinstance(value, float) else value


def _is_flat(values: Any) -> bool:
    if isinstance(values, list):
        return len(values) == 1 or len(values) > 1 and values[0] is not None and values[0] == values[1]
    return values is not None and not isinstance(values, dict)


def is_special(values: Any) -> bool:
    return any(
        str(value).lstrip("+-") in ("inf", "nan") for value in (values if isinstance(values, list) else [values])
    )


def _indexing(item: Item, old: tuple[int, ...], new: tuple[int, ...]) -> Any:
    """Keeps integers that may be positions along an axis within it, as it shrinks."""
    values = item.values
    if item.dtype in ("int32", "int64") and isinstance(values, list) and all(type(each) is int for each in values):
        for before, after in zip(old, new):
            if after < before and after <= max(values, default=0) <= before:
                values = [min(max(each, -after), after - 1) for each in values]
    return values


def _following(shape: tuple[int, ...], old: tuple[int, ...], new: tuple[int, ...]) -> tuple[int, ...]:
    if shape == old:
        return new
    sizes = list(shape)
    for axis, (before, after) in enumerate(zip(old, new)):
        if before == after or before <= 1:
            continue
        beside = [at for at in (axis + len(shape) - len(old), axis) if 0 <= at < len(shape)]
        equal = [at for at in [*beside, *range(len(shape))] if shape[at] == before == sizes[at]]
        if equal and (len(shape) != len(old) or equal[0] == axis):
            sizes[equal[0]] = after
        elif len(shape) == len(old) and shape[axis] > 1 and 2 in (shape[axis] / before, before / shape[axis]):
            sizes[axis] = shape[axis] * after // before  # as in a gated activation
    return tuple(sizes)
