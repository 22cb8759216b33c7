"""The process that a profiler watches. It makes the calls of a worker.TimingPlan, and measures nothing itself."""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import hashlib
import importlib
import io
import json
import os
import sys
from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from . import chip, wire
from .call import Call
from .inputs import call_reference, tensors_in
from .loader import Operator
from .message import english, say
from .problems import Problem, describe
from .spec import spec_of
from .suite import load

# Calls run back to back, each on its own copy of the inputs, for as long as the copies take no more than this.
_BATCH_BYTES = 2 << 30


def main(arguments: list[str]) -> None:
    faulthandler.enable()
    with open(arguments[0], encoding="utf-8") as file:
        session = _Session(json.load(file))
    try:
        session.run()
    except BaseException as error:  # sys.exit(0) is no way to finish
        problem = session.record["problem"] = describe(error, session.spec.source.files)
        print(problem["traceback"] + english(problem["message"]), file=sys.stderr)
        session.save()
        sys.exit(1)


class _Session:
    def __init__(self, plan: dict[str, Any]) -> None:
        self._plan = plan
        self.spec = spec_of(plan["spec"])
        self.record: dict[str, Any] = {"blocks": [], "complete": False}
        self.save()

    def save(self) -> None:
        path = self._plan["record"]
        with open(path + ".new", "w", encoding="utf-8") as file:
            json.dump(self.record, file)
        os.replace(path + ".new", path)

    def run(self) -> None:
        torch_npu = importlib.import_module("torch_npu")
        torch.npu.set_device(0)
        self._suite = load(self.spec)
        self._operator = Operator(self.spec, self._suite)
        self._marker = torch.zeros(self._plan["marker_size"], device="cpu").to("npu")
        print(self._plan["banner"], file=sys.stderr)
        with _profiler(torch_npu, self._plan["trace_dir"]):
            for block in self._plan["blocks"]:
                self._run_block(block)
        self._operator.confirm_origin()
        self.record["complete"] = True
        self.save()

    def _run_block(self, block: dict[str, Any]) -> None:
        record: dict[str, Any] = {"markers": 0, "outputs": []}
        self.record["blocks"].append(record)
        self.save()
        try:
            call = self._baseline(block["dtype"]) if block["baseline"] else self._operator.call
            if call is None:
                record["absent"] = True
            else:
                self._run_calls(block, call, record)
        except Exception as error:
            # A device that no longer computes would spoil the blocks that follow.
            if not block["optional"] or not chip.computes():
                raise
            said = describe(error, self.spec.source.files)["message"]
            record["skipped"] = said.splitlines()[0] if isinstance(said, str) else said
        finally:
            faulthandler.cancel_dump_traceback_later()

    def _baseline(self, dtype: str) -> Callable[..., Any] | None:
        if (function := self._suite.baseline()) is None:
            return None
        return functools.partial(call_reference, function, self._suite.signature, dtype=getattr(torch, dtype))

    def _run_calls(self, block: dict[str, Any], function: Callable[..., Any], record: dict[str, Any]) -> None:
        files = [block["inputs"][number % len(block["inputs"])] for number in range(self._plan["calls"])]
        # Without markers, nothing may come between the calls.
        batch = max(1, _BATCH_BYTES // os.path.getsize(files[0])) if self._plan["marker_size"] else len(files)
        for first in range(0, len(files), batch):
            calls = [Call.read(file, "npu") for file in files[first : first + batch]]
            results: list[Any] = []
            for call in calls:
                watched = block["baseline"] and first == 0 and not results
                faulthandler.dump_traceback_later(self._plan["call_seconds"], exit=True)
                self._operator.expect(call.results)
                self._mark(record)
                with _StayOnDevice() if watched else contextlib.nullcontext():
                    results.append(function(call.args))
                self._mark(record)
            faulthandler.cancel_dump_traceback_later()
            if block["keep"]:
                for file, call, returned in zip(files[first:], calls, results):
                    record["outputs"].append(_keep(file, call.outputs(returned)))
            self._operator.release()
            del calls, results

    def _mark(self, record: dict[str, Any]) -> None:
        """Waits for every stream on both sides of the marker, so that no kernel of a call can start beyond it."""
        torch.npu.synchronize()
        if self._plan["marker_size"]:
            torch.atan(self._marker)
            record["markers"] += 1
            torch.npu.synchronize()


class _StayOnDevice(TorchFunctionMode):
    """Refuses a baseline that takes its data to the host, where no profiler would see the work."""

    def __torch_function__(self, function: Any, _: Any, args: Any = (), keywords: Any = None) -> Any:
        returned = function(*args, **(keywords or {}))
        on_device = any(tensor.device.type != "cpu" for tensor in tensors_in(args))
        on_host = any(tensor.device.type == "cpu" for tensor in tensors_in(returned))
        if (on_device and on_host) or getattr(function, "__name__", "") in ("cpu", "numpy"):
            raise Problem(say("it moves tensors to the CPU"))
        return returned


def _profiler(torch_npu: Any, trace_dir: str) -> Any:
    if not trace_dir:
        return contextlib.nullcontext()
    profiler = torch_npu.profiler
    return profiler.profile(
        activities=[profiler.ProfilerActivity.CPU, profiler.ProfilerActivity.NPU],
        # Without a worker's name, the folder would be named after the host.
        on_trace_ready=profiler.tensorboard_trace_handler(trace_dir, worker_name="opdev"),
        record_shapes=True,
        # The default level records neither operator types nor counters.
        experimental_config=profiler._ExperimentalConfig(
            profiler_level=profiler.ProfilerLevel.Level1, aic_metrics=profiler.AiCMetrics.PipeUtilization
        ),
    )


def _keep(inputs_file: str, outputs: list[wire.Parcel]) -> str:
    """Saves outputs under a name that their content decides, so that equal ones are written and checked once."""
    buffer = io.BytesIO()
    wire.Channel(buffer).send({}, outputs)
    path = f"{inputs_file}-{hashlib.sha256(buffer.getbuffer()).hexdigest()[:32]}"
    if not os.path.exists(path):
        with open(path + ".new", "wb") as file:
            file.write(buffer.getbuffer())
        os.replace(path + ".new", path)
    return path
