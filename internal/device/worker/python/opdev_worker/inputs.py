"""Makes the arguments of a case, on the CPU."""

from __future__ import annotations

import hashlib
import inspect
import math
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

import torch

from .cases import Case, dtype_name
from .document import Document
from .problems import Problem
from .signature import NO_DEFAULT, Signature

# Standard normal values would leave an integer tensor with little but 0, 1 and -1.
_INTEGER_RANGE = (-100, 100)


class Inapplicable(Exception):
    """A boundary value that the first input's dtype cannot hold."""


def make_inputs(document: Document, signature: Signature, case: Case, seed: int | None) -> tuple[Any, ...]:
    """Returns the arguments. They depend on the seed and on this case; with no seed, all cases get the same numbers."""
    make = document.get("MAKE_INPUTS")
    _reseed(0 if seed is None else int.from_bytes(hashlib.sha256(f"{seed} {case.id}".encode()).digest()[:4], "big"))
    if make is None:
        args = _derive(document, signature, case)
    else:
        args = _ordered(document, signature, make(case.shape, case.dtype, **case.params))
    if case.fill is not None:
        _fill(args, case.fill)
    return args


def tensors_in(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, (tuple, list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


def underivable(signature: Signature, cases: list[Case]) -> list[str]:
    """Says why the arguments of these cases cannot be made without MAKE_INPUTS; nothing if they can."""
    if not signature.parameters:
        return ["the operator's arguments are not known"]
    scalars = [parameter for parameter in signature.parameters if not parameter.tensor]
    unknown = [key for key in params_of(cases) if key not in {parameter.name for parameter in scalars}]
    unset = [
        parameter.name
        for parameter in scalars
        if parameter.default is NO_DEFAULT and not all(parameter.name in case.params for case in cases)
    ]
    reasons = []
    if unknown:
        reasons.append(f"its cases set {', '.join(unknown)}, which the operator does not take")
    if unset:
        reasons.append(f"nothing gives a value for {', '.join(unset)}")
    return reasons


def check_size(signature: Signature, case: Case, most: int) -> None:
    """Refuses a case whose derived inputs would take the machine's memory, only to be refused afterwards."""
    tensors = sum(parameter.tensor for parameter in signature.parameters)
    size = tensors * math.prod(case.shape) * torch.empty(0, dtype=case.dtype).element_size()
    if size > most:
        raise Problem(
            f"the case's inputs would take {size / 2**30:.1f} GiB, which is over the limit of {most >> 30} GiB",
            "Use a smaller shape for this case.",
        )


def params_of(cases: list[Case]) -> list[str]:
    return list(dict.fromkeys(key for case in cases for key in case.params))


def call_reference(
    function: Callable[..., Any], signature: Signature, args: tuple[Any, ...], dtype: torch.dtype
) -> Any:
    """Calls CPU_REF, or a function like it. Trailing arguments at their defaults may be missing from its parameters."""
    try:
        declared = inspect.signature(function).parameters
    except (TypeError, ValueError):  # built-in functions such as torch.relu have no signature
        return function(*_without_defaults(signature, args, 0))
    kinds = inspect.Parameter
    keywords: dict[str, Any] = {}
    if "dtype" in declared and "dtype" not in [each.name for each in signature.parameters[: len(args)]]:
        keywords["dtype"] = dtype
    rest = []
    for position, value in enumerate(args):
        name = signature.name_of(position)
        if name in declared and declared[name].kind is kinds.KEYWORD_ONLY:
            keywords[name] = value
        else:
            rest.append(value)
    if any(each.kind is kinds.VAR_POSITIONAL for each in declared.values()):
        return function(*rest, **keywords)
    places = [name for name, each in declared.items() if each.kind <= kinds.POSITIONAL_OR_KEYWORD]
    if len(rest) == len(args):
        rest = _without_defaults(signature, args, len([name for name in places if name not in keywords]))
    if "dtype" in keywords and "dtype" in places[: len(rest)]:
        if len(rest) < len(places):  # else MAKE_INPUTS has given the dtype itself
            rest.insert(places.index("dtype"), dtype)
        del keywords["dtype"]
    return function(*rest, **keywords)


def _without_defaults(signature: Signature, args: tuple[Any, ...], keep: int) -> list[Any]:
    kept = list(args)
    while keep < len(kept) <= len(signature.parameters) and not list(tensors_in(kept[-1])):
        if kept[-1] != signature.parameters[len(kept) - 1].default:
            break
        kept.pop()
    return kept


def _reseed(seed: int) -> None:
    # torch.manual_seed would reach for every accelerator too.
    torch.default_generator.manual_seed(seed)
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)


def _derive(document: Document, signature: Signature, case: Case) -> tuple[Any, ...]:
    low, high = document.get("INPUT_LOW"), document.get("INPUT_HIGH")
    if (low, high) != (None, None) and not (
        isinstance(low, (int, float)) and isinstance(high, (int, float)) and low < high
    ):
        raise Problem(
            f"INPUT_LOW is {low!r} and INPUT_HIGH is {high!r}",
            "Set both to numbers, with INPUT_LOW the smaller.",
            path=document.path,
            line=document.line("INPUT_LOW") or document.line("INPUT_HIGH"),
        )
    return tuple(
        _random(case, low, high) if parameter.tensor else case.params.get(parameter.name, parameter.default)
        for parameter in signature.parameters
    )


def _random(case: Case, low: Any, high: Any) -> torch.Tensor:
    shape, dtype = case.shape, case.dtype
    if dtype == torch.bool:
        return torch.rand(shape) < 0.5
    if dtype.is_floating_point or dtype.is_complex:
        wide = dtype if dtype.is_complex or dtype == torch.float64 else torch.float32
        values = torch.empty(shape, dtype=wide)
        return (values.normal_() if low is None else values.uniform_(low, high)).to(dtype)
    low, high = _INTEGER_RANGE if low is None else (low, high)
    limits = torch.iinfo(dtype)
    low, high = max(int(-(-low // 1)), limits.min), min(int(high // 1), limits.max, 2**63 - 2)
    return torch.randint(low, high + 1, shape).to(dtype)


def _ordered(document: Document, signature: Signature, made: Any) -> tuple[Any, ...]:
    def wrong(what: str, remedy: str) -> Problem:
        return Problem(f"MAKE_INPUTS {what}", remedy, path=document.path, line=document.line("MAKE_INPUTS"))

    if made is None:
        raise wrong("returns nothing", "Return the operator's arguments as a tuple.")
    if isinstance(made, dict):
        names = [parameter.name for parameter in signature.parameters]
        args = tuple(made.get(parameter.name, parameter.default) for parameter in signature.parameters)
        if not set(made) <= set(names) or any(value is NO_DEFAULT for value in args):
            raise wrong(f"returns the keys {', '.join(map(str, made))}", f"The arguments are: {', '.join(names)}.")
    else:
        args = tuple(made) if isinstance(made, (tuple, list)) else (made,)
    if blanks := [signature.name_of(position) for position, value in enumerate(args) if value is ...]:
        raise wrong(f"still has ... for {', '.join(blanks)}", "Replace each ... with the value.")
    if any(tensor.device.type != "cpu" for tensor in tensors_in(args)):
        raise wrong("returns a tensor that is not on the CPU", "Leave the tensors on the CPU; opdev moves them.")
    return args


def _fill(args: tuple[Any, ...], value: float) -> None:
    first = next(tensors_in(args), None)
    if first is None:
        raise Inapplicable("there is no tensor to fill")
    if first.dtype.is_floating_point or first.dtype.is_complex:
        # Through a cast, so that a value beyond the dtype's range becomes infinite and raises nothing.
        filling = torch.tensor(float(value), dtype=torch.float64).to(first.dtype)
    else:
        low, high = (
            (0, 1) if first.dtype == torch.bool else (torch.iinfo(first.dtype).min, torch.iinfo(first.dtype).max)
        )
        if not (low <= value <= high and value == int(value)):
            raise Inapplicable(f"{dtype_name(first.dtype)} cannot hold {value}")
        filling = torch.tensor(int(value), dtype=first.dtype)
    first.detach().fill_(filling)
