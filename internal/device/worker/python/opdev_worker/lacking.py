"""Finds all that a test-case document lacks, and writes the lines to add."""

from __future__ import annotations

import inspect
import keyword
import math
from typing import Any

import torch

from .cases import Case
from .document import Document
from .inputs import params_of, underivable
from .problems import Problem
from .signature import NO_DEFAULT, Parameter, Signature, own_signature
from .spec import Spec

_DTYPES = "SUPPORTED_DTYPES = [...]  # such as torch.float16, torch.float32"
_SHAPES = """TEST_SHAPES = [
    ...,  # such as ("2D", "one tile", (32, 128))
]"""


def check_complete(spec: Spec, document: Document, signature: Signature, cases: list[Case], unrun: list[str]) -> None:
    """Raises one Problem for everything that keeps the cases from running."""
    lacks: list[tuple[str, str]] = []
    if not cases:
        if not document.get("SUPPORTED_DTYPES") or any("SUPPORTED_DTYPES" in note for note in unrun):
            lacks.append(("SUPPORTED_DTYPES with torch dtypes, in a python fence", _DTYPES))
        if not lacks or not (document.get("TEST_SHAPES") or document.get("GENERAL_SHAPES")):
            lacks.append(("TEST_SHAPES with (category, description, shape) entries", _SHAPES))
    if not document.has("MAKE_INPUTS") and (reasons := underivable(signature, cases)):
        lacks.append((f"MAKE_INPUTS ({'; '.join(reasons)})", inputs_template(document, signature, cases)))
    if document.reference_name() is None:
        lacks.append(_reference(document, signature))
    if not document.has("NPU_CALL") and own_signature(spec) is None:
        lacks.append(_call(spec, signature))
    if lacks:
        raise Problem(
            "the test-case document lacks " + " and ".join(what for what, _ in lacks),
            "Add these lines to it in a python fence, and replace any ... in them.",
            path=document.path,
            code="\n\n\n".join(code for _, code in lacks),
        )


def inputs_template(document: Document, signature: Signature, cases: list[Case]) -> str:
    if generator := _generator(document, signature, cases):
        return f"def MAKE_INPUTS(shape, dtype, **params):\n    return {generator}"
    defaults = {parameter.name: parameter.default for parameter in signature.parameters}
    params = params_of(cases)
    extra = [key for key in params if key not in defaults]
    if all(key.isidentifier() and not keyword.iskeyword(key) and key not in ("shape", "dtype") for key in params):
        heading = ["shape", "dtype", *(f"{key}={_literal(defaults.get(key))}" for key in params)]
    else:
        heading, params = ["shape", "dtype", "**params"], []
    lines = [f"def MAKE_INPUTS({', '.join(heading)}):"]
    if extra:
        lines.append(f"    # Some cases set {', '.join(extra)}.")
    for parameter in signature.parameters:
        if parameter.name in params:
            continue
        if parameter.tensor:
            lines.append(f"    {_name(parameter)} = ...  # a CPU tensor, such as torch.randn(shape).to(dtype)")
        else:
            lines.append(f"    {_name(parameter)} = {_literal(parameter.default)}  # {parameter.type}")
    lines.append(f"    return {_names(signature) or '...  # a tuple of the arguments'}")
    return "\n".join(lines)


def _generator(document: Document, signature: Signature, cases: list[Case]) -> str | None:
    """Looks for a function of the document that already makes the arguments, and returns a call of it."""
    wanted = signature.parameters
    if not cases or not wanted:
        return None
    smallest = min(cases, key=lambda case: math.prod(case.shape))
    for name in document.functions():
        declared = getattr(getattr(document.node(name), "args", None), "args", [])
        if [argument.arg for argument in declared[:2]] != ["shape", "dtype"]:
            continue
        try:
            function = document.get(name)
            inspect.signature(function).bind((), None, **dict.fromkeys(params_of(cases)))
            made = function(smallest.shape, smallest.dtype, **smallest.params)
        except Exception:  # it was only a guess
            continue
        if isinstance(made, (tuple, list)) and len(made) >= len(wanted):
            if all(isinstance(value, torch.Tensor) == each.tensor for each, value in zip(wanted, made)):
                cut = f"[:{len(wanted)}]" if len(made) > len(wanted) else ""
                return f"{name}(shape, dtype, **params){cut}  # {_names(signature)}"
    return None


def _reference(document: Document, signature: Signature) -> tuple[str, str]:
    if functions := document.functions(baseline=True):
        return "CPU_REF (the baseline section has several functions)", f"CPU_REF = ...  # {' or '.join(functions)}"
    code = f"def CPU_REF({_names(signature) or '*args'}):\n    return ...  # the expected result, by plain PyTorch"
    return "CPU_REF (the baseline section has no function)", code


def _call(spec: Spec, signature: Signature) -> tuple[str, str]:
    if spec.module_file:
        why, hint = f"the module has no function {spec.name}", f"import the launcher from {spec.module} and call it"
    elif spec.schemas:
        calls = dict.fromkeys(f"torch.ops.{each.namespace or '<namespace>'}.{each.name}" for each in spec.schemas)
        why, hint = f"no schema is named {spec.name}", "call " + " or ".join(calls)
    else:
        why, hint = "no m.def registers the operator", "call the operator"
    return f"NPU_CALL ({why})", f"def NPU_CALL({_names(signature) or '*args'}):\n    return ...  # {hint}"


def _name(parameter: Parameter) -> str:
    taken = keyword.iskeyword(parameter.name) or parameter.name in ("shape", "dtype")
    return parameter.name + "_" * taken


def _names(signature: Signature) -> str:
    return ", ".join(map(_name, signature.parameters))


def _literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return "..." if value is NO_DEFAULT else repr(value)
