"""What the environments share."""

import numpy as np
from gymnasium import spaces

from ._native import Setup

# An episode is truncated after this number of actions, by all seats together.
MAX_STEPS = 100_000
RENDER_MODES = ["ansi", "human"]


def observations(setup: Setup) -> spaces.Box:
    # A game's own features can be any finite numbers.
    largest = float(np.finfo(np.float32).max)
    return spaces.Box(-largest, largest, (setup.inputs,), np.float32)


def render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"the render mode is one of {RENDER_MODES}, and not {mode!r}")
    return mode
