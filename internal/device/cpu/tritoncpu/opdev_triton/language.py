"""Where triton-ascend's triton.language accepts more than upstream's."""

import types
from typing import Any, Callable, Optional

import numpy as np
import triton
import triton.language as tl
from opdev_worker.message import say
from triton.language.semantic import TritonSemantic
from triton.runtime import interpreter

from . import rewrite
from .arithmetic import builder, decode, semantic, tile, undefined, wrap
from .faults import FailedStaticAssertion, Fault

# Upstream takes only float32 and float64 in these.
_MATH = "exp exp2 log log2 cos sin sqrt sqrt_rn rsqrt div_rn erf floor ceil".split()


def _arange(self: TritonSemantic, start: Any, end: Any, **_options: Any) -> tl.tensor:
    """Its length need not be a power of two."""
    if not isinstance(start, int) or not isinstance(end, int):
        raise Fault(say("the bounds of tl.arange are not constexpr integers"), say("Annotate them with tl.constexpr."))
    if end <= start:
        remedy = say("Keep the tile size above zero, or skip the launch.")
        raise Fault(say("tl.arange(%s, %s) is empty", start, end), remedy)
    kind = tl.block_type(tl.int32, [end - start])
    return self.tensor(self.builder.create_make_range(kind, start, end), kind)


def _with_narrow_floats(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*args: Any, **options: Any) -> Any:
        values = [semantic.to_tensor(arg) for arg in args]
        if not values or not (values[0].dtype.is_fp16() or values[0].dtype.is_bf16()):
            return function(*args, **options)
        return function(*(value.to(tl.float32) for value in values), **options).to(values[0].dtype)

    return run


def _with_care_padding(load: Callable[..., Any]) -> Callable[..., Any]:
    def run(
        pointer: Any, mask: Any = None, other: Any = None, *args: Any, care_padding: bool = True, **rest: Any
    ) -> Any:
        if not care_padding and mask is not None and other is None and not pointer.dtype.element_ty.is_bool():
            dtype = pointer.dtype.element_ty
            other = wrap(interpreter.TensorHandle(undefined(dtype, 1), dtype), ())
        return load(pointer, mask, other, *args, **rest)

    return run


def _with_overflow_mode(cast: Callable[..., Any]) -> Callable[..., Any]:
    def run(value: Any, dtype: Any, *args: Any, overflow_mode: Optional[str] = None, **options: Any) -> Any:
        if overflow_mode == "saturate" and dtype.is_int():
            limits = dtype.get_int_min_value(), dtype.get_int_max_value()
            numbers = decode(value.handle)
            wide = numbers.astype(np.float64) if numbers.dtype.kind == "f" else numbers
            return tile(np.clip(wide, *limits), dtype, value.shape)
        return cast(value, dtype, *args, **options)

    return run


def _with_propagate_nan(reduce: Callable[..., Any]) -> Callable[..., Any]:
    def run(input: Any, axis: Any = None, *args: Any, propagate_nan: Any = False, **options: Any) -> Any:
        result = reduce(input, axis, *args, **options)
        if propagate_nan in (False, tl.PropagateNan.NONE) or not isinstance(result, tl.tensor):
            return result
        return tl.where(reduce((input != input).to(tl.int32), axis, *args, **options) > 0, float("nan"), result)

    return run


def _static_assert(condition: Any, msg: str = "") -> None:
    if not condition:
        said = say("a static assertion fails: %s", msg) if msg else say("a static assertion fails")
        raise FailedStaticAssertion(said, say("Check the launch's constexprs."))


def _assume(condition: Any) -> None:
    if not condition:
        remedy = say("Remove the promise, or keep such inputs from the kernel.")
        raise Fault(say("what tl.assume promises does not hold"), remedy)


def _replace(name: str, change: Callable[[Any], Any]) -> None:
    """Changes a function wherever a kernel can reach it: in tl, in tl.math, and as a method."""
    for owner in (tl, tl.core, tl.math, tl.tensor):
        if name in vars(owner):
            setattr(owner, name, change(getattr(owner, name)))


def install() -> None:
    # The interpreter would swap the language in and out around each launch and each helper's call, which takes
    # longer than most kernels do, and would miss a function that was imported by name.
    interpreter._patch_lang(types.SimpleNamespace(__globals__={"tl": tl, "core": tl.core}))
    interpreter.InterpretedFunction.__call__ = lambda self, *args, **kwargs: rewrite.rewritten(self.fn)(*args, **kwargs)
    tl.tensor.__index__ = tl.tensor.__int__ = lambda self: int(self.handle.data.item())
    tl.tensor.__bool__ = lambda self: self.handle.data.size != 1 or bool(decode(self.handle).item())

    triton._utils.is_power_of_two = lambda _: True
    TritonSemantic.arange = _arange
    tl.range, tl.static_assert = rewrite.counted, _static_assert
    builder.create_assume = _assume
    for name in _MATH:
        _replace(name, _with_narrow_floats)
    _replace("load", _with_care_padding)
    _replace("to", _with_overflow_mode)
    _replace("cast", _with_overflow_mode)
    _replace("max", _with_propagate_nan)
