"""Calls an OpDef operator on the NPU, through the two phases of the aclnn function in its own package."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from typing import Any

import torch

from .aclnn_descriptors import Descriptors
from .aclnn_parameters import Slot, match, slots
from .combination import Matcher
from .definition import Definition
from .message import say, verbatim
from .problems import Failure, Problem, Refusal

# The statuses that are the operator's answer to its arguments, and what the others mean.
_REFUSALS = {
    161001: say("an argument is null"),
    161002: say("an argument is invalid"),
    561002: say("the tiling failed"),
}
_FAILURES = {
    361001: say("the runtime failed"),
    561001: say("shape inference failed"),
    561003: say("no kernel was found"),
}
_NO_PACKAGE = (561107, 561112)


class _SymbolInfo(ctypes.Structure):
    _fields_ = [("file", ctypes.c_char_p), *((name, ctypes.c_void_p) for name in ("base", "name", "address"))]


class Aclnn:
    def __init__(
        self,
        package: dict[str, Any],
        definition: Definition,
        matcher: Matcher,
        name: str | None,
        arrange: Callable[..., Any] | None,
    ) -> None:
        self._matcher, self._arrange = matcher, arrange
        self._function, self._slots = _choose(package["functions"], definition, name, arranged=arrange is not None)
        self._base = ctypes.CDLL("libnnopbase.so", ctypes.RTLD_GLOBAL)
        library, name = ctypes.CDLL(package["library"]), self._function["name"]
        self._first, self._second = (
            _own(library, package["library"], each) for each in (name + "GetWorkspaceSize", name)
        )
        self._second.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_void_p, ctypes.c_void_p]
        # What the launches since the last synchronisation may still use.
        self._pending: list[tuple[Descriptors, Any]] = []

    def __call__(self, definition: Definition, inputs: list[Any], attrs: list[Any], outputs: list[Any]) -> None:
        values, parameters = inputs + attrs + outputs, self._function["parameters"]
        descriptors = Descriptors(self._base, self._matcher, definition, self._matcher.find(inputs + outputs))
        if self._arrange:
            given = list(self._arrange(*(values[slot.position] for slot in slots(definition))))
            if len(given) != len(parameters):
                said = say(
                    "ACLNN_ARGS returns %s values, and %s takes %s", len(given), self._function["name"], len(parameters)
                )
                raise Problem(said, say("Return one for each of: %s.", ", ".join(each["name"] for each in parameters)))
        else:
            self._require_defaults(definition, values)
            given = [values[slot.position] for slot in self._slots]
        arguments = [descriptors.convert(parameter, value, values) for parameter, value in zip(parameters, given)]
        size, executor = ctypes.c_uint64(), ctypes.c_void_p()
        self._check(self._first(*arguments, ctypes.byref(size), ctypes.byref(executor)), definition)
        workspace = torch.empty(size.value, dtype=torch.uint8, device="npu") if size.value else None
        self._pending.append((descriptors, workspace))
        # Asking for the stream also sends what torch_npu still has in its queue, so it comes last.
        address = None if workspace is None else workspace.data_ptr()
        self._check(self._second(address, size, executor, torch.npu.current_stream().npu_stream), definition)

    def release(self) -> None:
        """Frees the descriptors and the workspaces. The device must have finished."""
        while self._pending:
            self._pending.pop()[0].destroy()

    def _require_defaults(self, definition: Definition, values: list[Any]) -> None:
        """A value that the function has no parameter for must be what the OpDef would take."""
        usual = [None] * len(definition.inputs) + [attr.default for attr in definition.attrs]
        for slot in slots(definition):
            if slot in self._slots or slot.position >= len(usual):
                continue
            if isinstance(value := values[slot.position], torch.Tensor) or value != usual[slot.position]:
                raise _unmatched(
                    say("the case sets %s, which %s does not take", slot.name, self._function["name"]),
                    self._function,
                    definition,
                )

    def _check(self, status: int, definition: Definition) -> None:
        if status == 0:
            return
        said = say("%s returned %s", self._function["name"], status)
        if meaning := {**_REFUSALS, **_FAILURES}.get(status):
            said = say("%s (%s)", said, meaning)
        if logged := _recent_error():
            said = say("%s: %s", said, logged)
        if status in _NO_PACKAGE:
            raise Problem(said, say("Check that CANN's operator package for this chip is installed on the runner."))
        kind = Refusal if status in _REFUSALS else Failure
        raise kind(
            said,
            say("Run the case with --device cpu, which gives the line."),
            path=definition.path,
            line=definition.line,
        )


def _choose(
    functions: list[dict[str, Any]], definition: Definition, name: str | None, *, arranged: bool
) -> tuple[dict[str, Any], list[Slot]]:
    candidates = [function for function in functions if name in (None, function["name"])]
    if not candidates:
        said = say("the custom package's headers do not declare %s", name or "aclnn" + definition.type)
        known = ", ".join(function["name"] for function in functions)
        raise Problem(
            said,
            say("Set ACLNN_NAME to one of: %s.", known) if known else say("Have the build make its aclnn function."),
        )
    for function in candidates:
        if (found := match(definition, function["parameters"])) is not None or arranged:
            return function, found or []
    said = say("the parameters of %s cannot be matched with the OpDef's", candidates[0]["name"])
    raise _unmatched(said, candidates[0], definition)


def _unmatched(said: Any, function: dict[str, Any], definition: Definition) -> Problem:
    names = ", ".join(slot.name for slot in slots(definition))
    values = "".join(f"        ...,  # {each['type']} {each['name']}\n" for each in function["parameters"])
    code = f'ACLNN_NAME = "{function["name"]}"\n\n\ndef ACLNN_ARGS({names}):\n    return (\n{values}    )'
    return Problem(
        said,
        say("Add these lines to the test-case document in a python fence, and replace each ... in them."),
        code=code,
    )


def _own(library: ctypes.CDLL, path: str, name: str) -> Any:
    """A lookup goes on into the libraries that this one needs, where CANN has functions of the same names."""
    function, info = getattr(library, name, None), _SymbolInfo()
    if (
        function is None
        or not ctypes.CDLL(None).dladdr(function, ctypes.byref(info))
        or not os.path.samefile(info.file, path)
    ):
        said = say("%s of the custom package does not define %s", os.path.basename(path), name)
        raise Problem(said, say("Add the operator to the build, so that CANN's own cannot take its place."))
    return function


def _recent_error() -> str:
    try:
        recent = ctypes.CDLL("libascendcl.so").aclGetRecentErrMsg
    except OSError:
        return ""
    recent.restype = ctypes.c_char_p
    return verbatim(" ".join((recent() or b"").decode(errors="replace").split()))
