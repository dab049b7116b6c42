"""Finding a game from its description, its class or an instance of that."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from . import _classes, _native, _options, _probe
from ._native import Dice, Entry, Outcome, Setup, Turn
from ._values import Object

Function: TypeAlias = Callable[[Turn], Any]
GameLike: TypeAlias = "str | Setup | Game | type[Game]"

# The games in Rust, each with the name of its module.
compiled: list[tuple[str, Entry]] = [("tabletop", entry) for entry in _native.built_in_entries("tabletop")]
# A class replaces an earlier one of its name, as when a notebook's cell is run again.
_written: dict[str, "type[Game]"] = {}
# The classes, with their options, that are known to take their chance from the dice.
_probed: set[tuple[Any, ...]] = set()


class Game:
    """The rules of a game. Besides these methods a subclass has `seats` and, if there are secrets, `view`.

    States, views and actions are values that cannot change, such as numbers, strings and tuples.
    The parameters of `__init__` are the game's options. The manual's page "Python: writing a game" lists
    the optional methods and attributes, such as `imagine`, `sees`, `show` and `secrets`.
    """

    _made_with: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *arguments: Any, **keywords: Any) -> "Game":  # noqa: PYI034
        game = super().__new__(cls)
        if (arguments or keywords) and not _options.parameters(cls):
            raise TypeError(f"{cls.__name__} has no options")
        vars(game)["_made_with"] = arguments, keywords
        return game

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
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


def _build(rules: type[Any], values: dict[str, Any]) -> Any:
    arguments = {each.name: _options.argument(each, values[each.name]) for each in _options.parameters(rules)}
    game = rules(**arguments)
    if (rules, *arguments.values()) not in _probed:
        _probe.refuse_other_chance(rules(**arguments))
        _probed.add((rules, *arguments.values()))
    return game


def _arguments(game: Game) -> dict[str, Any]:
    """What an instance was made with. The tools make instances of their own from that."""
    names = [parameter.name for parameter in _options.parameters(type(game))]
    arguments = dict(zip(names, game._made_with[0], strict=False)) | game._made_with[1]
    for key, value in vars(type(game)(**arguments)).items():
        if isinstance(value, (int, float, str)) and getattr(game, key) != value:
            raise ValueError(
                f"the game's {key!r} has changed since it was made; give it as an option instead"
            )
    return arguments


def _entry_of_class(rules: Any) -> Entry:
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
        is_solvable=rules.solvable if hasattr(rules, "solvable") else _probe.has_no_secrets(rules),
        build=lambda values: _build(rules, values),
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
    if not isinstance(game, Game):
        raise TypeError(
            f"a game is a description, or a subclass of tabletop.Game or its instance, and not {game!r}"
        )
    options = (f"{name}={_options.spell(value)}" for name, value in _arguments(game).items())
    return _entry_of_class(type(game)), ",".join(options)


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


def is_in_python(entry: Entry) -> bool:
    return all(entry is not other for _, other in compiled)
