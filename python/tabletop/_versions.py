"""Telling two versions of a function apart, so that one journal never has the games of both."""

import contextlib
import dis
import functools
import hashlib
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType


def version_of(player: object) -> str:
    return hashlib.sha256(repr(list(_parts(player, set()))).encode()).hexdigest()[:6]


def _parts(value: object, seen: set[int]) -> Iterator[object]:
    """A function's code, and the constants and the functions of its own module that it names."""
    if isinstance(value, (int, float, str, bytes)):
        yield value
    elif isinstance(value, tuple):
        yield [list(_parts(each, seen)) for each in value]
    elif isinstance(value, frozenset):
        yield sorted(repr(list(_parts(each, seen))) for each in value)
    elif isinstance(value, CodeType):
        yield from _parts((value.co_code, value.co_names, value.co_consts), seen)
    elif isinstance(value, functools.partial):
        yield from _parts((value.func, value.args, tuple(value.keywords.items())), seen)
    elif inspect.ismethod(value):
        yield from _parts(value.__func__, seen)
    elif inspect.isfunction(value):
        if id(value) not in seen:
            seen.add(id(value))
            defaults = value.__defaults__, tuple((value.__kwdefaults__ or {}).items())
            yield from _parts((value.__code__, defaults, *_named_by(value)), seen)
    elif callable(value):
        inner = getattr(value, "__wrapped__", vars(type(value)).get("__call__"))
        yield from _parts(inner if inspect.isfunction(inner) else None, seen)


def _named_by(function: FunctionType) -> Iterator[object]:
    """What it reads from outside, but for other modules' functions, and for what it changes itself, such as a counter."""
    steps = [step for code in _with_nested(function.__code__) for step in dis.get_instructions(code)]
    values = {
        step.argval: function.__globals__.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"
    }
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The cell has no value yet.
            values[name] = cell.cell_contents
    changed = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    for name, value in values.items():
        if name not in changed and getattr(value, "__module__", function.__module__) == function.__module__:
            yield value


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
