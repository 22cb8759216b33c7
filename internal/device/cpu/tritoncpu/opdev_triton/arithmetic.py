"""Makes the interpreter's arithmetic right for bfloat16, which it holds as uint16 and would compute with as such."""

import dataclasses
from typing import Any, Callable, Optional

import numpy as np
import torch
import triton.language as tl
from opdev_worker.message import say
from triton.runtime import interpreter
from triton.runtime.interpreter import InterpreterBuilder, TensorHandle

from .faults import Unsupported

builder = interpreter.interpreter_builder
semantic = interpreter.interpreter_semantic
_ROUNDING = interpreter._ir.ROUNDING_MODE


def decode(handle: TensorHandle) -> np.ndarray:
    """Returns a handle's numbers, in float32 if they are bfloat16."""
    if handle.dtype.scalar.is_bf16():
        return (handle.data.astype(np.uint32) << 16).view(np.float32)
    if handle.dtype.scalar.is_fp8():
        raise Unsupported(say("arithmetic on %s is not emulated on the CPU", handle.dtype.scalar))
    return handle.data


def encode(numbers: Any, dtype: tl.dtype) -> TensorHandle:
    """Rounds numbers to a type, to the nearest even for floating point and towards zero for integers."""
    numbers = np.atleast_1d(numbers)
    if dtype.is_bf16():
        bits = numbers.astype(np.float32).view(np.uint32)
        rounded = (bits + (0x7FFF + ((bits >> 16) & 1))) >> 16
        return TensorHandle(np.where(np.isnan(numbers), 0x7FC0, rounded).astype(np.uint16), dtype)
    if dtype.is_fp8():
        raise Unsupported(say("conversion to %s is not emulated on the CPU", dtype))
    if dtype.is_int() and dtype.primitive_bitwidth < 64 and numbers.dtype.kind == "f":
        numbers = numbers.astype(np.int64)  # so that an overflow wraps in the same way on every processor
    return TensorHandle(numbers.astype(interpreter._get_np_dtype(dtype)), dtype)


def tile(numbers: Any, dtype: tl.dtype, shape: Any) -> tl.tensor:
    """Makes a Triton value, which is a scalar if the shape is empty."""
    return wrap(encode(numbers, dtype), shape)


def wrap(handle: TensorHandle, shape: Any) -> tl.tensor:
    return tl.tensor(handle, tl.block_type(handle.dtype, list(shape)) if len(shape) else handle.dtype)


def undefined(dtype: tl.dtype, shape: Any) -> np.ndarray:
    """Returns the bits of lanes that the chip leaves undefined. They spoil any result that depends on them."""
    return encode(np.full(shape, np.nan if dtype.is_floating() else 0x5A5A5A5A), dtype).data


def _widened(operation: Callable[..., TensorHandle]) -> Callable[..., TensorHandle]:
    def run(self: InterpreterBuilder, *args: Any) -> TensorHandle:
        narrow = [
            isinstance(arg, TensorHandle) and arg.data.dtype.kind == "u" and arg.dtype.is_floating() for arg in args
        ]
        if any(narrow):
            args = tuple(TensorHandle(decode(arg), tl.float32) if wide else arg for arg, wide in zip(args, narrow))
        result = operation(self, *args)
        if result.data.dtype == np.bool_:
            result.dtype = tl.int1  # the interpreter labels a comparison with its operands' type
        elif any(narrow):
            result = encode(result.data, tl.bfloat16)
        return result

    return run


def _cast(
    _: InterpreterBuilder, source: TensorHandle, target: tl.dtype, rounding: Optional[Any] = None
) -> TensorHandle:
    numbers = decode(source)
    result = encode(numbers, target.scalar)
    if rounding == _ROUNDING.RTZ:
        # One step down in the bits is one step towards zero.
        bits = result.data.view(f"u{result.data.itemsize}")
        bits -= np.abs(decode(result)) > np.abs(numbers)
    return result


def _dot(_: InterpreterBuilder, a: TensorHandle, b: TensorHandle, total: TensorHandle, *_options: Any) -> TensorHandle:
    wide = np.int64 if total.dtype.is_int() else np.result_type(np.float32, decode(total))
    return encode(np.matmul(decode(a).astype(wide), decode(b).astype(wide)) + decode(total), total.dtype.scalar)


def _erf(_: InterpreterBuilder, x: TensorHandle) -> TensorHandle:
    return encode(torch.erf(torch.from_numpy(decode(x).astype(np.float64))).numpy(), x.dtype.scalar)


def _reduce_widened(apply: Callable[..., Any]) -> Callable[..., Any]:
    def run(self: Any, inputs: Any) -> Any:
        if not isinstance(inputs, (tuple, tl.tuple)):
            return run(self, (inputs,))[0]
        inputs = tuple(inputs)
        narrow = [isinstance(x, tl.tensor) and (x.dtype.is_bf16() or x.dtype.is_fp16()) for x in inputs]
        results = apply(self, tuple(x.to(tl.float32) if wide else x for x, wide in zip(inputs, narrow)))
        # Released versions of triton-ascend leave a sum of bfloat16 in float32.
        kept = isinstance(self, interpreter.ReduceOps) and self.combine_fn is tl.standard._sum_combine
        return tuple(
            result.to(x.dtype) if wide and not (kept and x.dtype.is_bf16()) else result
            for result, x, wide in zip(results, inputs, narrow)
        )

    return run


def install() -> None:
    for name in ("binary_op", "unary_op", "create_fma", "create_rsqrt", "create_clampf"):
        setattr(InterpreterBuilder, name, _widened(getattr(InterpreterBuilder, name)))
    InterpreterBuilder.cast_impl = InterpreterBuilder.create_fp_to_fp = _cast
    InterpreterBuilder.create_dot = _dot
    InterpreterBuilder.create_erf = _erf
    InterpreterBuilder.get_bf16 = lambda _, number: encode(float(number), tl.bfloat16)
    interpreter.ReduceScanOpInterface.apply = _reduce_widened(interpreter.ReduceScanOpInterface.apply)
    # The check for overflow only feeds an assertion that is off, at several times the cost of the arithmetic.
    builder.options = dataclasses.replace(
        builder.options, sanitize_overflow=False, allowed_dot_input_precisions=("tf32", "tf32x3", "ieee", "hf32")
    )
