"""Games that are written in Python."""

import dataclasses
import enum
import functools
import json
import pickle
import random
import subprocess
import sys
import traceback
import urllib.request
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
import pytest

import tabletop
from tabletop import Outcome


class Move(enum.Enum):
    ROLL = 0
    HOLD = 1


@dataclasses.dataclass(frozen=True)
class Position:
    scores: tuple[int, ...]
    mover: int = 0
    total: int = 0


@dataclasses.dataclass
class Hog(tabletop.Game):
    """Pig again."""

    seats: int = 2
    goal: int = 10

    def initial_state(self, dice):
        return Position((0,) * self.seats)

    def has_won(self, state):
        return state.scores[state.mover] + state.total >= self.goal

    def status(self, state):
        return Outcome.winners(self.seats, [state.mover]) if self.has_won(state) else state.mover

    def legal_actions(self, state):
        return [] if self.has_won(state) else list(Move) if state.total else [Move.ROLL]

    def apply(self, state, action, dice):
        scores, face = list(state.scores), dice.roll(6) if action is Move.ROLL else 1
        if face > 1:
            return dataclasses.replace(state, total=state.total + face)
        scores[state.mover] += state.total if action is Move.HOLD else 0
        return Position(tuple(scores), (state.mover + 1) % self.seats)

    strategies = {"timid": lambda turn: turn.legal[-1]}  # noqa: RUF012
    measures = {"last total": lambda self, state: state.total}  # noqa: RUF012


@pytest.mark.parametrize("seats", [2, 3])
def test_a_class_gives_what_the_same_rules_in_rust_give(seats):
    ours, theirs = Hog(seats=seats), f"pig:goal=10,seats={seats}"
    assert tabletop.solve(ours).values == pytest.approx(tabletop.solve(theirs).values, abs=1e-9)
    assert (
        tabletop.simulate(ours, games=200, seed=1).players
        == tabletop.simulate(theirs, games=200, seed=1).players
    )


def test_a_class_gets_every_tool():
    checked = tabletop.check(Hog, games=20, seed=1)
    assert (
        checked.laws.passed
        and checked.termination.verdict == tabletop.check("pig:goal=10").termination.verdict
    )
    assert tabletop.solve("hog", "timid", "best").values == pytest.approx(
        tabletop.solve("pig:goal=10", "hold:1", "best").values
    )
    assert (
        tabletop.simulate(Hog, "mcts:20", "minimax:2", games=5, stats=True).measures["last total"].games == 5
    )
    saved = tabletop.solve(Hog, save="hog.solution")
    assert tabletop.solve(
        Hog,
        load="hog.solution",
        at=json.dumps({"class": "Position", "scores": [0, 0], "mover": 0, "total": 0}),
    ).values == pytest.approx(saved.values)
    tabletop.train(Hog, "hog.model", games=2000, seed=1)
    assert tabletop.solve(Hog, "learned:file=hog.model", "random").values[0] > 0.75
    state = tabletop.game(Hog, goal=30).new_state(seed=1)
    state.apply(Move.ROLL)
    assert isinstance(state.view(), Position) and state.game.options == {"seats": 2, "goal": 30}


class Generated(tabletop.Game):
    """A random game without cycles, for two. Its states are -1, -2 and so on, some of whose hashes Python confuses."""

    seats = 2

    def __init__(self, seed=0):
        dice, self.size = random.Random(seed), 9
        later = [
            [[dice.randrange(here + 1, 14) for _ in range(dice.randint(1, 3))] for _ in range(2)]
            for here in range(10)
        ]
        self.moves, self.movers = later, [dice.randrange(2) for _ in range(14)]

    def initial_state(self, dice):
        return 0

    def status(self, state):
        return Outcome.winners(2, [self.movers[-state]]) if -state >= self.size else self.movers[-state]

    def legal_actions(self, state):
        return range(2 if -state < self.size else 0)

    def apply(self, state, action, dice):
        ways = self.moves[-state][action]
        return -ways[dice.roll(len(ways)) - 1]


