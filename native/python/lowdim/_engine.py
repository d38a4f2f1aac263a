"""The conversation with the engine, whose requests are in core/protocol/engine.h."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from lowdim import _core

Message = dict[str, Any]

# Python sees Ctrl-C, and the caller sees the progress, between slices of this length.
SLICE_SECONDS = 0.05


class LowdimError(ValueError):
    """Bad input, or a job that cannot be done. The message names the cause and quotes the value."""

    code = "bad input"
    option: str | None = None


class UsageError(LowdimError):
    """An option that is out of range, or at odds with another."""

    code = "bad option"


class Notice(UserWarning):
    """What the user should know of an input or a result."""


class Progress(NamedTuple):
    steps: int
    most_steps: int
    seconds: float
    threads: int


def error_of(reply: Message) -> LowdimError:
    error = (UsageError if reply["code"] == "bad option" else LowdimError)(reply["error"])
    error.code, error.option = reply["code"], reply["option"] or None
    return error


def ask(engine: _core.Engine, **request: Any) -> Message:
    reply = engine.answer({**request, "spelling": "snake"})
    if "error" in reply:
        raise error_of(reply)
    return reply


def run(task: str, inputs: list[Message], options: Message, threads: int = 0,
        on_progress: Callable[[Progress], object] | None = None, **finish: str) -> Message:
    """Each call has an engine of its own, so calls may run in several threads, or after a fork."""
    engine = _core.Engine(threads)
    state = ask(engine, do="start", task=task, inputs=inputs, options=options)
    while True:
        if on_progress:
            on_progress(Progress(*(state[name] for name in Progress._fields)))
        if state["done"]:
            break
        state = ask(engine, do="advance", steps=10**9, seconds=SLICE_SECONDS)
    reply = ask(engine, do="finish", **finish)
    for notice in reply["notices"]:
        warnings.warn(notice, Notice, stacklevel=3)
    return reply
