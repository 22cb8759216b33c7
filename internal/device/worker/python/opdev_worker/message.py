"""What opdev says, as an ID and its arguments. Go's package message puts it into words, which no logic may read."""

from __future__ import annotations

import functools
from typing import Any

_LONGEST_TEXT = 4000


class Message(dict[str, Any]):
    """As JSON it is {"id": ..., "args": [...]}. A string in its place is verbatim: words that are not opdev's."""


def say(id: str, *args: object) -> Message:
    """The ID is the English wording, a constant and a whole phrase. Each argument fills a %s."""
    return Message(id=id, args=[arg if isinstance(arg, Message) else verbatim(arg) for arg in args])


def verbatim(value: object) -> str:
    return str(value)[:_LONGEST_TEXT]


def joined(id: str, parts: list[Message]) -> Message:
    """Makes one message of several, with an ID that joins two."""
    return functools.reduce(functools.partial(say, id), parts)


def english(said: dict[str, Any] | str) -> str:
    """Puts a message into words, for logs and tracebacks."""
    return said if isinstance(said, str) else said["id"] % tuple(map(english, said["args"]))