@pytest.mark.parametrize("seed", range(25))
def test_generated_games_agree_with_plain_recursion(seed):
    rules = Generated(seed)

    @functools.cache
    def value(here):
        if here >= rules.size:
            return 1 - rules.movers[here]
        return (min if rules.movers[here] else max)(
            sum(map(value, ways)) / len(ways) for ways in rules.moves[here]
        )

    game = tabletop.game(Generated, seed=seed)
    assert tabletop.solve(game).values[0] == pytest.approx(value(0))
    assert tabletop.solve(game, "minimax:20", "minimax:20").values[0] == pytest.approx(value(0))
    assert tabletop.check(game, games=5).termination.verdict == "bounded"


def test_the_laws_shrink_an_exception_and_other_tools_raise_it():
    class Fragile(Hog):
        def apply(self, state, action, dice):
            assert action is Move.ROLL or state.total < 5, "too rich"
            return super().apply(state, action, dice)

    laws = tabletop.check(Fragile, seed=1).laws
    assert not laws.passed and "AssertionError: too rich" in laws.report and "in apply" in laws.report
    assert "2. seat 1: hold" in laws.report and "3. seat" not in laws.report
    for call in [
        tabletop.solve,
        tabletop.simulate,
        lambda game: tabletop.game(game).new_state().playout(1000),
        lambda game: tabletop.tournament(game, "random", "random", games=99, out="cup.jsonl"),
        lambda game: tabletop.train(game, "m", games=9),
    ]:
        with pytest.raises(AssertionError, match="too rich") as raised:
            call(Fragile)
        assert traceback.extract_tb(raised.tb)[-1].name == "apply"


def test_the_laws_find_chance_that_is_not_from_the_dice_and_a_leak():
    class Careless(Hog):
        def apply(self, state, action, dice):
            return super().apply(state, action, tabletop.Dice())

    class Leaky(tabletop.Game):
        seats = 1
        secrets = {"the coin": lambda self, state, seat, dice: (dice.draw(2), None)}  # noqa: RUF012

        def initial_state(self, dice):
            return dice.draw(2), None

        def status(self, state):
            return 0 if state[1] is None else Outcome.from_shares([state[0] == state[1]])

        def legal_actions(self, state):
            return [0, 1] if state[1] is None else []

        def apply(self, state, action, dice):
            return state[0], action

        def view(self, state, seat):
            return state[0] * 7

    class CarelessLate(tabletop.Game):
        seats = 1

        def initial_state(self, dice):
            return 0

        def status(self, state):
            return 0 if state <= 250 else Outcome.from_shares([1])

        def legal_actions(self, state):
            return ["step"] if state <= 250 else []

        def apply(self, state, action, dice):
            return state + (1 if state < 250 else tabletop.Dice().roll(1000))

    with pytest.raises(tabletop.Error, match="two different games with the same dice"):
        tabletop.simulate(Careless, "random", "random", games=1)
    assert tabletop.check(CarelessLate).laws.law == "determinism"
    assert tabletop.check(Leaky).laws.law == "secret"


@pytest.mark.parametrize(
    ("method", "answer", "cause"),
    [
        ("initial_state", [0, 0], "`initial_state` returned .0, 0.: .* type list.*tuple"),
        ("initial_state", 2**70, "64 bits"),
        ("apply", None, "must return the next state"),
        ("status", "over", "neither a seat nor an Outcome"),
        ("legal_actions", [{"a": 1}], "type dict"),
    ],
)
def test_a_wrong_answer_names_its_method(method, answer, cause):
    wrong = type("Wrong", (Hog,), {method: lambda *_: answer})
    with pytest.raises(TypeError, match=cause):
        tabletop.simulate(wrong, games=1)


