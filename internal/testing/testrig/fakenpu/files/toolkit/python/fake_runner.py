"""What the stand-ins share: faults, the journal, and the writing of captures."""

from __future__ import annotations

import csv
import mmap
import os
import random
from pathlib import Path
from typing import Any

RUNNER = Path(os.environ["FAKENPU"])

_ROW = {
    "Device_id": "0",
    **dict.fromkeys(["Op Name", "OP Type"], ""),
    "Task Type": "AI_VECTOR_CORE",
    **dict.fromkeys(["Task Start Time(us)", "Task Duration(us)", "Input Shapes"], ""),
    "aiv_vec_ratio": "0.25",
    "aiv_mte2_ratio": "0.75",
}
_TORCH_HEADINGS = {
    "Op Name": "Name",
    "OP Type": "Type",
    "Task Type": "Accelerator Core",
    "Task Start Time(us)": "Start Time(us)",
    "Task Duration(us)": "Duration(us)",
}


_mapped: dict[Path, mmap.mmap] = {}


def load(library: Path) -> str:
    """Returns the text of a stand-in for a shared library, which from then on is among the process's maps."""
    if library not in _mapped and library.stat().st_size:
        with open(library, "rb") as file:
            _mapped[library] = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return library.read_text(encoding="utf-8")


def behaviours_in(kernel: Path) -> list[str]:
    lines = kernel.read_text(encoding="utf-8").splitlines()
    return [line.split(": ")[1] for line in lines if line.startswith("// fakenpu: ")]


def happens(fault: str) -> bool:
    counter = RUNNER / "faults" / fault
    left = counter.read_text() if counter.exists() else ""
    if left:
        counter.write_text(left[1:])
    return bool(left)


def note(*words: Any) -> None:
    with open(RUNNER / "journal", "a", encoding="utf-8") as journal:
        print(*words, file=journal)


def recorded(name: str) -> str | None:
    samples = os.environ.get("OPDEV_SAMPLES")
    return Path(samples, name).read_text(encoding="utf-8") if samples else None


def export(launches: list[dict[str, Any]], path: Path) -> None:
    """Writes a recorded row for each launch, under the launch's names and with its time scaled by the cost."""
    if happens("no-export"):
        return
    if capture := recorded("msprof/op_summary_l1_custom_op.csv"):
        templates = list(csv.DictReader(capture.splitlines()))[1:]
    else:
        templates = [{**_ROW, "Task Duration(us)": str(8.3 + step / 100)} for step in range(7)]
    headings = _TORCH_HEADINGS if path.name == "kernel_details.csv" else {}
    scale, pick = 0 if happens("zero-times") else 1, random.Random(len(launches))
    launches = launches[happens("lost-row") :]
    if happens("half-rows"):
        launches = launches[: len(launches) // 2]
    if happens("untranslated-ids"):
        launches = [launch for launch in launches if launch["device"] == "0"]
    if happens("no-rows"):
        launches = []
    if happens("unknown-markers"):
        launches = [{**launch, "type": launch["type"].replace("Atan", "Arctan")} for launch in launches]
    path.parent.mkdir(parents=True)
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(headings.get(heading, heading) for heading in templates[0])
        for number, launch in enumerate(launches):
            row = dict(pick.choice(templates))
            us = float(row["Task Duration(us)"]) * launch["cost"] * scale
            row["Task Duration(us)"] = f"{us:.3f}"
            row["Task Start Time(us)"] = f"{1790000000000000 + 1000 * number}.250\t"
            row["Op Name"], row["OP Type"], row["Input Shapes"] = launch["name"], launch["type"], launch["shapes"]
            writer.writerow(row.values())
    if happens("cut-row"):
        os.truncate(path, path.stat().st_size - 3)


def export_op(launches: list[dict[str, Any]], folder: Path) -> None:
    """Writes what msprof op does for one kernel: the recorded files under its name, else a few of their columns."""
    if not launches or happens("no-op-export"):
        return
    folder.mkdir(parents=True)
    made_up = {
        "OpBasicInfo": "Op Name,Op Type,Task Duration(us),Block Dim,Pid,\nname,vector,575.8,1,42,\n",
        "PipeUtilization": "block_id,sub_block_id,aiv_vec_ratio,aiv_scalar_ratio,\n0,vector0,0.01,0.97,\n",
        "Memory": "block_id,sub_block_id,read_main_memory_datas(KB),write_main_memory_datas(KB),\n"
        "0,vector0,1214.4,282.5,\n",
    }
    for name, text in made_up.items():
        header, first, rest = (recorded(f"msprof_op/{name}.csv") or text).split("\n", 2)
        if name == "OpBasicInfo":
            first = launches[0]["name"] + first[first.index(",") :]
        (folder / f"{name}.csv").write_text("\n".join([header, first, rest]), encoding="utf-8")
