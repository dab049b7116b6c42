"""Any game as a PettingZoo environment, with an agent for each seat."""

import random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from . import _games, _spaces
from ._games import GameLike
from ._native import State

Observation = dict[str, NDArray[Any]]


class Env(AECEnv):  # type: ignore[misc]
    """An observation has the agent's view in `observation`, and a 1 for each legal action in `action_mask`.

    When the game ends, each agent is rewarded with its share or, in a game for scores, its score.
    An illegal action raises ValueError. `game_state` is the game in progress.
    """

    game_state: State

    def __init__(
        self, game: GameLike, *, max_steps: int = _spaces.MAX_STEPS, render_mode: str | None = None
    ) -> None:
        setup = self._setup = _games.game(game)
        self.metadata = {"name": str(setup), "render_modes": _spaces.RENDER_MODES, "is_parallelizable": False}
        self.render_mode = _spaces.render_mode(render_mode)
        self._max_steps, self._actions, self._seeds = max_steps, setup.actions, random.Random()
        self._seats = {f"player_{seat}": seat for seat in range(setup.seats)}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(setup.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_spaces.observations(setup),
                action_mask=spaces.Box(0, 1, (setup.actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self.game_state = self._setup.new_state(self._seeds.getrandbits(64))
        agents = self.agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._steps = 0
        self._pass_turn()

    def observe(self, agent: str) -> Observation:
        seat, state = self._seats[agent], self.game_state
        mask = state.action_mask() if seat == state.mover else np.zeros(self._actions, np.int8)
        return {"observation": state.observation(seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if not hasattr(self, "game_state"):
            raise RuntimeError("no game is in progress; call `reset`")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None:
            raise ValueError(f"{self.agent_selection} is to move, so it needs an action")
        else:
            self.game_state.apply_number(action)
            self._steps += 1
            self._pass_turn()

    def _pass_turn(self) -> None:
        mover = self.game_state.mover
        self.agent_selection = self.possible_agents[mover or 0]
        if mover is None:
            self.rewards = dict(zip(self.agents, self.game_state.payoffs or (), strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(self.agents, True)
        elif self._steps >= self._max_steps:
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game_state)
        return str(self.game_state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""


env = Env
