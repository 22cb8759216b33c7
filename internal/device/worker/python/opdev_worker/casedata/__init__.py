"""The files that a library keeps for TTK and ATK, as a source of cases."""

from __future__ import annotations

import contextlib
import functools
import os
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch

from ..cases import Case
from ..combination import Matcher
from ..inputs import Inapplicable, Unusable, same_draws, tensors_in
from ..message import Message, say
from ..problems import Problem, describe, missing_module
from ..signature import definition_signature
from ..spec import Spec
from ..suite import Suite
from ..wire import Marked
from . import atk, tiling_test, ttk_aclnn, ttk_kernel, variants
from .rows import Row, row_of
from .trial import Target, Trial, Width, due, widened
from .values import Draws, torch_dtype

_FORMS = {"atk": atk.make, "tiling_test": tiling_test.make, "ttk_aclnn": ttk_aclnn.make, "ttk_kernel": ttk_kernel.make}
# Up to so many elements it is quicker to work a reference out than to guess at its shapes.
_QUICK = 1 << 15


def load(spec: Spec, _tested: bool) -> Suite:
    if spec.definition is None:
        raise Problem(say("the build gives no OpDef to run the case data on"))
    return _Suite(Target(spec, spec.definition, Matcher(spec.definition, spec.cann_types)))


class _Suite:
    has_call, follows_definition = False, True

    def __init__(self, target: Target) -> None:
        self._target, self._data = target, target.spec.source.data
        self._listed = {row["id"]: row for row in self._data["rows"] or []}
        self.signature = definition_signature(target.definition)
        self._trial: Trial | None = None
        self._rows = functools.cache(lambda: list(map(self._row, self._listed)))

    def _row(self, id: str) -> Row:
        """A derived case is named as its row, with @ and the shape of its first tensor."""
        row = row_of(self._listed[id.partition("@")[0]])
        return variants.varied(row, id) if "@" in id else row

    def cases(self) -> tuple[list[Case], list[Message]]:
        return [row.case() for row in self._rows()], []

    def derived(self, id: str) -> Case:
        return self._row(id).case()

    def settings(self) -> dict[str, list[str]]:
        return variants.settings_to_try(self._rows(), self._target)

    def variant(self, id: str) -> dict[str, Any]:
        return variants.spelt(self._row(id))

    def admit(self, case: Case) -> None:
        raise Problem(say("case data has no way to make the inputs of another shape"))

    def inputs(self, case: Case) -> tuple[Any, ...]:
        trial = self._make(case, hollow=False)
        return (*trial.inputs, *trial.attrs)

    def sketch(self, case: Case) -> tuple[tuple[Any, ...], Marked | None]:
        is_quick = case.elements <= _QUICK
        trial = self._make(case, hollow=not is_quick)
        args = (*trial.inputs, *trial.attrs)
        if is_quick:
            return widened(args, None), self.reference()()
        if trial.declared:
            with self._blamed_on_data():
                return args, due(self._target, trial, [])
        # Many references cannot do without data, and are only tried when the case is run.
        with contextlib.suppress(Exception):
            return args, due(self._target, trial, trial.guess()) if trial.guess else None
        return args, None

    def doubt(self) -> Message | None:
        if self._data["borrowed"]:
            return say("its rows name only other chips")
        return self._trial.doubt if self._trial else None

    def reference(self, width: Width = ...) -> Callable[..., Any]:
        def results(*_: Any) -> Marked:
            assert self._trial
            *earlier, last = self._trial.widths if width is ... else [width]
            with self._blamed_on_data():
                for each in earlier:
                    with contextlib.suppress(Exception):
                        return due(self._target, self._trial, self._trial.compute(each))
                return due(self._target, self._trial, self._trial.compute(last))

        return results

    def written(self) -> set[int]:
        return self._trial.writes(self._target.definition) if self._trial else set()

    def defaults(self) -> dict[str, Any]:
        return {}

    def template(self, cases: list[Case]) -> str:
        return ""

    def call(self) -> Callable[..., Any]:
        raise NotImplementedError

    def aclnn_call(self) -> tuple[None, None]:
        return None, None

    def baseline(self) -> None:
        return None

    def quantised(self) -> list[str]:
        return []

    def _make(self, case: Case, *, hollow: bool) -> Trial:
        self._trial, row, most = None, self._row(case.id), self._target.spec.max_case_bytes
        # The reference takes several copies, in wider dtypes.
        if (size := sum(item.size * torch_dtype(item).itemsize for item in row.tensors())) > most // 8:
            sizes = f"{size / 2**30:.1f}", most >> 33
            raise Inapplicable(say("its tensors take %s GiB, which is over the limit of %s GiB", *sizes))
        with self._blamed_on_data():
            is_deaf = row.derived and not hollow and self._ignores_attributes(row)
            self._trial = _FORMS[row.form](row, self._target, Draws(row, hollow=hollow))
        self._trial.doubt = self._trial.doubt or variants.doubt_of(row, self._rows)
        if is_deaf:
            self._trial.doubt = say("the reference gives the same for the row's own attributes")
        return self._trial

    def _ignores_attributes(self, row: Row) -> bool:
        """Some references have a number such as epsilon written into them."""
        plain = variants.with_own_fractions(row, self._row(row.id.partition("@")[0]))
        if plain is None:
            return False
        results = []
        for each in (row, plain):
            with same_draws():
                trial = _FORMS[row.form](each, self._target, Draws(each, hollow=False))
                results.append([tensor.nan_to_num() for tensor in tensors_in(trial.compute(trial.widths[-1]))])
        return all(map(torch.equal, *results))

    @contextlib.contextmanager
    def _blamed_on_data(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of overflow and NaN, which rows ask for
                yield
        except Problem:
            raise
        except (Exception, SystemExit) as error:
            found = describe(error, self._target.spec.source.files)
            said = missing_module(error) or say("the reference raises %s", str(found["message"]).splitlines()[0][:300])
            if found["path"]:
                said = say("%s (%s:%s)", said, os.path.relpath(found["path"]), found["line"])
            raise Unusable(said) from None
