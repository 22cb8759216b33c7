"""The process that makes the inputs and the golden outputs. It never loads the operator."""

from __future__ import annotations

import importlib.machinery
import math
import os
import sys
from dataclasses import replace
from typing import Any, NoReturn

import torch

from . import wire
from .cases import Case, dtype_name, dtype_of
from .inputs import HOLLOW_FROM, call_reference, make_inputs, reseed, tensors_in
from .memory import limit_data
from .message import say
from .problems import Problem
from .spec import Spec
from .suite import Rows, load
from .variation import laid_out, settings_to_try, spelt_params, varied

# Enough draws and elements to tell the size of ordinary values within a factor of two.
_DRAWS, _ENOUGH = 16, 256
# No further draw is made after this many input elements.
_MOST = 1 << 25


class Reference:
    def __init__(self, spec: Spec, channel: wire.Channel) -> None:
        self._spec, self._channel = spec, channel

    def open(self, _: dict[str, Any], __: list[wire.Parcel]) -> None:
        spec = self._spec
        sys.path.extend(filter(None, [*spec.source_path, spec.shims]))
        sys.meta_path.insert(0, _ImportGuard(spec))
        torch.ops.load_library = _refuse
        self._registered_at_first = self._registered()
        self._suite = suite = load(spec)
        self._signature = suite.signature
        cases, unrun = suite.cases()
        self._cases = {case.id: case for case in cases}
        self._function = suite.reference()
        self._rows = suite if isinstance(suite, Rows) else None
        if self._rows:  # a row does not show how much memory its reference takes
            limit_data(spec.max_case_bytes)
        self._writable = self._signature.marked()
        suite.written()  # it raises for a name that is no argument
        listing = {
            "cases": [_listed(case) for case in cases],
            "unrun": unrun,
            "template": suite.template(cases),
            "returns": self._signature.returns,
            "direct": suite.follows_definition,
            "quantised": suite.quantised(),
            "settings": self._rows.settings() if self._rows else settings_to_try(suite.defaults(), cases),
        }
        self._channel.send({"listing": listing})

    def add(self, request: dict[str, Any], _: list[wire.Parcel]) -> None:
        """Takes on a case that the source does not list."""
        entry = request["case"]
        dtype = dtype_of(entry["dtype"])
        if dtype is None:
            raise Problem(say("%s is not a dtype", repr(entry["dtype"])), say("Write one such as float16."))
        shape, params = tuple(entry["shape"] or ()), request.get("params") or {}
        case = Case(entry["category"], entry["description"], shape, dtype, params)
        self._suite.admit(case)
        self._channel.send({"case": _listed(self._cases.setdefault(case.id, case))})

    def inputs(self, request: dict[str, Any], _: list[wire.Parcel]) -> None:
        self._case = self._named(request["id"])
        self._args = make_inputs(self._suite, self._case, None if request.get("unseeded") else request["seed"])
        text, tensors = wire.pack_arguments(self._args)
        roles = self._roles(self._args)
        parcels = []
        for tensor in tensors:
            name, role = roles.get(id(tensor), ("an input", "input"))
            parcels.append(wire.by_layout(name, role, laid_out(tensor, self._case) if role == "input" else tensor))
        self._channel.send({"args": text, "doubt": self._rows and self._rows.doubt() or ""}, parcels)

    def golden(self, request: dict[str, Any], _: list[wire.Parcel]) -> None:
        """Works out the outputs for the inputs that were made last."""
        args, self._args = self._args, ()
        width = request.get("width")
        function = self._rows.reference(dtype_of(width)) if self._rows and width else self._function
        self._channel.send({}, self._outputs(function, self._case, args))

    def sketch(self, request: dict[str, Any], _: list[wire.Parcel]) -> None:
        """Sends what a host needs to tile a case: small tensors whole, and the shapes of all others."""
        assert self._rows
        case = self._named(request["id"])
        reseed(case, None)
        args, due = self._rows.sketch(case)
        text, tensors = wire.pack_arguments(args)
        parcels = [
            wire.by_layout("", "input", each) if each.numel() <= HOLLOW_FROM else wire.by_shape("input", each)
            for each in tensors
        ]
        results = (
            [{**wire.by_shape("returned", each)[0], **due.marks.get(id(each), {})} for each in due.results]
            if due
            else []
        )
        reply = {"case": _listed(case), "args": text, "results": results, "complete": due is not None}
        self._channel.send({**reply, "doubt": self._rows.doubt() or ""}, parcels)

    def variant(self, request: dict[str, Any], _: list[wire.Parcel]) -> None:
        assert self._rows
        self._channel.send({"variant": self._rows.variant(request["id"])})

    def _named(self, id: str) -> Case:
        if id in self._cases:
            return self._cases[id]
        return self._rows.derived(id) if self._rows else varied(self._cases[id.partition("@")[0]], id)

    def ordinary(self, request: dict[str, Any], _: list[wire.Parcel]) -> None:
        """Sends samples of each output for random inputs of a case's shape, and how small its own inputs are."""
        case, seed = self._named(request["id"]), request["seed"]
        own_input = _rms(list(tensors_in(make_inputs(self._suite, case, seed)))[:1])
        # The params of a boundary case that are no arguments are there to make its inputs unusual.
        arguments = [parameter.name for parameter in self._signature.parameters]
        params = {key: value for key, value in case.params.items() if key in arguments or not case.boundary}
        plain = replace(case, fill=None, params=params)
        firsts: list[torch.Tensor] = []
        draws: list[list[torch.Tensor]] = []
        for draw in range(1, _DRAWS + 1):
            args = make_inputs(self._suite, plain, seed ^ draw)
            firsts += [tensor.clone() for tensor in list(tensors_in(args))[:1]]
            draws.append([_magnitudes(data) for _, data in self._outputs(self._function, plain, args)])
            if sum(tensor.numel() for tensor in firsts) >= _MOST or draw * min(map(len, draws[-1])) >= _ENOUGH:
                break
        samples = [wire.by_value("", "returned", torch.cat(output)) for output in zip(*draws)]
        self._channel.send({"shrink": min(1.0, own_input / (_rms(firsts) or math.inf))}, samples)

    def _outputs(self, function: Any, case: Case, args: tuple[Any, ...]) -> list[wire.Parcel]:
        roles = self._roles(args)
        _, tensors = wire.pack_arguments(args)
        written = [(tensor, tensor.clone()) for tensor in tensors if roles.get(id(tensor), ("", ""))[1] == "written"]
        returned = call_reference(function, self._signature, args, case.dtype)
        returned, marks = returned if isinstance(returned, wire.Marked) else (returned, {})
        if self._registered() != self._registered_at_first:
            _refuse()
        results = list(wire.leaves(returned))
        parcels = [wire.by_value(say("the reference's result"), "returned", value) for value in results]
        for tensor, before in written:
            header, data = wire.by_value(roles[id(tensor)][0], "written", tensor)
            _, old = wire.by_value("", "", before)
            header["untouched"] = bytes(wire.memory_of(data)) == bytes(wire.memory_of(old))
            parcels.append((header, data))
        for value, (header, _) in zip(results + [tensor for tensor, _ in written], parcels):
            header.update(marks.get(id(value), {}))
        return parcels

    def _roles(self, args: tuple[Any, ...]) -> dict[int, tuple[str, str]]:
        """Gives each tensor its name, and says whether it must stay as it is, is compared, or is scratch space."""
        roles: dict[int, tuple[str, str]] = {}
        compared = self._suite.written()
        for position, value in enumerate(args):
            role = "written" if position in compared else "scratch" if position in self._writable else "input"
            for index, tensor in enumerate(tensors_in(value)):
                name = self._signature.name_of(position) + ("" if tensor is value else f"[{index}]")
                if id(tensor) not in roles or role == "written":
                    roles[id(tensor)] = (name, role)
        return roles

    def _registered(self) -> list[bool]:
        names = [f"{schema.namespace}::{schema.name}" for schema in self._spec.schemas if schema.namespace]
        return [bool(torch._C._jit_get_schemas_for_operator(name)) for name in names]


