"""Varies a row in what its own format can say: the dtype, the range of its first tensor, and its attributes."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from ..cases import dtype_name, dtype_of
from ..inputs import Inapplicable
from ..message import Message, say
from ..variation import neighbours, not_an_id, settings_in, spelt_numbers
from .rows import Argument, Item, Row, exact, is_special
from .trial import Target
from .values import Draws, numbers_of

_RANGES = ("lower", "upper", "small", "special")
_FLOATS = ("float16", "bfloat16", "float32")
_MOST_VALUES = 12


def varied(row: Row, id: str) -> Row:
    """Returns what an ID such as 8x64-float16-0a1b2c3d4e@3x64,eps=0.5 makes of the row that it starts with."""
    shape, settings = settings_in(id)
    row = _pinned(row).resized(id, shape)
    for name, value in settings.items():
        if name == "DTYPE" and value in _FLOATS:
            row = _with_dtype(row, value)
        elif name == "RANGE" and value in _RANGES:
            row = _with_range(row, value)
        elif name in ("DTYPE", "RANGE"):
            raise not_an_id(id)
        else:
            row = _with_attribute(row, name, value)
    return row


def settings_to_try(rows: list[Row], target: Target) -> dict[str, list[str]]:
    """An integer may name a mode or an axis, so it takes only the values that some row has."""
    seen: dict[str, list[Any]] = {}
    for row in rows:
        for name, value in _attributes(_pinned(row)).items():
            seen.setdefault(name, []).append(value)
    takes_special = any(is_special(item.values) for row in rows for item in list(row.tensors())[:1])
    settings = {"RANGE": [part for part in _RANGES if part != "special" or takes_special]}
    for name, values in seen.items():
        near = [] if type(values[0]) is int else neighbours(values[0])
        words = [value for value in values if isinstance(value, str) and value.isidentifier()]
        spelt = [*spelt_numbers(near + values), *dict.fromkeys(words)]
        if len(spelt) > 1 and name.isidentifier():
            settings[name] = spelt[:_MOST_VALUES]
    taken = [target.matcher.torch_dtype(name) for port in target.definition.inputs[:1] for name in port.dtypes]
    had = {item.dtype for row in rows for item in list(row.tensors())[:1]}
    if lacking := [name for name in _FLOATS if dtype_of(name) in taken and name not in had]:
        settings["DTYPE"] = lacking
    return settings


def doubt_of(row: Row, rows: Callable[[], list[Row]]) -> Message | None:
    """A flag or a mode may ask for other tensors, so it is trusted only where a row with the same tensors has it."""
    settings = settings_in(row.id)[1].items() if row.derived else ()
    for name, value in settings:
        if (name, value) == ("RANGE", "special"):
            return say("no row has special values among ordinary ones")
        had = (_attributes(_pinned(each)).get(name) for each in rows() if _ports(each) == _ports(row))
        if name in _attributes(row) and type(value) is not float and value not in had:
            return say("no row with such tensors has %s", f"{name}={value}")
    return None


def with_own_fractions(row: Row, own: Row) -> Row | None:
    """Returns a variation with its row's own floating-point attributes, if it has others."""
    was = _attributes(_pinned(own))
    changed = [name for name, value in _attributes(row).items() if type(value) is float and value != was.get(name)]
    for name in changed:
        row = _with_attribute(row, name, was.get(name))
    return row if changed else None


def _ports(row: Row) -> list[list[str]]:
    return [[item.dtype for item in each.items[:1]] for each in row.arguments + row.outputs if each.kind == "tensor"]


def spelt(row: Row) -> dict[str, Any]:
    """It mirrors casedata.Variant in Go."""

    def argument(each: Argument) -> dict[str, Any]:
        items = [{"dtype": item.dtype, "shape": item.shape, "values": exact(item.values)} for item in each.items]
        return {"kind": each.kind, "list": each.is_list, "items": items}

    sides = {"arguments": list(map(argument, row.arguments)), "outputs": list(map(argument, row.outputs))}
    return {"of": row.id.partition("@")[0], **sides, "attributes": exact(row.attributes)}


def _pinned(row: Row) -> Row:
    """Gives each number of ATK's the value that is drawn for it, which it then keeps in a row of its own."""
    draws = Draws(row, hollow=True)

    def item(each: Item) -> Item:
        drawn = draws.number(each)
        return replace(each, values=dtype_name(drawn) if isinstance(drawn, torch.dtype) else drawn)

    def argument(each: Argument) -> Argument:
        return each if each.kind == "tensor" else replace(each, items=list(map(item, each.items)))

    try:
        return replace(row, arguments=list(map(argument, row.arguments))) if row.form == "atk" else row
    except (ValueError, TypeError):  # running the row says what is wrong with it
        return row


def _attributes(row: Row) -> dict[str, Any]:
    single = [each for each in row.arguments if each.name and each.kind != "tensor" and not each.is_list and each.items]
    return {**row.attributes, **{each.name: each.items[0].values for each in single if not each.for_reference}}


def _with_attribute(row: Row, name: str, value: Any) -> Row:
    if name not in _attributes(row):
        raise Inapplicable(say("the row does not set %s", name))
    if name in row.attributes:
        return replace(row, attributes={**row.attributes, name: value})
    arguments = [
        replace(each, items=[replace(each.items[0], values=value)]) if each.name == name else each
        for each in row.arguments
    ]
    return replace(row, arguments=arguments)


def _with_dtype(row: Row, dtype: str) -> Row:
    old = next(row.tensors()).dtype
    if old not in _FLOATS:
        raise Inapplicable(say("its first tensor does not hold floats"))
    return row.with_tensors(lambda item: replace(item, dtype=dtype) if item.dtype == old else item)


def _with_range(row: Row, part: str) -> Row:
    """Mixes in special values, or takes a part of the row's range, which stays within the operator's domain."""
    first = next(row.tensors())
    if part == "special" and first.dtype in _FLOATS:
        mixed = [-1.0, 1.0, math.inf, -math.inf, math.nan]
        return row.with_tensors(lambda item: replace(item, values=mixed) if item is first else item)
    low, high = (0, 0) if isinstance(first.values, dict) else sorted(numbers_of(first.values)[:2])
    if first.dtype not in _FLOATS or not 0 < high - low < math.inf or part == "small" and not low <= 0 <= high:
        raise Inapplicable(say("its first tensor has no range with such a part"))
    middle = (low + high) / 2
    ends = {"lower": [low, middle], "upper": [middle, high], "small": [low / 256, high / 256]}[part]
    return row.with_tensors(lambda item: replace(item, values=ends) if item is first else item)
