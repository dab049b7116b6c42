"""Times release builds of an outside crate against the last release and against this checkout.

    python3 benches/build_time.py [release | checkout]

The crate has five small games and `Cli`. Its source is taken from the last release, so both
builds compile the same code. Times are CPU seconds, which other load changes little.
"""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

RELEASE = "b44f222"
ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "build-time"

MANIFEST = """
[package]
name = "outside"
edition = "2024"

[workspace]

[dependencies]
serde = {{ version = "1", features = ["derive"] }}
tabletop = {{ path = "{library}" }}
thiserror = "2"
"""

MAIN = """
#![allow(dead_code, unused_imports)]
use tabletop::*;
mod duel;
mod games;
mod summit;

fn main() -> std::process::ExitCode {
    use games::{circuit, pig, twenty_one};
    let cli = cli::Cli::new("outside").game(circuit::entry()).game(pig::entry()).game(twenty_one::entry());
    summit::add_to(duel::add_to(cli)).run()
}
"""

ADD_TO = "pub fn add_to(cli: tabletop::cli::Cli) -> tabletop::cli::Cli { cli.game(entry()) }\n"


def export_release() -> Path:
    folder = WORK / RELEASE
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-x"], cwd=folder, check=True, input=archive.stdout)
    return folder


def write_crate(crate: Path, release: Path, library: Path) -> None:
    shutil.rmtree(crate, ignore_errors=True)
    source = crate / "src"
    shutil.copytree(release / "src" / "games", source / "games")
    games = source / "games" / "mod.rs"
    lines = games.read_text().splitlines(True)
    games.write_text("".join(line for line in lines if "tsuro" not in line and "liars_dice" not in line))
    for name in ["duel.rs", "summit.rs"]:
        (source / name).write_text((release / "examples" / name).read_text() + ADD_TO)
    (source / "main.rs").write_text(MAIN)
    (crate / "Cargo.toml").write_text(MANIFEST.format(library=library.as_posix()))
    shutil.copy(library / "Cargo.lock", crate)


def build(crate: Path) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    environment = os.environ | {"CARGO_TARGET_DIR": str(crate / "target")}
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=crate, check=True, env=environment)
    return used() - before


def main() -> None:
    release = export_release()
    libraries = {"release": release, "checkout": ROOT}
    print("| Against | Clean build | Rebuild of the outside crate |\n|---|---|---|")
    for name in sys.argv[1:] or libraries:
        crate = WORK / name
        write_crate(crate, release, libraries[name])
        clean = build(crate)
        (crate / "src" / "main.rs").touch()
        print(f"| {name} | {clean:.0f} s | {build(crate):.1f} s |", flush=True)


if __name__ == "__main__":
    main()
