"""Finds all that a test-case document lacks, and writes the lines to add."""

from __future__ import annotations

import inspect
import keyword
import math
from typing import Any

import torch

from ..cases import Case
from ..message import Message, joined, say
from ..problems import Problem
from ..signature import NO_DEFAULT, Parameter, Signature, own_signature
from ..spec import Spec
from ..variation import without_own_params
from .fences import Document

_DTYPES = "SUPPORTED_DTYPES = [...]  # such as torch.float16, torch.float32"
_SHAPES = """TEST_SHAPES = [
    ...,  # such as ("2D", "one tile", (32, 128))
]"""


def check_complete(spec: Spec, document: Document, signature: Signature, cases: list[Case], bad_dtypes: bool) -> None:
    """Raises one Problem for everything that keeps the cases from running."""
    lacks: list[tuple[Message, str]] = []
    if not cases:
        if not document.get("SUPPORTED_DTYPES") or bad_dtypes:
            lacks.append((say("SUPPORTED_DTYPES with torch dtypes, in a python fence"), _DTYPES))
        if not lacks or not (document.get("TEST_SHAPES") or document.get("GENERAL_SHAPES")):
            lacks.append((say("TEST_SHAPES with (category, description, shape) entries"), _SHAPES))
    if not document.has("MAKE_INPUTS") and (reason := underivable(signature, cases)):
        lacks.append((say("MAKE_INPUTS (%s)", reason), inputs_template(document, signature, cases)))
    if document.reference_name() is None:
        lacks.append(_reference(document, signature))
    if not document.has("NPU_CALL") and own_signature(spec) is None:
        lacks.append(_call(spec, signature))
    if lacks:
        raise Problem(
            say("the test-case document lacks %s", joined("%s and %s", [what for what, _ in lacks])),
            say("Add these lines to it in a python fence, and replace any ... in them."),
            path=document.path,
            code="\n\n\n".join(code for _, code in lacks),
        )


def underivable(signature: Signature, cases: list[Case]) -> Message | None:
    """Says why the arguments of these cases cannot be made without MAKE_INPUTS, if they cannot."""
    if not signature.parameters:
        return say("the operator's arguments are not known")
    scalars = {parameter.name: parameter.default for parameter in signature.parameters if not parameter.tensor}
    required = [name for name, default in scalars.items() if default is NO_DEFAULT]
    reasons = []
    if unknown := [key for key in _params_of(cases) if key not in scalars]:
        reasons.append(say("its cases set %s, which the operator does not take", ", ".join(unknown)))
    if unset := [name for name in required if not all(name in case.params for case in cases)]:
        reasons.append(say("nothing gives a value for %s", ", ".join(unset)))
    return joined("%s; %s", reasons) if reasons else None


def _params_of(cases: list[Case]) -> list[str]:
    return list(dict.fromkeys(key for case in cases for key in without_own_params(case).params))


def inputs_template(document: Document, signature: Signature, cases: list[Case]) -> str:
    if generator := _generator(document, signature, cases):
        return f"def MAKE_INPUTS(shape, dtype, **params):\n    return {generator}"
    defaults = {parameter.name: parameter.default for parameter in signature.parameters}
    params = _params_of(cases)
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
            inspect.signature(function).bind((), None, **dict.fromkeys(_params_of(cases)))
            made = function(smallest.shape, smallest.dtype, **without_own_params(smallest).params)
        except Exception:  # it was only a guess
            continue
        if isinstance(made, (tuple, list)) and len(made) >= len(wanted):
            if all(isinstance(value, torch.Tensor) == each.tensor for each, value in zip(wanted, made)):
                cut = f"[:{len(wanted)}]" if len(made) > len(wanted) else ""
                return f"{name}(shape, dtype, **params){cut}  # {_names(signature)}"
    return None


def _reference(document: Document, signature: Signature) -> tuple[Message, str]:
    if functions := document.functions(baseline=True):
        return say("CPU_REF (the baseline section has several functions)"), f"CPU_REF = ...  # {' or '.join(functions)}"
    code = f"def CPU_REF({_names(signature) or '*args'}):\n    return ...  # the expected result, by plain PyTorch"
    return say("CPU_REF (the baseline section has no function)"), code


def _call(spec: Spec, signature: Signature) -> tuple[Message, str]:
    if spec.module_file:
        why = say("the module has no function %s", spec.name)
        hint = f"import the launcher from {spec.module} and call it"
    elif spec.schemas:
        calls = dict.fromkeys(f"torch.ops.{each.namespace or '<namespace>'}.{each.name}" for each in spec.schemas)
        why, hint = say("no schema is named %s", spec.name), "call " + " or ".join(calls)
    else:
        why, hint = say("no m.def registers the operator"), "call the operator"
    return say("NPU_CALL (%s)", why), f"def NPU_CALL({_names(signature) or '*args'}):\n    return ...  # {hint}"


def _name(parameter: Parameter) -> str:
    taken = keyword.iskeyword(parameter.name) or parameter.name in ("shape", "dtype")
    return parameter.name + "_" * taken


def _names(signature: Signature) -> str:
    return ", ".join(map(_name, signature.parameters))


def _literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return "..." if value is NO_DEFAULT else repr(value)
