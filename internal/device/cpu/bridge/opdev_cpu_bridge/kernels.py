"""Asks opdev for the compiled kernel of one combination of dtypes and one tiling key."""

from __future__ import annotations

import json
import os
import socket

from opdev_worker.combination import Combination
from opdev_worker.message import Message, say
from opdev_worker.problems import Problem


class Compiling(Problem):
    """The kernel is not ready, and the call is to be made again later."""

    opdev_kind = "compiling"


class Kernels:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._ready: dict[str, str] = {}
        self.waits = True

    def library(self, operator_type: str, combination: Combination, key: int) -> str:
        fields = {"type": operator_type, "dtypes": combination.dtypes, "formats": combination.formats, "key": str(key)}
        variant = json.dumps(fields)
        if variant not in self._ready:
            self._ready[variant] = self._ask(variant)
        return self._ready[variant]

    def _ask(self, variant: str) -> str:
        # The path of a socket must be short, whatever that of its folder is.
        folder = os.open(self._folder, os.O_RDONLY)
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(f"/proc/self/fd/{folder}/socket")
                connection.sendall(json.dumps({"variant": variant, "waits": self.waits}).encode() + b"\n")
                reply = json.load(connection.makefile("rb"), object_hook=Message)
        finally:
            os.close(folder)
        if found := reply.get("problem"):
            problem = Problem(found["message"], found["remedy"] or None, path=found["path"], line=found["line"])
            problem.opdev_status = found["status"]
            raise problem
        if "library" not in reply:
            raise Compiling(say("the kernel is still being compiled"))
        return reply["library"]
