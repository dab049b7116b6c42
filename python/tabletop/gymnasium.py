"""Any game as a Gymnasium environment, in which the learner has one seat against given opponents.

The reward comes at the end, and is the learner's share or, in a game for scores, its score. The info has
`action_mask`, `seat`, every seat's `payoffs`, and `illegal`, which says that a random action took the place of yours.

With `opponents=None` the learner has every seat. `seat` is then the one to move, and a reward is the last mover's.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _games, _spaces
from ._games import GameLike
from ._native import Batch, Setup
from ._players import Lineup, Players

Array = NDArray[Any]
Info = dict[str, Any]


def _batch(
    game: GameLike, size: int, opponents: Players | None, seat: int | None, max_steps: int
) -> tuple[Setup, Batch]:
    entry, options = _games.find(game)
    if opponents is None:
        if seat is not None:
            raise ValueError("without opponents the learner has every seat, so leave out `seat`")
        setup = entry.setup(options)
        return setup, setup._batch(size, [], None, max_steps)
    lineup = Lineup(entry)
    # One opponent may take several seats, and a label can be given only once.
    specs = [
        spec.partition("=")[2] if "=" in spec.partition(":")[0] else spec
        for spec in lineup.describe_all([opponents])
    ]
    setup = lineup.entry.setup(options)
    others = setup.seats - 1
    if len(specs) not in (1, others):
        raise ValueError(
            f"{setup} needs one opponent for all of its other seats, or {others}, and not {len(specs)}"
        )
    return setup, setup._batch(size, specs * others if len(specs) == 1 else specs, seat, max_steps)


def _numbers(actions: ArrayLike) -> Array:
    return np.ravel(actions).astype(np.int64, casting="same_kind", copy=False)


def _seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))


class Env(gymnasium.Env[Array, Any]):
    """One game at a time. The learner's seat is drawn for each, unless `seat` is given."""

    metadata = {"render_modes": _spaces.RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: GameLike,
        opponents: Players | None = "random",
        *,
        seat: int | None = None,
        max_steps: int = _spaces.MAX_STEPS,
        render_mode: str | None = None,
    ) -> None:
        setup, self._batch = _batch(game, 1, opponents, seat, max_steps)
        self.observation_space = _spaces.observations(setup)
        self.action_space = gymnasium.spaces.Discrete(setup.actions)
        self.render_mode = _spaces.render_mode(render_mode)
        self._mask: Array = np.zeros(setup.actions, np.int8)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        observation, *_, info = self._unpack(self._batch.reset(_seed(self.np_random)))
        return observation, info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        if not self._mask.any():
            raise gymnasium.error.ResetNeeded("no game is in progress; call `reset`")
        return self._unpack(self._batch.step(_numbers(action)))

    def _unpack(self, rows: tuple[Array, ...]) -> tuple[Array, float, bool, bool, Info]:
        observation, reward, terminated, truncated, self._mask, illegal, seat, payoffs = (r[0] for r in rows)
        if self.render_mode == "human":
            self.render()
        info = {
            "action_mask": self._mask.copy(),
            "seat": int(seat),
            "illegal": bool(illegal),
            "payoffs": payoffs,
        }
        return observation, float(reward), bool(terminated), bool(truncated), info

    def action_masks(self) -> Array:
        """Which actions are legal, under the name that sb3-contrib looks for."""
        return self._mask.astype(bool)

    def render(self) -> Any:
        if self.render_mode == "human":
            print(self._batch.text(0))
        return self._batch.text(0) if self.render_mode == "ansi" else None


class VectorEnv(gymnasium.vector.VectorEnv[Array, ArrayLike, Array]):
    """Many games at once, stepped in Rust. A game that has ended begins anew at the next step, and ignores that action."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: GameLike,
        num_envs: int,
        opponents: Players | None = "random",
        *,
        seat: int | None = None,
        max_steps: int = _spaces.MAX_STEPS,
    ) -> None:
        if not 1 <= num_envs <= 2**20:
            raise ValueError(f"num_envs is from 1 to {2**20}, and not {num_envs}")
        setup, self._batch = _batch(game, num_envs, opponents, seat, max_steps)
        self.num_envs = num_envs
        self.single_observation_space = _spaces.observations(setup)
        self.single_action_space = gymnasium.spaces.Discrete(setup.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._is_reset, self._all = False, np.full(num_envs, True)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        observations, *_, infos = self._unpack(self._batch.reset(_seed(self.np_random)))
        self._is_reset = True
        return observations, infos

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        if not self._is_reset:
            raise gymnasium.error.ResetNeeded("no games are in progress; call `reset`")
        if len(numbers := _numbers(actions)) != self.num_envs:
            raise ValueError(f"there are {len(numbers)} actions for {self.num_envs} games")
        # A step that is interrupted leaves some games a move ahead of their observations.
        self._is_reset = False
        rows, self._is_reset = self._batch.step(numbers), True
        return self._unpack(rows)

    def _unpack(self, rows: tuple[Array, ...]) -> tuple[Array, Array, Array, Array, Info]:
        observations, rewards, terminations, truncations, masks, illegal, seats, payoffs = rows
        infos = {"action_mask": masks, "seat": seats, "illegal": illegal, "payoffs": payoffs}
        # Gymnasium says in `_key` which of the games have that key.
        present = {f"_{key}": self._all.copy() for key in infos}
        return observations, rewards, terminations, truncations, infos | present


env = Env
vector_env = VectorEnv