class _ImportGuard:
    """An import hook that refuses the modules which hold the operator."""

    def __init__(self, spec: Spec) -> None:
        self._names = {*spec.imports, spec.module, spec.bridge}
        self._file = os.path.realpath(spec.module_file) if spec.module_file else None

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        found = importlib.machinery.PathFinder.find_spec(name, path) if self._file else None
        if name in self._names or (found and found.origin and os.path.realpath(found.origin) == self._file):
            _refuse()


def _refuse(*_: Any) -> NoReturn:
    raise Problem(
        say("the reference loads the operator that it is meant to check"),
        say("Write CPU_REF, MAKE_INPUTS and the lists in plain PyTorch. Only NPU_CALL may use the operator's modules."),
    )


def _listed(case: Case) -> dict[str, Any]:
    return {
        "id": case.id,
        "category": case.category,
        "description": case.description,
        "shape": list(case.shape),
        "dtype": dtype_name(case.dtype),
        "boundary": case.boundary,
        "variation": case.variation,
        "params": spelt_params(case),
        "file": case.file,
        "elements": case.elements,
    }


def _magnitudes(tensor: torch.Tensor) -> torch.Tensor:
    return (tensor.detach().abs() if tensor.is_complex() else tensor.detach()).double().flatten()


def _rms(tensors: list[torch.Tensor]) -> float:
    """Returns the root mean square of all their elements, or 0 where it is not finite."""
    count = sum(tensor.numel() for tensor in tensors)
    rms = math.sqrt(sum(float(_magnitudes(tensor).square().sum()) for tensor in tensors) / max(count, 1))
    return rms if math.isfinite(rms) else 0.0
