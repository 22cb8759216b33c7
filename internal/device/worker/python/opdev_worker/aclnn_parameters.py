"""Matches the parameters of an aclnn function with the inputs, attributes and outputs of its OpDef."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .definition import Definition, Port

_ARRAYS = ("aclIntArray*", "aclFloatArray*", "aclBoolArray*")
_TYPES_OF_ATTRS = {
    "Int": ("int64_t", "int32_t", "int", "uint64_t", "uint32_t", "int8_t", "aclDataType"),
    "Float": ("double", "float"),
    "Bool": ("bool",),
    "String": ("char*",),
    "ListInt": ("aclIntArray*",),
    "ListFloat": ("aclFloatArray*",),
    "ListBool": ("aclBoolArray*",),
}


@dataclass(frozen=True)
class Slot:
    """One of the OpDef's values. position counts through its inputs, then its attributes, then its outputs."""

    position: int
    name: str
    types: tuple[str, ...]
    needed: bool
    version: int


def plain_name(name: str) -> str:
    """Returns a name without what differs between the OpDef, aclnn and a binding."""
    return re.sub(r"(?<=.)(optional|opt|ref|out)+$", "", name.lower().replace("_", ""))


def slots(definition: Definition) -> list[Slot]:
    """Returns what a generated function takes, in its order. An output that is written in place has no parameter."""

    def types(port: Port) -> tuple[str, ...]:
        if port.dynamic:
            return ("aclTensorList*",)
        return ("aclTensor*", "aclScalar*", "aclScalarList*", *_ARRAYS) if port.on_host else ("aclTensor*",)

    inputs = [(port.name, types(port), not port.optional, port.version) for port in definition.inputs]
    attrs = [
        (each.name, _TYPES_OF_ATTRS.get(each.type, ()), each.default is None, each.version) for each in definition.attrs
    ]
    outputs = [(port.name, types(port), not port.optional, port.version) for port in definition.outputs]
    first_output = len(inputs) + len(attrs)
    in_place = {
        first_output + at for at, port in enumerate(definition.outputs) if definition.input_of(port) is not None
    }
    return [Slot(at, *each) for at, each in enumerate(inputs + attrs + outputs) if at not in in_place]


def generated(definition: Definition, function: str) -> list[Slot] | None:
    """Returns the parameters of the function of this name that CANN generates, if it does."""
    found = re.fullmatch(rf"aclnn{re.escape(definition.type)}(?:V(\d+))?", function)
    version = int(found[1] or 0) if found else -1
    if version < 0 or version and all(slot.version != version for slot in slots(definition)):
        return None
    return [slot for slot in slots(definition) if slot.version <= version]


def match(definition: Definition, parameters: list[dict[str, str]]) -> list[Slot] | None:
    """Goes by names, and gives the other parameters the values that are left, in order, where each type fits."""
    left = slots(definition)
    found: list[Slot | None] = []
    for parameter in parameters:
        named = (slot for slot in left if plain_name(slot.name) == plain_name(parameter["name"]))
        found.append(slot := next((each for each in named if parameter["type"] in each.types), None))
        left = [other for other in left if other is not slot]
    unnamed = [at for at, slot in enumerate(found) if slot is None]
    if len(left) != len(unnamed):
        left = [slot for slot in left if slot.needed]
    if len(left) != len(unnamed) or any(parameters[at]["type"] not in slot.types for at, slot in zip(unnamed, left)):
        return None
    rest = iter(left)
    return [slot or next(rest) for slot in found]
