"""Puts each call that a test makes of a native operator under the host runtime, as a case's call is."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
import torch_npu
from opdev_worker.problems import Problem, Refusal

_PYTORCHS_OWN = ("aten", "prim", "prims", "profiler", "opdev_bridge")


class Interception:
    def __init__(self) -> None:
        # Makes one call, and returns its result with what was seen of it. It is None outside tests, and inside a call.
        self._call: Callable[..., tuple[Any, dict[str, list[Any]]]] | None = None
        self.is_on = False
        self._seen: dict[str, list[Any]] = {"kernels": [], "findings": [], "faults": []}

    def begin(self, call: Callable[..., tuple[Any, dict[str, list[Any]]]]) -> None:
        self._call, self.is_on = call, True
        for kind, field in ((torch._ops.OpOverloadPacket, "_qualified_op_name"), (torch._ops.OpOverload, "_name")):
            kind.__call__ = self._for_others(kind.__call__, field)

    def _for_others(self, plain: Callable[..., Any], field: str) -> Callable[..., Any]:
        watched = self.around(plain)

        def call(op: Any, /, *args: Any, **keywords: Any) -> Any:
            is_own = getattr(op, field).partition("::")[0] not in _PYTORCHS_OWN
            return (watched if is_own else plain)(op, *args, **keywords)

        return call

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def watched(*args: Any, **keywords: Any) -> Any:
            call, self._call = self._call, None
            if call is None:
                return function(*args, **keywords)
            try:
                result, seen = call(lambda *_: function(*args, **keywords), (args, keywords))
            except Problem as problem:
                if problem.opdev_kind != Refusal.opdev_kind:
                    self._seen["faults"].append(problem)
                    raise
                raise _Refused(problem) from None
            finally:
                self._call = call
            for key, kept in self._seen.items():
                kept += [each for each in seen.get(key, ()) if each not in kept]
            return torch_npu.placement.mark(result)

        return watched

    @contextmanager
    def testing(self) -> Iterator[dict[str, list[Any]]]:
        self._seen = {key: [] for key in self._seen}
        yield self._seen


class _Refused(RuntimeError):
    """With a chip a refusal is a RuntimeError, which a test may expect."""

    def __init__(self, refusal: Problem) -> None:
        super().__init__(str(refusal))
        vars(self).update(vars(refusal), opdev_status="fail", opdev_kind=Refusal.opdev_kind)


interception = Interception()
