import copy
import json
import pickle
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import tabletop


def play_on(state, steps=10**6):
    dice = tabletop.Dice(1)
    while not state.is_terminal and (steps := steps - 1) >= 0:
        legal = state.legal_actions()
        state.apply(legal[dice.draw(len(legal))])
    return state


def test_copies_and_pickles_go_on_alike(spec):
    state = play_on(tabletop.game(spec).new_state(seed=3), 1)
    before, copies = state.view(), [state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    assert len({state, *copies}) == 1
    end = play_on(state.clone())
    assert state.view() == before and end != state and end.is_terminal and end.mover is None
    assert all(play_on(each).record() == end.record() for each in copies)
    assert state.shares is None and len(end.payoffs) == state.game.seats and str(end)


def test_imagined_states_and_successors_can_be_pickled():
    game = tabletop.game("pig")
    state = game.imagine(game.new_state().view(), seed=1).clone().successors("roll")[3][0]
    assert play_on(pickle.loads(pickle.dumps(state))) == play_on(state)


def test_a_pickle_of_format_1_opens(root):
    real, imagined = pickle.loads((root / "python/tests/states-1.pickle").read_bytes())
    assert real.view() == {"scores": [5, 0, 0], "turn_total": 0, "mover": 1} and real.game.options.goal == 30
    assert len(imagined.view().board) == 1


def test_the_command_replays_a_record():
    state = tabletop.game("pig:goal=10").new_state(seed=1).successors("roll")[4][0]
    Path("game.json").write_text(play_on(state).record(["Ann", "Bo"]))
    replayed = json.loads(subprocess.check_output(["tabletop", "replay", "game.json", "--json"]))
    assert replayed["outcome"] == state.shares and replayed["steps"][0]["rolls"][0]["value"] == 5


@pytest.mark.parametrize("action", ["hold", "jump", 7, None, object(), {"roll": 1}, [[]]])
def test_an_illegal_action_raises_and_changes_nothing(action):
    state = tabletop.game("pig").new_state(seed=1)
    untouched = state.clone()
    with pytest.raises(ValueError, match=r"legal actions, \['roll'\]"):
        state.apply(action)
    assert play_on(state).record() == play_on(untouched).record()
    with pytest.raises(ValueError, match="over"):
        state.apply("roll")


def test_wrong_calls_name_their_cause():
    for call, cause in [
        (lambda: tabletop.game("chess"), "no game 'chess'.*tsuro"),
        (lambda: tabletop.game("pig", goal=0), "goal"),
        (lambda: tabletop.game("pig").new_state().view(-1), "no seat -1"),
        (lambda: tabletop.game("pig").imagine({"scores": [1]}), "turn_total"),
        (lambda: tabletop.Dice(1).roll(0), "not 0"),
        (lambda: tabletop.Dice(1).weighted([0, 0]), "not 0"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_playouts_differ_and_have_the_exact_mean():
    state = tabletop.game("pig:goal=10,seats=3").new_state(seed=1)
    exact = tabletop.solve(state.game, ["random"] * 3).values
    assert state.playout(100_000) == pytest.approx(exact, abs=0.006)
    assert sum(state.clone().playout()[0] for _ in range(4000)) / 4000 == pytest.approx(exact[0], abs=0.03)


def test_actions_are_keys_and_equal_their_json():
    state = play_on(tabletop.game("tsuro").new_state(seed=1), 2)
    legal = state.legal_actions()
    assert len(set(legal + state.legal_actions())) == len(legal) and legal == json.loads(json.dumps(legal))
    state.apply(json.loads(json.dumps(legal[0])))
    assert state.view(0).board[0].tile == legal[0].lay and state.view(0).hand != state.view(1).hand


def test_a_notebook_is_given_the_picture():
    state = play_on(tabletop.game("tsuro").new_state(seed=1), 4)
    assert len(ElementTree.fromstring(state._repr_svg_()).findall("{*}circle")) == 2
    assert tabletop.game("pig").new_state()._repr_svg_() is None
