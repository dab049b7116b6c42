import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tabletop

NOISY = """import os, tabletop
print("loading")
def choose(turn):
    print("thinking", turn.game.options.goal)
    os.system("echo from a child")
    assert 0 < turn.time_left < 60
    return turn.legal[0]
tabletop.serve(choose)
"""


def test_the_example_is_short_and_beats_simple(root):
    bot = root / "python/examples/bot.py"
    assert len(bot.read_text().splitlines()) < 30
    result = tabletop.compare("tsuro", f"exec:python3 '{bot}'", "simple", seed=1, move_time=30)
    assert result.verdict == "better" and result.players[0].fouls == 0


def test_a_stray_print_goes_to_standard_error(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("bot.py").write_text(NOISY)
    assert (
        tabletop.check("pig:goal=7", "bot=exec:python3 bot.py", games=2, logs="logs", move_time=30).foul
        is None
    )
    assert {"loading", "thinking 7", "from a child"} == {
        line.split("] ")[-1] for line in Path("logs/bot.stderr.log").read_text().splitlines()
    }


@pytest.mark.skipif(not shutil.which("bwrap"), reason="there is no bubblewrap")
@pytest.mark.parametrize("is_activated", [True, False])
def test_a_bot_runs_in_the_sandbox_with_no_option(root, monkeypatch, is_activated):
    program = shutil.which("tabletop")
    if not is_activated:
        monkeypatch.setenv("PATH", os.defpath)
    Path("class/ann").mkdir(parents=True)
    shutil.copy(root / "python/examples/bot.py", "class/ann")
    Path("class/ann/run").write_text("exec python3 bot.py")
    subprocess.run(
        [program, "check", "tsuro", "--entrants", "class", "--games", "2", "--move-time", "30s"], check=True
    )


def test_a_bot_joins_a_host(root):
    command = [
        "tabletop",
        "check",
        "liars-dice",
        "--listen",
        "0",
        "--games",
        "3",
        "--move-time",
        "30s",
        "--json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as host:
        address = next(line for line in host.stderr if "listening" in line).split()[-1]
        subprocess.run([sys.executable, root / "python/examples/bot.py", address, "Ann Lee"], check=True)
        result = json.load(host.stdout)
    assert (result["player"], result["games"], result["foul"]) == ("Ann Lee", 3, None)


def test_a_crash_shows_the_bots_own_line():
    Path("bot.py").write_text("import tabletop\ntabletop.serve(lambda turn: 1 / 0)\n")
    foul = tabletop.check("pig", "exec:python3 bot.py").foul
    assert foul.kind == "crash" and "ZeroDivisionError" in foul.reason


def test_an_illegal_action_is_named():
    Path("bot.py").write_text("import tabletop\ntabletop.serve(lambda turn: 'rol')\n")
    foul = tabletop.check("pig", "exec:python3 bot.py").foul
    assert foul.kind == "illegal" and "'rol' is not one of the legal actions" in foul.reason
