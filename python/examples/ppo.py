"""Trains sb3-contrib's MaskablePPO on a game, and then seats it: python3 ppo.py [GAME [STEPS]]"""

import sys
from typing import Any

from sb3_contrib import MaskablePPO  # type: ignore[import-not-found,unused-ignore]

import tabletop
import tabletop.gymnasium

game = sys.argv[1] if len(sys.argv) > 1 else "tsuro"
model = MaskablePPO("MlpPolicy", tabletop.gymnasium.env(game, "random"), seed=1)
model.learn(int(sys.argv[2]) if len(sys.argv) > 2 else 50_000)


def ppo(turn: tabletop.Turn) -> Any:
    number, _ = model.predict(turn.observation(), action_masks=turn.action_mask(), deterministic=True)
    return turn.legal[turn.action_numbers().index(int(number))]


print(tabletop.simulate(game, ppo, "random", games=2000, rotate=True, seed=1))
