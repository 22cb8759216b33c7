"""Records what really reaches the operator in a call, whatever the case is labelled and whatever NPU_CALL does."""

from __future__ import annotations

import hashlib
import inspect
import os
import sys
from types import FrameType
from typing import Any

import torch

from .cases import dtype_name
from .loader import Operator
from .spec import Spec
from .wire import leaves

# So many tensors of a call are listed; a list of tensors can hold thousands.
_MOST = 32


class Record:
    """It mirrors worker.Record in Go."""

    def __init__(self, spec: Spec) -> None:
        self._names = {schema.name for schema in spec.schemas}
        # An installed wheel holds a copy of the module.
        self._module = os.path.basename(spec.module_file)
        self._entered = False
        # The frame of the operator's function that is running, and the tensors of each different entry.
        self._inside: FrameType | None = None
        self._entries: dict[str, list[dict[str, Any]]] = {}
        self._dtypes: set[str] = set()

    def call(self, operator: Operator, args: tuple[Any, ...], *, indirect: bool) -> Any:
        """Only a hand-written NPU_CALL is indirect: it can change the arguments, or pass the operator by."""
        given = _describe(args)
        self._entered = not (indirect and (self._names or self._module))
        try:
            sys.setprofile(None if self._entered else self._watch)
            returned = operator.call(args)
        finally:
            sys.setprofile(None)
        # What a pybind function or a method is given cannot be seen, so the case's own arguments stand for it.
        if not any(self._entries.values()):
            self._note(*given)
            self._dtypes |= _describe(returned)[2]
        return returned

    def message(self) -> dict[str, Any]:
        inputs = [tensor for tensors in self._entries.values() for tensor in tensors]
        layout = hashlib.sha256("\n".join(self._entries).encode(errors="replace")).hexdigest()
        return {"entered": self._entered, "layout": layout, "inputs": inputs[:_MOST], "dtypes": sorted(self._dtypes)}

    def _note(self, layout: str, tensors: list[dict[str, Any]], dtypes: set[str]) -> None:
        self._entries[layout] = tensors
        self._dtypes |= dtypes

    def _watch(self, frame: FrameType, event: str, value: Any) -> None:
        if self._inside is not None:
            if event == "return" and frame is self._inside:
                self._inside = None
                self._dtypes |= _describe(value)[2]
        elif event == "c_call":
            self._entered = self._entered or getattr(value, "__name__", "") in self._names and _is_not_aten(value)
        elif event == "call" and self._is_operator(frame):
            self._entered, self._inside = True, frame
            found = inspect.getargvalues(frame)
            names = [*found.args, found.varargs, found.keywords]
            self._note(*_describe([found.locals.get(name) for name in names if name]))

    def _is_operator(self, frame: FrameType) -> bool:
        code = frame.f_code
        if self._module:
            return code.co_name != "<module>" and os.path.basename(code.co_filename) == self._module
        if code.co_name != "__call__":
            return False
        fields = getattr(frame.f_locals.get("self"), "__dict__", {})
        name = fields.get("_qualified_op_name") or fields.get("_name")
        namespace, _, short = str(name).partition(".")[0].partition("::")
        return short in self._names and namespace != "aten"


def _describe(values: Any) -> tuple[str, list[dict[str, Any]], set[str]]:
    """Returns all of the values but the tensors' elements as text, the tensors, and the dtypes that occur."""
    words: list[str] = []
    tensors: list[dict[str, Any]] = []
    dtypes: set[str] = set()
    for value in leaves(values):
        if isinstance(value, torch.Tensor):
            tensors.append({"dtype": dtype_name(value.dtype), "shape": list(value.shape)})
            strides = (value.stride(), value.storage_offset()) if value.layout == torch.strided else ()
            words.append(f"{tensors[-1]}{strides}")
            dtypes.add(dtype_name(value.dtype))
        elif isinstance(value, torch.dtype):
            words.append(str(value))
            dtypes.add(dtype_name(value))
        elif value is None or isinstance(value, (bool, int, float, str)):
            words.append(repr(value))
    return " ".join(words), tensors, dtypes


def _is_not_aten(callee: Any) -> bool:
    """Tells a pybind function of the library's own from PyTorch's function or method of the same name."""
    module = getattr(callee, "__module__", None) or "torch"
    return module.partition(".")[0] not in ("torch", "builtins", "math")
