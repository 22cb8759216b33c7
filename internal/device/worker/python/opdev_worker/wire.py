"""The messages between opdev and a worker: a length, that much JSON, then the bytes of each tensor that it lists."""

from __future__ import annotations

import base64
import ctypes
import io
import json
import pickle
import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch

from .cases import dtype_name
from .message import Message, english, say
from .problems import Failure, Problem

# A tensor as it travels: its description, and a contiguous CPU tensor that holds its bytes.
Parcel = tuple[dict[str, Any], torch.Tensor]


class Marked(NamedTuple):
    """A reference's results, and what to add to the headers of some tensors, by their id()."""

    results: list[Any]
    marks: dict[int, dict[str, Any]]


class Channel:
    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream

    def send(self, message: dict[str, Any], parcels: Sequence[Parcel] = ()) -> None:
        tensors = [{**header, "size": data.numel() * data.element_size()} for header, data in parcels]
        text = json.dumps({**message, "tensors": tensors}, allow_nan=False).encode()
        self._stream.write(struct.pack("<I", len(text)) + text)
        for _, data in parcels:
            self._stream.write(memory_of(data))
        self._stream.flush()

    def receive(self) -> tuple[dict[str, Any], list[Parcel]]:
        """Raises EOFError when opdev has no more to ask."""
        length = bytearray(4)
        self._fill(memoryview(length))
        text = bytearray(struct.unpack("<I", length)[0])
        self._fill(memoryview(text))
        message = json.loads(text)
        parcels = []
        for header in message.get("tensors") or []:
            data = _aligned(header["size"])
            self._fill(memory_of(data))
            parcels.append((header, data))
        return message, parcels

    def _fill(self, buffer: memoryview) -> None:
        if buffer and self._stream.readinto(buffer) < len(buffer):
            raise EOFError


def _aligned(size: int) -> torch.Tensor:
    """Kernels rely on a tensor starting where it does on the chip, and PyTorch aligns to only 64 bytes."""
    alignment, data = 512, torch.empty(0, dtype=torch.uint8, device="cpu")
    if size == 0:
        return data
    room = torch.empty(size + 2 * alignment, dtype=torch.uint8, device="cpu").untyped_storage()
    start = -room.data_ptr() % alignment
    return data.set_(room[start : start + size])


def memory_of(tensor: torch.Tensor) -> memoryview:
    """Returns the bytes of a contiguous CPU tensor, without NumPy and without a copy."""
    size = tensor.numel() * tensor.element_size()
    return memoryview((ctypes.c_char * size).from_address(tensor.data_ptr()) if size else b"").cast("B")


def by_value(name: Message | str, role: str, value: Any) -> Parcel:
    """Packs the elements of a tensor, a number or None, in row-major order."""
    header = {"name": english(name), "role": role}
    if value is None:
        return {**header, "dtype": "None", "shape": []}, torch.empty(0, device="cpu")
    if isinstance(value, (bool, int, float)):
        value = torch.tensor(value, dtype=torch.float64 if isinstance(value, float) else None, device="cpu")
    if value is ...:
        raise Problem(say("%s is still ...", name), say("Replace the ... in the test-case document with the value."))
    # A subclass could put off its work until it is read, or say that it is what it is not.
    if type(value) not in (torch.Tensor, torch.nn.Parameter) or value.layout != torch.strided:
        said = say("%s is a %s, which cannot be compared", name, type(value).__name__)
        raise Failure(said, say("Return plain dense tensors, numbers or None."))
    data = value.detach().cpu().resolve_conj().resolve_neg().contiguous()
    return {**header, "dtype": dtype_name(data.dtype), "shape": list(data.shape)}, data


def leaves(returned: Any) -> Iterator[Any]:
    """Yields what a function returned, in order. A bare None is nothing, but one in a tuple keeps its place."""
    if isinstance(returned, (tuple, list, dict)):
        for item in returned.values() if isinstance(returned, dict) else returned:
            yield from [None] if item is None else leaves(item)
    elif returned is not None:
        yield returned


def pack_arguments(args: tuple[Any, ...]) -> tuple[str, list[torch.Tensor]]:
    """Returns the arguments as text without their tensors, and the tensors. One that is given twice travels once."""
    tensors: dict[int, tuple[int, torch.Tensor]] = {}

    class Packer(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            if not isinstance(value, torch.Tensor):
                return None
            position, _ = tensors.setdefault(id(value), (len(tensors), value))
            return position

    buffer = io.BytesIO()
    Packer(buffer).dump(args)
    return base64.b64encode(buffer.getvalue()).decode(), [tensor for _, tensor in tensors.values()]


def unpack_arguments(text: str, tensors: list[torch.Tensor]) -> tuple[Any, ...]:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, index: int) -> torch.Tensor:
            return tensors[index]

    return tuple(Unpacker(io.BytesIO(base64.b64decode(text))).load())


def by_layout(name: str, role: str, tensor: torch.Tensor) -> Parcel:
    """Packs a CPU tensor as it lies in memory, so that a transposed or sliced input reaches the operator as one."""
    header: dict[str, Any] = {"name": name, "role": role, "dtype": dtype_name(tensor.dtype), "shape": [*tensor.shape]}
    header["grad"] = tensor.requires_grad
    data = tensor.detach().resolve_conj().resolve_neg()
    if data.numel() == 0 or (data.is_contiguous() and data.storage_offset() == 0):
        return header, data
    extent = data.storage_offset() + 1 + sum((size - 1) * step for size, step in zip(data.shape, data.stride()))
    header.update(strides=list(data.stride()), offset=data.storage_offset())
    return header, data.as_strided([extent], [1], 0)


def by_shape(role: str, value: Any) -> Parcel:
    """Packs a tensor or None without any data. It arrives with whatever its memory holds."""
    dtype, shape = ("None", []) if value is None else (dtype_name(value.dtype), [*value.shape])
    return {"name": "", "role": role, "dtype": dtype, "shape": shape}, torch.empty(0, device="cpu")


def place(parcel: Parcel, device: str) -> tuple[torch.Tensor, torch.Tensor]:
    """Undoes by_layout on a device. It returns the tensor, and the memory under it."""
    header, data = parcel
    dtype, shape = getattr(torch, header["dtype"]), header["shape"]
    if header.get("strides"):
        memory = data.view(dtype).to(device)
        tensor = memory.as_strided(shape, header["strides"], header.get("offset", 0))
    else:
        values = data.view(dtype).view(shape) if len(data) else torch.empty(shape, dtype=dtype, device="cpu")
        memory = values.to(device)
        tensor = memory.detach()
    return tensor.requires_grad_(header.get("grad", False)), memory
