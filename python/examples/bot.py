"""A player for any game that has `mcts`: python3 bot.py [HOST:PORT [NAME [TOKEN]]]"""

import sys
from typing import Any

import tabletop


def choose(turn: tabletop.Turn) -> Any:
    """Takes the action that does best in some imagined games of random play."""
    worth = dict.fromkeys(turn.legal, 0.0)
    for _ in range(20):
        world = turn.imagine()
        for action in turn.legal:
            state = world.clone()
            state.apply(action)
            worth[action] += state.playout(10)[turn.seat]
    return max(worth, key=lambda action: worth[action])


if __name__ == "__main__":
    tabletop.serve(choose, *sys.argv[1:])
