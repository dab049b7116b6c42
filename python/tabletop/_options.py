"""A Python game's options, which are the parameters of its class."""

import inspect
import os
import re
from typing import Annotated, Any, Literal, get_args, get_origin

from ._values import Object

# As the native module reads them: a default with its range, words of which the first is the default, or any text.
Choices = tuple[float | None, float, float] | list[str] | str


def parameters(rules: type[Any]) -> list[inspect.Parameter]:
    if rules.__init__ is object.__init__:
        return []
    return list(inspect.signature(rules.__init__, eval_str=True).parameters.values())[1:]


def choices(parameter: inspect.Parameter) -> Choices:
    default, hint = parameter.default, parameter.annotation
    if isinstance(default, bool):
        return [spell(default), spell(not default)]
    if isinstance(default, float):
        return default, -1e9, 1e9
    if isinstance(default, str):
        return (
            [default, *(word for word in get_args(hint) if word != default)]
            if get_origin(hint) is Literal
            else default
        )
    notes = get_args(hint)[1:] if get_origin(hint) is Annotated else ()
    usual = range(1, 101) if parameter.name == "seats" else range(10**6 + 1)
    allowed = next((note for note in notes if isinstance(note, range)), usual)
    if allowed.start >= 0 and (default is None or (isinstance(default, int) and default in allowed)):
        return default, allowed[0], allowed[-1]
    raise TypeError(
        f"the option {parameter.name!r} needs a default that is a bool, a float, a str, None, "
        f"or an int from {max(allowed.start, 0)} to {allowed[-1]}"
    )


def argument(parameter: inspect.Parameter, value: Any) -> Any:
    if isinstance(parameter.default, bool):
        return value == "on"
    # The native module knows only the ends of a range.
    hint, notes = parameter.annotation, get_args(parameter.annotation)
    for allowed in [notes] if get_origin(hint) is Literal else [n for n in notes if isinstance(n, range)]:
        if isinstance(value, int) and value not in allowed:
            raise ValueError(f"{parameter.name} must be in {allowed}, but it is {value}")
    return value


def spell(value: object) -> str:
    """An option's value, as a description has it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    spelt = "none" if value is None else os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if "," in spelt:
        raise ValueError(f"an option cannot have a comma, as {spelt!r} does")
    return str(spelt)


def read(spelt: str) -> object:
    """The reverse of `spell`."""
    if re.fullmatch(r"-?\d+(\.\d+)?(e-?\d+)?", spelt):
        return int(spelt) if spelt.lstrip("-").isdecimal() else float(spelt)
    return {"on": True, "off": False, "none": None}.get(spelt, spelt)


def options_of(spec: str) -> Object:
    pairs = (pair.partition("=") for pair in spec.partition(":")[2].split(","))
    return Object((key, read(value)) for key, _, value in pairs)
