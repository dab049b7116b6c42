import re
import subprocess
import sys
from pathlib import Path

import pytest


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", ["README.md", *(f"docs/tutorials/python-{use}.md" for use in ("players", "game", "training"))]
)
def test_the_code_of_a_page_runs(root, page):
    code = blocks(root / page, "python")
    assert len(code) >= 2
    Path("page.py").write_text("\n".join(code))
    subprocess.run([sys.executable, "page.py"], check=True)


def test_the_first_game_is_no_longer_in_python_than_in_rust(root):
    python, rust = (
        next(code for code in blocks(root / "README.md", name) if "BestOfThree" in code)
        for name in ("python", "rust")
    )
    assert python.count("\n") <= rust.count("\n") and len(python) <= len(rust)


def test_the_stubs_match_the_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "tabletop._native"], check=True)
