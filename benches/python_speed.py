"""Times Tabletop from Python beside other libraries, in one run. Keep it to one core, or JAX and NumPy start threads.

pip install ./python ./python/examples/connect-four gymnasium open_spiel pettingzoo pygame-ce pgx
taskset -c 0 python3 benches/python_speed.py
"""

import importlib
import random
import runpy
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import tabletop
import tabletop.gymnasium
import tabletop.pettingzoo

PEERS = runpy.run_path(str(Path(__file__).parent / "baselines" / "python_peers.py"))
ROUNDS = 3

Play = Callable[[], int]


def state() -> Play:
    game = tabletop.game("connect-four")

    def play() -> int:
        state, steps = game.new_state(random.getrandbits(32)), 0
        while not state.is_terminal:
            state.observation()
            state.apply(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def aec() -> Play:
    env = tabletop.pettingzoo.env("connect-four")

    def play() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            seen: Any
            seen, _reward, over, cut, _info = env.last()
            env.step(None if over or cut else int(random.choice(seen["action_mask"].nonzero()[0])))
            steps += not (over or cut)
        return steps

    return play


def batch(opponents: str | None) -> Play:
    """A step that only begins a new game is not counted, and neither is an opponent's move."""
    size, generator = PEERS["BATCH"], np.random.default_rng(1)
    env = tabletop.gymnasium.vector_env("connect-four", size, opponents)
    masks, ended = env.reset(seed=1)[1]["action_mask"], 0
    running_sum = np.tri(masks.shape[1], dtype=np.float32)

    def play() -> int:
        nonlocal masks, ended
        # This takes a legal action at random, several times as fast as `argmax` along short rows.
        counts = running_sum @ masks.T.astype(np.float32)
        actions = (counts <= generator.random(size, np.float32) * counts[-1]).sum(0, np.int8)
        _, _, over, _, infos = env.step(actions)
        steps, masks, ended = size - ended, infos["action_mask"], int(np.count_nonzero(over))
        return int(steps)

    return play


def playouts() -> Play:
    start = tabletop.game("tsuro").new_state(1)
    return lambda: len([start.playout() for _ in range(1000)])


def simulation(game: Any, games: int) -> Callable[[], Play]:
    return lambda: lambda: int(tabletop.simulate(game, games=games, seed=1, threads=1).games)


class Pig(tabletop.Game):
    name = "python-pig"

    def seats(self) -> int:
        return 2

    def initial_state(self, dice: tabletop.Dice) -> tuple[int, int, int, int]:
        return 0, 0, 0, 0  # The mover, its score, its rival's, and the turn's total.

    def status(self, state: tuple[int, int, int, int]) -> int | tabletop.Outcome:
        mover, own, _, total = state
        return tabletop.Outcome.winners(2, [mover]) if own + total >= 100 else mover

    def legal_actions(self, state: tuple[int, int, int, int]) -> list[str]:
        _, own, _, total = state
        return [] if own + total >= 100 else ["roll", "hold"] if total else ["roll"]

    def apply(
        self, state: tuple[int, int, int, int], action: str, dice: tabletop.Dice
    ) -> tuple[int, int, int, int]:
        mover, own, other, total = state
        if action == "hold":
            return 1 - mover, other, own + total, 0
        face = dice.roll(6)
        return (1 - mover, other, own, 0) if face == 1 else (mover, own, other, total + face)


def row(work: str, ours: Callable[[], Play], peer: str, theirs: Callable[[], Play]) -> None:
    plays = ours(), theirs()
    rounds = [[PEERS["rate"](play) for play in plays] for _ in range(ROUNDS)]
    own, other = map(max, zip(*rounds, strict=True))
    print(f"| {work} | {own:.0f} | {peer}, {other:.0f} | {own / other:.3g}× |", flush=True)


def solve_pig(game: Any) -> float:
    began = time.process_time()
    assert abs(tabletop.solve(game, threads=1).values[0] - 0.530592725274) < 1e-9
    return time.process_time() - began


def main() -> None:
    importlib.import_module("connect_four")
    row("a state, step by step", state, "OpenSpiel", PEERS["openspiel"])
    row("the PettingZoo environment", aec, "PettingZoo's own", PEERS["pettingzoo"])
    row("a batch of 1,024", lambda: batch(None), "pgx", PEERS["pgx_batch"])
    row("the same, with a reply by `random` in each step", lambda: batch("random"), "pgx", PEERS["pgx_batch"])
    row("playouts of Tsuro", playouts, "`simulate`", simulation("tsuro", 100_000))
    row("games of Pig, written in Python", simulation(Pig, 2000), "in Rust", simulation("pig", 200_000))
    print(f"Solving Pig takes {solve_pig(Pig):.1f} s in Python, and {solve_pig('pig'):.2f} s in Rust.")


if __name__ == "__main__":
    main()
