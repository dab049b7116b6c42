"""The classes of which a Python game's states, views and actions are made, and their JSON and text."""

import dataclasses
import enum
from collections.abc import Iterable
from typing import Any

# JSON names a class, which is taken to be the latest with that name and those fields.
_known: dict[tuple[str, frozenset[str]], type] = {}


def _fields(kind: type) -> list[str] | None:
    if issubclass(kind, enum.Enum):
        return ["value"]
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return list(kind._fields)
    if dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        return [field.name for field in dataclasses.fields(kind) if field.init]
    return None


def remember(candidates: Iterable[object]) -> None:
    for kind in candidates:
        if isinstance(kind, type) and (fields := _fields(kind)) is not None:
            _known[kind.__name__, frozenset(fields)] = kind


def describe(kind: type) -> tuple[str, list[str]]:
    fields = _fields(kind)
    if fields is None:
        raise TypeError(
            f"a state, a view or an action cannot hold a value of the type {kind.__name__}. Use None, bool, int, "
            "float, str, tuple, frozenset, an Enum, a NamedTuple or a dataclass with frozen=True"
        )
    remember([kind])
    return kind.__name__, fields


def to_json(value: Any) -> Any:
    if (fields := _fields(type(value))) is not None:
        return {"class": type(value).__name__} | {field: to_json(getattr(value, field)) for field in fields}
    if isinstance(value, frozenset):
        return {"class": "frozenset", "items": list(map(to_json, value))}
    return list(map(to_json, value)) if isinstance(value, tuple) else value


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(from_json, value))
    if not isinstance(value, dict):
        return value
    fields = {key: from_json(field) for key, field in dict.items(value)}
    name = fields.pop("class", None)
    if name == "frozenset":
        return frozenset(fields["items"])
    kind = _known.get((name, frozenset(fields)))
    if kind is None:
        raise ValueError(f"the game has no class {name!r} with the fields {list(fields)}")
    return kind(**fields)


def text(action: Any) -> str:
    """An action as a person types it."""
    kind = type(action)
    fields = _fields(kind)
    if getattr(kind.__str__, "__module__", "enum") != "enum":
        return str(action)
    if isinstance(action, enum.Enum):
        return (action.name or str(action.value)).lower()
    if fields is not None:
        return " ".join([kind.__name__.lower(), *(text(getattr(action, field)) for field in fields)])
    if isinstance(action, (tuple, frozenset)):
        parts = [
            f"({text(part)})" if type(part) in (tuple, frozenset) and part else text(part) for part in action
        ]
        return " ".join(parts if isinstance(action, tuple) else sorted(parts)) or "none"
    return str(action)
