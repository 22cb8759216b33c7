"""What the tested process does with its device around a call."""

from __future__ import annotations

import torch

from . import chip
from .loader import Operator
from .spec import Spec


def check(operator: Operator) -> None:
    """Raises unless the device works."""
    if operator.device == "npu":
        chip.require_working()


def poison(spec: Spec, operator: Operator, sizes: list[int]) -> None:
    """Makes what the operator allocates and does not write read as NaN, or as an unlikely integer."""
    if spec.bridge:  # it has poison of its own
        return
    if operator.device == "cpu":
        # In this mode at::empty fills its memory. The public switch would import the compiler stack.
        torch._C._set_deterministic_algorithms(True, warn_only=True)
        return
    chip.poison(sizes)
