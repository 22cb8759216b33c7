"""Varies a case in ways that its source does not: the layout of its inputs, and their values."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

import torch

from .cases import Case
from .message import say
from .problems import Problem

# The params that opdev takes for itself, with the values that they may have.
_OWN = {"LAYOUT": ("sliced", "transposed"), "VALUES": ("ties", "extremes", "sorted", "equal_rows")}


def settings_in(name: str) -> tuple[tuple[int, ...], dict[str, Any]]:
    """Returns the shape and the params of an ID such as 8x64-float16@3x64,LAYOUT=sliced."""
    sizes, *settings = name.partition("@")[2].split(",")
    params = {}
    try:
        for key, _, value in (setting.partition("=") for setting in settings):
            params[key] = value if value.isidentifier() and value not in ("True", "False") else ast.literal_eval(value)
        return tuple(map(int, sizes.split("x"))), params
    except (ValueError, SyntaxError):
        raise not_an_id(name) from None


def not_an_id(name: str) -> Problem:
    return Problem(say("%s is not the ID of a case", name), say("Copy the ID from the report."))


def varied(case: Case, name: str) -> Case:
    """Returns what an ID makes of the case that it starts with."""
    shape, params = settings_in(name)
    return replace(case, name=name, shape=shape, params={**case.params, **params})


def without_own_params(case: Case) -> Case:
    return replace(case, params={key: value for key, value in case.params.items() if key not in _OWN})


def _own(case: Case, name: str) -> str | None:
    value = case.params.get(name)
    if value is not None and value not in _OWN[name]:
        raise Problem(say("%s is %s", name, repr(value)), say("Write one of: %s.", ", ".join(_OWN[name])))
    return value


def settings_to_try(defaults: dict[str, Any], cases: list[Case]) -> dict[str, list[str]]:
    settings = {name: list(values) for name, values in _OWN.items()}
    for name, default in defaults.items():
        values = [case.params[name] for case in cases if name in case.params and not case.boundary]
        if plain := spelt_numbers(values + neighbours(default)):
            settings[name] = plain
    return settings


def neighbours(value: Any) -> list[Any]:
    """A number is never made negative, and a float never zero: operators seldom say that they cannot take that."""
    if type(value) is bool:
        return [not value]
    if type(value) is int:
        return [value + 1, 2 * value] + [value - 1] * (value > 1)
    return [value / 4, value * 3] if type(value) is float else []


def spelt_numbers(values: list[Any]) -> list[str]:
    return list(
        dict.fromkeys(repr(value) for value in values if type(value) in (bool, int, float) and abs(value) < 1e30)
    )


def spelt_params(case: Case) -> str:
    """It mirrors worker.Case.Params in Go."""
    try:
        return repr(case.params)[1:-1] if ast.literal_eval(repr(case.params)) == case.params else "?"
    except (ValueError, SyntaxError):
        return "?"


def reshape_values(first: torch.Tensor | None, case: Case) -> None:
    """Rearranges the values of the first input. None is added, so they stay within the operator's domain."""
    kind = _own(case, "VALUES")
    if kind is None or first is None or not first.dtype.is_floating_point or first.numel() < 2:
        return
    flat = first.detach().flatten()
    if kind == "sorted":
        values = flat.sort().values
    elif kind == "equal_rows":
        values = flat[: first.shape[-1]].repeat(first.numel() // first.shape[-1])
    else:
        few = flat[:3] if kind == "ties" else torch.stack([flat.min(), flat.max()])
        values = few[torch.randint(len(few), flat.shape)]
    first.detach().copy_(values.view(first.shape))


def laid_out(tensor: torch.Tensor, case: Case) -> torch.Tensor:
    """Returns a tensor with the same values, which is not contiguous if the case asks for that."""
    layout = _own(case, "LAYOUT")
    if layout is None or tensor.numel() < 2 or not tensor.is_contiguous() or tensor.requires_grad:
        return tensor
    if layout == "transposed":
        backwards = list(reversed(range(tensor.dim())))
        return tensor.permute(backwards).contiguous().permute(backwards)
    # The gaps hold other elements of the tensor, so that a kernel which reads them is wrong, but meets no bad index.
    other = tensor.flatten().roll(1).view(tensor.shape)
    if tensor.dim() == 1 or tensor.numel() == tensor.shape[-1]:
        return torch.stack([tensor, other], -1)[..., 0]
    return torch.cat([tensor, other], -1)[..., : tensor.shape[-1]]
