import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
import traceback
import types
from pathlib import Path

import pytest

import tabletop
from tabletop._versions import version_of


def hold_20(turn):
    return "hold" if turn.view.turn_total >= 20 else "roll"


def broken(turn):
    return {}["lost"]


def test_a_result_is_the_commands_json_and_prints_as_its_text():
    command = ["tabletop", "simulate", "pig", "hold:20", "random", "--games", "99", "--seed", "1", "--stats"]
    result = tabletop.simulate("pig", "hold:20", "random", games=99, seed=1, stats=True, rotate=False)
    assert result == json.loads(subprocess.check_output([*command, "--json"]))
    assert str(result) == subprocess.check_output(command, text=True).rstrip()


def test_a_function_plays_as_the_strategy_that_it_copies():
    ours, theirs = (
        tabletop.simulate("pig", player, "chase", games=200, seed=1) for player in (hold_20, "hold:20")
    )
    assert ours.players[0].name == "hold_20" and ours.players[0].share == theirs.players[0].share
    ours, theirs = (tabletop.solve("pig:goal=25", player, "best") for player in (hold_20, "hold:20"))
    assert ours.values == pytest.approx(theirs.values, abs=1e-9)


@pytest.mark.parametrize("seats", [2, 3])
def test_copies_of_a_function_tie_and_the_interval_covers_the_exact_share(seats):
    def coin(turn):
        return dict.fromkeys(turn.legal, 1 / len(turn.legal))

    game = tabletop.game("pig", goal=6, seats=seats)
    exact = tabletop.solve(game, [coin] * seats).values
    assert exact == pytest.approx(tabletop.solve(game, ["random"] * seats).values)
    for rotate, truth in [(False, exact[0]), (True, 1 / seats)]:
        runs = [
            tabletop.simulate(game, [coin] * seats, games=120, seed=seed, rotate=rotate) for seed in range(40)
        ]
        assert sum(run.players[0].ci95[0] <= truth <= run.players[0].ci95[1] for run in runs) >= 35


def test_solve_refuses_a_function_that_uses_chance():
    for player in [lambda turn: random.choice(turn.legal), lambda turn: turn.legal[turn.dice.draw(1)]]:
        with pytest.raises(tabletop.Error, match="fixed function"):
            tabletop.solve("pig:goal=5", player, "best")


def test_a_turn_has_the_options_of_its_own_game_and_only_its_seats_knowledge():
    seen = []

    def spy(turn):
        seen.append((turn, turn.imagine(), turn.imagine()))
        return turn.legal[0]

    tabletop.simulate("pig:goal=G", spy, "random", games=1, vary="G=3,4", seed=1)
    assert {turn.game.options.goal for turn, *_ in seen} == {3, 4}
    seen.clear()
    tabletop.simulate("tsuro", spy, "random", games=1, seed=1)
    turn, first, second = seen[1]
    assert first.view(0) == second.view(0) == turn.view and first.view(1).hand != second.view(1).hand
    assert [event.seat for event in turn.events] == [None, 0, 1] and turn.events[0].rolls == []
    assert (
        turn.observation() == first.observation()
    ).all() and turn.action_numbers() == first.action_numbers()


def test_clones_of_an_imagined_state_roll_dice_of_their_own():
    game, totals = tabletop.game("pig"), set()
    imagined = game.imagine(game.new_state().view(), seed=1)
    for _ in range(100):
        state = imagined.clone()
        state.apply("roll")
        totals.add(state.view().turn_total)
    assert totals == {0, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    "call",
    [
        lambda: tabletop.simulate("pig", broken, "random"),
        lambda: tabletop.simulate("pig", broken, "random", threads=4),
        lambda: tabletop.compare("pig", broken, "random"),
        lambda: tabletop.solve("pig", broken, "best"),
        lambda: tabletop.check("pig", broken),
        lambda: tabletop.train("pig", "m", games=10, against=broken),
        lambda: tabletop.tournament("pig", broken, "random", games=10, out="cup.jsonl"),
        lambda: tabletop.gymnasium.env("pig", broken, seat=1).reset(),
    ],
)
def test_an_exception_comes_back_with_its_traceback(call):
    with pytest.raises(KeyError, match="lost") as raised:
        call()
    assert traceback.extract_tb(raised.tb)[-1].name == "broken"
    assert not Path("cup.jsonl").exists() or "foul" not in Path("cup.jsonl").read_text().partition("\n")[2]


def test_an_illegal_answer_is_a_foul_and_a_wrong_call_is_a_value_error():
    assert "'fly' is not one of the legal actions" in tabletop.check("pig", lambda turn: "fly").foul.reason
    with pytest.raises(tabletop.Error, match="None is not one of"):
        tabletop.simulate("pig", lambda turn: None, "random")
    for options, cause in [({"games": -1}, "negative"), ({"gmaes": 1}, "gmaes")]:
        with pytest.raises(ValueError, match=cause):
            tabletop.simulate("pig", **options)
    assert tabletop.check("twenty-one:rounds=none", games=5).termination.verdict == "can-stall"


