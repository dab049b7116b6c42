"""What some random games show of a class's rules."""

import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any

from ._native import Dice, Outcome
from ._values import Error

GAMES, STEPS = 32, 200


def _states(game: Any, games: int) -> Iterator[Any]:
    """The states of the same random games each time, up to any exception. The laws will report that."""
    dice = Dice(0)
    with contextlib.suppress(Exception):
        for _ in range(games):
            state = game.initial_state(dice)
            for _ in range(STEPS):
                yield state
                if isinstance(game.status(state), Outcome):
                    break
                legal = list(game.legal_actions(state))
                state = game.apply(state, legal[dice.draw(len(legal))], dice)


@functools.lru_cache(64)
def has_no_secrets(rules: type[Any]) -> bool:
    """Whether every view is the state. If a rarer one is not, the tools that rely on this refuse the game."""
    if hasattr(rules, "imagine") or hasattr(rules, "sees"):
        return False
    # A class without `view` has no secrets, and the laws will report one that raises.
    with contextlib.suppress(Exception):
        game = rules()
        seats = range(game.seats() if callable(game.seats) else game.seats)
        return all(game.view(state, seat) == state for state in _states(game, GAMES) for seat in seats)
    return True


def refuse_other_chance(game: Any) -> None:
    """The solvers would take one result of `random` for a certainty, and no record could be replayed."""
    first, second = ([re.sub(r"0x\w+", "", repr(state)) for state in _states(game, 8)] for _ in range(2))
    if first != second:
        raise Error(
            f"the rules of {type(game).__name__} gave two different games with the same dice. "
            "Take all chance from `dice`, and not from `random`, and keep all that changes in the state"
        )
