"""Launches: kernels, their grids and arguments, and the autotuner."""

import functools
import inspect
import math
import operator
import os
import sys
import zlib
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Callable, Optional

import numpy as np
import torch
import triton
import triton.language as tl
from opdev_worker.message import say
from triton.runtime import interpreter
from triton.runtime.autotuner import Autotuner, Config
from triton.runtime.jit import JITFunction, TensorWrapper, mangle_type

from . import memory, reach, tiles, work
from .arithmetic import builder, tile
from .faults import SETTINGS, FailedStaticAssertion, Fault, Misfit, Placed, Unsupported, blame
from .rewrite import rewritten
from .watchdog import watchdog

# What is put around the first program of a launch.
_Around = Callable[[], AbstractContextManager[None]]


class Launches:
    """What the launches of one call came to."""

    def __init__(self) -> None:
        self.finished: list[str] = []
        self.suppressed = False
        # The autotuner drops a configuration that does not fit UB, so its choice says nothing.
        self.has_choice = False
        # What kept a launch from finishing. A host may catch it and go on without the kernel.
        self.error: Optional[Exception] = None


launches = Launches()


class Kernel(JITFunction):
    """What triton.jit returns. Libraries that wrap kernels look for a JITFunction."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return rewritten(self.fn)(*args, **kwargs)

    def run(self, *args: Any, grid: Any, warmup: bool, **kwargs: Any) -> "Compiled":
        # The registers of the 950's other model hold the tiles, and not UB.
        is_simt = kwargs.get("force_simt_only") or "simt" in str(kwargs.get("compile_mode"))
        multibuffer = bool(kwargs.get("multibuffer", True))
        measuring = functools.partial(tiles.measuring, self.fn.__name__, multibuffer)
        # Keywords in lower case that the kernel lacks are the compiler's options, such as multibuffer.
        kwargs = {name: value for name, value in kwargs.items() if name in self.arg_names or name.isupper()}
        try:
            bound = self.signature.bind(*args, **kwargs)
        except TypeError as error:
            said = say("the launch of %s does not fit it: %s", self.fn.__name__, error)
            raise Misfit(said, say("Make the launch's arguments agree with the kernel.")) from None
        bound.apply_defaults()
        if not warmup:
            for hook in self.pre_run_hooks:
                hook(*args, **kwargs)
            axes = self._axes(grid(dict(bound.arguments)) if callable(grid) else grid)
            work.begin_launch(math.prod(axes), multibuffer)
            self._record(bound.arguments, axes, nullcontext if is_simt or launches.has_choice else measuring)
            work.end_launch()
        return Compiled(self, bound.arguments)

    def _record(self, arguments: dict[str, Any], grid: tuple[int, ...], first: _Around) -> None:
        if launches.suppressed:
            return
        # The worker's watch for the operator's functions would slow every step of the interpreter.
        watch = sys.getprofile()
        sys.setprofile(None)
        try:
            with reach.tracing(None):
                self._launch(arguments, grid, first)
        except Exception as error:
            launches.error = error
            raise
        finally:
            sys.setprofile(watch)
        if math.prod(grid) > 0 and self.fn.__name__ not in launches.finished:
            launches.finished.append(self.fn.__name__)

    def _axes(self, grid: Any) -> tuple[int, ...]:
        name = self.fn.__name__
        try:
            axes = [operator.index(axis) for axis in grid]
        except TypeError:
            axes = []
        if not 1 <= len(axes) <= 3 or min(axes) < 0:
            remedy = say("Give a tuple of one to three integers, none negative.")
            raise Fault(say("the grid of %s is %s", name, repr(grid)), remedy)
        variable, limit = SETTINGS["lifting_variable"], SETTINGS["max_grid"]
        if math.prod(axes) > limit and os.environ.get(variable, "").lower() not in ("1", "true"):
            facts = name, math.prod(axes), tuple(axes), limit
            raise Fault(
                say("grid over the limit: %s is launched with %s programs %s, and the chip takes %s", *facts),
                say("Launch one program for each core and let each loop over its share, or set %s=1.", variable),
            )
        return (*axes, 1, 1)[:3]

    def _launch(self, arguments: dict[str, Any], grid: tuple[int, ...], first: _Around) -> None:
        memory.begin_launch()
        values = [
            tl.core._unwrap_if_constexpr(value) if param.is_constexpr else _passed(param.name, value, param.annotation)
            for param, value in zip(self.params, arguments.values())
        ]
        function = rewritten(self.fn)
        builder.set_grid_dim(*grid)
        reach.note("second-core", math.prod(grid) > 1)
        try:
            with np.errstate(all="ignore"):
                for program in np.ndindex(*grid):
                    builder.set_grid_idx(*program)
                    watchdog.begin_program()
                    if work.current:
                        work.current.begin_program()
                    with nullcontext() if any(program) else first():
                        function(*values)
        except Exception as error:
            raise blame(watchdog.verdict or error, self.fn.__name__) from None
        finally:
            watchdog.end_launch()


def _passed(name: str, value: Any, annotation: str = "") -> Any:
    """Returns what a kernel sees of an argument that is not constexpr."""
    if isinstance(value, (torch.Tensor, TensorWrapper)):
        kind = tl.str_to_ty(mangle_type(value), None)
        address = memory.pointer_to(name, value.base if isinstance(value, TensorWrapper) else value)
        return tl.tensor(interpreter.TensorHandle(np.array([address], np.uint64), kind), kind)
    if isinstance(value, tuple):
        return interpreter._tuple_create(value, [_passed(f"{name}[{i}]", item) for i, item in enumerate(value)])
    if isinstance(value, (bool, int, float)):
        stated = annotation in ("i64", "u32", "u64", "fp64")
        return tile(value, tl.str_to_ty(annotation if stated else mangle_type(value), None), ())
    if value is None or isinstance(value, (str, tl.constexpr, tl.dtype, JITFunction)):
        return value
    raise Unsupported(say('an argument of type %s for "%s" is not emulated on the CPU', type(value).__name__, name))


class Compiled:
    """What a launch or a warm-up returns, which hosts keep so as to launch it again."""

    def __init__(self, kernel: Kernel, arguments: dict[str, Any]) -> None:
        self._kernel = kernel
        self._constants = {param.name: arguments[param.name] for param in kernel.params if param.is_constexpr}

    def _init_handles(self) -> None:
        pass

    def __getitem__(self, grid: Any) -> Callable[..., Any]:
        def launch(*args: Any, stream: Any = None) -> None:
            names = self._kernel.arg_names
            if len(args) < len(names):  # releases 3.2.x leave the constexprs out
                names = [name for name in names if name not in self._constants]
            self._kernel.run(grid=grid, warmup=False, **{**dict(zip(names, args)), **self._constants})

        return launch

    def __getattr__(self, name: str) -> Any:
        raise Unsupported(say("the attribute %s of a compiled kernel is not emulated on the CPU", name))


def _run_one_configuration(self: Autotuner, *args: Any, **kwargs: Any) -> Any:
    """Any configuration can win on a chip. The shapes choose one here, so that a list of cases tries several."""
    self.nargs = dict(zip(self.arg_names, args))
    configs = list(self.prune_configs(kwargs))
    inputs = repr([(x.shape, x.dtype) for x in (*args, *kwargs.values()) if isinstance(x, torch.Tensor)])
    first = zlib.crc32(inputs.encode()) % len(configs)
    for tried, config in enumerate(configs[first:] + configs[:first], 1):
        self.best_config = config
        if config.pre_hook is not None:
            config.pre_hook({**self.nargs, **kwargs, **config.all_kwargs()})
        launches.has_choice = len(configs) > 1
        try:
            return self.fn.run(*args, **kwargs, **config.all_kwargs())
        except Placed as error:
            if isinstance(error, FailedStaticAssertion) and tried < len(configs):
                continue
            if not config.kwargs and isinstance(error, Misfit):
                raise Unsupported(say("triton.autotune without configurations is not emulated on the CPU")) from None
            if config.kwargs:
                error.opdev_message = say("%s (autotune configuration %s)", error.opdev_message, config.kwargs)
            raise
        finally:
            launches.has_choice = False


def _ignoring_other_keywords(function: Callable[..., Any]) -> Callable[..., Any]:
    known = inspect.signature(function).parameters
    return lambda *args, **kwargs: function(*args, **{name: value for name, value in kwargs.items() if name in known})


def install() -> None:
    mangle_type(1)  # its first call imports modules that a library may later replace with empty ones
    interpreter.InterpretedFunction = Kernel  # triton.jit looks the name up each time
    Autotuner.run = _run_one_configuration
    Config.__init__ = _ignoring_other_keywords(Config.__init__)
    triton.autotune = triton.runtime.autotune = _ignoring_other_keywords(triton.autotune)
