"""What the worker needs of an operator's cases, whichever source they come from."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

from .cases import Case
from .message import Message
from .signature import Signature
from .spec import Spec
from .wire import Marked


class Suite(Protocol):
    """Each method runs only the part of the source that it needs, so the reference never meets the operator."""

    # The source calls the operator in a way of its own, which call() returns.
    has_call: bool

    @property
    def signature(self) -> Signature: ...

    @property
    def follows_definition(self) -> bool:
        """The arguments of a case are the inputs and the attributes of the OpDef, not those of a binding."""

    def cases(self) -> tuple[list[Case], list[Message]]:
        """Returns the cases, and a note on each entry that cannot be run."""

    def admit(self, case: Case) -> None:
        """Raises unless a case that the source does not list can be run."""

    def inputs(self, case: Case) -> tuple[Any, ...]:
        """Makes the arguments on the CPU, with random generators that are already seeded."""

    def defaults(self) -> dict[str, Any]:
        """Returns the params that a case may set, with their values where it does not."""

    def template(self, cases: list[Case]) -> str:
        """Returns lines to fill in where the inputs are only opdev's guess, else nothing."""

    def reference(self) -> Callable[..., Any]: ...

    def call(self) -> Callable[..., Any]: ...

    def aclnn_call(self) -> tuple[str | None, Callable[..., Any] | None]:
        """Returns the aclnn function to call, and what makes its arguments, as far as the source names them."""

    def baseline(self) -> Callable[..., Any] | None:
        """Returns what speed is compared with, or None where there is no native operator."""

    def written(self) -> set[int]:
        """Returns the positions of the arguments that are compared after the call, for the latest inputs."""

    def quantised(self) -> list[str]:
        """Returns the names and positions of the outputs that are rounded to integers."""


@runtime_checkable
class Rows(Suite, Protocol):
    """A source whose cases were written for another tool, so that opdev must find out which of them serve."""

    def derived(self, id: str) -> Case:
        """Returns a case that has a listed one's arguments in other sizes, or with other settings."""

    def settings(self) -> dict[str, list[str]]:
        """Returns what a derived case may set, with values to try."""

    def variant(self, id: str) -> dict[str, Any]:
        """Returns a derived case as casedata.Variant in Go."""

    def sketch(self, case: Case) -> tuple[tuple[Any, ...], Marked | None]:
        """Returns the arguments and, if they can be told, the results. The values of large tensors mean nothing."""

    def doubt(self) -> Message | None:
        """Says why a wrong result for the inputs that were made last need not be the operator's fault."""

    def reference(self, width: Any = ...) -> Callable[..., Any]:
        """The reference gets its inputs in floats at least as wide as the dtype given, or for None as they are."""


def load(spec: Spec, *, tested: bool = False) -> Suite:
    """A kind of source is a module of this package, with such a function. tested means that the operator is judged."""
    module = importlib.import_module(f"{__package__}.{spec.source.kind}")
    sys.dont_write_bytecode = True  # what is imported from here on is in the user's work tree
    return module.load(spec, tested)
