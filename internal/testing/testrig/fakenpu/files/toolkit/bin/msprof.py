#!/usr/bin/env python3
"""Runs a program and exports its launches. Like msprof, it exits with 0 whatever became of the program."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from fake_runner import export, export_op, happens, note

arguments, options = sys.argv[1:], {}
is_op = arguments[0] == "op" and bool(arguments.pop(0))
while arguments[0].startswith("--"):
    name, _, value = arguments.pop(0).partition("=")
    options[name] = value
note("msprof-op" if is_op else "msprof", *(f"{name}={value}" for name, value in options.items() if name != "--output"))
if happens("hang"):
    signal.pause()

folder = Path(options["--output"], "PROF_000001_20260101000000000_AAAAAAAAAAAAAAAA")
folder.mkdir(parents=True)
log = folder / "launches"
log.touch()
print("[INFO] Start profiling....", flush=True)
if code := subprocess.call(arguments, env={**os.environ, "FAKENPU_LAUNCHES": str(log)}):
    print(f"[WARNING] An exception has occurred in process App, return code: {os.strerror(abs(code))}.")
launches = [json.loads(line) for line in log.read_text().splitlines()]
if is_op:
    prefixes = tuple(options["--kernel-name"].split("|"))
    chosen = [launch for launch in launches if launch["name"].startswith(prefixes)]
    export_op(
        chosen[: int(options["--launch-count"])], Path(options["--output"], "OPPROF_20260101000000_AAAAAAAAAAAAAAAA")
    )
    sys.exit(0)
if not launches:
    print("[ERROR] Failed to find profiling data")
    sys.exit(255)
export(launches, folder / "mindstudio_profiler_output" / "op_summary_20260101000000.csv")
