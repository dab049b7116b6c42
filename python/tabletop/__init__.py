"""Turn-based games: use their rules, write players, write games of your own, and train on them.

>>> import tabletop
>>> state = tabletop.game("pig:goal=20").new_state(seed=1)
>>> state.legal_actions()
['roll']
"""

import importlib
from types import ModuleType

from ._commands import Result, check, compare, main, simulate, solve, tournament, train
from ._games import Game, game
from ._native import Dice, Outcome, Setup, State, Turn
from ._serve import serve
from ._values import Error

__all__ = [
    "Dice",
    "Error",
    "Game",
    "Outcome",
    "Result",
    "Setup",
    "State",
    "Turn",
    "check",
    "compare",
    "game",
    "main",
    "serve",
    "simulate",
    "solve",
    "tournament",
    "train",
]


def __getattr__(name: str) -> ModuleType:
    # These need packages that are optional.
    if name in ("gymnasium", "pettingzoo"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