def test_options_come_from_the_parameters():
    class Varied(Hog):
        def __init__(self, goal=5, fast=False, rate=0.5, mode: Literal["a", "b"] = "b", cap=None):
            if goal == 13:
                raise ValueError("that is unlucky")
            self.goal, self.fast, self.rate, self.mode, self.cap = goal, fast, rate, mode, cap

    assert (
        str(tabletop.game(Varied(fast=True, cap=3))) == "varied:goal=5,fast=on,rate=0.5,mode=b,cap=3,seats=2"
    )
    for options, cause in [({"goal": 13}, "unlucky"), ({"mode": "c"}, "b or a"), ({"gaol": 1}, "gaol")]:
        with pytest.raises(ValueError, match=cause):
            tabletop.game(Varied, **options)


class Bid(NamedTuple):
    count: int
    suits: frozenset


class Shapes(tabletop.Game):
    seats = 1
    actions = (Bid(2, frozenset("ba")), ("put", (1, 2)), Move.HOLD, None, 0.5, True, 2**63)

    def initial_state(self, dice):
        return ()

    def status(self, state):
        return Outcome.highest([(1, 2)]) if state else 0

    def legal_actions(self, state):
        return () if state else self.actions

    def apply(self, state, action, dice):
        return (action,)


def test_every_kind_of_value_has_a_text_and_comes_back_from_json():
    assert tabletop.check(Shapes).laws.passed
    counted = tabletop.simulate(Shapes, games=99, stats=True).actions.random
    assert set(counted) == {"bid 2 a b", "put (1 2)", "hold", "None", "0.5", "True", str(2**63)}


