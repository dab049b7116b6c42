"""Telling two versions of a player apart, so that one journal never has the games of both."""

import contextlib
import dis
import functools
import hashlib
import itertools
import sys
from collections.abc import Collection, Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType

# A large table is known by its first entries, so that it does not slow every command.
_MAX_VALUES = 100_000
_CONTAINERS = (tuple, list, set, frozenset, dict)

# The version that a player had before its own play changed its counters and caches, by its digest afterwards.
_earlier: dict[str, str] = {}


def version_of(player: object) -> str:
    digest = _digest(player)
    return _earlier.get(digest, digest[:6])


def keep_version(player: object, version: str) -> None:
    """Declares that whatever has changed since it had this version was its own doing."""
    _earlier[_digest(player)] = version


def _digest(player: object) -> str:
    """A hash of the code and the data that a player can reach, short of installed libraries."""
    home = getattr(getattr(player, "func", player), "__module__", None)
    digest, values = hashlib.sha256(), [player]
    first_places: dict[int, int] = {}
    for place, value in enumerate(values):
        is_plain = value is None or isinstance(value, (int, float, str, bytes))
        # Whether equal plain values or tuples are one object is up to the interpreter.
        first = place if is_plain or isinstance(value, tuple) else first_places.setdefault(id(value), place)
        if first < place:
            digest.update(b"as at %d\0" % first)
            continue
        digest.update(_summary(value) + b"\0")
        if isinstance(value, _CONTAINERS):
            values.extend(itertools.islice(_entries(value), max(0, _MAX_VALUES - len(values))))
        elif not is_plain:
            values.extend(_parts(value, home))
    return digest.hexdigest()


def _summary(value: object) -> bytes:
    """What a value says by itself, without its parts."""
    if isinstance(value, (float, str)):
        return ascii(value).encode()
    if isinstance(value, int):
        return hex(value).encode()
    if isinstance(value, _CONTAINERS):
        return b"%d entries" % len(value)
    with contextlib.suppress(TypeError, ValueError), memoryview(value) as array:  # type: ignore[arg-type]
        if "O" not in array.format:  # An array of objects holds their addresses.
            return array.tobytes()
    return type(value).__name__.encode()


def _entries(container: Collection[object]) -> Iterable[object]:
    if isinstance(container, dict):
        return itertools.chain.from_iterable(container.items())
    if isinstance(container, (set, frozenset)):
        # A set's own order differs from one process to the next.
        return sorted(container, key=repr) if len(container) <= _MAX_VALUES else ()
    return container


def _parts(value: object, home: str | None) -> Iterator[object]:
    if isinstance(value, CodeType):
        yield from (value.co_code, *value.co_names, *value.co_consts)
    elif isinstance(value, functools.partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, (staticmethod, classmethod)):
        yield value.__func__
    elif isinstance(value, property):
        yield value.fget
    elif isinstance(value, FunctionType) and _is_own(value.__globals__.get("__name__"), home):
        yield from (value.__code__, value.__defaults__, value.__kwdefaults__, *_named_by(value))
    elif isinstance(value, ModuleType):
        yield from _members(value) if _is_own(value.__name__, home) else ()
    elif isinstance(value, type):
        yield from (*_members(value), *value.__bases__) if _is_own(value.__module__, home) else ()
    elif _is_own(type(value).__module__, home):
        slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
        yield from (type(value), *_members(value), *(getattr(value, name, None) for name in slots))
    else:
        yield getattr(value, "__dict__", {}).get("__wrapped__")


def _is_own(module: str | None, home: str | None) -> bool:
    """Whether a module is the player's own, or any other that is not an installed library."""
    package, file = str(module).partition(".")[0], getattr(sys.modules.get(str(module)), "__file__", "")
    is_library = package in sys.stdlib_module_names or package == __package__ or "-packages" in str(file)
    return module == home or not is_library


def _members(owner: object) -> Iterator[object]:
    """Its attributes, but for those that Python adds, such as a file's path."""
    members = list(getattr(owner, "__dict__", {}).items())
    return (value for name, value in members if not name.startswith("__") or isinstance(value, FunctionType))


def _named_by(function: FunctionType) -> Iterator[object]:
    """The values that it reads from outside."""
    steps = (step for code in _with_nested(function.__code__) for step in dis.get_instructions(code))
    yield from (function.__globals__.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL")
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The cell has no value yet.
            yield cell.cell_contents


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
