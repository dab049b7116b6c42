"""A function as a program that speaks the protocol."""

import contextlib
import io
import json
import os
import socket
import sys
from collections.abc import Iterator

from . import _games
from ._games import Function, GameLike
from ._players import Lineup
from ._values import Error

Streams = tuple[io.BufferedReader, io.BufferedWriter]
MAX_LINE_BYTES = 1 << 20


@contextlib.contextmanager
def _standard_streams() -> Iterator[Streams]:
    """Keeps the standard output for the replies. Whatever else is written to it goes to standard error."""
    with open(0, "rb", closefd=False) as requests, open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        # What was printed before now is still in the buffer.
        sys.stdout.flush()
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield requests, replies
        finally:
            os.dup2(replies.fileno(), 1)


@contextlib.contextmanager
def _connection(host: str) -> Iterator[Streams]:
    machine, _, port = host.rpartition(":")
    if not port.isdecimal():
        raise ValueError(f"write the host as HOST:PORT, and not as {host!r}")
    with socket.create_connection((machine.strip("[]") or "127.0.0.1", int(port))) as link:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with link.makefile("rb") as requests, link.makefile("wb") as replies:
            yield requests, replies


def serve(
    choose: Function,
    host: str | None = None,
    name: str | None = None,
    token: str | None = None,
    *,
    game: "GameLike | None" = None,
    seed: int | None = None,
) -> None:
    """Plays for a host until it closes: the one at `HOST:PORT`, or else the program that started this one.

    The host names the game. `seed` is that of `turn.dice`.
    """
    with _standard_streams() if host is None else _connection(str(host)) as (requests, replies):
        hello = requests.readline(MAX_LINE_BYTES)
        if not hello:
            return
        lineup = Lineup(_games.find(game or _game_in(hello))[0])
        player, unread = lineup.describe(choose, name), io.BytesIO(hello)

        def write(reply: bytes) -> None:
            replies.write(reply)
            replies.flush()

        lineup.entry.visit(
            player, token, seed, (lambda size: unread.read(size) or requests.read1(size), write)
        )


def _game_in(hello: bytes) -> str:
    try:
        return str(json.loads(hello)["game"]).partition(":")[0]
    except (ValueError, KeyError, TypeError):
        problem = f"a host's first line is its hello, and not {hello[:100]!r}"
        raise Error(f"{problem}; try this player with `tabletop check GAME 'exec:COMMAND'`") from None
