"""Keeps each access within the tensor that its pointer came from.

A kernel's pointer carries the number of its argument in the bits above the address, through any arithmetic.
So an access is caught even where it lands in another tensor.
"""

import weakref
from dataclasses import dataclass
from typing import Any, Callable, Optional, Union

import numpy as np
import torch
import triton.language as tl
from opdev_worker.message import Message, say
from triton.runtime import interpreter
from triton.runtime.interpreter import InterpreterBuilder, TensorHandle

from . import conflicts, reach, work
from .arithmetic import builder, decode, encode
from .faults import Fault, Unsupported

_TAG_SHIFT = 48
# Added before the tag is read, so that a negative offset from a low address does not borrow from it.
_SLACK = 1 << 46
_PAD_NAN = interpreter._ir.PADDING_OPTION.PAD_NAN
_LOAD = say("load")
_MASK_IT = say("Mask this access with the tensor's length on every axis, and check its offsets and strides.")


@dataclass(frozen=True)
class _Region:
    """A tensor's storage. A kernel may rightly reach all of it through a view."""

    name: Union[Message, str]
    start: int
    end: int
    pointer: int


def _region(name: Union[Message, str], tensor: Any) -> _Region:
    storage = tensor.untyped_storage()
    return _Region(name, storage.data_ptr(), storage.data_ptr() + storage.nbytes(), _data_ptr(tensor))


_data_ptr = torch.Tensor.data_ptr
_arguments: list[_Region] = []
# The tensors whose addresses the host has taken, which it may hand to a kernel in a table.
_exposed: "weakref.WeakValueDictionary[int, Any]" = weakref.WeakValueDictionary()


def begin_launch() -> None:
    _arguments.clear()
    conflicts.begin_launch()


def pointer_to(name: str, tensor: Any) -> int:
    """Returns the tagged address of a kernel's argument."""
    _arguments.append(_region(f'"{name}"', tensor))
    return _arguments[-1].pointer + (len(_arguments) << _TAG_SHIFT)


