"""The tensors and attributes of a tiling's unit test. It gives no values and no reference, so nothing is compared."""

from __future__ import annotations

from dataclasses import replace

import torch

from ..inputs import Inapplicable
from ..message import say
from .rows import Argument, Item, Row
from .trial import Target, Trial, as_attribute, require_formats
from .ttk_kernel import by_port, input_of
from .values import Draws, torch_dtype

_INDICES = (torch.int32, torch.int64, torch.uint32, torch.uint64)


def make(row: Row, target: Target, draws: Draws) -> Trial:
    definition, given = target.definition, row.attributes["in_order"]
    arguments, outputs = by_port(row.arguments, definition.inputs), by_port(row.outputs, definition.outputs)
    if any(each.items for each in arguments[len(definition.inputs) :] + outputs[len(definition.outputs) :]):
        raise Inapplicable(say("it has %s inputs, and the OpDef %s", len(arguments), len(definition.inputs)))
    inputs, doubt = [], None
    for at, port in enumerate(definition.inputs):
        items = arguments[at].items
        if port.optional and items and not items[0].shape:  # how most tests write an absent tensor
            items = []
        stated = {port.name: items[0].values["stated"]} if items and items[0].values else {}
        if items and (row.derived or not stated) and (port.on_host or torch_dtype(items[0]) in _INDICES):
            doubt = say("the values of %s are made up", port.name)
        arguments[at] = Argument("", "tensor", arguments[at].is_list, list(map(_with_values, items)))
        inputs.append(input_of(port, arguments[at], replace(row, attributes=stated), draws))
    if len({item.shape for each in arguments + outputs for item in each.items}) > 1:
        doubt = say("a tiling may take sizes that do not fit each other")
    require_formats(target, target.require_dtypes(inputs), arguments)
    values = given + [each.default for each in definition.attrs[len(given) :]]
    attrs = [as_attribute(each.type, value, target) for each, value in zip(definition.attrs, values)]
    return Trial(inputs, attrs, lambda _: [], (None,), outputs, doubt=doubt)


def _with_values(item: Item) -> Item:
    """Zero is an index into anything, and few functions are undefined for a fraction."""
    dtype = torch_dtype(item)
    return replace(item, values=[0.1, 0.9] if dtype.is_floating_point else [0, 0] if dtype in _INDICES else [0, 2])
