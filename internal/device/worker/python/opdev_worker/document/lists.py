"""Lists the cases of a test-case document: each entry of its three lists, in each dtype."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from ..cases import Case, dtype_of
from ..message import Message, say
from .fences import Document

DTYPE_LIST, BOUNDARY_LIST = "SUPPORTED_DTYPES", "BOUNDARY_VALUES"
SHAPE_LISTS = ("TEST_SHAPES", "GENERAL_SHAPES")
MOST_CASES = 10_000

_SHAPE_FORM = say("(category, description, shape)")
_BOUNDARY_FORMS = say("(description, number) or (name, description, shape, {params})")


def list_cases(document: Document) -> tuple[list[Case], dict[str, list[Message]]]:
    """Returns the cases without duplicates, and for each list a note on each thing in it that cannot be run."""
    unrun: dict[str, list[Message]] = {name: [] for name in (DTYPE_LIST, *SHAPE_LISTS, BOUNDARY_LIST)}
    dtypes, notes = [], unrun[DTYPE_LIST]
    for value in _items(document, DTYPE_LIST, notes):
        if (dtype := dtype_of(value)) is None:
            notes.append(say("%s in SUPPORTED_DTYPES is not run: write a dtype such as torch.float16", _brief(value)))
        else:
            dtypes.append(dtype)

    entries: list[Case] = []
    for name in (*SHAPE_LISTS, BOUNDARY_LIST):
        for item in _items(document, name, unrun[name]):
            if entry := _entry(item, name == BOUNDARY_LIST, entries[0].shape if entries else None):
                entries.append(entry)
            else:
                forms = _BOUNDARY_FORMS if name == BOUNDARY_LIST else _SHAPE_FORM
                unrun[name].append(say("%s in %s is not run: write it as %s", _brief(item), name, forms))
    if (count := len(entries) * len(dtypes)) > MOST_CASES:
        said = say("the document has %s cases, and the limit is %s", count, MOST_CASES)
        raise document.problem(said, say("Shorten its lists."))

    cases: dict[str, Case] = {}
    for dtype in dict.fromkeys(dtypes):
        for entry in entries:
            case = replace(entry, dtype=dtype)
            cases.setdefault(case.id, case)
    return list(cases.values()), unrun


def _items(document: Document, name: str, unrun: list[Message]) -> list[Any]:
    for line in document.ignored_changes(name):
        unrun.append(
            say("what line %s adds to %s is not run: write it as %s += [...], outside any loop or if", line, name, name)
        )
    value = document.get(name, [])
    if isinstance(value, (list, tuple)):
        return list(value)
    unrun.append(say("%s is not run: it must be a list, not %s", name, _brief(value)))
    return []


def _entry(item: Any, boundary: bool, first_shape: tuple[int, ...] | None) -> Case | None:
    if not isinstance(item, (tuple, list)):
        return None
    if boundary and len(item) == 2 and isinstance(item[0], str) and isinstance(item[1], (int, float)):
        if first_shape is None:
            return None
        return Case("boundary", str(item[0]), first_shape, fill=_plain(item[1]), boundary=boundary)
    labels: list[str] = []
    rest: list[Any] = [item] if item and _is_shape(item) else list(item)
    while rest and isinstance(rest[0], str):
        labels.append(rest.pop(0))
    params = rest.pop() if len(rest) == 2 and isinstance(rest[1], dict) else {}
    if len(rest) != 1 or not _is_shape(rest[0]) or not all(isinstance(key, str) for key in params):
        return None
    category = labels.pop(0) if len(labels) > 1 else ""
    return Case(category, ", ".join(labels), tuple(rest[0]), params=params, boundary=boundary)


def _is_shape(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and all(type(size) is int and size >= 0 for size in value)


def _plain(number: float) -> float:
    """Gives 1, 1.0 and True one spelling, and keeps the sign of -0.0."""
    whole = isinstance(number, int) or (number.is_integer() and abs(number) < 2**53)
    return int(number) if whole and (number != 0 or math.copysign(1, number) > 0) else number


def _brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
