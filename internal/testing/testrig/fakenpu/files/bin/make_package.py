#!/usr/bin/env python3
"""Makes the .run file of the OpDef example in a folder. Its aclnn function is a real shared library.

A comment `// fakenpu: NAME` in the kernel defines the macro NAME for toolkit/aclnn/scale_add.cpp, which lists them.
"""

import base64
import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

from fake_runner import behaviours_in, note

TOOLKIT = Path(os.environ["ASCEND_HOME_PATH"])
SOURCES, BASE = TOOLKIT / "aclnn", TOOLKIT / "lib64/libnnopbase.so"
INSTALLER = """#!/bin/bash
for option; do [[ $option == --install-path=* ]] && to=${option#*=}; done
mkdir -p "$to" && echo @ARCHIVE@ | base64 -d | tar -x -C "$to"
"""


def compiled(source, library, *flags):
    library.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["g++", "-shared", "-fPIC", "-o", library, SOURCES / source, *flags], check=True)


def port(name, presence="required"):
    return {"name": name, "paramType": presence, "dtype": "float16,bfloat16,float32", "format": "ND,ND,ND"}


note("package", os.environ["OPDEV_SOC_FAMILY"], os.environ["OPDEV_OPERATORS"])
out = Path(sys.argv[1]).resolve()
vendor = out / "stage/vendors/opdev_examples"
macros = ["-D" + each for each in behaviours_in(Path("scale_add/op_kernel/scale_add.cpp"))]
if not BASE.exists():
    compiled("nnopbase.cpp", BASE)
    compiled("scale_add.cpp", BASE.with_name("libopapi.so"), "-DOF_CANN")
needs = ["-Wl,--no-as-needed", f"-L{BASE.parent}", "-lnnopbase", "-lopapi"]
compiled("scale_add.cpp", vendor / "op_api/lib/libcust_opapi.so", *macros, *needs)

header = subprocess.run(["g++", "-E", "-P", *macros, SOURCES / "scale_add.h"], check=True, capture_output=True).stdout
ports = {"input0": port("x"), "input1": port("residual", "optional"), "output0": port("y")}
attrs = {"attr": {"list": "scale"}, "attr_scale": {"type": "float", "paramType": "optional", "defaultValue": "0.5"}}
for name, content in {
    "op_api/include/aclnn_scale_add.h": header,
    "op_impl/ai_core/tbe/config/ascend910b/aic-ascend910b-ops-info.json": json.dumps(
        {"ScaleAdd": ports | attrs}
    ).encode(),
}.items():
    (vendor / name).parent.mkdir(parents=True)
    (vendor / name).write_bytes(content)

archive = io.BytesIO()
with tarfile.open(fileobj=archive, mode="w") as tar:
    tar.add(vendor, "vendors/opdev_examples")
subprocess.run(["rm", "-r", out / "stage"], check=True)
(out / "custom_opp_linux.run").write_text(INSTALLER.replace("@ARCHIVE@", base64.b64encode(archive.getvalue()).decode()))