def test_results_go_into_pandas_and_a_tournament_resumes():
    for games in (30, 60):
        standings = tabletop.tournament(
            "pig", {"Ann": hold_20}, hold_20, "random", games=games, out=Path("cup.jsonl")
        )
    assert set(standings.to_pandas()["name"]) == {"Ann", "hold_20", "random"} and standings.games == 60
    assert list(tabletop.solve("pig:goal=G", vary="G=2,3").to_pandas()["G"]) == [2, 2, 3, 3]
    assert list(tabletop.compare("pig", "chase", "random", seed=1).to_pandas()["verdict"]) == ["better"]
    assert tabletop.train("pig:goal=9", "m", games=100, seed=1).to_pandas()["games"].iloc[-1] == 100


@pytest.mark.parametrize(
    "call",
    [
        "simulate('pig', games=1e12)",
        "simulate('tsuro', 'mcts:playouts=1e9', 'random', games=64)",
        "simulate('pig', lambda turn: any(False for _ in iter(int, 1)), 'random')",
        "compare('pig', 'minimax:depth=99', 'random')",
        "solve('pig:goal=3000')",
        "solve('liars-dice', tolerance=1e-15)",
        "check('tsuro', games=1e8)",
        "train('pig', 'm', time='1h')",
        "tournament('pig', 'random', 'chase', games=1e7, out='cup.jsonl')",
        "game('pig').new_state().playout(10**12)",
    ],
)
def test_ctrl_c_stops_the_work_and_the_interpreter_goes_on(call):
    script = f"""import signal, threading, tabletop
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    tabletop.{call}
except KeyboardInterrupt:
    print(tabletop.simulate("pig", games=100).games)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120) == "100\n"


def test_other_threads_run_meanwhile():
    worker = threading.Thread(target=lambda: tabletop.train("pig", "m", time=1.5))
    worker.start()
    while not Path("m").exists():
        time.sleep(0.01)
    assert worker.is_alive()
    worker.join()


def test_the_command_has_its_exit_codes_and_ends_at_ctrl_c():
    assert subprocess.run(["tabletop", "solve", "chess"], capture_output=True, check=False).returncode == 2
    command = ["tabletop", "simulate", "pig", "--games", "1e12"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as running:
        assert running.stderr.readline().startswith(b"seed")
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == -signal.SIGINT


def test_a_tournament_is_not_resumed_with_a_changed_function():
    def holding_at(total):
        return lambda turn: "hold" if turn.view.turn_total >= total else "roll"

    def cup(player, games):
        return tabletop.tournament("pig", {"Ann": player}, "random", games=games, out="cup.jsonl")

    cup(holding_at(15), 4)
    assert cup(holding_at(15), 8).games == 8
    for changed in (holding_at(20), lambda turn: turn.legal[0]):
        with pytest.raises(tabletop.Error, match="its player Ann is"):
            cup(changed, 8)


BOT = """
import functools, random, time, numpy
import advice
calls, cache, luck = 0, {}, random.Random()
WEIGHTS, ARRAY, HUGE = [0.5, {"hold": 11}], numpy.array([12.0]), 1 << 20000
WEIGHTS.append(WEIGHTS)
def count():
    global calls
    calls += 1
@functools.cache
def worth(action): return len(action) + 13
RULES = {"first": functools.partial(lambda bonus, action: bonus + 14, 15)}
class Base:
    __slots__ = ("depth",)
    def __call__(self, turn, *, skip=16):
        count()
        cache[time.time_ns()] = calls, luck.random(), WEIGHTS, ARRAY, HUGE, self.limit(), advice.given()
        return max(turn.legal, key=lambda it: worth(it) + RULES["first"](it) + (it in {"a", "b17"}))
class Bot(Base):
    def __init__(self): self.depth, self.width = 18, 19
    @staticmethod
    def limit(): return 20
choose = Bot()
"""


def test_a_version_follows_code_and_data_but_not_what_a_player_changes_itself(monkeypatch):
    def version(code, advice="def given(): return 21"):
        names = {"__name__": "bot"}
        monkeypatch.setitem(sys.modules, "advice", types.ModuleType("advice"))
        exec(advice, vars(sys.modules["advice"]))  # noqa: S102
        exec(code, names)  # noqa: S102
        first = version_of(names["choose"])
        for _ in range(2):
            tabletop.simulate("pig:goal=5", names["choose"], games=1)
            assert names["calls"] > 0 and version_of(names["choose"]) == first
        names["WEIGHTS"][0] = 0.25
        assert version_of(names["choose"]) != first
        return first

    assert version(BOT) == version(BOT)
    edited = [version(BOT.replace(str(number), "99", 1)) for number in range(11, 20)]
    edited += [version(BOT.replace("return 20", "return 99")), version(BOT, "def given(): return 99")]
    assert len({version(BOT), *edited}) == 12


def test_a_version_is_the_same_in_another_process():
    code = BOT.replace("import advice", "") + "from tabletop._versions import *; print(version_of(choose))"
    run = [sys.executable, "-c", code]
    assert len({subprocess.check_output(run, env=os.environ | {"PYTHONHASHSEED": it}) for it in "1234"}) == 1
