import os
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """As for a user who has activated the environment."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(
    params=["circuit", "pig", "twenty-one", "tsuro", "tsuro:seats=5", "liars-dice", "connect-four"]
)
def spec(request):
    import connect_four  # noqa: F401

    return request.param
