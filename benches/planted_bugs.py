"""Counts the planted bugs that the law kit finds, in the last release and in this checkout.

    python3 benches/planted_bugs.py CASES [release | checkout]

CASES is the folder of the published games' sources. `planted_bugs.toml` has the bugs, each of which
replaces one expression of a game, and the invariants that an author would think of. A bug is found if
the default run fails, or gives a warning that the game without the bug does not.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from build_time import MANIFEST, ROOT, WORK, export_release

PLAN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
BUGS: list[dict[str, Any]] = [bug | {"game": game} for game, part in PLAN.items() for bug in part["bugs"]]

MAIN = """
#![allow(warnings)]
use std::sync::LazyLock;
use tabletop::{Playable, laws::Laws};

static ARGS: LazyLock<Vec<String>> = LazyLock::new(|| std::env::args().collect());
static BUG: LazyLock<usize> = LazyLock::new(|| ARGS[3].parse().unwrap());

fn report<G: Playable>(laws: Laws<G>, invariants: fn(Laws<G>) -> Laws<G>) {
    let laws = laws.options(&ARGS[2]);
    match (if ARGS[4] == "True" { invariants(laws) } else { laws }).run() {
        Ok(summary) => summary.warnings.iter().for_each(|found| println!("{}\\t{}", found.law(), found.moves())),
        Err(failure) => println!("{}!\\t{}", failure.law(), failure.moves()),
    }
}
"""


def planted(game: str, source: str) -> str:
    """The game's source with a switch for each of its bugs, and with its invariants."""
    bugs = [(number, bug) for number, bug in enumerate(BUGS, 1) if bug["game"] == game]
    for number, bug in bugs:
        assert source.count(bug["right"]) == 1, bug["name"]
        source = source.replace(bug["right"], f"(if *crate::BUG == {number} {{ @{number}@ }} else {{ {bug['right']} }})")
    for number, bug in bugs:
        source = source.replace(f"@{number}@", bug["wrong"])
    laws = f"tabletop::laws::Laws<{PLAN[game]['type']}>"
    return source + f"pub fn invariants(laws: {laws}) -> {laws} {{ laws {PLAN[game]['invariants']} }}\n"


def build(name: str, library: Path, cases: Path) -> Path:
    crate = WORK / f"planted-{name}"
    (crate / "src").mkdir(parents=True, exist_ok=True)
    for game in PLAN:
        (crate / "src" / f"{game}.rs").write_text(planted(game, (cases / f"{game}.rs").read_text()))
    modules = "".join(f"mod {game};\n" for game in PLAN)
    arms = "".join(f'"{game}" => report(Laws::new({game}::entry()), {game}::invariants),\n' for game in PLAN)
    (crate / "src" / "main.rs").write_text(f"{MAIN}{modules}fn main() {{ match &*ARGS[1] {{ {arms} _ => panic!() }} }}")
    # A test's build checks for overflow, and so does this one.
    manifest = MANIFEST.replace('" }}\nthiserror', '", default-features = false, features = ["laws"] }}\nthiserror')
    (crate / "Cargo.toml").write_text(manifest.format(library=library.as_posix()) + "[profile.dev]\nopt-level = 1\ndebug = false\n")
    shutil.copy(library / "Cargo.lock", crate)
    environment = os.environ | {"CARGO_TARGET_DIR": str(crate / "target")}
    subprocess.run(["cargo", "build", "--quiet"], cwd=crate, check=True, env=environment)
    return crate / "target" / "debug" / "outside"


def findings(program: Path, bug: dict[str, Any], number: int, has_invariants: bool) -> dict[str, str]:
    """The length of the game that shows each finding. The name of a failure ends in `!`."""
    call = [str(program), bug["game"], bug.get("options", ""), str(number), str(has_invariants)]
    lines = subprocess.run(call, check=True, capture_output=True, text=True).stdout.splitlines()
    return dict(line.split("\t") for line in lines)


def main() -> None:
    libraries = {"release": export_release(), "checkout": ROOT}
    for name in sys.argv[2:] or libraries:
        program, found = build(name, libraries[name], Path(sys.argv[1])), [0, 0]
        known: dict[tuple[str, str], dict[str, str]] = {}
        print(f"\n{name}\n\n| Game | Bug | No invariants (actions) | With invariants (actions) |\n|---|---|---|---|")
        for number, bug in enumerate(BUGS, 1):
            variant = (bug["game"], bug.get("options", ""))
            if variant not in known:
                known[variant] = findings(program, bug, 0, True)
            assert not any(law.endswith("!") for law in known[variant]), f"{variant} fails without a bug"
            cells = []
            for has_invariants in [False, True]:
                all_found = findings(program, bug, number, has_invariants).items()
                new = [f"{law.rstrip('!')} ({moves})" for law, moves in all_found if law not in known[variant]]
                found[has_invariants] += bool(new)
                cells.append(", ".join(new) or "missed")
            print(f"| {bug['game']} | {bug['name']} | {' | '.join(cells)} |", flush=True)
        print(f"| all | {len(BUGS)} | {found[0]} | {found[1]} |")


if __name__ == "__main__":
    main()
