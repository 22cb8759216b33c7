"""Reads the definitions of a test-case document, and runs only those that are asked for.

So a usage snippet never runs, and the reference never meets the imports of NPU_CALL.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import dis
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

import torch

from ..message import Message, say
from ..problems import Problem
from ..spec import Source

# Only for a fence that Python cannot parse: the function that a line seems to define, or what it seems to assign to.
_SEEMS_TO_DEFINE = re.compile(r"[^!-~]*(?:def\s+(\w+)|([A-Z][A-Z0-9_,，\s]*)(?:[:：][^=＝]*|[+＋])?[=＝])")


@dataclass(eq=False)
class _Definition:
    node: ast.stmt
    position: int
    code: CodeType
    done: bool = False


class Document:
    def __init__(self, source: Source) -> None:
        self.path = source.files[0]
        # Real documents seldom import torch.
        self._globals: dict[str, Any] = {"__name__": "__test_cases__", "__file__": self.path, "torch": torch}
        self._definitions: dict[str, list[_Definition]] = {}
        self._positions = itertools.count()
        # Says of each function whether it is in the baseline section.
        self._functions: dict[str, bool] = {}
        self._others: list[ast.stmt] = []
        self._broken: dict[str, SyntaxError] = {}
        for fence in source.data or []:
            self._read(**fence)

    def has(self, name: str) -> bool:
        return name in self._broken or name in self._definitions

    def get(self, name: str, default: Any = None) -> Any:
        """Returns a name's value, after running the definitions that it needs."""
        if not self.has(name):
            return default
        for definition in self._needed_by(name):
            if not definition.done:
                exec(definition.code, self._globals)
                definition.done = True
        return self._globals[name]

    def uses(self, name: str, other: str) -> bool:
        """Reports whether a definition needs another, directly or not."""
        return not set(self._needed_by(name)).isdisjoint(self._definitions.get(other, []))

    def node(self, name: str) -> ast.stmt | None:
        """Returns the last statement that defines a name."""
        return self._definitions[name][-1].node if name in self._definitions else None

    def problem(self, said: Message, remedy: Message, name: str = "", kind: type[Problem] = Problem) -> Problem:
        """Returns a problem with the document, at the definition of a name."""
        return kind(said, remedy, path=self.path, line=getattr(self.node(name), "lineno", 0))

    def functions(self, *, baseline: bool = False) -> list[str]:
        """Lists the functions that have no role of their own: all, or those in the baseline section."""
        named = (name for name, in_baseline in self._functions.items() if in_baseline or not baseline)
        return [name for name in named if not name.isupper()]

    def reference_name(self) -> str | None:
        """Returns the name under which the reference is defined, which CPU_REF may only repeat."""
        if self.has("CPU_REF"):
            alias = getattr(self.node("CPU_REF"), "value", None)
            return alias.id if isinstance(alias, ast.Name) and alias.id in self.functions() else "CPU_REF"
        functions = self.functions(baseline=True)
        return functions[0] if len(functions) == 1 else None

    def ignored_changes(self, name: str) -> list[int]:
        """Returns the lines of the statements that add to a list, and that are not run."""
        return [
            statement.lineno for statement in self._others if any(_adds_to(node, name) for node in ast.walk(statement))
        ]

    def _read(self, code: str, line: int, baseline: bool) -> None:
        # The blank lines give every statement the line number that it has in the document.
        text = "\n" * (line - 1) + code
        try:
            for node in ast.parse(text, self.path).body:
                self._add(node, baseline)
        except SyntaxError as error:
            self._read_broken(code, baseline, error)

    def _read_broken(self, code: str, baseline: bool, error: SyntaxError) -> None:
        """Keeps the error for when one of the fence's names is needed. A usage snippet need not be Python."""
        for line in code.splitlines():
            if found := _SEEMS_TO_DEFINE.match(line):
                function, constants = found.groups()
                self._broken.update(dict.fromkeys(re.findall(r"\w+", function or constants), error))
                if function and baseline:
                    self._functions[function] = True

    def _add(self, node: ast.stmt, baseline: bool) -> None:
        if isinstance(node, (ast.Import, ast.ImportFrom)) and len(node.names) > 1:
            for alias in node.names:
                self._add(type(node)(**{**vars(node), "names": [alias]}), baseline)
        elif names := _names_defined(node):
            flags = __future__.annotations.compiler_flag
            code = compile(ast.Module([node], []), self.path, "exec", flags, dont_inherit=True)
            definition = _Definition(node, next(self._positions), code)
            for name in names:
                self._definitions.setdefault(name, []).append(definition)
            if isinstance(node, ast.FunctionDef):
                self._functions[node.name] = baseline or self._functions.get(node.name, False)
        else:
            self._others.append(node)

    def _needed_by(self, name: str) -> list[_Definition]:
        wanted, seen = [name], {name}
        needed: set[_Definition] = set()
        while wanted:
            name = wanted.pop()
            if error := self._broken.get(name):
                raise Problem(
                    say("the fence that defines %s is not valid Python: %s", name, error.msg),
                    say("Correct that line. Python needs ASCII brackets, commas and quotes."),
                    path=self.path,
                    line=error.lineno or 0,
                )
            found = self._definitions.get(name, [])
            if not found and name not in self._globals and not hasattr(builtins, name):
                found = self._definitions.get("*", [])
            for definition in set(found) - needed:
                needed.add(definition)
                fresh = set(_names_read(definition.code)) - seen
                seen |= fresh
                wanted += fresh
        return sorted(needed, key=lambda definition: definition.position)


def _names_defined(node: ast.stmt) -> set[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Assign):
        targets = node.targets
    elif isinstance(node, (ast.AugAssign, ast.AnnAssign)) and node.value:
        targets = [node.target]
    else:
        return set()
    parts = [part for target in targets for part in ast.walk(target)]
    names = {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    return names if all(name.isupper() for name in names) else set()


def _names_read(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_read(constant)


def _adds_to(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.Attribute) and node.attr in ("append", "extend", "insert"):
        return isinstance(node.value, ast.Name) and node.value.id == name
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
