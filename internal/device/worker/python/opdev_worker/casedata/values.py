"""Draws the values of a row's tensors and numbers."""

from __future__ import annotations

import math
import random
from typing import Any

import torch

from ..cases import dtype_of
from ..inputs import HOLLOW_FROM, Inapplicable
from ..message import say
from .rows import Item, Row

# TTK's range where a row gives none.
_USUAL = (-2, 2)


class Draws:
    """Tensors depend on the run's seed. Attributes do not, since they decide what the case is."""

    def __init__(self, row: Row, *, hollow: bool) -> None:
        self.hollow = hollow
        self._mixes_ends = row.form != "atk"
        self._fixed = random.Random(row.id.partition("@")[0])

    def tensor(self, item: Item) -> torch.Tensor:
        dtype = torch_dtype(item)
        if self.hollow and item.size > HOLLOW_FROM:
            return torch.empty(item.shape, dtype=dtype)
        if dtype.is_complex:
            part = Item("float32", item.shape, item.format, item.values)
            return torch.complex(self.tensor(part), self.tensor(part).nan_to_num(0, 0, 0)).to(dtype)
        if isinstance(item.values, dict):
            mean, deviation = (random.uniform(*numbers_of(item.values.get(key, 1))[:2]) for key in ("mean", "std"))
            return _cast(torch.empty(item.shape).normal_(mean, abs(deviation)), dtype)
        low, high, *wanted = numbers_of(item.values)
        if low == high or math.isnan(low) and math.isnan(high):
            drawn = _exactly([low], dtype).expand(item.shape).contiguous()
        elif not self._mixes_ends and not (math.isfinite(low) and math.isfinite(high)):
            drawn = _exactly([low, high], dtype)[torch.randint(2, item.shape)]
        else:
            drawn = _between(low, high, item.shape, dtype)
            wanted += [low, high] if self._mixes_ends else []
        return _mixed(drawn, _exactly(wanted, dtype))

    def number(self, item: Item) -> Any:
        """Returns a scalar or an attribute, as a value of Python's."""
        values, dtype = item.values, dtype_of(item.dtype)
        choices = values if isinstance(values, list) else [values]
        if item.dtype in ("attr_bool", "bool"):
            return str(self._fixed.choice(choices or [0, 1])).lower() not in ("0", "0.0", "false")
        if dtype is None:
            chosen = self._fixed.choice(choices or [None])
            return dtype_of(chosen) if item.dtype == "torch_dtype" else chosen
        if isinstance(values, dict):
            value = self._fixed.gauss(
                *(self._fixed.uniform(*numbers_of(values.get(key, 1))[:2]) for key in ("mean", "std"))
            )
        else:
            low, high = numbers_of(values)[:2]
            if low == high or not math.isfinite(high - low):
                value = self._fixed.choice([low, high])
            elif dtype.is_floating_point or dtype.is_complex:
                value = self._fixed.uniform(low, high)
            else:
                value = self._fixed.randint(*sorted((int(low), int(high))))
        if dtype.is_floating_point or dtype.is_complex:
            return _exactly([value], dtype).item()
        # ATK's "int" is as wide as the parameter.
        return _exactly([value], torch.int64 if dtype == torch.int32 else dtype).item()


def torch_dtype(item: Item) -> torch.dtype:
    if (dtype := dtype_of(item.dtype)) is None or item.dtype.endswith("int4") or "float4" in item.dtype:
        raise Inapplicable(say("PyTorch cannot hold the dtype %s", item.dtype))
    return dtype


def numbers_of(values: Any) -> list[Any]:
    """Returns the ends of a range, and then the values that must occur."""
    given = [None if value == "null" else value for value in (values if isinstance(values, list) else [values])]
    given = given * 2 if len(given) == 1 else given or [None, None]
    given = [usual if value is None else value for value, usual in zip(given, _USUAL)] + given[2:]
    return [float(value) if isinstance(value, str) else value for value in given if value is not None]


def _limits(dtype: torch.dtype) -> tuple[Any, Any]:
    if dtype == torch.bool:
        return 0, 1
    info = torch.finfo(dtype) if dtype.is_floating_point else torch.iinfo(dtype)
    return info.min, info.max


def _within(value: Any, dtype: torch.dtype) -> Any:
    least, most = _limits(dtype)
    return 0 if math.isnan(value) else min(max(value, least), most)


def _exactly(values: list[Any], dtype: torch.dtype) -> torch.Tensor:
    if dtype.is_floating_point or dtype.is_complex:
        return torch.tensor(values, dtype=torch.float64).to(dtype)
    return torch.tensor([int(_within(value, dtype)) for value in values], dtype=dtype)


def _cast(drawn: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    return drawn > 0 if dtype == torch.bool else drawn.double().clamp(*map(float, _limits(dtype))).to(dtype)


def _between(low: Any, high: Any, shape: tuple[int, ...], dtype: torch.dtype) -> torch.Tensor:
    low, high = sorted((_within(low, dtype), _within(high, dtype)))
    if dtype == torch.bool:
        return torch.randint(int(low), int(high) + 1, shape).bool()
    if not dtype.is_floating_point:
        # The upper end is left out, since a row may give the size of what the numbers index.
        low, high = min(int(low), 2**63 - 2), min(int(high), 2**63 - 1)
        return torch.randint(low, max(high, low + 1), shape).to(dtype)
    info = torch.finfo(dtype)
    if low < 0 < high and max(-low, high) >= 0.99 * info.max:  # else nearly every value would be huge
        exponents = torch.empty(shape, dtype=torch.float64).uniform_(math.log2(info.tiny), math.log2(info.max))
        return (exponents.exp2() * torch.empty(shape).uniform_(-1, 1)).clamp(low, high).to(dtype)
    share = torch.rand(shape, dtype=torch.float64 if dtype == torch.float64 else torch.float32)
    return (share * high + (1 - share) * low).to(dtype)


def _mixed(drawn: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    """Puts the wanted values into a quarter of the elements or so."""
    if len(wanted) == 0 or drawn.numel() == 0:
        return drawn
    # PyTorch cannot index every dtype, but can move their bits.
    bits = getattr(torch, f"int{8 * drawn.element_size()}")
    flat, values = drawn.view(-1).view(bits), wanted.view(bits)
    places = torch.randint(len(flat), [max(len(flat) // 4, min(len(wanted), len(flat) // 2))])
    flat[places] = values[places % len(values)]
    if len(flat) > 4 * len(values):
        flat[(int(places[0]) + torch.arange(len(values))) % len(flat)] = values
    return drawn
