"""Loads a built operator into this process, and calls it."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from typing import Any

import torch

from . import chip
from .document import Document
from .inputs import tensors_in
from .problems import Problem
from .signature import Signature, chosen_schema, own_signature, split_arguments
from .spec import Spec


class Operator:
    """The operator on its device: NPU_CALL if the document has one, else what its schema or module names."""

    def __init__(self, spec: Spec, document: Document) -> None:
        self.device = spec.device
        sys.path[:0] = spec.python_path
        sys.path.extend(spec.source_path)
        if self.device == "npu":
            importlib.import_module("torch_npu")
        self._bridge = importlib.import_module(spec.bridge) if spec.bridge else None
        before = _registered(spec)
        for library in spec.libraries:
            torch.ops.load_library(library)
        for name in spec.imports:
            importlib.import_module(name)
        module = importlib.import_module(spec.module) if spec.module else None
        chip.require_first(spec.packages)
        self._unconfirmed, self._had_work = spec.made, False
        if document.has("NPU_CALL"):
            self.function: Callable[..., Any] = document.get("NPU_CALL")
        else:
            own = getattr(module, spec.name) if module and spec.module_file else _lookup(spec, before)
            self.function = _positional(own, own_signature(spec) or Signature([], []))

    def call(self, args: tuple[Any, ...]) -> Any:
        """Calls the operator with arguments that are on the device. It does not wait for the device."""
        if self._unconfirmed:
            self._had_work = self._had_work or all(tensor.numel() for tensor in tensors_in(args))
        return self._bridge.call(self.function, args) if self._bridge else self.function(*args)

    def synchronize(self) -> None:
        """Waits for the device, and raises unless it did the work, with this build's code. It launches a kernel."""
        if self.device == "npu":
            torch.npu.synchronize()
            chip.require_working()
            self.confirm_origin()

    def confirm_origin(self) -> None:
        """An extension opens a custom package at the first call that needs it, which one on empty inputs may not."""
        if self._unconfirmed and self._had_work:
            chip.require_loaded(self._unconfirmed)
            self._unconfirmed = []


def _registered(spec: Spec) -> set[str]:
    """Returns the registered names that are the operator's, whatever their namespace."""
    schema = chosen_schema(spec)
    if schema is None:
        return set()
    names = (name.partition(".")[0] for name in torch._C._dispatch_get_all_op_names())
    return {name for name in names if name.endswith("::" + schema.name)}


def _lookup(spec: Spec, before: set[str]) -> Callable[..., Any]:
    schema = chosen_schema(spec)
    if schema is None:
        raise Problem(f"no m.def registers {spec.name}", "Register it, or add NPU_CALL to the test-case document.")
    # What was there before the build's artifact was loaded is not the change's operator.
    found = sorted(_registered(spec) - before)
    if schema.namespace and f"{schema.namespace}::{schema.name}" in found:
        found = [f"{schema.namespace}::{schema.name}"]
    if not found and f"{schema.namespace}::{schema.name}" in before:
        raise Problem(
            f"{schema.namespace}::{schema.name} was registered before the build's artifact was loaded",
            "Remove the installed copy from this Python, or give the operator a name that torch_npu does not use.",
        )
    if not found:
        raise Problem(
            f"the build's artifact does not register {schema.name}",
            "Check that the file with its m.def is built, and that the build's imports load the library.",
            status="fail",
        )
    if len(found) > 1:
        raise Problem(f"{' and '.join(found)} are both registered", "Add an NPU_CALL that calls the right one.")
    return getattr(getattr(torch.ops, found[0].partition("::")[0]), schema.name)


def _positional(function: Callable[..., Any], signature: Signature) -> Callable[..., Any]:
    def call(*args: Any) -> Any:
        positional, keywords = split_arguments(signature, args)
        return function(*positional, **keywords)

    return call
