"""Checks each call of say() in the Python under a folder."""

import ast
import sys
from pathlib import Path

calls, wrong = 0, []
for path in Path(sys.argv[1]).rglob("*.py"):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say":
            calls += 1
            first, *args = node.args
            if not isinstance(first, ast.Constant) or first.value.count("%") != first.value.count("%s"):
                wrong.append(f"{path}:{node.lineno}: the ID must be a constant whose only verb is %s")
            elif first.value.count("%s") != len(args) and not any(isinstance(arg, ast.Starred) for arg in args):
                wrong.append(f"{path}:{node.lineno}: the ID does not fit {len(args)} arguments")
sys.exit("\n".join(wrong) or (None if calls else "no call was found"))
