"""Naming Python functions, so that they can be seated as the command line's players are."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from ._games import Function
from ._native import Entry
from ._versions import keep_version, version_of

Player: TypeAlias = str | Function
# One player, several, or several by their labels.
Players: TypeAlias = Player | Iterable[Player] | Mapping[str, Player]


class Lineup:
    """An entry, to which each function is added as it is described."""

    def __init__(self, entry: Entry, *, is_exact: bool = False) -> None:
        self.entry, self.is_exact = entry, is_exact
        self.labels: list[str] = []
        self._versions: list[tuple[Function, str]] = []

    def describe(self, player: Player, label: str | None = None) -> str:
        if label is not None and re.search("[:=]", label):
            raise ValueError(f"a player's name cannot have `:` or `=`, as {label!r} does")
        if isinstance(player, str):
            return player if label is None else f"{label}={player}"
        if not callable(player):
            raise TypeError(f"a player is a description or a function of a turn, and {player!r} is neither")
        name = getattr(getattr(player, "func", player), "__name__", type(player).__name__).strip("<>")
        base = label = label or name
        number = 1
        while label in self.labels:
            number += 1
            label = f"{base}#{number}"
        self.labels.append(label)
        # A journal keeps this name, and is resumed only if it is still the same.
        escaped = re.sub(r"[^a-z0-9]", lambda match: f"%{ord(match[0]):x}", label)
        version = version_of(player)
        self._versions.append((player, version))
        kind = f"python-{escaped}-version-{version}"
        self.entry = self.entry.with_player(kind, "", player, self.is_exact)
        return f"{label}={kind}"

    def call(self, arguments: list[str]) -> tuple[dict[str, Any], str, BaseException | None]:
        """Runs a command. What the functions change as they play does not make them new versions."""
        try:
            return self.entry.call(arguments)
        finally:
            for player, version in self._versions:
                keep_version(player, version)

    def describe_all(self, players: Iterable[Players]) -> Iterator[str]:
        for some in players:
            if isinstance(some, Mapping):
                yield from (self.describe(player, label) for label, player in some.items())
            elif isinstance(some, str) or not isinstance(some, Iterable):
                yield self.describe(some)
            else:
                yield from map(self.describe, some)
