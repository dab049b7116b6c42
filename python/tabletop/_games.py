"""Finding a game from its description, its class or an instance of that."""

import contextlib
import inspect
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from . import _classes, _native, _options
from ._native import Dice, Entry, Outcome, Setup, Turn
from ._values import Object

Function: TypeAlias = Callable[[Turn], Any]
GameLike: TypeAlias = "str | Setup | Game | type[Game]"

# The games in Rust, each with the name of its module.
compiled: list[tuple[str, Entry]] = [("tabletop", entry) for entry in _native.built_in_entries("tabletop")]
# A class replaces an earlier one of its name, as when a notebook's cell is run again.
_written: dict[str, "type[Game]"] = {}


class Game:
    """The rules of a game. A subclass has these four methods, `seats`, and `view` if there are secrets.

    States, views and actions are values that cannot change, such as numbers, strings and tuples.
    The parameters of `__init__` are the game's options.
    """

    def __init_subclass__(cls) -> None:
        _written[_name_of(cls)] = cls

    def initial_state(self, dice: Dice, /) -> Any:
        """The starting position, with any deal taken from `dice`."""
        raise NotImplementedError

    def status(self, state: Any, /) -> int | Outcome:
        """The seat to move, or how the game ended."""
        raise NotImplementedError

    def legal_actions(self, state: Any, /) -> Iterable[Any]:
        """The mover's choices. A finished game has none."""
        raise NotImplementedError

    def apply(self, state: Any, action: Any, dice: Dice, /) -> Any:
        """The state after a legal action, and after any rolls that follow from it."""
        raise NotImplementedError


def _name_of(rules: type) -> str:
    return str(vars(rules).get("name") or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", rules.__name__)).lower()


def _has_no_secrets(rules: type[Any]) -> bool:
    """Whether every view in some random games is the state. If a rarer one is not, the tools refuse the game."""
    if hasattr(rules, "imagine") or hasattr(rules, "sees"):
        return False
    # The laws will report a rule that raises.
    with contextlib.suppress(Exception):
        instance, dice = rules(), Dice(0)
        seats = instance.seats() if callable(instance.seats) else instance.seats
        for _ in range(32 if hasattr(rules, "view") else 0):
            state = instance.initial_state(dice)
            for _ in range(200):
                if any(instance.view(state, seat) != state for seat in range(seats)):
                    return False
                if isinstance(instance.status(state), Outcome):
                    break
                legal = list(instance.legal_actions(state))
                state = instance.apply(state, legal[dice.draw(len(legal))], dice)
    return True


def _entry_of_class(rules: type[Any]) -> Entry:
    for method in ("initial_state", "status", "legal_actions", "apply"):
        if getattr(rules, method, None) in (None, getattr(Game, method)):
            raise TypeError(f"{rules.__name__} is no game, since it has no method `{method}`")
    for owner in (sys.modules.get(rules.__module__), rules):
        _classes.remember(list(getattr(owner, "__dict__", {}).values()))
    parameters = _options.parameters(rules)
    about = rules.__doc__ or ""
    description = Object(
        name=_name_of(rules),
        # A dataclass without a docstring is given its signature for one.
        about="" if about.startswith(f"{rules.__name__}(") else " ".join(about.split()),
        options=[(parameter.name, _options.choices(parameter)) for parameter in parameters],
        is_solvable=rules.solvable if hasattr(rules, "solvable") else _has_no_secrets(rules),
        build=lambda values: rules(
            **{each.name: _options.argument(each, values[each.name]) for each in parameters}
        ),
    )
    entry = _native.class_entry(rules, description)
    for kind in ("players", "strategies"):
        for name, function in getattr(rules, kind, {}).items():
            entry = entry.with_player(name, inspect.getdoc(function) or "", function, kind == "strategies")
    return entry


def _entry_named(name: str, module: str | None = None) -> Entry:
    name = name.strip().lower()
    found = [entry for owner, entry in compiled if name in entry.names and module in (None, owner)]
    if module is None and name in _written:
        found.append(_entry_of_class(_written[name]))
    if len(found) > 1:
        raise ValueError(f"two games are called {name!r}; pass your class itself, or give it another `name`")
    if not found:
        known = ", ".join([*(entry.names[0] for _, entry in compiled), *_written])
        raise ValueError(f"there is no game {name!r}; import its module first, or choose from {known}")
    return found[0]


def find(game: GameLike) -> tuple[Entry, str]:
    """A game's entry, and its options as a description has them."""
    if isinstance(game, type):
        return _entry_of_class(game), ""
    # Another module's `Setup` is a class of its own.
    source = getattr(game, "_source", None)
    if isinstance(game, str) or source is not None:
        return find_described(source, str(game))
    entry, names = (
        _entry_of_class(type(game)),
        [parameter.name for parameter in _options.parameters(type(game))],
    )
    return entry, ",".join(f"{name}={_options.spell(getattr(game, name))}" for name in names)


def find_described(source: str | type | None, spec: str) -> tuple[Entry, str]:
    """As `find`, for a game that may be known to come from some module or class."""
    name, _, options = spec.partition(":")
    return _entry_of_class(source) if isinstance(source, type) else _entry_named(name, source), options


def game(game: GameLike, /, **options: object) -> Setup:
    """A game with its options, as in `game("tsuro:seats=3")` or `game(MyGame, goal=50)`."""
    entry, given = find(game)
    return entry.setup(
        ",".join([given, *(f"{key}={_options.spell(value)}" for key, value in options.items())])
    )


def options_of(spec: str) -> Object:
    pairs = (pair.partition("=") for pair in spec.partition(":")[2].split(","))
    return Object((key, int(value) if value.isdecimal() else value) for key, _, value in pairs)


def is_in_python(entry: Entry) -> bool:
    return all(entry is not other for _, other in compiled)
