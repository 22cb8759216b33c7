"""The part of torch_npu.profiler that records without a schedule."""

from __future__ import annotations

import contextlib
import enum
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fake_runner import export


class ProfilerActivity(enum.Enum):
    CPU = 0
    NPU = 1


class ProfilerLevel(enum.Enum):
    Level0 = 0
    Level1 = 1


class AiCMetrics(enum.Enum):
    PipeUtilization = 0


_ExperimentalConfig = dict

launches: list[dict[str, Any]] | None = None


def tensorboard_trace_handler(dir_name: str, worker_name: str) -> Path:
    return Path(dir_name, f"{worker_name}_1_20260101000000000_ascend_pt", "ASCEND_PROFILER_OUTPUT")


@contextlib.contextmanager
def profile(
    *, activities: list[ProfilerActivity], on_trace_ready: Path, record_shapes: bool, experimental_config: Any
) -> Iterator[None]:
    global launches
    launches = []
    yield
    if ProfilerActivity.NPU in activities and experimental_config["profiler_level"] is ProfilerLevel.Level1:
        export(launches, on_trace_ready / "kernel_details.csv")
    launches = None
