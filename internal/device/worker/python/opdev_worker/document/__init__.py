"""The test-case document as a source of cases: what each of its UPPER_CASE names means."""

from __future__ import annotations

import ast
import functools
import inspect
import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from ..aclnn_parameters import plain_name
from ..cases import Case
from ..inputs import random_tensor, tensors_in
from ..memory import making_inputs
from ..message import Message, say
from ..problems import Failure, Problem
from ..signature import (
    NO_DEFAULT,
    Parameter,
    Signature,
    chosen_schema,
    definition_signature,
    own_signature,
    parameters_of,
)
from ..spec import Spec
from ..suite import Suite
from .fences import Document
from .lacking import check_complete, inputs_template, underivable
from .lists import DTYPE_LIST, list_cases


def load(spec: Spec, tested: bool) -> Suite:
    suite = _Suite(spec)
    if tested and suite.has_call and suite.uses("NPU_CALL", suite.reference_name() or "CPU_REF"):
        said = say("NPU_CALL uses the reference, which would then be compared with itself")
        remedy = say("Let it call only the operator, and let an exception from that through.")
        raise suite.problem(said, remedy, "NPU_CALL", Failure)
    return suite


class _Suite(Document):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec.source)
        self._spec, self.has_call = spec, self.has("NPU_CALL")

    @functools.cached_property
    def signature(self) -> Signature:
        """The parameters that NPU_CALL names, else the operator's own, else those of the reference."""
        definition = self._spec.definition if self.follows_definition else None
        own = definition_signature(definition) if definition else own_signature(self._spec) or Signature([], [])
        declared = self._declared("NPU_CALL")
        if not declared and not own.parameters:
            declared = [each for each in self._declared(self.reference_name() or "") if each.name != "dtype"]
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

    @functools.cached_property
    def follows_definition(self) -> bool:
        """A binding comes first, unless the reference fits the OpDef better, or as well where that is not built."""
        definition = self._spec.definition
        if definition is None or self.has_call or chosen_schema(self._spec) is None:
            return definition is not None and not self.has_call
        names = [each.name for each in self._declared(self.reference_name() or "") if each.name != "dtype"]

        def fit(signature: Signature | None) -> tuple[bool, int]:
            parameters = signature.parameters if signature else []
            takes = len(names) <= len(parameters) and all(
                each.default is not NO_DEFAULT for each in parameters[len(names) :]
            )
            return takes, sum(plain_name(name) == plain_name(each.name) for name, each in zip(names, parameters))

        direct, bound = fit(definition_signature(definition)), fit(own_signature(self._spec))
        return direct >= bound if self._spec.unbound else direct > bound

    def aclnn_call(self) -> tuple[str | None, Callable[..., Any] | None]:
        return self.get("ACLNN_NAME"), self.get("ACLNN_ARGS")

    def cases(self) -> tuple[list[Case], list[Message]]:
        cases, unrun = list_cases(self)
        check_complete(self._spec, self, self.signature, cases, bool(unrun[DTYPE_LIST]))
        return cases, sum(unrun.values(), [])

    def admit(self, case: Case) -> None:
        if not self.has("MAKE_INPUTS") and (reason := underivable(self.signature, [case])):
            raise self.problem(reason, say("Add MAKE_INPUTS to the test-case document."))

    def inputs(self, case: Case) -> tuple[Any, ...]:
        if (make := self.get("MAKE_INPUTS")) is None:
            return self._derived(case)
        with making_inputs(self._spec.max_case_bytes):
            return self._ordered(make(case.shape, case.dtype, **case.params))

    def defaults(self) -> dict[str, Any]:
        if (make := self.get("MAKE_INPUTS")) is None:
            return {each.name: each.default for each in self.signature.parameters if not each.tensor}
        declared = inspect.signature(make).parameters.values() if inspect.isfunction(make) else ()
        return {each.name: each.default for each in declared}

    def template(self, cases: list[Case]) -> str:
        return inputs_template(self, self.signature, cases) if self.get("MAKE_INPUTS") is None else ""

    def reference(self) -> Callable[..., Any]:
        if not callable(function := self.get(self.reference_name() or "")):
            raise self.problem(say("CPU_REF is not a function"), say("Make it one."), "CPU_REF")
        return function

    def call(self) -> Callable[..., Any]:
        return self.get("NPU_CALL")

    def baseline(self) -> Callable[..., Any] | None:
        return self.get("NPU_BASELINE" if self.has("NPU_BASELINE") else self.reference_name() or "")

    def written(self) -> set[int]:
        names = [parameter.name for parameter in self.signature.parameters]
        listed = self.get("MUTATES", self.signature.marked())
        compared: set[Any] = set()
        for item in [listed] if isinstance(listed, (str, int)) else listed or []:
            if item not in names and not (type(item) is int and item >= 0):
                remedy = say("List positions from 0, or some of: %s.", ", ".join(names))
                raise self.problem(say("MUTATES names %s, which is not an argument", repr(item)), remedy, "MUTATES")
            compared.add(names.index(item) if item in names else item)
        return compared

    def quantised(self) -> list[str]:
        listed = self.get("QUANTISED")
        items = list(listed) if isinstance(listed, (list, tuple, set)) else [] if listed is None else [listed]
        if not all(type(item) in (str, int) for item in items):
            remedy = say('List the names of outputs, or their positions from 0, as in QUANTISED = ["y"].')
            raise self.problem(say("QUANTISED is %s", repr(listed)), remedy, "QUANTISED")
        return [str(item) for item in items]

    def _declared(self, name: str) -> list[Parameter]:
        node = self.node(name)
        function = node.value if isinstance(node, ast.Assign) else node
        if isinstance(function, ast.Name) and function.id != name:
            function = self.node(function.id)
        if isinstance(function, (ast.FunctionDef, ast.Lambda)) and not function.args.vararg:
            return parameters_of(function.args)
        return []

    def _derived(self, case: Case) -> tuple[Any, ...]:
        parameters, most = self.signature.parameters, self._spec.max_case_bytes
        # Such inputs would take the machine's memory, only to be refused afterwards.
        elements = sum(each.tensor for each in parameters) * math.prod(case.shape)
        if (size := elements * torch.empty(0, dtype=case.dtype).element_size()) > most:
            sizes = f"{size / 2**30:.1f}", most >> 30
            said = say("the case's inputs would take %s GiB, which is over the limit of %s GiB", *sizes)
            raise Problem(said, say("Use a smaller shape for this case."))
        low, high = bounds = self.get("INPUT_LOW"), self.get("INPUT_HIGH")
        if bounds != (None, None) and not (all(isinstance(each, (int, float)) for each in bounds) and low < high):
            said = say("INPUT_LOW is %s and INPUT_HIGH is %s", repr(low), repr(high))
            remedy = say("Set both to numbers, with INPUT_LOW the smaller.")
            raise self.problem(said, remedy, "INPUT_LOW" if self.has("INPUT_LOW") else "INPUT_HIGH")
        return tuple(
            random_tensor(case, low, high) if each.tensor else case.params.get(each.name, each.default)
            for each in parameters
        )

    def _defaults_after(self, given: int) -> tuple[Any, ...]:
        """Returns the OpDef's defaults for what a case leaves out and the reference cannot do without."""
        declared = self._declared(self.reference_name() or "")
        needed = sum(each.default is NO_DEFAULT and each.name != "dtype" for each in declared)
        defaults = (each.default for each in self.signature.parameters[given:needed])
        return tuple(itertools.takewhile(lambda default: default is not NO_DEFAULT, defaults))

    def _ordered(self, made: Any) -> tuple[Any, ...]:
        wrong, signature = functools.partial(self.problem, name="MAKE_INPUTS"), self.signature
        if made is None:
            raise wrong(say("MAKE_INPUTS returns nothing"), say("Return the operator's arguments as a tuple."))
        if isinstance(made, dict):
            names = [parameter.name for parameter in signature.parameters]
            args = tuple(made.get(parameter.name, parameter.default) for parameter in signature.parameters)
            if not set(made) <= set(names) or any(value is NO_DEFAULT for value in args):
                said = say("MAKE_INPUTS returns the keys %s", ", ".join(map(str, made)))
                raise wrong(said, say("The arguments are: %s.", ", ".join(names)))
        else:
            args = tuple(made) if isinstance(made, (tuple, list)) else (made,)
            if self.follows_definition:
                args += self._defaults_after(len(args))
        if blanks := ", ".join(signature.name_of(position) for position, value in enumerate(args) if value is ...):
            raise wrong(say("MAKE_INPUTS still has ... for %s", blanks), say("Replace each ... with the value."))
        if any(tensor.device.type != "cpu" for tensor in tensors_in(args)):
            said = say("MAKE_INPUTS returns a tensor that is not on the CPU")
            raise wrong(said, say("Leave the tensors on the CPU; opdev moves them."))
        return args
