#!/usr/bin/env python3
"""Builds the example library. The shared library is Python text, which the stand-in torch_npu loads."""

import os
import sys
from pathlib import Path

from fake_runner import behaviours_in, happens, note

if sys.argv[1] != "--build":
    note("cmake", *sys.argv[1:])
    sys.exit(0)
if happens("disk-full"):
    sys.exit("as: fatal error: cannot write register.cpp.o: No space left on device")

if "package" in sys.argv:
    os.execvp("make_package", ["make_package", sys.argv[2]])

behaviours: dict[str, list[str]] = {}
for kernel in sorted(Path.cwd().glob("csrc/ops/*/op_kernel/*.cpp")):
    if "catlass" in kernel.stem:
        if os.environ.get("BUILD_CATLASS_MODULE") != "ON":
            continue
        note("catlass", os.environ["CATLASS_ARCH"])
        # The compiler goes over a kernel for the host too, with only the options that are forwarded to it.
        if "-forward-options-to-host-compiler -DCATLASS_ARCH=" not in Path("csrc/CMakeLists.txt").read_text():
            sys.exit("catlass/include/catlass/gemm/tile/tile_copy.hpp:70:5: error: no template named 'CopyGmToL1'")
    for number, line in enumerate(kernel.read_text(encoding="utf-8").splitlines(), 1):
        if line == "// fakenpu: compile-error":
            cast = "cast between floating and unsigned integer variable is not allowed in aicore function"
            print(f"{kernel}:{number}:1: error: {cast}\ngmake: *** [all] Error 2")
            sys.exit(2)
    is_opdef = any(kernel.parent.parent.glob("op_host/*_def.cpp"))
    behaviours[kernel.stem] = ["aclnn"] if is_opdef else behaviours_in(kernel)
library = Path(sys.argv[2], "lib", "libopdev_examples.so")
library.parent.mkdir(parents=True, exist_ok=True)
library.write_text(f"from torch_npu import examples\nexamples.register({behaviours!r})\n")
