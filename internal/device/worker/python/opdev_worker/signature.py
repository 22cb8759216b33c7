"""Works out an operator's parameters from its schema or its source, without loading it."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from typing import Any

import torch

from .document import Document
from .problems import Problem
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


def chosen_schema(spec: Spec) -> Schema | None:
    """Returns the schema that bears the operator's name, or the only one that it has."""
    named = [schema for schema in spec.schemas if schema.name in (spec.name, "npu_" + spec.name)]
    named.sort(key=lambda schema: (schema.name != spec.name, "." in schema.text.partition("(")[0]))
    if named or len({schema.name for schema in spec.schemas}) == 1:
        return (named or spec.schemas)[0]
    return None


def own_signature(spec: Spec) -> Signature | None:
    """Returns the signature of what is called when the document has no NPU_CALL, or None if there is no such thing."""
    if spec.module_file:
        with open(spec.module_file, "rb") as file:
            body = ast.parse(file.read(), spec.module_file).body
        found = [node for node in body if isinstance(node, ast.FunctionDef) and node.name == spec.name]
        # A function under triton.jit is the kernel, not what launches it.
        if found and not any("jit" in ast.dump(decorator) for decorator in found[-1].decorator_list):
            return Signature(_from_source(found[-1].args), [])
        return None
    schema = chosen_schema(spec)
    if schema is None:
        return None
    if "(" not in schema.text:  # m.def("name", function) infers the schema from C++
        return Signature([], [])
    try:
        parsed = torch._C.parse_schema(schema.text)
    except RuntimeError as error:
        reason = str(error).strip().splitlines()[0]
        raise Problem(f"PyTorch rejects the schema {schema.text}: {reason}", "Correct m.def.", status="fail") from None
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


def signature_of(spec: Spec, document: Document) -> Signature:
    """Returns the parameters that NPU_CALL names, else the operator's own, else those of the reference."""
    own = own_signature(spec) or Signature([], [])
    declared = _declared(document, "NPU_CALL")
    if not declared and not own.parameters:
        declared = [each for each in _declared(document, document.reference_name() or "") if each.name != "dtype"]
    if not declared:
        return own
    known = {parameter.name: parameter for parameter in own.parameters}
    # NPU_CALL may hand its arguments on under other names.
    if len(declared) == len(known) and not any(each.name in known for each in declared):
        known = {each.name: parameter for each, parameter in zip(declared, own.parameters)}
    parameters = []
    for each in declared:
        like = known.get(each.name, each)
        default = like.default if each.default is NO_DEFAULT else each.default
        parameters.append(replace(like, name=each.name, default=default, keyword=each.keyword))
    return Signature(parameters, own.returns)


def written_arguments(document: Document, signature: Signature) -> tuple[set[int], set[int]]:
    """Returns the positions of the arguments that are compared after the call, and of all that may change."""
    marked = {position for position, parameter in enumerate(signature.parameters) if parameter.written}
    if not document.has("MUTATES"):
        return marked, marked
    names = [parameter.name for parameter in signature.parameters]
    listed = document.get("MUTATES")
    compared = set()
    for item in [listed] if isinstance(listed, (str, int)) else listed or []:
        if type(item) is int and item >= 0:
            compared.add(item)
        elif item in names:
            compared.add(names.index(item))
        else:
            raise Problem(
                f"MUTATES names {item!r}, which is not an argument",
                f"List positions from 0, or some of: {', '.join(names)}.",
                path=document.path,
                line=document.line("MUTATES"),
            )
    return compared, compared | marked


def quantised_outputs(document: Document) -> list[str]:
    """Returns the names and positions that QUANTISED lists. Only a case shows which outputs there are."""
    listed = document.get("QUANTISED")
    items = list(listed) if isinstance(listed, (list, tuple, set)) else [] if listed is None else [listed]
    if not all(type(item) in (str, int) for item in items):
        raise Problem(
            f"QUANTISED is {listed!r}",
            'List the names of outputs, or their positions from 0, as in QUANTISED = ["y"].',
            path=document.path,
            line=document.line("QUANTISED"),
        )
    return [str(item) for item in items]


def split_arguments(signature: Signature, args: tuple[Any, ...]) -> tuple[list[Any], dict[str, Any]]:
    """Turns the arguments that may only be given by name into keywords."""
    first = next((at for at, parameter in enumerate(signature.parameters) if parameter.keyword), len(args))
    if len(args) > len(signature.parameters):
        return list(args), {}
    return list(args[:first]), {each.name: value for each, value in zip(signature.parameters[first:], args[first:])}


def _declared(document: Document, name: str) -> list[Parameter]:
    node = document.node(name)
    function = node.value if isinstance(node, ast.Assign) else node
    if isinstance(function, ast.Name) and function.id != name:
        function = document.node(function.id)
    if isinstance(function, (ast.FunctionDef, ast.Lambda)) and not function.args.vararg:
        return _from_source(function.args)
    return []


def _from_source(arguments: ast.arguments) -> list[Parameter]:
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