def test_a_file_has_the_command_line_bots_pickles_and_the_page():
    source = Path(__file__).read_text().partition("@pytest")[0]
    Path("hog.py").write_text(f"{source}\nif __name__ == '__main__':\n    tabletop.main(Hog)\n")
    Path("bot.py").write_text(
        "import hog, tabletop\ntabletop.serve(lambda turn: turn.legal[turn.view.total > 5])\n"
    )

    def run(*arguments, typed=""):
        return subprocess.run(
            [sys.executable, *arguments], input=typed, text=True, capture_output=True, check=True
        ).stdout

    assert "has quit" in run(
        "hog.py", "play", "hog:goal=50", "--record", "game.json", "--seed", "1", typed="roll\nhint\nquit\n"
    )
    assert "roll" in run("hog.py", "replay", "game.json")
    assert "without a foul" in run("hog.py", "check", "hog", "exec:python3 bot.py", "--move-time", "30s")
    run(
        "-c",
        "import hog, pickle, tabletop; pickle.dump(tabletop.game(hog.Hog, goal=7).new_state(), open('state', 'wb'))",
    )
    assert run("-c", "import pickle; print(pickle.load(open('state', 'rb')).game)") == "hog:seats=2,goal=7\n"
    with subprocess.Popen(
        [sys.executable, "hog.py", "web", "--port", "0", "--state", "tables"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address, body = (
                server.stdout.readline().split()[-1],
                {"game": "hog", "players": ["human", "mcts:10"]},
            )
            request = urllib.request.Request(
                f"{address}api/tables", json.dumps(body).encode(), {"Content-Type": "application/json"}
            )
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            table = json.load(fetch(f"{address}api/tables/{json.load(fetch(request))['id']}"))
            assert table["frame"]["text"].startswith("Position(scores=(0, 0)")
        finally:
            server.kill()


def test_a_module_for_a_game_in_rust_is_like_ours():
    import connect_four

    state = connect_four.game("connect-four:rows=4").new_state()
    state.apply(4)
    Path("state").write_bytes(pickle.dumps(state))
    code = "import pickle; print(pickle.load(open('state', 'rb')).mover)"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"1\n"
    result = connect_four.simulate(
        state.game, lambda turn: turn.imagine().legal_actions()[0], "minimax:4", games=4
    )
    assert result.players[0].share == 0 and b"connect-four" in subprocess.check_output(
        ["connect-four", "games"]
    )


class Heap(tabletop.Game):
    """Whoever takes the last of one more than `size` stones wins."""

    seats = 2

    def __init__(self, size=2, is_fair=False, odds=0.5):
        self.stones = size + 1

    def initial_state(self, dice):
        return self.stones, 0

    def status(self, state):
        return state[1] if state[0] else Outcome.winners(2, [1 - state[1]])

    def legal_actions(self, state):
        return {take for take in (2, 1) if take <= state[0]}

    def apply(self, state, action, dice):
        return state[0] - action, 1 - state[1]


def test_an_instance_is_the_game_that_it_was_made_as():
    assert tabletop.solve(Heap(2)).values == [0, 1] and tabletop.solve(Heap(size=3)).values == [1, 0]
    assert tabletop.solve(Heap(size=4), at=(4, 0)).best == 1
    assert dict(tabletop.game(Heap(3)).options) == {"seats": 2, "size": 3, "is_fair": False, "odds": 0.5}
    changed = Heap()
    changed.stones = 9
    with pytest.raises(ValueError, match="'stones' has changed"):
        tabletop.solve(changed)


def test_a_set_of_actions_has_one_order_and_numpy_can_name_an_action():
    class Words(Heap):
        def legal_actions(self, state):
            return set("tabletop")

    assert tabletop.game(Words).new_state().legal_actions() == list("abelopt")
    state = tabletop.game(Heap).new_state()
    state.apply(np.int64(2))
    assert state.view() == (1, 1)


def test_chance_that_is_not_from_the_dice_is_refused():
    class Shuffled(Heap):
        def initial_state(self, dice):
            return random.randrange(1, 100), 0

    with pytest.raises(tabletop.Error, match="not from `random`"):
        tabletop.solve(Shuffled)


def test_two_actions_never_share_a_number():
    class Ladder(Heap):
        def legal_actions(self, state):
            return [("stop", state[0]), ("go", state[0])] if state[0] else []

        def apply(self, state, action, dice):
            return state[0] + 1 if action[0] == "go" else 0, 0

    state = tabletop.game(Ladder).new_state()
    for _ in range(40):
        state.apply(state.legal_actions()[1])
    assert state.action_mask().sum() == 2
    for number, action in zip(state.action_numbers(), state.legal_actions(), strict=True):
        by_number, by_action = state.clone(), state.clone()
        by_number.apply_number(number)
        by_action.apply(action)
        assert by_number == by_action


def test_an_option_takes_only_the_values_that_its_type_names():
    class Picky(Hog):
        def __init__(
            self,
            seats: Literal[2, 4] = 2,
            goal: Annotated[int, range(10, 50, 10)] = 10,
            level: Literal["Easy", "Hard"] = "Easy",
        ):
            super().__init__(seats, goal)

    assert tabletop.game(Picky, seats=4, goal=20, level="hard").options.level == "Hard"
    assert tabletop.check(Picky, games=2).laws.passed
    for key, value in [("seats", 3), ("goal", 15)]:
        with pytest.raises(ValueError, match=f"{key} must be in"):
            tabletop.game(Picky, **{key: value})


@pytest.mark.parametrize(
    "action",
    [
        {"class": "frozenset"},
        {"class": [1]},
        {"class": "Move", "value": 7},
        {"class": "Move", "value": {}},
        functools.reduce(lambda inner, _: [inner], range(100), []),
    ],
)
def test_a_malformed_value_is_an_error(action):
    with pytest.raises((ValueError, tabletop.Error)):
        tabletop.solve(Hog, at=json.dumps({"class": "Position", "scores": action}))


def test_check_gives_up_listing_a_large_game_soon():
    assert 0 < tabletop.check(Hog(goal=100), games=1).termination.states < 200_000


def test_vary_takes_an_options_values_and_at_takes_actions():
    runs = tabletop.solve(Hog, vary={"goal": range(4, 8, 3)}).runs
    assert [run["values"] for run in runs] == [tabletop.solve(Hog(goal=goal)).values for goal in (4, 7)]
    by_list = tabletop.solve("liars-dice:faces=3", at=["1x1", "1x2"])
    assert by_list.strategies == tabletop.solve("liars-dice:faces=3", at="1x1,1x2").strategies