def _checked(
    pointers: TensorHandle, mask: Optional[TensorHandle], verb: Message, stored: Optional[TensorHandle]
) -> TensorHandle:
    """Returns the real addresses, or raises a fault."""
    tagged = pointers.data.view(np.int64)
    tags = (tagged + _SLACK) >> _TAG_SHIFT
    real = tagged - (tags << _TAG_SHIFT)
    active = slice(None) if mask is None else np.broadcast_to(mask.data, real.shape).astype(bool, copy=False)
    addresses, tags = real[active], tags[active]
    if mask is not None and not mask.data.all():
        reach.note("tail", True)
    size = max(1, pointers.get_element_ty().primitive_bitwidth // 8)
    is_one_tensor = addresses.size and tags.min() == tags.max()
    for tag in [int(tags.flat[0])] if is_one_tensor else np.unique(tags).tolist():
        lanes = slice(None) if is_one_tensor else tags == tag
        reached = _check(tag, addresses[lanes], size, verb)
        if work.current:
            work.current.access(
                reached.name, reached.start, addresses[lanes], size, "MTE2" if verb is _LOAD else "MTE3"
            )
        if stored is not None and tag > 0:
            region, values = _arguments[tag - 1], np.broadcast_to(stored.data, real.shape)[active][lanes]
            conflicts.store(region.name, range(region.start, region.end), region.pointer, addresses[lanes], values)
    return TensorHandle(real.view(np.uint64), pointers.dtype)


def _check(tag: int, addresses: np.ndarray, size: int, verb: Message) -> _Region:
    if tag == 0:
        region, addresses = _outside_exposed(addresses, size)
    elif 0 < tag <= len(_arguments):
        region = _arguments[tag - 1]
    else:
        said = say("out of bounds in program %s: the %s goes through a wild pointer", builder.grid_idx, verb)
        raise Fault(said, _MASK_IT)
    if addresses.size and (addresses.min() < region.start or addresses.max() + size > region.end):
        outside = addresses[(addresses < region.start) | (addresses + size > region.end)]
        element, length = ((address - region.pointer) // size for address in (int(outside.flat[0]), region.end))
        facts = builder.grid_idx, verb, element, region.name, length
        raise Fault(say("out of bounds in program %s: the %s reaches element %s of %s, which has %s", *facts), _MASK_IT)
    return region


def _outside_exposed(addresses: np.ndarray, size: int) -> tuple[_Region, np.ndarray]:
    """Returns the addresses from a table that lie in no known tensor, and the tensor that the others are in."""
    found = None
    for region in [_region(say("a tensor from a table of pointers"), x) for x in _exposed.values()] + _arguments:
        inside = (addresses >= region.start) & (addresses + size <= region.end)
        if inside.any():
            found, addresses = region, addresses[~inside]
    if found is None:
        raise Unsupported(say("a pointer into memory that belongs to no known tensor is not emulated on the CPU"))
    return found, addresses


def _recording_data_ptr(tensor: torch.Tensor) -> int:
    owner = tensor if tensor._base is None else tensor._base  # a view is often gone before the launch
    _exposed[id(owner)] = owner
    return int(_data_ptr(tensor))


def _guarded(
    access: Callable[..., Any], verb: Message, pointer_at: int, mask_at: Optional[int], stored_at: Optional[int] = None
) -> Callable[..., Any]:
    def run(self: InterpreterBuilder, *args: Any, **options: Any) -> Any:
        mask, stored = (
            None if mask_at is None else _handle(args[mask_at]),
            None if stored_at is None else args[stored_at],
        )
        changed = list(args)
        changed[pointer_at] = _checked(args[pointer_at], mask, verb, stored)
        return access(self, *changed, **options)

    return run


def _synchronising(atomic: Callable[..., Any]) -> Callable[..., Any]:
    def run(*args: Any, **options: Any) -> Any:
        conflicts.synchronise()
        return atomic(*args, **options)

    return run


def _handle(mask: Any) -> TensorHandle:
    return mask if isinstance(mask, TensorHandle) else TensorHandle(mask, tl.int1)  # that of a block pointer is bare


def _padded(load: Callable[..., TensorHandle], block: Any, check: Any, padding: Any) -> TensorHandle:
    """The interpreter writes NaN into the bits of bfloat16 as an integer."""
    loaded = load()
    if padding == _PAD_NAN and loaded.dtype.is_bf16():
        loaded.data[~np.asarray(_handle(block.materialize_pointers(check)[1]).data)] = encode(np.nan, tl.bfloat16).data
    return loaded


def _with_bfloat16_add(atomic: Callable[..., TensorHandle]) -> Callable[..., TensorHandle]:
    def run(self: Any, op: Any, pointers: TensorHandle, value: TensorHandle, mask: TensorHandle, *rest: Any) -> Any:
        if not value.dtype.is_bf16():
            return atomic(self, op, pointers, value, mask, *rest)
        if op != interpreter._ir.ATOMIC_OP.FADD:
            raise Unsupported(say("this atomic operation on bfloat16 is not emulated on the CPU"))
        before, waiting = np.zeros(value.data.shape, np.uint16), mask.data.astype(bool)
        while waiting.any():  # each round serves one lane for each address
            lanes = np.flatnonzero(waiting)
            turn = np.zeros(waiting.shape, bool)
            turn.flat[lanes[np.unique(pointers.data.flat[lanes], return_index=True)[1]]] = True
            now = TensorHandle(turn, tl.int1)
            held = self.create_masked_load(pointers, now, None, None, None, False)
            self.create_masked_store(pointers, encode(decode(held) + decode(value), tl.bfloat16), now, None, None)
            before[turn], waiting = held.data[turn], waiting & ~turn
        return TensorHandle(before, tl.bfloat16)

    return run


def install() -> None:
    own = InterpreterBuilder
    own.create_masked_load = _guarded(own.create_masked_load, _LOAD, 0, 1)
    own.create_masked_store = _guarded(own.create_masked_store, say("store"), 0, 2, stored_at=1)
    own.create_atomic_cas = _guarded(own.create_atomic_cas, say("atomic operation"), 0, None)
    own.create_atomic_rmw = _with_bfloat16_add(_guarded(own.create_atomic_rmw, say("atomic operation"), 1, 3))
    own.create_atomic_cas, own.create_atomic_rmw = map(_synchronising, (own.create_atomic_cas, own.create_atomic_rmw))
    block_load, described_load = own.create_tensor_pointer_load, own.create_descriptor_load
    own.create_tensor_pointer_load = lambda self, block, check, padding, *rest: _padded(
        lambda: block_load(self, block, check, padding, *rest), block, check, padding
    )
    own.create_descriptor_load = lambda self, block, offsets, *rest: _padded(
        lambda: described_load(self, block, offsets, *rest), block, offsets, block.padding
    )
    torch.Tensor.data_ptr = _recording_data_ptr
