import json
from pathlib import Path
from typing import Any, Callable

CHIP: dict[str, Any] = json.loads(Path(__file__).with_name("chip.json").read_text(encoding="utf-8"))


class Unsupported(AttributeError):
    """A part of torch_npu that is not emulated. It is an AttributeError so that hasattr() says no."""

    opdev_status = "unsupported"
    opdev_remedy = "Run this operator with --device npu."

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not emulated on the CPU")


def missing(module: str) -> Callable[[str], Any]:
    """Returns a module's __getattr__."""

    def getter(name: str) -> Any:
        raise Unsupported(f"{module}.{name}")

    return getter
