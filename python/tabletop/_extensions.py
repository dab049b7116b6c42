"""Making a module like this one, for a game that is written in Rust."""

import sys
from types import ModuleType
from typing import NoReturn

from . import _commands, _games
from ._native import Entry


def add_game(module: ModuleType, entry: Entry) -> None:
    _games.compiled.append((module.__name__, entry))

    def main() -> NoReturn:
        """Runs the whole command line, and the page, for this module's games."""
        entries = [own for owner, own in _games.compiled if owner == module.__name__]
        _commands.run_command_line(entries[0].names[0], entries)

    package = sys.modules["tabletop"]
    vars(module).update({name: getattr(package, name) for name in package.__all__}, main=main)
    vars(module)["__all__"] = sorted({*getattr(module, "__all__", []), *package.__all__})
