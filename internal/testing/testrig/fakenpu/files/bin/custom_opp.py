#!/usr/bin/env python3
"""Makes a custom package of the OpDef operators below the working folder, and installs it as a .run file does.

Usage: custom_opp --soc=FAMILY [--ops=NAME,...] [--install-path=DIR]
"""

import json
import os
import shutil
import sys
from pathlib import Path

from fake_runner import behaviours_in

options = dict(argument.split("=", 1) for argument in sys.argv[1:])
named = options.get("--install-path")
if not named and ":" in os.environ.get("ASCEND_CUSTOM_OPP_PATH", ""):
    sys.exit("[ops_custom] [ERROR] ASCEND_CUSTOM_OPP_PATH has several paths; use --install-path")
vendor = Path(named or os.environ.get("ASCEND_CUSTOM_OPP_PATH") or os.environ["ASCEND_OPP_PATH"], "vendors/customize")

functions = {
    kernel.stem.capitalize(): behaviours_in(kernel)
    for kernel in Path.cwd().glob("csrc/ops/*/op_kernel/*.cpp")
    if kernel.stem in options.get("--ops", kernel.stem).split(",")
}
soc = options["--soc"]
if vendor.exists():
    (vendor / "scripts").chmod(0o750)
    shutil.rmtree(vendor)
for name, text in {
    "op_api/lib/libcust_opapi.so": json.dumps(functions),
    f"op_impl/ai_core/tbe/config/{soc}/aic-{soc}-ops-info.json": json.dumps({name: {} for name in functions}),
    "scripts/uninstall.sh": "",
}.items():
    (vendor / name).parent.mkdir(parents=True)
    (vendor / name).write_text(text)
(vendor / "scripts").chmod(0o550)

command = (
    f"source {vendor}/bin/set_env.bash" if named else f"export LD_LIBRARY_PATH={vendor}/op_api/lib/:$LD_LIBRARY_PATH"
)
print(f"[ops_custom] [INFO] execute the command [ {command} ] to set the environment path\nSUCCESS")
