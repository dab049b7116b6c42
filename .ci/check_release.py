"""Fails unless the Rust that the last release showed its users compiles against today's library.

That is the code in its README, its manual and its reference, and its examples. All of it goes into an outside crate.
"""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

RELEASE = "b44f222"
ROOT = Path(__file__).resolve().parent.parent
CRATE = ROOT / "target" / "last-release"

# The code in these pages is quoted from the examples, piece by piece.
QUOTING_PAGES = {"new-game.md", "testing.md"}

# The steps that the changelog asks of a program, as pairs of a pattern and its replacement.
UPGRADE_STEPS = [(r"\.check\(\)", ".run()"), (r"\.report\.", ".")]

MANIFEST = """
[package]
name = "last-release"
edition = "2024"

[workspace]

[dependencies]
serde = { version = "1", features = ["derive"] }
serde_json = "1"
tabletop = { path = "../.." }
tempfile = "3"

# As in the library's own manifest, so that its checked dependencies are reused.
[profile.dev]
opt-level = 1
debug = "line-tables-only"
"""


def upgraded(code: str) -> str:
    for pattern, replacement in UPGRADE_STEPS:
        code = re.sub(pattern, replacement, code)
    return code


def blocks(markdown: str, languages: set[str]) -> Iterator[str]:
    for language, code in re.findall(r"^```(.*)\n((?:.*\n)*?)```$", markdown, re.MULTILINE):
        if language in languages:
            yield code


def shown_code(release: Path) -> Iterator[tuple[Path, str]]:
    for page in sorted(release.rglob("*.md")):
        if page.name not in QUOTING_PAGES:
            yield from ((page, code) for code in blocks(page.read_text(), {"rust"}))
    for source in sorted((release / "src").rglob("*.rs")):
        comments = "".join(re.findall(r"^ *//[/!] ?(.*\n)", source.read_text(), re.MULTILINE))
        yield from ((source, code) for code in blocks(comments, {"", "no_run", "should_panic"}))


def as_function(index: int, origin: Path, code: str) -> str:
    """Wraps a block as rustdoc does, with its hidden lines shown."""
    body = re.sub(r"^ *#( |$)", "", code, flags=re.MULTILINE)
    result = " -> Result<(), impl std::fmt::Debug>" if body.rstrip().endswith("(())") else ""
    return f"// From {origin}.\nfn block_{index}(){result} {{\n{body}}}\n"


def main() -> None:
    shutil.rmtree(CRATE, ignore_errors=True)
    release = CRATE / "release"
    release.mkdir(parents=True)
    paths = ["README.md", "docs", "examples", "src"]
    archive = subprocess.run(["git", "archive", RELEASE, *paths], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-xm"], cwd=release, check=True, input=archive.stdout)

    for example in (release / "examples").glob("*.rs"):
        example.write_text(upgraded(example.read_text()))
    (release / "examples").rename(CRATE / "examples")
    functions = [
        as_function(index, origin.relative_to(release), upgraded(code))
        for index, (origin, code) in enumerate(shown_code(release))
    ]
    (CRATE / "src").mkdir()
    (CRATE / "src" / "lib.rs").write_text("#![allow(unused)]\n" + "\n".join(functions))
    (CRATE / "Cargo.toml").write_text(MANIFEST)
    shutil.copy(ROOT / "Cargo.lock", CRATE)
    check = ["cargo", "check", "--all-targets", "--target-dir", str(ROOT / "target")]
    subprocess.run(check, cwd=CRATE, check=True)
    print(f"{len(functions)} blocks and the examples of {RELEASE} compile")


if __name__ == "__main__":
    main()
