"""What a pickle calls. Stored pickles name these functions, so a new form needs a new number."""

import importlib
from typing import Any

from . import _games
from ._native import Setup, State


def setup_1(source: str | type, spec: str) -> Setup:
    if isinstance(source, str):
        importlib.import_module(source)
    entry, options = _games.find_described(source, spec)
    return entry.setup(options)


def state_1(setup: Setup, steps: list[tuple[Any, ...]]) -> State:
    """Repeats the calls that led to a state."""
    (start, *arguments), *rest = steps
    state = setup.new_state(*arguments) if start == "new" else setup.imagine(*arguments)
    for step in rest:
        match step:
            case "apply", action:
                state.apply(action)
            case "successor", action, index:
                state = state.successors(action)[index][0]
            case "reseed", seed:
                state = state.clone(seed)
    return state
