"""Works out an operator's parameters from its schema or its source, without loading it."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Any

import torch

from .definition import Definition
from .message import say
from .problems import Failure
from .spec import Schema, Spec

NO_DEFAULT: Any = object()


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: Any = NO_DEFAULT
    written: bool = False
    keyword: bool = False

    @property
    def tensor(self) -> bool:
        return self.type in ("Tensor", "Optional[Tensor]")


@dataclass(frozen=True)
class Signature:
    """The arguments of a case, in the order in which CPU_REF and NPU_CALL take them."""

    parameters: list[Parameter]
    returns: list[str]

    def name_of(self, position: int) -> str:
        return self.parameters[position].name if position < len(self.parameters) else f"argument {position}"

    def marked(self) -> set[int]:
        """Returns the positions of the arguments that the schema says are written."""
        return {position for position, parameter in enumerate(self.parameters) if parameter.written}


def chosen_schema(spec: Spec) -> Schema | None:
    """Returns the schema that bears the operator's name, or the only one that it has."""
    named = [schema for schema in spec.schemas if schema.name in (spec.name, "npu_" + spec.name)]
    named.sort(key=lambda schema: (schema.name != spec.name, "." in schema.text.partition("(")[0]))
    if named or len({schema.name for schema in spec.schemas}) == 1:
        return (named or spec.schemas)[0]
    return None


def own_signature(spec: Spec) -> Signature | None:
    """Returns the signature of what is called when the cases have no call of their own, or None if nothing is."""
    if spec.module_file:
        with open(spec.module_file, "rb") as file:
            body = ast.parse(file.read(), spec.module_file).body
        found = [node for node in body if isinstance(node, ast.FunctionDef) and node.name == spec.name]
        # A function under triton.jit is the kernel, not what launches it.
        if found and not any("jit" in ast.dump(decorator) for decorator in found[-1].decorator_list):
            return Signature(parameters_of(found[-1].args), [])
        return None
    schema = chosen_schema(spec)
    if schema is None:
        return definition_signature(spec.definition) if spec.definition else None
    if "(" not in schema.text:  # m.def("name", function) infers the schema from C++
        return Signature([], [])
    try:
        parsed = torch._C.parse_schema(schema.text)
    except RuntimeError as error:
        reason = str(error).strip().splitlines()[0]
        raise Failure(say("PyTorch rejects the schema %s: %s", schema.text, reason), say("Correct m.def.")) from None
    parameters = [
        Parameter(
            argument.name,
            str(argument.type),
            argument.default_value if argument.has_default_value() else NO_DEFAULT,
            written=bool(argument.alias_info and argument.alias_info.is_write),
            keyword=argument.kwarg_only,
        )
        for argument in parsed.arguments
    ]
    return Signature(parameters, [output.name for output in parsed.returns])


def definition_signature(definition: Definition) -> Signature:
    """Returns an OpDef's inputs and then its attributes."""
    written = {port.name for port in definition.outputs}
    parameters = [
        Parameter(
            port.name,
            "List[Tensor]" if port.dynamic else "Optional[Tensor]" if port.optional else "Tensor",
            None if port.optional else NO_DEFAULT,
            written=port.name in written,
        )
        for port in definition.inputs
    ]
    for attr in definition.attrs:
        is_needed = attr.default is None and attr.required
        parameters.append(Parameter(attr.name, attr.type, NO_DEFAULT if is_needed else attr.default))
    fresh = [port for port in definition.outputs if definition.input_of(port) is None]
    # Where the results need not be one for each output, they go by their positions.
    is_plain = fresh == definition.outputs and not any(port.dynamic for port in fresh)
    return Signature(parameters, [port.name for port in fresh] if is_plain else [])


def split_arguments(signature: Signature, args: tuple[Any, ...]) -> tuple[list[Any], dict[str, Any]]:
    """Turns the arguments that may only be given by name into keywords."""
    first = next((at for at, parameter in enumerate(signature.parameters) if parameter.keyword), len(args))
    if len(args) > len(signature.parameters):
        return list(args), {}
    return list(args[:first]), {each.name: value for each, value in zip(signature.parameters[first:], args[first:])}


def parameters_of(arguments: ast.arguments) -> list[Parameter]:
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults + arguments.kw_defaults
    parameters = []
    for argument, expression in zip(positional + arguments.kwonlyargs, defaults):
        keyword = argument in arguments.kwonlyargs
        annotation = ast.unparse(argument.annotation).strip("'").replace("torch.", "") if argument.annotation else ""
        if expression is None:
            parameters.append(Parameter(argument.arg, annotation or "Tensor", keyword=keyword))
            continue
        try:
            default = ast.literal_eval(expression)
        except ValueError:
            break  # only the function can work this default out, so it and what follows are left to the function
        parameters.append(Parameter(argument.arg, type(default).__name__, default, keyword=keyword))
    return parameters
