"""Keeps a user's code from taking the machine's memory before opdev can refuse its tensors."""

from __future__ import annotations

import contextlib
import resource
from collections.abc import Iterator

from .message import say
from .problems import Problem

_DATA_FIELD = 5


def limit_data(size: int) -> None:
    most = resource.getrlimit(resource.RLIMIT_DATA)[1]
    resource.setrlimit(resource.RLIMIT_DATA, (size if most < 0 else min(most, size), most))


@contextlib.contextmanager
def making_inputs(most: int) -> Iterator[None]:
    """Allows twice the limit of a case, since inputs are often drawn in a wider dtype."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    with open("/proc/self/statm", encoding="ascii") as sizes:
        limit_data(int(sizes.read().split()[_DATA_FIELD]) * resource.getpagesize() + 2 * most)
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "allocate memory" not in str(error):
            raise
        said = say("MAKE_INPUTS needs too much memory; the limit of a case is %s GiB", most >> 30)
        raise Problem(said, say("Use a smaller shape for this case.")) from None
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
