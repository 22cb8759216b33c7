"""Turns the values of one call into what an aclnn function takes."""

from __future__ import annotations

import ctypes
from typing import Any

import torch

from .combination import Combination, Matcher
from .definition import PLAIN_FORMATS, Definition
from .message import say
from .problems import Problem

_NUMBERS: dict[str, Any] = {
    **{f"{sign}int{bits}_t": getattr(ctypes, f"c_{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{"int": ctypes.c_int, "bool": ctypes.c_bool, "float": ctypes.c_float, "double": ctypes.c_double},
}
_ELEMENTS: dict[str, Any] = {"IntArray": ctypes.c_int64, "FloatArray": ctypes.c_float, "BoolArray": ctypes.c_bool}


class Descriptors:
    """It owns what it makes with libnnopbase.so, until destroy."""

    def __init__(self, base: ctypes.CDLL, matcher: Matcher, definition: Definition, found: Combination | None) -> None:
        self._base, self._matcher = base, matcher
        self._formats = found.formats if found else []
        self._ports = [*range(len(definition.inputs))]
        self._ports += [len(definition.inputs) + len(definition.attrs) + at for at in range(len(definition.outputs))]
        self._made: list[tuple[str, ctypes.c_void_p]] = []
        self._held: list[Any] = []

    def convert(self, parameter: dict[str, str], value: Any, values: list[Any]) -> Any:
        """values are all of the call's, among which a tensor's place tells its format."""
        kind = parameter["type"].removeprefix("acl").removesuffix("*")
        if value is ...:
            raise Problem(say("ACLNN_ARGS still has ... for %s", parameter["name"]), say("Replace it with the value."))
        if value is None and parameter["type"].endswith("*"):
            return ctypes.c_void_p()
        if kind in _NUMBERS or kind == "DataType":
            number = self._matcher.code(value) if isinstance(value, torch.dtype) else value or 0
            return _NUMBERS.get(kind, ctypes.c_int)(number)
        if kind == "char":
            return self._hold(ctypes.create_string_buffer(value.encode()))
        if kind in _ELEMENTS:
            items = value.flatten().tolist() if isinstance(value, torch.Tensor) else value
            return self._own(
                kind, self._create(kind, (_ELEMENTS[kind] * len(items))(*items), ctypes.c_uint64(len(items)))
            )
        formats = [form for at, form in zip(self._ports, self._formats) if values[at] is value]
        form = PLAIN_FORMATS.get(formats[0] if formats else "", PLAIN_FORMATS["ND"])
        if kind in ("Tensor", "Scalar"):
            return self._own(kind, self._tensor(value, form) if kind == "Tensor" else self._scalar(value))
        if kind in ("TensorList", "ScalarList"):
            # A list owns its items.
            items = [self._tensor(item, form) if kind == "TensorList" else self._scalar(item) for item in value]
            return self._own(
                kind, self._create(kind, (ctypes.c_void_p * len(items))(*items), ctypes.c_uint64(len(items)))
            )
        said = say("opdev cannot pass %s, which is a %s", parameter["name"], parameter["type"])
        raise Problem(said, say("Give the operator a PyTorch binding, and call that in NPU_CALL."))

    def destroy(self) -> None:
        for kind, descriptor in self._made:
            getattr(self._base, "aclDestroy" + kind)(descriptor)

    def _tensor(self, value: Any, form: int) -> ctypes.c_void_p:
        tensor = self._hold(value if isinstance(value, torch.Tensor) else torch.tensor(value, device="npu"))
        storage, rank = tensor.untyped_storage(), tensor.dim()
        sizes, strides = ((ctypes.c_int64 * rank)(*each) for each in (tensor.shape, tensor.stride()))
        elements = storage.nbytes() // tensor.element_size()
        is_whole = tensor.is_contiguous() and elements == tensor.numel()
        stored = sizes if is_whole else (ctypes.c_int64 * 1)(elements)
        view = (
            sizes,
            ctypes.c_uint64(rank),
            self._matcher.code(tensor.dtype),
            strides,
            ctypes.c_int64(tensor.storage_offset()),
        )
        return self._create(
            "Tensor", *view, form, stored, ctypes.c_uint64(len(stored)), ctypes.c_void_p(storage.data_ptr())
        )

    def _scalar(self, value: Any) -> ctypes.c_void_p:
        wide = torch.float64 if isinstance(value, float) else None
        number = self._hold(
            value.cpu() if isinstance(value, torch.Tensor) else torch.tensor(value, dtype=wide, device="cpu")
        )
        return self._create("Scalar", ctypes.c_void_p(number.data_ptr()), self._matcher.code(number.dtype))

    def _create(self, kind: str, *arguments: Any) -> ctypes.c_void_p:
        create = getattr(self._base, "aclCreate" + kind)
        create.restype = ctypes.c_void_p
        return ctypes.c_void_p(create(*arguments))

    def _own(self, kind: str, descriptor: ctypes.c_void_p) -> ctypes.c_void_p:
        self._made.append((kind, descriptor))
        return descriptor

    def _hold(self, value: Any) -> Any:
        self._held.append(value)
        return value
