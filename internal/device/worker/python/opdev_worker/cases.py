"""Lists the cases of a test-case document: each entry of its three lists, in each dtype."""

from __future__ import annotations

import hashlib
import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

import torch

from .document import Document
from .problems import Problem

SHAPE_LISTS = ("TEST_SHAPES", "GENERAL_SHAPES")
BOUNDARY_LIST = "BOUNDARY_VALUES"
MOST_CASES = 10_000

_SHORT_DTYPES = {
    **dict.fromkeys(("fp16", "f16"), "float16"),
    **dict.fromkeys(("bf16", "bfp16"), "bfloat16"),
    **dict.fromkeys(("fp32", "f32"), "float32"),
    "fp64": "float64",
}
_SHAPE_FORM = "(category, description, shape)"
_BOUNDARY_FORMS = "(description, number) or (name, description, shape, {params})"


@dataclass(frozen=True)
class Case:
    category: str
    description: str
    shape: tuple[int, ...]
    dtype: torch.dtype = torch.float32
    params: dict[str, Any] = field(default_factory=dict)
    # The value that fills the first input.
    fill: float | None = None
    # The list that holds the entry.
    origin: str = SHAPE_LISTS[0]

    @property
    def id(self) -> str:
        """A name that needs no quoting in a shell, and that does not change when other entries do."""
        parts = ["x".join(map(str, self.shape)) or "scalar", dtype_name(self.dtype), self.variation]
        return "-".join(filter(None, parts))

    @property
    def variation(self) -> str:
        """What sets the case apart besides its shape and dtype."""
        params = "-".join(f"{key}={_spell(value)}" for key, value in sorted(self.params.items()))
        if re.fullmatch(r"[\w.=+-]{0,48}", params, re.ASCII) is None:
            params = hashlib.sha256(params.encode()).hexdigest()[:10]
        return "-".join(filter(None, ["" if self.fill is None else f"fill={self.fill!r}", params]))

    @property
    def boundary(self) -> bool:
        return self.origin == BOUNDARY_LIST


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def dtype_of(value: Any) -> torch.dtype | None:
    if isinstance(value, str):
        name = value.strip().lower().removeprefix("torch.")
        value = getattr(torch, _SHORT_DTYPES.get(name, name), None)
    return value if isinstance(value, torch.dtype) else None


def list_cases(document: Document) -> tuple[list[Case], list[str]]:
    """Returns the cases without duplicates, and a sentence for each thing in the lists that cannot be run."""
    unrun: list[str] = []
    dtypes = []
    for value in _items(document, "SUPPORTED_DTYPES", unrun):
        if (dtype := dtype_of(value)) is None:
            unrun.append(f"{_brief(value)} in SUPPORTED_DTYPES is not run: write a dtype such as torch.float16")
        else:
            dtypes.append(dtype)

    entries: list[Case] = []
    for name in (*SHAPE_LISTS, BOUNDARY_LIST):
        for item in _items(document, name, unrun):
            if entry := _entry(item, name, entries[0].shape if entries else None):
                entries.append(entry)
            else:
                forms = _BOUNDARY_FORMS if name == BOUNDARY_LIST else _SHAPE_FORM
                unrun.append(f"{_brief(item)} in {name} is not run: write it as {forms}")
    if len(entries) * len(dtypes) > MOST_CASES:
        raise Problem(
            f"the document has {len(entries) * len(dtypes)} cases, and the limit is {MOST_CASES}",
            "Shorten its lists.",
            path=document.path,
        )

    cases: dict[str, Case] = {}
    for dtype in dict.fromkeys(dtypes):
        for entry in entries:
            case = replace(entry, dtype=dtype)
            cases.setdefault(case.id, case)
    return list(cases.values()), unrun


def _items(document: Document, name: str, unrun: list[str]) -> list[Any]:
    for line in document.ignored_changes(name):
        unrun.append(f"what line {line} adds to {name} is not run: write it as {name} += [...], outside any loop or if")
    value = document.get(name, [])
    if isinstance(value, (list, tuple)):
        return list(value)
    unrun.append(f"{name} is not run: it must be a list, not {_brief(value)}")
    return []


def _entry(item: Any, origin: str, first_shape: tuple[int, ...] | None) -> Case | None:
    if not isinstance(item, (tuple, list)):
        return None
    if origin == BOUNDARY_LIST and len(item) == 2 and isinstance(item[0], str) and isinstance(item[1], (int, float)):
        if first_shape is None:
            return None
        return Case("boundary", str(item[0]), first_shape, fill=_plain(item[1]), origin=origin)
    labels: list[str] = []
    rest: list[Any] = [item] if item and _is_shape(item) else list(item)
    while rest and isinstance(rest[0], str):
        labels.append(rest.pop(0))
    params = rest.pop() if len(rest) == 2 and isinstance(rest[1], dict) else {}
    if len(rest) != 1 or not _is_shape(rest[0]) or not all(isinstance(key, str) for key in params):
        return None
    category = labels.pop(0) if len(labels) > 1 else ""
    return Case(category, ", ".join(labels), tuple(rest[0]), params=params, origin=origin)


def _is_shape(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and all(type(size) is int and size >= 0 for size in value)


def _plain(number: float) -> float:
    """Gives 1, 1.0 and True one spelling, and keeps the sign of -0.0."""
    whole = isinstance(number, int) or (number.is_integer() and abs(number) < 2**53)
    return int(number) if whole and (number != 0 or math.copysign(1, number) > 0) else number


def _spell(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isidentifier() and value not in ("None", "True", "False") else repr(value)
    if isinstance(value, torch.Tensor):
        return repr((value.dtype, value.tolist()))
    if hasattr(value, "__code__"):  # the repr of a function holds its address
        return repr((value.__name__, value.__code__.co_code, value.__code__.co_consts, value.__code__.co_names))
    return repr(value)


def _brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
