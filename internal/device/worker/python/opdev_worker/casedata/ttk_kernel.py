"""A row of TTK's for a kernel: the OpDef's own inputs, outputs and attributes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch

from ..cases import dtype_name
from ..definition import Port
from ..inputs import Inapplicable, Unusable, tensors_in
from ..message import Message, say
from . import ttk_plugins as plugins
from .rows import Argument, Row
from .trial import Target, Trial, Width, as_attribute, require_formats, widened
from .values import Draws, torch_dtype


def make(row: Row, target: Target, draws: Draws) -> Trial:
    definition = target.definition
    arguments, outputs = by_port(row.arguments, definition.inputs), by_port(row.outputs, definition.outputs)
    if any(each.items for each in arguments[len(definition.inputs) :]):
        raise Inapplicable(say("it has %s inputs, and the OpDef %s", len(arguments), len(definition.inputs)))
    inputs = [input_of(port, each, row, draws) for port, each in zip(definition.inputs, arguments)]
    require_formats(target, target.require_dtypes(inputs), arguments)
    attrs = [as_attribute(each.type, row.attributes.get(each.name, each.default), target) for each in definition.attrs]
    golden = Golden(row, target, attrs, arguments, outputs)
    if not draws.hollow and (customise := plugins.find(row, plugins.INPUTS, "kernel", golden.names)):
        inputs = _customised(inputs, golden, customise)
    results = functools.partial(golden.results, inputs)
    return Trial(
        inputs, attrs, results, (None, torch.float32), outputs, row.in_place, doubt=_unrounded(inputs, outputs)
    )


def _unrounded(inputs: list[Any], outputs: list[Argument]) -> Message | None:
    """A reference that gets float32 for bfloat16 leaves out its own roundings, which a wider output shows."""
    lacking = [each.dtype for each in tensors_in(inputs) if plugins.numpy_dtype(each.dtype) is None]
    if lacking and any(item.dtype == "float32" for each in outputs for item in each.items):
        return say("the reference gets float32 for %s, as this Python has no ml_dtypes", dtype_name(lacking[0]))
    return None


class Golden:
    """Calls the functions that take NumPy arrays."""

    def __init__(
        self, row: Row, target: Target, attrs: list[Any], arguments: list[Argument], outputs: list[Argument]
    ) -> None:
        definition = target.definition
        self._row, self._target, self._sides = row, target, {"input": arguments, "output": outputs}
        self.names = [definition.type, target.spec.name] + ([row.function] if row.form == "ttk_kernel" else [])
        ports = {port.name for port in definition.inputs}
        self._attributes = {name: value for name, value in row.attributes.items() if name not in ports}
        self._attributes.update({each.name: value for each, value in zip(definition.attrs, attrs) if value is not None})

    def results(self, inputs: list[Any], width: Width) -> list[Any]:
        function = plugins.find(self._row, plugins.GOLDEN, "kernel", self.names)
        if function is None:
            raise Unusable(say("golden.py names no reference for %s", self._row.function or self.names[0]))
        return plugins.results_of(self.call(function, plugins.to_numpy(widened(inputs, width)), width))

    def call(self, function: Callable[..., Any], arrays: list[Any], width: Width) -> Any:
        def name(item: Any) -> str:
            dtype = widened(torch.empty(0, dtype=torch_dtype(item)), width).dtype
            return dtype_name(dtype) if plugins.numpy_dtype(dtype) else "float32"

        facts = facts_of(self._row, self._target)
        for side, arguments in self._sides.items():
            readers: dict[str, Callable[[Any], Any]] = {
                "dtypes": name,
                **dict.fromkeys(("shapes", "ori_shapes"), lambda item: item.shape),
                **dict.fromkeys(("formats", "ori_formats"), lambda item: item.format),
                "ranges": lambda item: item.values or (None, None),
            }
            for key, read in readers.items():
                facts[f"{side}_{key}"] = tuple(each.of([read(item) for item in each.items]) for each in arguments)
        return plugins.call(function, arrays, self._attributes, facts)


def facts_of(row: Row, target: Target) -> dict[str, Any]:
    data = target.spec.source.data
    short = "Ascend" + data["unit"].removeprefix("ascend").upper()
    return {"testcase_name": row.name, "full_soc_version": data["soc"], "short_soc_version": short}


def by_port(arguments: list[Argument], ports: list[Port]) -> list[Argument]:
    """Older rows write the tensors of the one list among the ports side by side."""
    lists = [at for at, port in enumerate(ports) if port.dynamic]
    if len(lists) == 1 and not any(each.is_list for each in arguments):
        start, end = lists[0], lists[0] + max(1, len(arguments) - len(ports) + 1)
        joined = Argument("", "tensor", True, [item for each in arguments[start:end] for item in each.items])
        arguments = [*arguments[:start], joined, *arguments[end:]]
    return arguments + [Argument("", "tensor", False)] * (len(ports) - len(arguments))


def input_of(port: Port, argument: Argument, row: Row, draws: Draws) -> Any:
    if not argument.items:
        if not port.optional:
            raise Inapplicable(say("%s is absent, and the OpDef requires it", port.name))
        return None
    if row.attributes.get(port.name) is not None and not port.dynamic:
        return stated(row.attributes[port.name], argument)
    tensors = [draws.tensor(item) for item in argument.items]
    return tensors if port.dynamic else tensors[0]


def stated(value: Any, argument: Argument) -> torch.Tensor:
    """Returns the tensor whose values a row gives among its attributes."""
    item = argument.items[0]
    tensor = torch.tensor(value, dtype=torch.float64 if isinstance(value, float) else None).to(torch_dtype(item))
    if tensor.numel() == item.size:
        return tensor.reshape(item.shape)
    return tensor.reshape(()).expand(item.shape).contiguous() if tensor.numel() == 1 else tensor


def _customised(inputs: list[Any], golden: Golden, customise: Callable[..., Any]) -> list[Any]:
    arrays = plugins.to_numpy(inputs)
    returned = golden.call(customise, arrays, None)
    made = plugins.results_of(arrays if returned is None else returned)
    return replaced(inputs, [tensor for tensor in made if tensor is not None])


def replaced(values: list[Any], made: list[torch.Tensor]) -> list[Any]:
    """Puts new tensors in the places of the old, in their dtypes."""
    old = list(tensors_in(values))
    if len(made) > len(old):
        raise Unusable(say("the function for the inputs gives %s tensors, and the row has %s", len(made), len(old)))
    new = {id(tensor): other.to(tensor.dtype).contiguous() for tensor, other in zip(old, made)}
    return [
        [new.get(id(each), each) for each in value] if isinstance(value, list) else new.get(id(value), value)
        for value in values
    ]
