"""What JSON is read as. Unlike a plain dict or list, these can be keys, as actions often need to be."""

from typing import Any


class Error(RuntimeError):
    """A run has failed. A wrong call raises ValueError instead."""


def _hash(value: Any) -> int:
    if isinstance(value, dict):
        return hash(frozenset((key, _hash(field)) for key, field in dict.items(value)))
    return hash(tuple(map(_hash, value))) if isinstance(value, list) else hash(value)


class List(list[Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return _hash(self)


class Object(dict[str, Any]):
    """A dict whose keys are also attributes. A key such as `values` hides the method of that name."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name in self else super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"there is no {name!r}, but only {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*self, *super().__dir__()]

    def __hash__(self) -> int:  # type: ignore[override]
        return _hash(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (list(dict.items(self)),), getattr(self, "__dict__", None)
