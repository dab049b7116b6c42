"""The commands, as functions. Each runs the command line's own code, and gives its JSON."""

import json
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from . import _classes, _games, _native, _options
from ._games import GameLike
from ._players import Lineup, Player, Players
from ._values import Error, Object

FilePath = str | os.PathLike[str]


class Result(Object):
    """What a command prints under `--json`, with its keys as attributes. It prints as the command does for people."""

    _text = ""
    values: list[float]  # type: ignore[assignment]

    def __repr__(self) -> str:
        return self._text.rstrip()

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each player, or each point of a curve, and for each value under `vary`."""
        import pandas  # type: ignore[import-untyped,import-not-found,unused-ignore]

        return pandas.json_normalize(list(_rows(self)))


def _rows(result: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "runs" in result:
        yield from ({result["vary"]: run["value"], **row} for run in result["runs"] for row in _rows(run))
    elif "values" in result:
        keys = {"name": "players", "value": "values", "score": "scores"}
        for seat in range(len(result["values"])):
            yield {"seat": seat} | {
                column: result[key][seat] for column, key in keys.items() if key in result
            }
    else:
        lists = [
            result[key]
            for key in ("curve", "entrants", "players")
            if key in result and "verdict" not in result
        ]
        yield from map(dict, lists[0] if lists else [result])


def _show_package_to_sandbox() -> None:
    os.environ["TABLETOP_PYTHON_PACKAGE"] = str(Path(__file__).resolve().parent)


def _flags(key: str, value: Any, lineup: Lineup) -> Iterator[str]:
    flag = "--" + key.rstrip("_").replace("_", "-")
    if isinstance(value, (list, tuple)):
        yield from (word for each in value for word in _flags(key, each, lineup))
    elif isinstance(value, dict):
        for name, each in value.items():
            yield f"{flag}={name}={each if isinstance(each, str) else ','.join(map(_options.spell, each))}"
    elif value is True:
        yield flag
    elif callable(value):
        yield f"{flag}={lineup.describe(value)}"
    elif isinstance(value, (int, float)) and value is not False and key.endswith(("time", "bank", "wait")):
        yield f"{flag}={value}s"
    elif value is not None and value is not False:
        yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def _run(command: str, game: GameLike, players: tuple[Players, ...], options: dict[str, Any]) -> Result:
    if options.get("slurm"):
        raise ValueError("Slurm's tasks repeat a command line, so run `tabletop tournament --slurm` itself")
    entry, game_options = _games.find(game)
    lineup = Lineup(entry, is_exact=command == "solve")
    specs = list(lineup.describe_all(players))
    if not isinstance(at := options.get("at"), (str, type(None))):
        is_notation = isinstance(at, tuple) and not _games.is_in_python(entry)
        if is_notation or isinstance(at, list):
            options["at"] = ",".join(map(_classes.text, at))
        else:
            options["at"] = json.dumps(_classes.to_json(at))
    # Threads would only take the GIL from each other.
    if options.get("threads") is None and (lineup.labels or _games.is_in_python(entry)):
        options["threads"] = 1
    flags = [word for key, value in options.items() if key != "json" for word in _flags(key, value, lineup)]
    _show_package_to_sandbox()
    spec = f"{entry.names[0]}:{game_options}".removesuffix(":")
    keys, text, error = lineup.call([command, *flags, "--", spec, *specs])
    # A failed check is a result like any other.
    if error is not None and not (command == "check" and isinstance(error, Error)):
        raise error
    result = Result(keys)
    result._text = text
    return result


def simulate(game: GameLike, *players: Players, **options: Any) -> Result:
    """Plays many games at one table, as in `simulate("pig", my_bot, "hold:20", games=1000, rotate=True)`."""
    return _run("simulate", game, players, options)


def compare(game: GameLike, *players: Players, **options: Any) -> Result:
    """Says whether the first player is better than the second. Any others take the remaining seats."""
    return _run("compare", game, players, options)


def solve(game: GameLike, *players: Players, **options: Any) -> Result:
    """Works out each seat's exact share and score, with best play or with these players."""
    return _run("solve", game, players, options)


def check(game: GameLike, player: Player | None = None, **options: Any) -> Result:
    """Tests a game's laws and whether it ends, or tries out a player. See `laws.passed`, `termination` or `foul`."""
    return _run("check", game, () if player is None else (player,), options)


def train(game: GameLike, out: FilePath, **options: Any) -> Result:
    """Learns a game by self-play, and saves the player for `learned:file=FILE`."""
    return _run("train", game, (), {"out": out, **options})


def tournament(game: GameLike, *players: Players, games: int, out: FilePath, **options: Any) -> Result:
    """Holds or resumes a tournament, whose journal is `out`, and gives the standings."""
    return _run("tournament", game, players, {"games": games, "out": out, **options})


def main(*games: "type[_games.Game]") -> NoReturn:
    """Runs the whole command line, and the page, for these games or else for the built-in ones."""
    run_command_line(Path(sys.argv[0]).stem, [_games.find(game)[0] for game in games])


def run_command_line(name: str, entries: list[_native.Entry]) -> NoReturn:
    arguments = sys.argv[1:]
    if (
        any(map(_games.is_in_python, entries))
        and arguments
        and not any("--threads" in word for word in arguments)
    ):
        arguments.insert(0, "--threads=1")
    _show_package_to_sandbox()
    sys.stdout.flush()
    # Python would only note the signal, and the command would go on.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(entries[0].main(name, entries, arguments) if entries else _native.built_in_main(arguments))
